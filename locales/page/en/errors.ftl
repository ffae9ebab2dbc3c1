## Requests and access

error-request = The request is malformed: { $detail }
error-too-large = The request is too large. The limit is { $limit } bytes.
error-unauthorized = You aren't signed in. Run “agenthub open” for a sign-in link, or send the token as “Authorization: Bearer”.
error-scope = An agent's credential can only report on its own lane.
error-host = The host “{ $host }” isn't allowed. Add its address to “origins” in config.toml and restart the server.
error-origin = Requests from “{ $origin }” aren't allowed.
error-no-route = There is nothing at this address.
error-method = This address doesn't take that method.
error-no-lane = There is no lane { $id }.
error-no-run = There is no run { $id }.
error-not-in-trash = Lane { $id } isn't in the trash.

## Lanes

error-path =
    { $fault ->
        [empty] Enter a directory.
        [relative] “{ $path }” isn't a full path. Start it with / or ~.
        [file] “{ $path }” is a file, not a directory.
        [denied] You don't have permission to open “{ $path }”.
        [malformed] “{ $path }” isn't a usable path: it is too long, loops, or has control characters.
        [trash] “{ $path }” is in the trash. Restore its lane instead.
       *[missing] “{ $path }” doesn't exist.
    }
error-not-a-repo = “{ $path }” isn't a git repository that can be used. git says: { $detail }
error-no-commits = “{ $path }” has no commits yet. Make the first one, then add the worktree.
error-branch = “{ $branch }” isn't a valid branch name. Use at most 200 bytes, with no spaces, no “..”, none of ~ ^ : ? * [ \ and no leading “-”.
error-branch-taken = The branch “{ $branch }” can't be made, because “{ $existing }” exists.
error-base = The repository has no branch, tag or commit “{ $base }”.
error-title = A title can have at most { $limit } characters.
error-tool = “{ $value }” isn't a tool. Choose from: { $choices }.
error-pipeline = “{ $value }” isn't a pipeline. Choose from: { $choices }.
error-stage = “{ $value }” isn't a stage of this lane's pipeline. Choose from: { $choices }.
error-drop-box = This sandbox lets the command neither reach AgentHub nor leave it a file. Use the “stage” tool of the MCP server “hub” instead.
error-being-created = Lane { $id } is still being created. Wait for that to finish, or cancel it.
error-tool-mismatch = This directory already has the { $tool } lane “{ $title }”, and a lane's tool can't be changed. Add a worktree lane for the other tool.
error-unsaved = This worktree has unsaved work: { $work }. Commit it, or force the removal to move it to the trash.
error-holds-lane = The lane “{ $title }” or its repository is inside this worktree. Remove that lane first.
error-branch-in-use = The branch “{ $branch }” can't be deleted, because it is checked out in { $path }.
error-partly-deleted = This worktree can't be restored, because some or all of it has been deleted.
error-restore-blocked = The lane can't be restored, because something else is at { $path }. Move that away first.

## Runs

error-model = “{ $value }” isn't a model name. It must start with a letter or digit, and have no spaces or accents.
error-effort = “{ $value }” isn't an effort level. Choose from: { $choices }.
error-permission = “{ $value }” isn't a permission mode. Choose from: { $choices }.
error-sandbox = “{ $value }” isn't a sandbox. Choose from: { $choices }.
error-approval = “{ $value }” isn't an approval policy. Choose from: { $choices }.
error-session = “{ $value }” isn't a session id. It must start with a letter or digit, and have only those, “-”, “_” and “.”.
error-no-session = This lane has no session to resume yet.
error-prompt-long = The prompt has { $bytes } bytes, and the limit is { $limit }. Put the rest in a file and name it in the prompt.
error-prompt-nul = The prompt has a NUL character, which can't be passed to a program.
error-no-binary = { $tool } wasn't found (looked for “{ $binary }”). Install it with “{ $install }”, or set its path in config.toml.
error-running = The agent is already running, so the prompt wasn't sent. Type it in the console, or stop the agent first.
error-stale = That request has gone or changed, so nothing was sent.
error-choice = “{ $value }” isn't one of this request's choices.
error-unconfirmed = The key was sent, but the dialog is still there. Answer it in the console.
error-message-empty = The message is empty.
error-message-long = The message has { $bytes } bytes, and the limit is { $limit }.
error-image = That file isn't a PNG, JPEG, GIF or WebP image.
error-images = A message can have at most { $limit } images.
error-no-image = The image “{ $name }” isn't stored. Remove it from the message, and attach it again.
error-subscription = A push subscription needs an HTTPS “endpoint”, and the “p256dh” and “auth” keys that the browser gave.
error-subscriptions = There are already { $limit } push subscriptions. Sign browsers out to end theirs.
error-queue-full = This lane already has { $limit } messages queued.
error-no-message = That message isn't in the queue: it was delivered or cancelled.
error-message-in-flight = That message is being delivered, and can't be changed now.
error-not-delivered = The agent wasn't seen to take the message. Check its console, then retry or cancel the message.
error-wait-timeout = The agent was still busy after { $seconds } s.
error-not-running = This lane's agent isn't running.

## Sessions and usage

error-no-such-session = There is no session “{ $id }”. One appears after its first prompt.
error-transcript-gone = The tool has deleted this transcript. Its usage is still counted.
error-zone = “{ $value }” isn't a time zone. Use a name such as Asia/Ho_Chi_Minh or UTC, or an offset such as +07:00.
error-day = “{ $value }” isn't a day. Write it as YYYY-MM-DD.
error-dimension = Usage can't be split by “{ $value }”. Choose from: { $choices }.
error-price = A price needs all of input, output, cache read and cache write, each a number of dollars from 0 to 100000.
error-price-ambiguous = The comma in “{ $value }” could mean thousands or decimals. Write it with a point, or with no mark.
error-price-in-config = The price of “{ $model }” is set in config.toml. Change it there.
error-newer-data = { $path } was written by a newer AgentHub, and is left as it is. Upgrade to use it.
error-damaged-data = { $path } is damaged, and is left as it is. Stop the server, then put a backup in its place or move it away.

## The machine

error-config = { $path }, line { $line }: { $detail }
error-config-encoding = { $path }, line { $line }: this isn't UTF-8 text. Save the file as UTF-8.
error-file-large = { $path } is too large. The limit is { $limit } bytes.
error-config-argument = { $path }, line { $line }: AgentHub doesn't allow passing “{ $argument }” to { $tool }. Remove it.
error-home-in-use = Another AgentHub server is already using { $path }. Run “agenthub open” to reach it.
error-home-long = The path { $path } is too long to hold sockets. Set AGENTHUB_HOME to a shorter one.
error-no-home = There is no home directory. Set HOME.
error-listen = Can't listen on { $address }: { $detail }. Choose another address with --bind.
error-no-server = No AgentHub server is running. Start one with “agenthub serve”.
error-sandboxed = This sandbox doesn't let the command reach AgentHub.
error-no-remote-address = Another device can't reach this server yet. Put an HTTPS proxy in front of it, add that address to “origins” in config.toml, and restart the server.
error-no-lane-matches = No lane matches “{ $name }”. “agenthub ls” lists them.
error-ambiguous-lane = “{ $name }” matches several lanes. Use one of their ids: { $choices }.
error-no-program = { $program } wasn't found. Install it with your package manager, and make sure that it is on the server's PATH.
error-old-program = { $found } is too old: AgentHub needs { $program } { $oldest } or later.
error-no-version = { $path } was found, but didn't print its version. Run it in a terminal to see why.
error-program = { $program } failed: { $detail }
error-file = Can't use { $path }: { $detail }
error-database = The database failed: { $detail }
error-internal = Something went wrong: { $detail }
error-unreachable = The server can't be reached. Check that it is running, then try again.
error-not-in-git = { $path } isn't in a git repository, so there are no changes to show.
error-no-version-of-files = That version of the files is no longer there.
error-no-checkpoint = The lane has no such checkpoint.
error-no-line = { $path } has no line { $line }.
error-comment = A comment needs some text, and at most { $limit } bytes of it.
error-comments = A lane holds at most { $limit } comments. Send or dismiss some first.
error-repository-in-the-way = { $path } holds a repository of its own, which this would delete. Move it away first.
error-agent-working = The agent is in the middle of a turn. Wait for it, or interrupt it.
error-git-busy = A merge, rebase, cherry-pick, revert or bisect is under way in { $path }. Finish or abort it first.
error-commit-message = A commit message can't hold a NUL character, or more than 1 MB.
error-strategy = “{ $value }” is no way to land. Use one of: { $choices }.
error-nothing-to-land = The lane has no changes that its base lacks.
error-base-no-branch = The lane's base, { $base }, is no local branch, so nothing can land on it. Open a pull request instead.
error-conflict = These files conflict with the base: { $paths }
error-dirty = Landing would overwrite your own edits in { $directory }: { $paths }. Commit or stash them first.
error-unresolved = These files still conflict in the lane's merge: { $paths }. Choose a side for each in Changes, or ask the agent to resolve them.
error-markers-left = { $path } still has conflict markers, or a name that git made up for the merge. Edit or rename it first.
error-conflict-name = { $path } conflicts, and its name isn't UTF-8. Resolve it with git, in the lane's Shell tab.
error-no-conflict = { $path } has no unresolved conflict.
error-choice-of = “{ $value }” isn't a choice here. Use one of: { $choices }.
error-large-files = These uncommitted files are too large or too many to have been shown: { $paths }. Choose whether to include them or leave them in the lane (“--large-files” on the command line).
error-private-files = The lane's commits have files that were copied into it because they are ignored: { $paths }. Take them out of those commits first.
error-hook-added-files = A hook staged files that were to stay in the lane, so nothing has landed: { $paths }. Have git ignore them, or move them away.
error-submodule-unpushed = Only this lane has the commit that it records for: { $paths }. Push that commit from the submodule first.
error-no-base = The repository has no branch “{ $base }”.
error-base-own-branch = { $base } is the lane's own branch, so it can't be its base.
error-base-gone = The lane's base, { $base }, no longer exists. Give the lane another with Edit, in its menu.
error-base-behind = The lane builds on commits of { $remote } that your { $base } lacks. Pull { $base } first, so that they don't land as the lane's work.
error-unknown-work = The lane shares no history with { $base }, so its own work can't be told apart. Put it back on its branch, or give it another base.
error-repository-gone = The lane's repository is no longer at { $path }. If it has moved, run “git worktree repair” in it, and the lane will follow.
error-git-running = Another git is running in { $path }, so nothing has changed there. Try again when it has ended. If none is running, delete the index.lock that it left behind.
error-checkout-changed = Another git changed { $path } at the same moment, so this was called off. Try again.
error-checkout-moved-on = The checkout is on another branch or commit than at this checkpoint, so a restore would also undo the files of later commits. Confirm to restore anyway.
error-unwritable = { $path } can't be written to, so no file there has changed: { $detail }
error-signing = The commit couldn't be signed. AgentHub has no terminal to ask for a passphrase on, so unlock your key in gpg-agent or add it with “ssh-add”, then try again. git says: { $detail }
error-base-moved = The base moved during the landing, so nothing has landed. Try again.
error-hooks-changed = The lane has changed git hooks, which would run outside any sandbox: { $paths }. Read them, then confirm.
error-not-a-worktree = Only a worktree lane has a base.
error-detached = The lane is on no branch of its own, so there is none to push.
error-no-remote = The repository has no remote to push to.
error-no-branch = The repository has no local branch “{ $branch }”.
error-branch-is-out = { $branch } is checked out in { $path }, and git allows only one place.
error-stale-settings = .agenthub.toml has changed since you saw it. Read it again.
error-not-trusted = The repository's .agenthub.toml isn't trusted, so its commands don't run. Read and trust it in the lane, or with `agenthub trust`.
error-too-much-output = Stopped { $program }, which printed more than { $limit } MB.
error-cancelled = It was cancelled.
error-timed-out = Stopped { $program } at its time limit of { $seconds } s.
error-gates-open = These gates have not passed for the files as they are now: { $stages }
error-gates-dropped = The lane's pipeline was changed while these gates were open: { $stages }. Change it back and pass them, or override them when you land.
error-fails-when-merged = The base has moved, and “{ $stage }” fails on the merged result. Update the lane from its base, and fix it there. { $detail }
error-fails-without-large = The base has moved, and “{ $stage }” fails on the merged result. It ran without these ignored files of the lane, which are too large to copy: { $paths }. Update the lane from its base, and run the check there. { $detail }
error-no-gate = There is no such gate at “{ $value }”. These stages have one: { $choices }
error-gate-running = A gate is already running in this lane. Wait for it, or stop it.
error-gate-stopped = The gate was stopped.
error-files-moved = The lane's files have changed meanwhile. Look at them again.
error-files-keep-moving = The files changed each time that the gate ran. If its command writes files, have git ignore them.
error-nothing-to-review = The lane has no changes to review.
error-too-large-to-review = The diff is over { $limit } kB, which is more than a reviewer can read.
error-no-verdict = { $tool } gave no verdict that could be read.
error-cost-limit = The cost limit must be more than $0 and at most $1,000.
error-no-gates = This lane's pipeline has no gates. Add one to the repository's .agenthub.toml.
error-race = A race needs 2 to 6 contenders.
error-no-prompt = Say what the agents should do.
error-no-race = No lane of that race is left.
error-not-limited = This lane isn't at a usage limit.
error-delay = Say in how many minutes the limit resets, up to 50,000.
error-drivers-changed = The lane has changed a script that git runs as a filter or to merge, outside any sandbox: { $paths }. It runs only in a landing that you confirm.
