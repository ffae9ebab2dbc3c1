## Gates, autopilot, races and hand-offs

gates-run = Run the gates
gates-stop = Stop the gate
gates-none = This pipeline has no gates. To have a check, a review or your approval guard each landing, add them to the repository's .agenthub.toml:
gates-overridden = { $time }: { $commit } was landed with these gates overridden: { $stages }
gate-run = Run
gate-approve = Approve
gate-yours = Your approval
gate-copying = Copying the lane's ignored files to the merged result
gate-log = Log
review-ask = Ask { $tool } to review
review-by = Review by { $tool }
autopilot-hint = After each turn it runs the gates, and sends the agent what failed, starting the agent if it is stopped. It never answers a permission request. The cost limit counts only tokens that have a price.
autopilot-phase =
    { $phase ->
        [following] On: the gates run when this turn ends.
        [due] On: working through the gates.
       *[waiting] On: waiting for the next turn.
    }
autopilot-limit = Cost limit ($)
autopilot-on = Switch on
autopilot-again = Restart autopilot
autopilot-off = Switch off
trust-for-gates = The gates in this .agenthub.toml apply only once you trust it.
land-override = Land anyway (this is recorded)
land-end-race =
    { $count ->
        [one] Move the race's other lane to the trash
       *[other] Move the race's other { $count } lanes to the trash
    }
safe-start = A new lane's agent may edit its own worktree, and asks for the rest.
race-contenders = Contenders: tool, model and effort
race-field = Contender { $number }: { $field }
race-title-example = The start of the prompt
race-autopilot = Switch autopilot on in each lane
race-start = Start the race
race-status = Status
race-time = Time worked
race-cost = Cost at API prices
race-pick = Pick and land
handoff-hint = A new worktree lane gets these exact files, and runs the repository's trusted setup command on them. This lane keeps them, and its autopilot and timer are switched off.
handoff-brief = Brief
handoff-start = Hand off
later-minutes = Minutes from now
later-known = The limit resets at { $time }. The agent is then told to continue, once.
later-unknown = The tool has recorded no reset time. Its message was:
later-cancel = Call it off
later-schedule = Schedule
