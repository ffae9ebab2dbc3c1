## Đăng nhập

sign-in-title = Đăng nhập bằng link
sign-in-expired = Link này đã được dùng hoặc đã hết hạn
sign-in-text = Chạy lệnh sau trên máy đang chạy AgentHub. Lệnh sẽ mở một link để đăng nhập trình duyệt này.
sign-in-done = Đang đăng nhập…
sign-in-paste = Hoặc dán link đăng nhập
sign-in = Đăng nhập
