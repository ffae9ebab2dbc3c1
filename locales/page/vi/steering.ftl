## Trạng thái

activity =
    { $kind ->
        [command] Đang chạy { $subject }
        [edit] Đang sửa { $subject }
        [read] Đang đọc { $subject }
       *[tool] Đang dùng { $subject }
    }
lane-background = { $count } việc chạy nền
lane-queued = { $count } tin đang chờ

## Yêu cầu

needs-you-shortcut = Alt+N để sang lane kế tiếp trong nhóm này
request-kind =
    { $kind ->
        [command] Muốn chạy lệnh
        [edit] Muốn sửa file
        [read] Muốn đọc file
        [tool] Muốn dùng công cụ
        [question] Có câu hỏi
       *[dialog] Đang chờ trả lời
    }
request-allow = Cho phép
request-deny = Từ chối
request-open = Mở console
request-more = Lựa chọn khác
request-partial = Chỉ console mới hiện đầy đủ yêu cầu này.

## Tin nhắn

message-label = Nhắn cho agent
message-send = Gửi
message-queue = Gửi sau
message-state =
    { $state ->
        [sending] Đang gửi
        [delivered] Đã gửi
        [cancelled] Đã hủy
        [undelivered] Chưa gửi được
       *[queued] Đang chờ
    }
message-held =
    { $status ->
        [stopped] Các tin này sẽ được gửi khi agent chạy lại.
        [failed] Lượt trước gặp lỗi, nên các tin này chờ bạn gửi tin đầu tiên.
        [limited] Agent đã chạm hạn mức, nên các tin này chờ bạn gửi tin đầu tiên.
        [running] Chưa rõ trạng thái của agent nên không tự gõ gì cả. Hãy dùng console.
       *[idle] Đang chờ ô nhập trong console trống.
    }
message-retry = Gửi lại
message-earlier = Đưa lên trước
message-edit = Sửa
message-edit-title = Sửa tin nhắn
message-edit-hint = Tin nhắn giữ nguyên vị trí trong hàng chờ, và có thể được gửi đi trong lúc bạn sửa.
message-cancel = Hủy tin nhắn
image = Ảnh đính kèm
image-attach = Đính kèm ảnh
image-remove = Gỡ ảnh
image-uploading = Đang tải lên…

## Notifications

alerts-title = Thông báo
alerts-text = Bạn được báo khi một lane cần bạn, làm xong hoặc gặp lỗi, trừ khi bạn đang xem lane đó. Các cài đặt này chỉ áp dụng cho trình duyệt này.
alerts-sound = Phát âm thanh
alerts-sound-hint = Khi AgentHub đang mở trong một tab.
alerts-push = Thông báo đẩy
alerts-push-hint =
    { $state ->
        [blocked] Trình duyệt đang chặn thông báo từ AgentHub. Hãy cho phép trong phần cài đặt của trang này.
        [unsupported] Cần HTTPS hoặc localhost. Trên iPhone, hãy thêm AgentHub vào Màn hình chính trước.
        [failed] Trình duyệt không đăng ký được. Hãy kiểm tra kết nối và đừng dùng cửa sổ ẩn danh.
       *[other] Vẫn nhận được khi đã đóng AgentHub.
    }

## The Overview and the palette

overview-title = Tổng quan
palette-title = Tìm hoặc chạy…
palette-hint = Gõ tên lane hoặc thao tác
palette-none = Không có kết quả. Hãy thử bớt từ.
palette-stage = Chuyển sang bước: { $stage }
