cli-serving = AgentHub đang chạy. Các agent vẫn chạy tiếp khi server dừng.
cli-link = Mở link này để đăng nhập. Link dùng được một lần, trong { $minutes } phút; chạy “agenthub open” để lấy link khác.
cli-signed-out = Đã đăng xuất { $count } trình duyệt.
cli-rotated = File token đã có token mới; token cũ không còn dùng được.
cli-added = Lane { $id }, “{ $title }”, nằm ở { $path }
cli-started = Đã chạy { $tool } trong lane { $id }. Theo dõi bằng “agenthub attach { $id }”.
cli-adopted = { $tool } đang chạy sẵn trong lane { $id }.
cli-stopped = Lane { $id } đã dừng.
cli-staged = Lane { $id } đang ở bước { $stage }.
cli-removed = Đã gỡ lane { $id }. Không file nào bị thay đổi.
cli-trashed = Đã gỡ lane { $id }. Worktree nằm ở { $path }; khôi phục bằng “agenthub trash restore { $id }”.
cli-restored = Lane { $id } đã trở lại { $path }
cli-commits-in-trash = Các commit sau không thuộc nhánh nào và sẽ mất nếu bạn xóa lane { $id }, “{ $title }”:
cli-commits-deleted = Các commit sau không thuộc nhánh nào và đã bị xóa cùng lane { $id }, “{ $title }”:
cli-emptied = Đã xóa { $count } worktree.
cli-no-lanes = Chưa có lane nào. Hãy thêm bằng “agenthub add”.
cli-lane-columns = ID|TIÊU ĐỀ|CÔNG CỤ|TRẠNG THÁI|BƯỚC|NHÁNH|THƯ MỤC
# The headings of the numbers in “agenthub usage”, separated by |.
cli-usage-columns = Phản hồi|Input|Output|Đọc cache|Ghi cache|Chi phí
cli-unpriced = { $tokens } token thuộc các model chưa biết giá nên không được tính vào chi phí. Hãy đặt giá trong mục [prices] của config.toml.
cli-conflict-lane = Xung đột với lane { $id }: { $paths }
cli-conflict-base = Xung đột với nhánh gốc: { $paths }
cli-cancelled =
    { $busy ->
        [true] AgentHub đã dừng thao tác đang chạy trong lane { $id }.
       *[false] AgentHub không có thao tác nào đang chạy trong lane { $id }.
    }
cli-landed = Phần việc của lane { $id } đã nằm trong commit { $commit }.
cli-nothing-to-trust = Kho này không có .agenthub.toml.
cli-trusted = File .agenthub.toml hiện tại của kho đã được tin cậy.
cli-trust-question = Tin cậy file này? [y/N]
cli-setup-untrusted = File .agenthub.toml của repo có lệnh setup mà bạn chưa tin cậy nên lệnh đó không chạy. Xem `agenthub trust { $id }`.
cli-no-gates = Pipeline của lane này chưa có cổng kiểm tra.
cli-autopilot =
    { $on ->
        [true] Đã bật tự lái.
       *[false] Đã tắt tự lái.
    }
