cli-serving = AgentHub is running. Agents keep going when it stops.
cli-link = Open this link to sign in. It works once, for { $minutes } minutes; “agenthub open” makes another.
cli-signed-out =
    { $count ->
        [one] Signed out 1 browser.
       *[other] Signed out { $count } browsers.
    }
cli-rotated = The token file holds a new token, and the old one no longer works.
cli-added = Lane { $id }, “{ $title }”, is in { $path }
cli-started = Started { $tool } in lane { $id }. Watch it with “agenthub attach { $id }”.
cli-adopted = { $tool } is already running in lane { $id }.
cli-stopped = Lane { $id } is stopped.
cli-staged = Lane { $id } is in stage { $stage }.
cli-removed = Removed lane { $id }. No files were touched.
cli-trashed = Removed lane { $id }. Its worktree is in { $path }; “agenthub trash restore { $id }” brings it back.
cli-restored = Lane { $id } is back in { $path }
cli-commits-in-trash = These commits are on no branch, and go if you delete lane { $id }, “{ $title }”:
cli-commits-deleted = These commits were on no branch, and went with lane { $id }, “{ $title }”:
cli-emptied =
    { $count ->
        [one] Deleted 1 worktree.
       *[other] Deleted { $count } worktrees.
    }
cli-no-lanes = There are no lanes yet. Add one with “agenthub add”.
# The headings of “agenthub ls”, separated by |.
cli-lane-columns = ID|TITLE|TOOL|STATUS|STAGE|BRANCH|DIRECTORY
# The headings of the numbers in “agenthub usage”, separated by |.
cli-usage-columns = Responses|Input|Output|Cache read|Cache write|Cost
cli-unpriced = { $tokens } tokens are of models with no known price, and aren't in the cost. Set theirs under [prices] in config.toml.
cli-conflict-lane = Conflicts with lane { $id }: { $paths }
cli-conflict-base = Conflicts with its base: { $paths }
cli-cancelled =
    { $busy ->
        [true] AgentHub has stopped what it was doing in lane { $id }.
       *[false] AgentHub was doing nothing in lane { $id }.
    }
cli-landed = The work of lane { $id } is in commit { $commit }.
cli-nothing-to-trust = The repository has no .agenthub.toml.
cli-trusted = The repository's .agenthub.toml is trusted as it is now.
cli-trust-question = Trust this file? [y/N]
cli-setup-untrusted = The repository's .agenthub.toml has a setup command that you haven't trusted, so it isn't run. See `agenthub trust { $id }`.
cli-no-gates = This lane's pipeline has no gates.
cli-autopilot =
    { $on ->
        [true] Autopilot is on.
       *[false] Autopilot is off.
    }
