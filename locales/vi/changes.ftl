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
        [turn] Lượt vừa rồi không sửa tệp nào.
        [reviewed] Chưa có gì mới từ lần bạn xem trước.
       *[base] Chưa có thay đổi. Tệp nào được sửa sẽ hiện ngay ở đây.
    }
changes-skipped = Quá lớn để hiển thị và lưu vào điểm lưu, hoặc là kho git riêng: { $paths }
trust-text = Các lệnh trong tệp chạy với quyền của bạn, ngoài mọi sandbox. Chỉ tin cậy nếu bạn sẵn lòng tự gõ chúng.
submodules-missing = Không checkout được các submodule: { $detail }
