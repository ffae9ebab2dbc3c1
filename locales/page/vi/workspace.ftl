## Dùng chung

language-name = Tiếng Việt
language-label = Ngôn ngữ
nav-label = Các trang
nav-workspace = Bàn làm việc
account-menu = Trình duyệt này
sign-out = Đăng xuất
cancel = Hủy
close = Đóng
save = Lưu
dismiss = Bỏ qua
retry = Thử lại
loading = Đang tải…
copied = Đã sao chép
ago = { $duration } trước
duration-seconds = { $seconds } giây
duration-minutes = { $minutes } phút
duration-hours = { $hours } giờ { $minutes } phút
duration-days = { $days } ngày
file-size = { $whole },{ $tenth } { $unit }
link-lost = Server không phản hồi nên trang này có thể đã cũ. Các agent vẫn chạy. Đang kết nối lại…
link-signed-out = Trình duyệt này đã đăng xuất. Chạy “agenthub open” để đăng nhập lại.
not-found-title = Không có gì ở đây
not-found-text = Địa chỉ sai, hoặc lane đã bị gỡ. Có thể khôi phục worktree đã gỡ từ thùng rác.

## Đăng nhập

invite-title = Đăng nhập thiết bị khác
invite-text = Quét mã bằng camera của thiết bị, hoặc mở link trên đó. Link chỉ dùng được một lần, trong 15 phút, và cho toàn quyền điều khiển các agent của bạn.
invite-code = Mã QR của link đăng nhập

## Danh sách lane

welcome-title = Thêm lane đầu tiên
welcome-text = Lane là một thư mục hoặc git worktree để Claude Code hay Codex làm việc. Agent vẫn chạy khi bạn đóng trang này.
home-hint = Chọn một lane để xem console.
strip-label = Các lane
strip-filter = Lọc lane
strip-empty = Chưa có lane nào. Hãy thêm một lane để chạy Claude Code hoặc Codex trong một thư mục.
strip-no-match = Không có lane nào khớp. Xóa bộ lọc để xem tất cả.
lane-status =
    { $status ->
        [starting] Đang khởi động
        [creating] Đang tạo
        [setup] Đang chạy setup
        [working] Đang làm
        [needs_you] Cần bạn
        [idle] Đang rảnh
        [running] Đang chạy, chưa rõ trạng thái
        [failed] Lỗi
        [limited] Hết hạn mức
        [missing] Mất thư mục
        [lost] Bị gián đoạn
       *[stopped] Đã dừng
    }
lane-kind =
    { $kind ->
        [worktree] Worktree
       *[repo] Repo
    }

## Thêm lane

add-lane = Thêm lane
add-and-start = Thêm và chạy
add-kind = Loại
add-kind-hint =
    { $kind ->
        [worktree] Bản checkout riêng, trên nhánh mới.
       *[repo] Làm việc ngay trong thư mục.
    }
add-tool = Công cụ
add-tool-hint = Sau này không đổi được.
add-path =
    { $kind ->
        [worktree] Repo gốc
       *[repo] Thư mục
    }
add-path-example = ~/code/du-an
title-label = Tiêu đề
add-title-example = Lane này để làm gì
add-base = Tách từ
add-base-hint = Nhánh, tag hoặc commit.
add-branch = Nhánh
add-branch-hint = Để trống thì đặt theo tiêu đề.
add-branch-preview = Sẽ là { $branch }
add-prompt = Prompt (không bắt buộc)
add-prompt-hint = Có prompt thì agent chạy ngay
add-existed = Thư mục đó đã có sẵn lane này.

## Một lane

back-to-lanes = Về danh sách lane
lane-detached = detached HEAD
lane-menu = Thao tác khác
lane-edit = Đổi tên hoặc sửa…
lane-edit-title = Sửa lane
edit-base = Nhánh gốc
edit-base-hint = Nhánh mà lane này được so sánh và gộp vào. Các file của lane vẫn giữ nguyên.
operation-kind =
    { $kind ->
        [create] Đang tạo
        [pull_request] Đang mở pull request
        [update] Đang cập nhật từ nhánh gốc
        [restore] Đang khôi phục
        [hand_off] Đang bàn giao
       *[land] Đang gộp
    }
operation-step =
    { $step ->
        [queued] chờ đến lượt
        [waiting_for_git] chờ lệnh git của bạn
        [checks] chạy kiểm tra
        [hooks] chạy hook
        [signing] ký commit
        [files] ghi file
        [submodules] tải submodule
        [push] push
        [forge] chờ GitHub
       *[preparing] chuẩn bị
    }
creating-title = Đang tạo worktree cho lane này
creating-text = Tạo xong là bạn có thể chạy agent. Nếu hủy, lane sẽ bị gỡ, trừ khi chỉ còn bước tải submodule.
changes-unknown = Không đếm được
changes-unknown-because = Không đọc được thay đổi của lane này. { $reason }
copy-path = Sao chép đường dẫn
open-in-editor = Mở trong editor
lane-remove = Gỡ lane…
interrupt = Ngắt
interrupt-hint = Ngắt việc agent đang làm, như nhấn Esc
stop = Dừng
tabs-label = Các mục của lane
tab-console = Console
tab-shell = Shell
missing-title = Thư mục không còn nữa
missing-text = Không có gì ở { $path }. Hãy đưa thư mục về lại, hoặc gỡ lane trong menu ⋯.
pipeline-label = Pipeline
stage-detected = tự nhận biết
pipeline-name =
    { $pipeline ->
        [default] Mặc định
        [bugfix] Sửa lỗi
       *[other] { $pipeline }
    }
stage-name =
    { $stage ->
        [plan] Kế hoạch
        [implement] Viết code
        [reproduce] Tái hiện
        [fix] Sửa
        [test] Kiểm thử
        [review] Review
        [ship] Phát hành
       *[other] { $stage }
    }

## Console

console-label = Terminal. Nhấn Shift+Esc để rời khỏi.
console-state =
    { $state ->
        [lost] Đang kết nối lại…
        [ended] Agent đã kết thúc.
       *[connecting] Đang kết nối…
    }
shell-ended = Shell đã đóng.
shell-restart = Mở shell mới
key-bar = Phím terminal
key-name =
    { $key ->
        [escape] Esc
        [tab] Tab
        [left] Trái
        [up] Lên
        [down] Xuống
        [right] Phải
       *[enter] Enter
    }
copy-screen = Chép

## Chạy agent

setup-title = Chạy { $tool }
start = Chạy
tool-missing = { $tool } chưa được cài, hoặc không có trong PATH của server. Cài bằng lệnh:
tool-default = Mặc định của công cụ
prompt-label = Prompt
prompt-example = Agent cần làm gì?
prompt-hint = Không bắt buộc. Nhấn Ctrl+Enter để chạy.
model-label = Model
effort-label = Mức suy luận
effort-summary = suy luận { $effort }
permission-label = Chế độ cấp quyền
sandbox-label = Sandbox
approval-label = Phê duyệt
safeguard =
    { $value ->
        [acceptEdits] sửa file không cần hỏi
        [plan] chỉ lập kế hoạch, không sửa gì
        [auto] tự quyết định lệnh nào an toàn
        [dontAsk] từ chối những gì chưa được phép
        [bypassPermissions] không bao giờ hỏi
        [read-only] chỉ đọc
        [workspace-write] ghi trong lane
        [danger-full-access] không sandbox
        [on-request] hỏi khi cần
        [never] không bao giờ hỏi
       *[manual] hỏi trước khi làm
    }
bypass-warning = Claude sẽ chạy mọi lệnh và sửa mọi file mà bạn có quyền, không hỏi lại. Lựa chọn này không được ghi nhớ.
full-access-warning = Không có sandbox, Codex có thể chạy mọi lệnh, sửa mọi file mà bạn có quyền và dùng mạng, không hỏi lại. Lựa chọn này không được ghi nhớ.
resume = Tiếp tục
resume-all = Tiếp tục tất cả
resume-last = Tiếp tục phiên gần nhất
resume-known = Tiếp tục phiên { $session }.
resume-unknown =
    { $tool ->
        [codex] Lane này chưa biết phiên nào, nên Codex sẽ lấy phiên gần nhất trong thư mục. Nếu không có, Codex mở phiên mới.
       *[claude] Lane này chưa biết phiên nào, nên Claude sẽ lấy phiên gần nhất trong thư mục. Nếu không có, Claude sẽ thoát.
    }
lost-runs = { $count } agent bị gián đoạn do máy khởi động lại hoặc tmux bị tắt.
lost-text = Máy đã khởi động lại, hoặc tmux bị tắt, khi agent đang chạy. Các file vẫn còn nguyên; bấm Tiếp tục để nối lại cuộc hội thoại.

## Lượt chạy

runs-title = Lượt chạy
runs-active = Đang chạy
runs-history = Lịch sử
runs-none-active = Không có agent nào đang chạy. Hãy chọn một lane để chạy.
runs-none = Chưa có lượt chạy nào. Hãy chạy agent từ tab Console của lane.
runs-older = Cũ hơn
runs-newest = Mới nhất
run-status =
    { $status ->
        [running] Đang chạy
        [exited] Đã xong
        [lost] Bị gián đoạn
       *[stopped] Đã dừng
    }
run-failed = Thoát với mã { $code }
run-resumed = Tiếp tục một phiên
run-no-prompt = Chạy không kèm prompt
run-number = Lượt
run-settings = Thiết lập
run-session = Phiên
run-exit-code = Mã thoát
run-screen = Màn hình cuối

## Gỡ lane

remove-title = Gỡ “{ $title }”?
remove-text =
    { $kind ->
        [worktree] Worktree sẽ được chuyển vào thùng rác. Bạn có thể khôi phục cho tới khi dọn thùng rác.
        [creating] Lane vẫn đang được tạo. Việc tạo sẽ bị hủy trước.
       *[repo] AgentHub bỏ lane này khỏi danh sách và xóa vĩnh viễn các điểm lưu của nó. Thư mục và các file vẫn giữ nguyên.
    }
remove-stops = Agent sẽ được dừng trước.
remove-cancels = Thao tác AgentHub đang chạy trong lane này sẽ bị hủy trước.
remove-checking = Đang tìm thay đổi chưa lưu…
remove-unsaved = { $count } mục chỉ có trong worktree này:
unsaved-kind =
    { $kind ->
        [untracked] Chưa track
        [commit] Commit
        [unchecked] Chưa kiểm tra
       *[changed] Đã sửa
    }
remove-ignored = Các file bị ignore cũng vào thùng rác ({ $count }): { $names }
remove-branch = Xóa luôn nhánh { $branch }
remove-branch-hint =
    { $count ->
        [0] Nhánh không có commit nào mà nhánh gốc chưa có.
       *[other] Nhánh có { $count } commit mà nhánh gốc chưa có. Một ref dự phòng sẽ giữ lại.
    }
remove-confirm = Gỡ lane
remove-anyway = Vẫn chuyển vào thùng rác
removed =
    { $trashed ->
        [true] Worktree của lane đã vào thùng rác.
       *[false] Đã gỡ lane.
    }
remove-leftovers = Các tiến trình sau không thuộc pane của lane và vẫn chạy trong thư mục của lane: { $processes }

## Thùng rác

trash-title = Thùng rác
trash-hint = Worktree đã gỡ nằm ở đây, cùng các file chưa commit và file bị ignore, cho tới khi bạn xóa.
trash-none = Thùng rác trống.
trash-total = { $count } worktree, { $size }
trash-restore = Khôi phục
trash-delete = Xóa
trash-empty = Dọn thùng rác
trash-confirm-title = Xóa vĩnh viễn?
trash-commits = { $count } commit không thuộc nhánh nào
trash-commits-go = { $count } commit sau không thuộc nhánh nào và cũng sẽ mất:
trash-commits-more = Và { $count } commit khác.
trash-confirm-text = Sau khi xóa sẽ không lấy lại được các file chưa commit, file bị ignore và điểm lưu. Các nhánh vẫn còn.
trash-confirm = Xóa vĩnh viễn
tab-changes = Thay đổi
tab-checkpoints = Điểm lưu
lane-port = Cổng { $port }
land =
    { $kind ->
        [repo] Commit
       *[worktree] Gộp
    }
land-state =
    { $state ->
        [queued] Đang chờ gộp
       *[landing] Đang gộp
    }
conflict-brief =
    { $more ->
        [0] Xung đột với { $with }
       *[other] Xung đột với { $with } và { $more } lane khác
    }
add-from = Hoặc làm tiếp trên một nhánh có sẵn
add-from-example = Không: tạo nhánh mới
add-from-instead = Không dùng: lane sẽ dùng nhánh có sẵn.
tab-gates = Kiểm tra
gate-state =
    { $state ->
        [running] Đang chạy
        [passed] Đạt
        [approved] Đã duyệt
        [failed] Không đạt
        [stale] Đã cũ
       *[pending] Đang chờ
    }
gate-retry = thử lại lần { $count }
gate-at-work = Đang kiểm tra
autopilot = Tự lái
autopilot-call =
    { $call ->
        [approval] Chờ bạn duyệt
        [ready] Sẵn sàng để gộp
        [retry_limit] Tự lái đã hết lượt thử lại
        [cost_limit] Tự lái đã chạm giới hạn chi phí
        [unchanged] Tự lái dừng: lần thử lại không đổi gì
       *[error] Tự lái đã dừng
    }
race = Cuộc đua
race-title = Cho nhiều agent đua
handoff = Bàn giao cho { $tool }
handoff-from = Từ “{ $title }”
later = Làm tiếp khi có lại hạn mức
later-in = Làm tiếp sau { $time }
