## Amounts

dollars = { $amount } $
cost-partial = { $cost } + chưa có giá
cost-unpriced = chưa có giá
short-count =
    { $unit ->
        [billion] { $number } tỷ
        [million] { $number } triệu
       *[thousand] { $number } nghìn
    }
date = { $day }/{ $month }/{ $year }

## Usage

analytics-title = Thống kê
usage-at-api-prices = Chi phí tính theo giá API, không phụ thuộc gói bạn dùng.
usage-today = Hôm nay: { $cost }
usage-none = Chưa có mức dùng nào ở đây. Số liệu sẽ hiện ngay khi Claude Code hoặc Codex trả lời một prompt, trong lane hay bất cứ đâu trên máy này.
usage-total = Tổng
usage-cost = Chi phí theo giá API
usage-show-cost = Chi phí
usage-token-count = Token
usage-tokens = { $tokens } token
usage-cache-hits = Tỷ lệ trúng cache
usage-cached = Từ cache
usage-waiting = Agent chờ bạn
usage-waited = đã chờ { $duration }
usage-unpriced = { $tokens } token thuộc các model chưa biết giá nên không được tính vào chi phí. Chọn Đặt giá cạnh tên model để tính chúng.
usage-unknown = Không được ghi lại
usage-no-lane = Ngoài AgentHub
usage-more = Còn { $count } mục nữa, có trong file xuất.
usage-export = Xuất file { $format }
usage-chart =
    { $of ->
        [tokens] Token theo ngày
       *[cost] Chi phí theo ngày
    }
usage-by =
    { $by ->
        [tool] Công cụ
        [model] Model
        [project] Dự án
        [session] Phiên
        [lane] Lane
        [run] Lượt chạy
       *[day] Ngày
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
filter-all = Tất cả
filter-since = Từ ngày
filter-until = Đến ngày

## Prices and limits

price-link =
    { $state ->
        [set] Giá của bạn
       *[unset] Đặt giá
    }
price-title = Giá của { $model }
price-text = Số đô la Mỹ cho một triệu token, áp dụng cho toàn bộ lịch sử của model này. Xóa trống mọi ô để bỏ giá.
price-kind =
    { $kind ->
        [output] Output
        [cache-read] Đọc cache
        [cache-write] Ghi cache
        [cache-write-1h] Ghi cache 1 giờ (không bắt buộc)
       *[input] Input
    }
limits-title = Hạn mức sử dụng
limit-hours = { $hours } giờ
limit-used = Đã dùng { $percent }%
limit-resets = đặt lại lúc { $time }

## Sessions

sessions-title = Phiên
sessions-search = Tìm trong prompt và câu trả lời
sessions-none = Chưa có phiên nào. Các phiên của Claude Code và Codex sẽ hiện ở đây, dù chạy trong lane hay ở nơi khác trên máy này.
sessions-count =
    { $count ->
        [0] Không có phiên nào khớp. Hãy thử bớt từ hoặc bộ lọc.
       *[other] { $shown } phiên. Chi phí tính theo giá API.
    }
sessions-older = Phiên cũ hơn
sessions-newest = Phiên mới nhất
session-untitled = Phiên chưa có tên
session-forked = Tách từ một phiên khác
session-pick = Phiên cần tiếp tục
session-pick-none = Không chọn
session-resume = Tiếp tục trong lane
session-resume-hint = Bước sau sẽ hiện cài đặt và chạy agent.
session-resume-directory = Lane mới trong { $path }
session-resume-worktree = Worktree mới của { $path }
session-resume-next = Tiếp
thread-main = Hội thoại chính
thread-subagent = Subagent
thread-subagents = Subagent: { $count }
tab-conversation = Hội thoại
conversation-none = Chưa có nội dung nào. Hội thoại sẽ hiện ở đây từ prompt đầu tiên.
conversation-earlier = Xem phần trước
conversation-later = Xem phần sau
entry-thinking = Suy nghĩ
entry-result = Kết quả
