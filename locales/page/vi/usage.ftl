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

## Usage

analytics-title = Thống kê
usage-at-api-prices = Chi phí tính theo giá API, không phụ thuộc gói bạn dùng.
usage-show-cost = Chi phí
usage-token-count = Token
usage-export = Xuất file { $format }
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
filter-all = Tất cả
filter-since = Từ ngày
filter-until = Đến ngày

## Prices and limits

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
session-pick = Phiên cần tiếp tục
session-pick-none = Không chọn
session-resume = Tiếp tục trong lane
session-resume-hint = Bước sau sẽ hiện cài đặt và chạy agent.
session-resume-directory = Lane mới trong { $path }
session-resume-worktree = Worktree mới của { $path }
session-resume-next = Tiếp
tab-conversation = Hội thoại
conversation-none = Chưa có nội dung nào. Hội thoại sẽ hiện ở đây từ prompt đầu tiên.
conversation-earlier = Xem phần trước
conversation-later = Xem phần sau
