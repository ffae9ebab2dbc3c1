## Amounts

date = { $day }/{ $month }/{ $year }

## Usage

usage-today = Hôm nay: { $cost }
usage-none = Chưa có mức dùng nào ở đây. Số liệu sẽ hiện ngay khi Claude Code hoặc Codex trả lời một prompt, trong lane hay bất cứ đâu trên máy này.
usage-total = Tổng
usage-cost = Chi phí theo giá API
usage-tokens = { $tokens } token
usage-cache-hits = Tỷ lệ trúng cache
usage-cached = Từ cache
usage-waiting = Agent chờ bạn
usage-waited = đã chờ { $duration }
usage-unpriced = { $tokens } token thuộc các model chưa biết giá nên không được tính vào chi phí. Chọn Đặt giá cạnh tên model để tính chúng.
usage-unknown = Không được ghi lại
usage-no-lane = Ngoài AgentHub
usage-more = Còn { $count } mục nữa, có trong file xuất.
usage-chart =
    { $of ->
        [tokens] Token theo ngày
       *[cost] Chi phí theo ngày
    }
usage-faults =
    { $files ->
        [0] Số dòng transcript không đọc được: { $lines }.
       *[other] Số dòng transcript không đọc được: { $lines }. Số file không đọc được: { $files }.
    }
index-progress =
    { $stage ->
        [counting] Đang đếm transcript: { $percent }%. Số liệu chưa đầy đủ.
       *[indexing] Đang lập chỉ mục tìm kiếm: { $percent }%.
    }

## Prices and limits

price-link =
    { $state ->
        [set] Giá của bạn
       *[unset] Đặt giá
    }
limits-title = Hạn mức sử dụng
limit-hours = { $hours } giờ
limit-used = Đã dùng { $percent }%
limit-resets = đặt lại lúc { $time }

## Sessions

session-untitled = Phiên chưa có tên
session-forked = Tách từ một phiên khác
thread-main = Hội thoại chính
thread-subagent = Subagent
thread-subagents = Subagent: { $count }
entry-thinking = Suy nghĩ
entry-result = Kết quả
