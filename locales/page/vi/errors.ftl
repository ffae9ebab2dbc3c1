## Yêu cầu và quyền truy cập

error-request = Yêu cầu sai định dạng: { $detail }
error-too-large = Yêu cầu quá lớn. Giới hạn là { $limit } byte.
error-unauthorized = Bạn chưa đăng nhập. Chạy “agenthub open” để lấy link đăng nhập, hoặc gửi token qua “Authorization: Bearer”.
error-scope = Khóa của agent chỉ dùng để báo cáo về chính lane của nó.
error-host = Host “{ $host }” không được phép. Hãy thêm địa chỉ này vào “origins” trong config.toml rồi khởi động lại server.
error-origin = Không nhận yêu cầu từ “{ $origin }”.
error-no-route = Không có gì ở địa chỉ này.
error-method = Địa chỉ này không nhận method đó.
error-no-lane = Không có lane { $id }.
error-no-run = Không có lượt chạy { $id }.
error-not-in-trash = Lane { $id } không có trong thùng rác.

## Lane

error-path =
    { $fault ->
        [empty] Hãy nhập một thư mục.
        [relative] “{ $path }” không phải đường dẫn đầy đủ. Hãy bắt đầu bằng / hoặc ~.
        [file] “{ $path }” là file, không phải thư mục.
        [denied] Bạn không có quyền mở “{ $path }”.
        [malformed] Không dùng được đường dẫn “{ $path }”: quá dài, bị lặp vòng hoặc có ký tự điều khiển.
        [trash] “{ $path }” đang ở trong thùng rác. Hãy khôi phục lane đó.
       *[missing] “{ $path }” không tồn tại.
    }
error-not-a-repo = “{ $path }” không phải repo git dùng được. git báo: { $detail }
error-no-commits = “{ $path }” chưa có commit nào. Hãy tạo commit đầu tiên rồi thêm worktree.
error-branch = “{ $branch }” không phải tên nhánh hợp lệ. Tên dài tối đa 200 byte, không có dấu cách, “..”, các ký tự ~ ^ : ? * [ \ và không bắt đầu bằng “-”.
error-branch-taken = Không tạo được nhánh “{ $branch }” vì đã có “{ $existing }”.
error-base = Repo không có nhánh, tag hay commit “{ $base }”.
error-title = Tiêu đề dài tối đa { $limit } ký tự.
error-tool = Không có công cụ “{ $value }”. Hãy chọn: { $choices }.
error-pipeline = Không có pipeline “{ $value }”. Hãy chọn: { $choices }.
error-stage = Pipeline của lane này không có bước “{ $value }”. Hãy chọn: { $choices }.
error-drop-box = Sandbox này không cho lệnh kết nối tới AgentHub hay ghi file cho nó. Hãy dùng tool “stage” của MCP server “hub”.
error-being-created = Lane { $id } vẫn đang được tạo. Hãy chờ tạo xong hoặc hủy.
error-tool-mismatch = Thư mục này đã có lane { $tool } “{ $title }”, và không thể đổi công cụ của lane. Hãy thêm lane worktree cho công cụ kia.
error-unsaved = Worktree này còn thay đổi chưa lưu: { $work }. Hãy commit, hoặc buộc gỡ để chuyển vào thùng rác.
error-holds-lane = Lane “{ $title }” hoặc repo của nó nằm trong worktree này. Hãy gỡ lane đó trước.
error-branch-in-use = Không xóa được nhánh “{ $branch }” vì đang được checkout ở { $path }.
error-partly-deleted = Không khôi phục được worktree này vì nó đã bị xóa một phần hoặc toàn bộ.
error-restore-blocked = Không khôi phục được lane vì đã có thứ khác ở { $path }. Hãy chuyển nó đi trước.

## Lượt chạy

error-model = “{ $value }” không phải tên model. Tên phải bắt đầu bằng chữ hoặc số, không có dấu cách hay chữ có dấu.
error-effort = Không có mức suy luận “{ $value }”. Hãy chọn: { $choices }.
error-permission = Không có chế độ cấp quyền “{ $value }”. Hãy chọn: { $choices }.
error-sandbox = Không có sandbox “{ $value }”. Hãy chọn: { $choices }.
error-approval = Không có cách phê duyệt “{ $value }”. Hãy chọn: { $choices }.
error-session = “{ $value }” không phải id phiên. Id phải bắt đầu bằng chữ hoặc số, và chỉ gồm chữ, số, “-”, “_”, “.”.
error-no-session = Lane này chưa có phiên nào để tiếp tục.
error-prompt-long = Prompt dài { $bytes } byte, vượt giới hạn { $limit }. Hãy để phần còn lại trong một file và nhắc tới file đó trong prompt.
error-prompt-nul = Prompt có ký tự NUL nên không truyền cho chương trình được.
error-no-binary = Không tìm thấy { $tool } (đã tìm “{ $binary }”). Hãy cài bằng “{ $install }” hoặc đặt đường dẫn trong config.toml.
error-running = Agent đang chạy nên prompt chưa được gửi. Hãy gõ vào console, hoặc dừng agent trước.
error-stale = Yêu cầu đó đã đóng hoặc đã thay đổi, nên chưa gửi gì cả.
error-choice = Yêu cầu này không có lựa chọn “{ $value }”.
error-unconfirmed = Đã gửi phím nhưng hộp thoại vẫn còn. Hãy trả lời trong console.
error-message-empty = Tin nhắn đang trống.
error-message-long = Tin nhắn dài { $bytes } byte, vượt giới hạn { $limit }.
error-image = File này không phải ảnh PNG, JPEG, GIF hay WebP.
error-images = Mỗi tin nhắn có tối đa { $limit } ảnh.
error-no-image = Ảnh “{ $name }” không còn được lưu. Hãy gỡ nó khỏi tin nhắn rồi đính kèm lại.
error-subscription = Đăng ký push cần một “endpoint” HTTPS, cùng khóa “p256dh” và “auth” do trình duyệt cấp.
error-subscriptions = Đã có { $limit } đăng ký push. Hãy đăng xuất bớt trình duyệt để hủy đăng ký của chúng.
error-queue-full = Lane này đã có { $limit } tin nhắn đang chờ.
error-no-message = Tin nhắn đó không còn trong hàng chờ: đã gửi hoặc đã hủy.
error-message-in-flight = Tin nhắn đó đang được gửi nên không sửa được.
error-not-delivered = Chưa thấy agent nhận tin nhắn. Hãy xem console rồi gửi lại hoặc hủy tin nhắn.
error-wait-timeout = Sau { $seconds } giây agent vẫn đang bận.
error-not-running = Agent của lane này không chạy.

## Sessions and usage

error-no-such-session = Không có phiên “{ $id }”. Phiên chỉ xuất hiện sau prompt đầu tiên.
error-transcript-gone = Công cụ đã xóa transcript này. Mức dùng của nó vẫn được tính.
error-zone = “{ $value }” không phải múi giờ. Hãy dùng tên như Asia/Ho_Chi_Minh hay UTC, hoặc độ lệch như +07:00.
error-day = “{ $value }” không phải một ngày. Hãy viết theo dạng YYYY-MM-DD.
error-dimension = Không thể chia mức dùng theo “{ $value }”. Hãy chọn: { $choices }.
error-price = Cần đủ giá input, output, đọc cache và ghi cache, mỗi giá là số đô la từ 0 đến 100000.
error-price-ambiguous = Dấu phẩy trong “{ $value }” có thể là dấu nghìn hoặc dấu thập phân. Hãy dùng dấu chấm, hoặc bỏ dấu.
error-price-in-config = Giá của “{ $model }” được đặt trong config.toml. Hãy sửa ở đó.
error-newer-data = { $path } do một bản AgentHub mới hơn ghi, nên được giữ nguyên. Hãy nâng cấp để dùng.
error-damaged-data = { $path } bị hỏng và được giữ nguyên. Hãy dừng server, rồi thay bằng bản sao lưu hoặc chuyển file đi nơi khác.

## Máy

error-config = { $path }, dòng { $line }: { $detail }
error-config-encoding = { $path }, dòng { $line }: đây không phải văn bản UTF-8. Hãy lưu file với bảng mã UTF-8.
error-file-large = { $path } quá lớn. Giới hạn là { $limit } byte.
error-config-argument = { $path }, dòng { $line }: AgentHub không cho phép truyền “{ $argument }” cho { $tool }. Hãy bỏ tham số này.
error-home-in-use = Một server AgentHub khác đang dùng { $path }. Chạy “agenthub open” để mở nó.
error-home-long = Đường dẫn { $path } quá dài để chứa socket. Hãy đặt AGENTHUB_HOME ngắn hơn.
error-no-home = Không có thư mục home. Hãy đặt biến HOME.
error-listen = Không mở được cổng { $address }: { $detail }. Hãy chọn địa chỉ khác bằng --bind.
error-no-server = Chưa có server AgentHub nào chạy. Hãy khởi động bằng “agenthub serve”.
error-sandboxed = Sandbox này không cho lệnh kết nối tới AgentHub.
error-no-remote-address = Thiết bị khác chưa truy cập được server này. Hãy đặt một proxy HTTPS phía trước, thêm địa chỉ đó vào “origins” trong config.toml rồi khởi động lại server.
error-no-lane-matches = Không có lane nào khớp với “{ $name }”. Xem danh sách bằng “agenthub ls”.
error-ambiguous-lane = Có nhiều lane khớp với “{ $name }”. Hãy dùng một trong các id: { $choices }.
error-no-program = Không tìm thấy { $program }. Hãy cài bằng trình quản lý gói và kiểm tra PATH của server.
error-old-program = { $found } đã quá cũ: AgentHub cần { $program } { $oldest } trở lên.
error-no-version = Đã tìm thấy { $path } nhưng không đọc được phiên bản. Hãy chạy thử trong terminal để xem lý do.
error-program = { $program } báo lỗi: { $detail }
error-file = Không dùng được { $path }: { $detail }
error-database = Cơ sở dữ liệu báo lỗi: { $detail }
error-internal = Đã xảy ra lỗi: { $detail }
error-unreachable = Không kết nối được tới server. Hãy kiểm tra server còn chạy rồi thử lại.
error-not-in-git = { $path } không nằm trong kho git nào nên không có thay đổi để xem.
error-no-version-of-files = Phiên bản đó của các file không còn nữa.
error-no-checkpoint = Lane không có điểm lưu này.
error-no-line = { $path } không có dòng { $line }.
error-comment = Nhận xét cần có nội dung, tối đa { $limit } byte.
error-comments = Mỗi lane giữ tối đa { $limit } nhận xét. Hãy gửi hoặc bỏ bớt trước.
error-repository-in-the-way = { $path } chứa một kho git riêng và sẽ bị xóa theo. Hãy chuyển nó đi trước.
error-agent-working = Agent đang làm dở một lượt. Hãy chờ hoặc ngắt nó.
error-git-busy = Đang có merge, rebase, cherry-pick, revert hoặc bisect trong { $path }. Hãy hoàn tất hoặc hủy trước.
error-commit-message = Nội dung commit không được chứa ký tự NUL hay dài quá 1 MB.
error-strategy = “{ $value }” không phải cách gộp hợp lệ. Hãy dùng: { $choices }.
error-nothing-to-land = Lane không có thay đổi nào mà nhánh gốc chưa có.
error-base-no-branch = Gốc của lane, { $base }, không phải nhánh cục bộ nên không thể gộp vào. Hãy mở pull request.
error-conflict = Các file này xung đột với nhánh gốc: { $paths }
error-dirty = Gộp sẽ ghi đè các chỉnh sửa của bạn trong { $directory }: { $paths }. Hãy commit hoặc stash trước.
error-unresolved = Các file này vẫn còn xung đột trong lần merge của lane: { $paths }. Hãy chọn một phía cho từng file ở tab Thay đổi, hoặc nhờ agent xử lý.
error-markers-left = { $path } vẫn còn dấu xung đột, hoặc mang tên tạm do git đặt khi merge. Hãy sửa hoặc đổi tên file trước.
error-conflict-name = { $path } bị xung đột và tên của nó không phải UTF-8. Hãy xử lý bằng git trong tab Shell của lane.
error-no-conflict = { $path } không còn xung đột nào cần xử lý.
error-choice-of = “{ $value }” không phải lựa chọn hợp lệ. Hãy dùng một trong: { $choices }.
error-large-files = Các file chưa commit này quá lớn hoặc quá nhiều nên chưa được hiển thị: { $paths }. Hãy chọn gộp cả chúng hay để lại trong lane (“--large-files” trên dòng lệnh).
error-private-files = Commit của lane chứa các file vốn được chép vào vì bị git bỏ qua: { $paths }. Hãy gỡ chúng khỏi các commit đó trước.
error-hook-added-files = Một hook đã stage các file lẽ ra phải ở lại trong lane, nên chưa có gì được gộp: { $paths }. Hãy cho git bỏ qua hoặc chuyển chúng đi nơi khác.
error-submodule-unpushed = Chỉ lane này có commit được ghi cho: { $paths }. Hãy push commit đó từ submodule trước.
error-no-base = Repo không có nhánh “{ $base }”.
error-base-own-branch = { $base } là nhánh của chính lane này nên không thể làm nhánh gốc.
error-base-gone = Nhánh gốc { $base } của lane không còn nữa. Hãy chọn nhánh gốc khác bằng mục Sửa trong menu của lane.
error-base-behind = Lane dựa trên các commit của { $remote } mà { $base } của bạn chưa có. Hãy pull { $base } trước để chúng không bị gộp như phần việc của lane.
error-unknown-work = Lane không có lịch sử chung với { $base } nên không xác định được phần việc của nó. Hãy đưa lane về nhánh cũ hoặc chọn nhánh gốc khác.
error-repository-gone = Repo của lane không còn ở { $path }. Nếu repo đã chuyển chỗ, hãy chạy “git worktree repair” trong đó, lane sẽ tự theo.
error-git-running = Một lệnh git khác đang chạy trong { $path } nên ở đó chưa có gì thay đổi. Hãy thử lại khi lệnh đó xong. Nếu không có lệnh nào đang chạy, hãy xóa file index.lock còn sót lại.
error-checkout-changed = Một lệnh git khác vừa thay đổi { $path } cùng lúc nên thao tác đã dừng. Hãy thử lại.
error-checkout-moved-on = Thư mục đang ở nhánh hoặc commit khác so với điểm lưu này, nên khôi phục sẽ hoàn tác cả file của các commit sau đó. Hãy xác nhận nếu vẫn muốn khôi phục.
error-unwritable = Không ghi được vào { $path } nên chưa file nào ở đó thay đổi: { $detail }
error-signing = Không ký được commit. AgentHub không có terminal để hỏi passphrase, hãy mở khóa trong gpg-agent hoặc thêm khóa bằng “ssh-add” rồi thử lại. git báo: { $detail }
error-base-moved = Nhánh gốc đã thay đổi trong lúc gộp nên chưa có gì được gộp. Hãy thử lại.
error-hooks-changed = Lane đã sửa các git hook, chúng sẽ chạy ngoài sandbox: { $paths }. Hãy đọc kỹ rồi xác nhận.
error-not-a-worktree = Chỉ lane worktree mới có nhánh gốc.
error-detached = Lane không ở trên nhánh riêng nên không có gì để push.
error-no-remote = Kho này chưa có remote để push.
error-no-branch = Kho không có nhánh cục bộ “{ $branch }”.
error-branch-is-out = { $branch } đang được checkout ở { $path }, mà git chỉ cho phép một nơi.
error-stale-settings = .agenthub.toml đã thay đổi sau khi bạn xem. Hãy đọc lại.
error-not-trusted = File .agenthub.toml của kho chưa được tin cậy nên các lệnh trong đó không chạy. Hãy đọc và tin cậy nó trong lane, hoặc bằng `agenthub trust`.
error-too-much-output = Đã dừng { $program } vì in ra quá { $limit } MB.
error-cancelled = Thao tác đã bị hủy.
error-timed-out = Đã dừng { $program } vì quá giới hạn { $seconds } giây.
error-gates-open = Các cổng kiểm tra này chưa đạt với các file hiện tại: { $stages }
error-gates-dropped = Lane đã đổi pipeline khi các cổng này chưa đạt: { $stages }. Hãy đổi lại pipeline cũ và chạy cho đạt, hoặc chọn bỏ qua các cổng khi gộp.
error-fails-when-merged = Nhánh gốc đã thay đổi và “{ $stage }” không đạt trên kết quả merge. Hãy cập nhật lane từ nhánh gốc rồi sửa trong lane. { $detail }
error-fails-without-large = Nhánh gốc đã thay đổi và “{ $stage }” không đạt trên kết quả merge. Lệnh này chạy mà thiếu các file bị git bỏ qua sau đây, vì chúng quá lớn để sao chép: { $paths }. Hãy cập nhật lane từ nhánh gốc rồi chạy kiểm tra trong lane. { $detail }
error-no-gate = Không có cổng kiểm tra loại này ở “{ $value }”. Các giai đoạn có cổng: { $choices }
error-gate-running = Lane này đang chạy một cổng kiểm tra. Hãy chờ hoặc dừng nó.
error-gate-stopped = Cổng kiểm tra đã bị dừng.
error-files-moved = Các file của lane vừa thay đổi. Hãy xem lại.
error-files-keep-moving = Lần nào chạy cổng kiểm tra, các file cũng thay đổi. Nếu lệnh này tạo ra file, hãy cho git bỏ qua chúng.
error-nothing-to-review = Lane chưa có thay đổi nào để review.
error-too-large-to-review = Diff lớn hơn { $limit } kB, vượt quá khả năng đọc của người review.
error-no-verdict = Không đọc được kết luận của { $tool }.
error-cost-limit = Giới hạn chi phí phải lớn hơn 0 và không quá 1.000 US$.
error-no-gates = Pipeline của lane này chưa có cổng kiểm tra. Hãy thêm vào .agenthub.toml của repo.
error-race = Một cuộc đua cần từ 2 đến 6 agent.
error-no-prompt = Hãy nhập việc cần agent làm.
error-no-race = Cuộc đua này không còn lane nào.
error-not-limited = Lane này chưa hết hạn mức.
error-delay = Hãy nhập số phút đến khi hạn mức được đặt lại, tối đa 50.000.
error-drivers-changed = Lane đã sửa một script mà git chạy làm filter hoặc để merge, ngoài sandbox: { $paths }. Script chỉ chạy khi bạn xác nhận lúc gộp.
