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
        [undelivered] Chưa gửi được
       *[queued] Đang chờ
    }
message-held =
    { $status ->
        [stopped] Các tin này sẽ được gửi khi agent chạy lại.
        [running] Chưa rõ trạng thái của agent nên không tự gõ gì cả. Hãy dùng console.
       *[idle] Đang chờ ô nhập trong console trống.
    }
message-retry = Gửi lại
message-earlier = Đưa lên trước
message-edit = Sửa
message-edit-title = Sửa tin nhắn
message-edit-hint = Tin nhắn giữ nguyên vị trí trong hàng chờ, và có thể được gửi đi trong lúc bạn sửa.
message-cancel = Hủy tin nhắn
