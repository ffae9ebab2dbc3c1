## Everywhere

language-name = English
language-label = Language
nav-label = Pages
nav-workspace = Workspace
account-menu = This browser
sign-out = Sign out
cancel = Cancel
close = Close
save = Save
dismiss = Dismiss
retry = Try again
loading = Loading…
copied = Copied
ago = { $duration } ago
duration-seconds = { $seconds } s
duration-minutes = { $minutes } min
duration-hours = { $hours } h { $minutes } min
duration-days =
    { $days ->
        [one] 1 day
       *[other] { $days } days
    }
file-size = { $whole }.{ $tenth } { $unit }
link-lost = The server isn't answering, so this page may be out of date. Your agents keep running. Reconnecting…
link-signed-out = This browser is signed out. Run “agenthub open” to sign in again.
not-found-title = Nothing here
not-found-text = The address is wrong, or its lane was removed. A removed worktree can be restored from the trash.

## Signing in

invite-title = Sign in another device
invite-text = Scan this with the device's camera, or open the link on it. It works once, for 15 minutes, and gives full control of your agents.
invite-code = QR code of the sign-in link

## The strip

welcome-title = Add your first lane
welcome-text = A lane is a directory or git worktree where Claude Code or Codex works. Agents keep running when you close this page.
home-hint = Choose a lane to see its console.
strip-label = Lanes
strip-filter = Filter lanes
strip-empty = No lanes yet. Add one to run Claude Code or Codex in a directory.
strip-no-match = No lane matches. Clear the filter to see them all.
lane-status =
    { $status ->
        [starting] Starting
        [creating] Being created
        [setup] Running setup
        [working] Working
        [needs_you] Needs you
        [idle] Idle
        [running] Running, status unknown
        [limited] At its usage limit
        [failed] Failed
        [missing] Directory missing
        [lost] Cut off
       *[stopped] Stopped
    }
lane-kind =
    { $kind ->
        [worktree] Worktree
       *[repo] Repo
    }

## Adding a lane

add-lane = Add lane
add-and-start = Add and start
add-kind = Kind
add-kind-hint =
    { $kind ->
        [worktree] A separate checkout, on a new branch.
       *[repo] Works in the directory itself.
    }
add-tool = Tool
add-tool-hint = This can't be changed later.
add-path =
    { $kind ->
        [worktree] Repository
       *[repo] Directory
    }
add-path-example = ~/code/my-project
title-label = Title
add-title-example = What this lane is for
add-base = Base
add-base-hint = A branch, tag or commit.
add-branch = Branch
add-branch-hint = Named after the title if left empty.
add-branch-preview = Will be { $branch }
add-prompt = Prompt (optional)
add-prompt-hint = With a prompt, the agent starts at once
add-existed = That directory already had this lane.

## A lane

back-to-lanes = Back to the lanes
lane-detached = detached HEAD
lane-menu = More actions
lane-edit = Rename or edit…
lane-edit-title = Edit lane
edit-base = Base
edit-base-hint = The branch that this lane is compared with and lands on. Its files stay as they are.
operation-kind =
    { $kind ->
        [create] Creating
        [pull_request] Opening a pull request
        [update] Updating from base
        [restore] Restoring
        [hand_off] Handing off
       *[land] Landing
    }
operation-step =
    { $step ->
        [queued] waiting its turn
        [waiting_for_git] waiting for your git
        [checks] running checks
        [hooks] running hooks
        [signing] signing
        [files] writing files
        [submodules] fetching submodules
        [push] pushing
        [forge] waiting for GitHub
       *[preparing] preparing
    }
creating-title = This lane's worktree is being made
creating-text = You can start its agent when that is done. Cancelling removes the lane, unless only its submodules are left to fetch.
changes-unknown = Can't count
changes-unknown-because = This lane's changes can't be read. { $reason }
copy-path = Copy path
open-in-editor = Open in editor
lane-remove = Remove…
interrupt = Interrupt
interrupt-hint = Ends the current turn, as Esc does
stop = Stop
tabs-label = Views of this lane
tab-console = Console
tab-shell = Shell
missing-title = The directory is gone
missing-text = Nothing is at { $path }. Put it back, or remove the lane from the ⋯ menu.
pipeline-label = Pipeline
stage-detected = detected
pipeline-name =
    { $pipeline ->
        [default] Default
        [bugfix] Bug fix
       *[other] { $pipeline }
    }
stage-name =
    { $stage ->
        [plan] Plan
        [implement] Implement
        [reproduce] Reproduce
        [fix] Fix
        [test] Test
        [review] Review
        [ship] Ship
       *[other] { $stage }
    }

## The console

console-label = Terminal. Shift+Esc leaves it.
console-state =
    { $state ->
        [lost] Reconnecting…
        [ended] The agent has ended.
       *[connecting] Connecting…
    }
shell-ended = The shell has ended.
shell-restart = New shell
key-bar = Terminal keys
key-name =
    { $key ->
        [escape] Esc
        [tab] Tab
        [left] Left
        [up] Up
        [down] Down
        [right] Right
       *[enter] Enter
    }
copy-screen = Copy

## Starting a run

setup-title = Start { $tool }
start = Start
tool-missing = { $tool } isn't installed, or isn't on the server's PATH. Install it with:
tool-default = The tool's default
prompt-label = Prompt
prompt-example = What should the agent do?
prompt-hint = Optional. Ctrl+Enter starts.
model-label = Model
effort-label = Effort
effort-summary = { $effort } effort
permission-label = Permission mode
sandbox-label = Sandbox
approval-label = Approval
safeguard =
    { $value ->
        [acceptEdits] edits files without asking
        [plan] plans, and changes nothing
        [auto] decides what is safe to run
        [dontAsk] denies what isn't allowed already
        [bypassPermissions] never asks
        [read-only] changes nothing
        [workspace-write] writes in the lane
        [danger-full-access] no sandbox
        [on-request] asks when needed
        [never] never asks
       *[manual] asks before acting
    }
bypass-warning = Claude will run any command and change any file that you can, without asking. This choice isn't remembered.
full-access-warning = With no sandbox, Codex can run any command, change any file that you can and use the network, without asking. This choice isn't remembered.
resume = Resume
resume-all = Resume all
resume-last = Resume last session
resume-known = Goes on with session { $session }.
resume-unknown =
    { $tool ->
        [codex] This lane knows no session, so Codex takes its latest one in this directory. If there is none, it starts a new one.
       *[claude] This lane knows no session, so Claude takes its latest one in this directory. If there is none, it exits.
    }
lost-runs =
    { $count ->
        [one] 1 agent was cut off by a reboot or the end of tmux.
       *[other] { $count } agents were cut off by a reboot or the end of tmux.
    }
lost-text = The machine restarted, or tmux was ended, while this agent ran. Its files are as it left them, and Resume goes on with its conversation.

## Runs

runs-title = Runs
runs-active = Running now
runs-history = History
runs-none-active = No agent is running. Choose a lane and start one.
runs-none = No runs yet. Start an agent from a lane's Console tab.
runs-older = Older runs
runs-newest = Newest runs
run-status =
    { $status ->
        [running] Running
        [exited] Finished
        [lost] Cut off
       *[stopped] Stopped
    }
run-failed = Exited with code { $code }
run-resumed = Resumed a session
run-no-prompt = Started without a prompt
run-number = Run
run-settings = Settings
run-session = Session
run-exit-code = Exit code
run-screen = Last screen

## Removing a lane

remove-title = Remove “{ $title }”?
remove-text =
    { $kind ->
        [worktree] The worktree moves to the trash, where you can restore it until you empty the trash.
        [creating] The lane is still being created. That is cancelled first.
       *[repo] AgentHub forgets this lane, and deletes its checkpoints for good. The directory and its files stay as they are.
    }
remove-stops = The agent is stopped first.
remove-cancels = What AgentHub is doing in this lane is cancelled first.
remove-checking = Looking for unsaved work…
remove-unsaved =
    { $count ->
        [one] 1 item exists only in this worktree:
       *[other] { $count } items exist only in this worktree:
    }
unsaved-kind =
    { $kind ->
        [untracked] Untracked
        [commit] Commit
        [unchecked] Not checked
       *[changed] Changed
    }
remove-ignored = Ignored files go to the trash too ({ $count }): { $names }
remove-branch = Also delete the branch { $branch }
remove-branch-hint =
    { $count ->
        [0] It has no commits that its base lacks.
        [one] It has 1 commit that its base lacks. A rescue ref keeps it.
       *[other] It has { $count } commits that its base lacks. A rescue ref keeps them.
    }
remove-confirm = Remove
remove-anyway = Move to trash anyway
removed =
    { $trashed ->
        [true] The lane's worktree is in the trash.
       *[false] The lane was removed.
    }
remove-leftovers = These processes weren't in the lane's panes, and still run in its directory: { $processes }

## The trash

trash-title = Trash
trash-hint = Removed worktrees stay here, with their uncommitted and ignored files, until you delete them.
trash-none = The trash is empty.
trash-total =
    { $count ->
        [one] 1 worktree, { $size }
       *[other] { $count } worktrees, { $size }
    }
trash-restore = Restore
trash-delete = Delete
trash-empty = Empty trash
trash-confirm-title = Delete for good?
trash-commits =
    { $count ->
        [one] 1 commit on no branch
       *[other] { $count } commits on no branch
    }
trash-commits-go =
    { $count ->
        [one] This commit is on no branch, and goes too:
       *[other] These { $count } commits are on no branch, and go too:
    }
trash-commits-more = And { $count } more.
trash-confirm-text = Uncommitted files, ignored files and checkpoints can't be brought back after this. Branches stay.
trash-confirm = Delete for good
tab-changes = Changes
tab-checkpoints = Checkpoints
lane-port = Port { $port }
land =
    { $kind ->
        [repo] Commit
       *[worktree] Land
    }
land-state =
    { $state ->
        [queued] Waiting to land
       *[landing] Landing
    }
conflict-brief =
    { $more ->
        [0] Conflicts with { $with }
       *[other] Conflicts with { $with } and { $more } more
    }
add-from = Or go on with an existing branch
add-from-example = None: make a new branch
add-from-instead = Not used: the lane gets the existing branch.
tab-gates = Gates
gate-state =
    { $state ->
        [running] Running
        [passed] Passed
        [approved] Approved
        [failed] Failed
        [stale] Stale
       *[pending] Pending
    }
gate-retry = retry { $count }
gate-at-work = Running a gate
autopilot = Autopilot
autopilot-call =
    { $call ->
        [approval] Needs your approval
        [ready] Ready to land
        [retry_limit] Autopilot has used its retries
        [cost_limit] Autopilot has reached its cost limit
        [unchanged] Autopilot stopped: a retry changed nothing
       *[error] Autopilot stopped
    }
race = Race
race-title = Race several agents
handoff = Hand off to { $tool }
handoff-from = From “{ $title }”
later = Continue when the limit resets
later-in = Continues in { $time }
