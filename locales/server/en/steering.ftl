## Notifications

alert-turn =
    { $kind ->
        [failed] The turn failed
       *[finished] Finished its turn
    }
