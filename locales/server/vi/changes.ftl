## Changes, checkpoints and landing

file-status =
    { $status ->
        [added] Thêm
        [deleted] Xóa
        [renamed] Đổi tên
       *[modified] Sửa
    }
changes-none =
    { $since ->
        [turn] Lượt vừa rồi không sửa file nào.
        [reviewed] Chưa có gì mới từ lần review trước.
       *[base] Chưa có thay đổi. File nào được sửa sẽ hiện ngay ở đây.
    }
changes-skipped = Quá lớn để hiển thị và lưu vào điểm lưu, hoặc là repo git riêng: { $paths }
trust-text = Các lệnh trong file chạy bằng quyền của bạn, ngoài mọi sandbox, và lệnh kiểm tra sẽ chạy mã do agent viết. Chỉ tin cậy nếu chính bạn cũng sẽ chạy chúng.
submodules-missing = Không checkout được các submodule: { $detail }
changes-since =
    { $since ->
        [turn] Lượt cuối
        [reviewed] Từ lần review trước
       *[base] Tất cả
    }
changes-count = { $count } file
changes-files = Các file đã thay đổi
changes-unified = Một cột
changes-split = Hai cột
changes-viewed = Đã xem
changes-mark-reviewed = Đánh dấu đã review
changes-marked = Đã đánh dấu. “Từ lần review trước” sẽ chỉ hiện những thay đổi sau lúc này.
changes-at-checkpoint = Đây là các thay đổi của lane tại điểm lưu lúc { $time }.
changes-earlier = Các file trước
changes-later = Các file tiếp theo ({ $count })
diff-too-large = File này quá lớn để hiển thị.
diff-binary = File nhị phân.
diff-submodule = Submodule: { $old } → { $new }
diff-mode =
    { $remark ->
        [executable] Có quyền thực thi
        [became_executable] Được thêm quyền thực thi
        [was_executable] Bị bỏ quyền thực thi
        [became_link] Được thay bằng symlink
        [was_link] Trước là symlink, nay là file thường
        [became_submodule] Được thay bằng submodule
        [was_submodule] Trước là submodule, nay là file thường
       *[link] Symlink
    }
diff-line-ends =
    Kiểu xuống dòng: { $old ->
        [mixed] lẫn lộn
       *[other] { $old }
    } → { $new ->
        [mixed] lẫn lộn
       *[other] { $new }
    }
diff-before = Trước
diff-after = Sau
diff-no-lines =
    { $status ->
        [renamed] Đã đổi tên, nội dung giữ nguyên.
        [modified] Nội dung giữ nguyên.
       *[other] File rỗng.
    }
comment-title = Nhận xét về { $path }
comment-label = Nhận xét
comment-line = Dòng
comment-whole-file = Toàn bộ file
comment-outdated = Dòng này đã bị sửa hoặc xóa
comment-add = Thêm nhận xét
comments-count = { $count } nhận xét
comments-send = Gửi cho agent
comments-sent = Các nhận xét được gửi cho agent trong một tin nhắn.
conflict-base = Xung đột với { $base } ở { $paths }
conflict-lane = Xung đột với “{ $title }” ở { $paths }
conflict-unresolved = Chưa xử lý: { $path }
conflict-side =
    { $side ->
        [lane] Giữ bản của lane
        [base]
            { $kind ->
                [repo] Lấy bản được merge vào
               *[worktree] Lấy bản của nhánh gốc
            }
       *[file] Giữ file như hiện tại
    }
changes-private = Không bao giờ được commit vì vốn bị git bỏ qua: { $paths }
conflict-view = Xem thay đổi của lane đó
conflict-order = Gộp theo thứ tự này sẽ ít xung đột nhất: { $order }
update-behind = { $base } có commit mới và merge được mà không xung đột.
update-from-base = Cập nhật từ nhánh gốc
update-done = Lane đã được cập nhật theo nhánh gốc.
update-resolve = Nhờ agent xử lý xung đột
update-asked = Đã merge nhánh gốc vào lane và nhờ agent xử lý xung đột nếu có.
update-under-way = Lane này đang merge dở.
update-abandon = Hủy merge
update-abandoned = Đã hủy merge. Phần đã xử lý được giữ trong một điểm lưu.
checkpoints-none = Chưa có điểm lưu. Mỗi lượt sẽ có một điểm lưu lúc bắt đầu và một lúc kết thúc.
checkpoints-hint = Khôi phục luôn tạo điểm lưu trước, nên có thể hoàn tác. Chỉ các file thay đổi, trừ khi lane đã cập nhật từ nhánh gốc sau đó: khi ấy nhánh cũng lùi lại.
checkpoint-kind =
    { $kind ->
        [turn_start] Bắt đầu lượt
        [before_restore] Trước khi khôi phục
        [before_merge] Trước khi merge
       *[turn_end] Kết thúc lượt
    }
checkpoint-same = Giống điểm lưu trước
checkpoint-skipped = Bỏ qua vì quá lớn: { $count }
checkpoint-view = Xem
checkpoint-restore = Khôi phục
checkpoint-restore-ask = Khôi phục…
checkpoint-moved-on-title = Thư mục đã sang nhánh hoặc commit khác
checkpoint-moved-on = Thư mục không còn ở nhánh hoặc commit của điểm lưu này. Khôi phục sẽ giữ nguyên các commit nhưng hoàn tác thay đổi của chúng trong file của bạn. Bạn có thể hoàn tác lần khôi phục này.
checkpoint-changes = { $count } file sẽ thay đổi:
checkpoint-left = Điểm lưu không chứa các mục này nên chúng được giữ nguyên: { $paths }
checkpoint-restored = Đã khôi phục. Để hoàn tác, hãy khôi phục điểm lưu mới nhất.
land-title =
    { $kind ->
        [repo] Commit “{ $title }”
       *[worktree] Gộp “{ $title }” vào { $base }
    }
plan-more = Và { $count } mục nữa
plan-large = { $count } file quá lớn hoặc quá nhiều nên chưa được hiển thị hay review:
plan-large-choice =
    { $choice ->
        [include] Gộp cả
       *[leave] Để lại trong lane
    }
plan-stays = Ở lại trong lane:
plan-stays-reason =
    { $reason ->
        [repository] là một repo riêng
        [submodule] các thay đổi chưa commit trong submodule này
       *[private] vốn bị git bỏ qua nên không bao giờ được commit
    }
plan-push-more = Pull request sẽ đẩy lên { $remote } thêm { $count } commit không thuộc phần việc của lane này:
plan-push-size = Pull request sẽ gồm:
land-change-base = Đổi nhánh gốc
dialog-busy = Đang thực hiện. Đóng hộp thoại này cũng không dừng lại; sau đó có thể hủy ở đầu trang của lane.
land-message = Nội dung commit
land-how = Cách gộp
land-strategy =
    { $strategy ->
        [merge] Merge
       *[squash] Squash
    }
land-how-hint = Squash tạo một commit duy nhất. Merge giữ lại các commit của lane.
land-push = Push và mở pull request
land-confirm-hooks = Tôi đã đọc các hook bị sửa. Hãy chạy chúng.
land-done = Đã gộp vào { $base }
land-committed = Đã commit
land-pushed = Đã mở pull request
land-after = Bạn có thể gỡ lane hoặc tiếp tục làm việc trong đó.
land-remove = Gỡ lane
land-continue = Làm tiếp
trust-for-setup = Repo này có lệnh setup, chỉ chạy sau khi bạn tin cậy file .agenthub.toml của nó.
trust-accept = Tin cậy file này
setup-first = Chạy lệnh setup trước
land-push-ungated = Pull request không cần chờ các cổng kiểm tra.
