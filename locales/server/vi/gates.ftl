## Gates, autopilot, races and hand-offs

gates-run = Chạy kiểm tra
gates-stop = Dừng kiểm tra
gates-none = Pipeline này chưa có cổng kiểm tra. Để mỗi lần gộp đều qua lệnh kiểm tra, review hoặc bạn duyệt, hãy thêm vào .agenthub.toml của repo:
gates-overridden = { $time }: { $commit } được gộp và bỏ qua các cổng: { $stages }
gate-run = Chạy
gate-approve = Duyệt
gate-yours = Bạn duyệt
gate-copying = Đang chép các file bị git bỏ qua của lane sang kết quả merge
gate-log = Nhật ký
review-ask = Nhờ { $tool } review
review-by = Do { $tool } review
autopilot-hint = Sau mỗi lượt, tự lái chạy các cổng kiểm tra và gửi lỗi cho agent, khởi động agent nếu đang dừng. Tự lái không bao giờ trả lời yêu cầu cấp quyền. Giới hạn chi phí chỉ tính token đã có giá.
autopilot-phase =
    { $phase ->
        [following] Đang bật: sẽ kiểm tra khi lượt này kết thúc.
        [due] Đang bật: đang chạy các cổng kiểm tra.
       *[waiting] Đang bật: chờ lượt tiếp theo.
    }
autopilot-limit = Giới hạn chi phí (US$)
autopilot-on = Bật
autopilot-again = Bật lại tự lái
autopilot-off = Tắt
trust-for-gates = Các cổng kiểm tra trong .agenthub.toml này chỉ chạy sau khi bạn tin cậy file.
land-override = Vẫn gộp (sẽ được ghi lại)
land-end-race = Chuyển { $count } lane còn lại của cuộc đua vào thùng rác
safe-start = Agent của lane mới được sửa worktree của nó, việc khác thì phải hỏi.
race-contenders = Các agent: công cụ, model và mức suy luận
race-field = Agent { $number }: { $field }
race-title-example = Phần đầu của prompt
race-autopilot = Bật tự lái cho từng lane
race-start = Bắt đầu đua
race-status = Trạng thái
race-time = Thời gian làm
race-cost = Chi phí theo giá API
race-pick = Chọn và gộp
handoff-hint = Một lane worktree mới sẽ có đúng các file này và chạy lệnh setup đã tin cậy của repo trên đó. Lane này giữ nguyên file, còn tự lái và hẹn giờ sẽ tắt.
handoff-brief = Nội dung bàn giao
handoff-start = Bàn giao
later-minutes = Số phút kể từ bây giờ
later-known = Hạn mức được đặt lại lúc { $time }. Khi đó agent sẽ được nhắc làm tiếp, một lần.
later-unknown = Công cụ không ghi lại thời điểm đặt lại. Thông báo của nó:
later-cancel = Hủy hẹn
later-schedule = Hẹn giờ
