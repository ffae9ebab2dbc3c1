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
        [turn] No changes from the agent's last turn.
        [reviewed] Nothing has changed since you last reviewed.
       *[base] No changes. Whatever is edited here shows at once.
    }
changes-skipped = Too large to show or to keep in a checkpoint, or a repository of its own: { $paths }
trust-text = Its commands run as you, outside any sandbox, and a check runs the code that the agent has written. Trust it only if you would run them yourself.
submodules-missing = Its submodules couldn't be checked out: { $detail }
changes-since =
    { $since ->
        [turn] Last turn
        [reviewed] Since review
       *[base] All changes
    }
changes-count =
    { $count ->
        [one] 1 file
       *[other] { $count } files
    }
changes-files = Changed files
changes-unified = Unified
changes-split = Split
changes-viewed = Viewed
changes-mark-reviewed = Mark as reviewed
changes-marked = Marked. “Since review” now shows only what changes from here.
changes-at-checkpoint = These are the lane's changes as they were at the checkpoint of { $time }.
changes-earlier = Earlier files
changes-later = More files ({ $count })
diff-too-large = This file is too large to show.
diff-binary = A binary file.
diff-submodule = A submodule: { $old } → { $new }
diff-mode =
    { $remark ->
        [executable] Executable
        [became_executable] Made executable
        [was_executable] No longer executable
        [became_link] Replaced by a symbolic link
        [was_link] Was a symbolic link, and is now a file
        [became_submodule] Replaced by a submodule
        [was_submodule] Was a submodule, and is now a file
       *[link] A symbolic link
    }
diff-line-ends = Line ends: { $old } → { $new }
diff-before = Before
diff-after = After
diff-no-lines =
    { $status ->
        [renamed] Renamed, with the same content.
        [modified] Its content is the same.
       *[other] An empty file.
    }
comment-title = Comment on { $path }
comment-label = Comment
comment-line = Line
comment-whole-file = The whole file
comment-outdated = Its line has changed or is gone
comment-add = Add comment
comments-count =
    { $count ->
        [one] 1 comment
       *[other] { $count } comments
    }
comments-send = Send to the agent
comments-sent = The comments go to the agent as one message.
conflict-base = Conflicts with { $base } in { $paths }
conflict-lane = Conflicts with “{ $title }” in { $paths }
conflict-unresolved = Unresolved: { $path }
conflict-side =
    { $side ->
        [lane] Keep the lane's
        [base]
            { $kind ->
                [repo] Take the incoming one
               *[worktree] Take the base's
            }
       *[file] Keep the file as it is
    }
changes-private = Never committed, because they were ignored: { $paths }
conflict-view = View its changes
conflict-order = Landing in this order avoids the most conflicts: { $order }
update-behind = { $base } has moved on, and merges cleanly.
update-from-base = Update from base
update-done = The lane is up to date with its base.
update-resolve = Ask the agent to resolve
update-asked = The base is merged in, and the agent is asked to resolve any conflicts.
update-under-way = A merge is under way in this lane.
update-abandon = Abandon the merge
update-abandoned = The merge is abandoned. What was resolved so far is in a checkpoint.
checkpoints-none = No checkpoints yet. One is taken at the start and at the end of each turn.
checkpoints-hint = Restoring takes a checkpoint first, so it can be undone. It changes only the files, unless the lane has been updated from its base since: then its branch goes back too.
checkpoint-kind =
    { $kind ->
        [turn_start] Turn began
        [before_restore] Before a restore
        [before_merge] Before a merge
       *[turn_end] Turn ended
    }
checkpoint-same = Same as the one before
checkpoint-skipped = Left out as too large: { $count }
checkpoint-view = View
checkpoint-restore = Restore
checkpoint-restore-ask = Restore…
checkpoint-moved-on-title = The checkout has moved on
checkpoint-moved-on = It is on another branch or commit than at this checkpoint. A restore leaves the commits alone, but undoes their changes in your files. You can undo the restore.
checkpoint-changes =
    { $count ->
        [one] 1 file would change:
       *[other] { $count } files would change:
    }
checkpoint-left = The checkpoint doesn't hold these, so they are as they were: { $paths }
checkpoint-restored = Restored. To undo it, restore the newest checkpoint.
land-title =
    { $kind ->
        [repo] Commit “{ $title }”
       *[worktree] Land “{ $title }” on { $base }
    }
plan-more = And { $count } more
plan-large =
    { $count ->
        [one] 1 file is too large to have been shown or reviewed:
       *[other] { $count } files are too large or too many to have been shown or reviewed:
    }
plan-large-choice =
    { $choice ->
        [include] Include
       *[leave] Leave in the lane
    }
plan-stays = Stays in the lane:
plan-stays-reason =
    { $reason ->
        [repository] a repository of its own
        [submodule] the uncommitted edits in this submodule
       *[private] was ignored, so it is never committed
    }
plan-push-more =
    { $count ->
        [one] A pull request also pushes 1 commit to { $remote } that isn't this lane's work:
       *[other] A pull request also pushes { $count } commits to { $remote } that aren't this lane's work:
    }
plan-push-size = The request would have:
land-change-base = Change the base
dialog-busy = Under way. It goes on if you close this, and can then be cancelled at the top of the lane.
land-message = Commit message
land-how = How
land-strategy =
    { $strategy ->
        [merge] Merge
       *[squash] Squash
    }
land-how-hint = Squash makes one commit. Merge keeps the lane's own commits.
land-push = Push and open a pull request
land-confirm-hooks = I have read the changed hooks. Run them.
land-done = Landed on { $base }
land-committed = Committed
land-pushed = The pull request is open
land-after = Remove the lane, or go on working in it.
land-remove = Remove the lane
land-continue = Continue
trust-for-setup = This repository has a setup command, which runs only once you trust its .agenthub.toml.
trust-accept = Trust this file
setup-first = Run the setup command first
land-push-ungated = A pull request doesn't wait for the gates.
