## Notifications

alert-turn =
    { $kind ->
        [failed] Lượt này gặp lỗi
       *[finished] Đã xong lượt
    }
