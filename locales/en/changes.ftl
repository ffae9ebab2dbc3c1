## Changes, checkpoints and landing

file-status =
    { $status ->
        [added] Added
        [deleted] Deleted
        [renamed] Renamed
       *[modified] Modified
    }
changes-none =
    { $since ->
        [turn] The last turn changed no files.
        [reviewed] Nothing has changed since you last reviewed.
       *[base] No changes. Whatever is edited here shows at once.
    }
changes-skipped = Too large to show or to keep in a checkpoint, or a repository of its own: { $paths }
trust-text = Its commands run as you, outside any sandbox. Trust it only if you would type them yourself.
submodules-missing = Its submodules couldn't be checked out: { $detail }
