## Amounts

date =
    { $month ->
        [1] Jan
        [2] Feb
        [3] Mar
        [4] Apr
        [5] May
        [6] Jun
        [7] Jul
        [8] Aug
        [9] Sep
        [10] Oct
        [11] Nov
       *[12] Dec
    } { $day }, { $year }

## Usage

usage-today = Today: { $cost }
usage-none = No usage here yet. It appears as soon as Claude Code or Codex answers a prompt, in a lane or anywhere else on this machine.
usage-total = Total
usage-cost = Cost at API prices
usage-tokens = { $tokens } tokens
usage-cache-hits = Cache hit rate
usage-cached = Cached
usage-waiting = Agents waited for you
usage-waited = waited { $duration }
usage-unpriced = { $tokens } tokens are of models with no known price, and aren't in the cost. Choose Set price beside a model to count them.
usage-unknown = Not recorded
usage-no-lane = Outside AgentHub
usage-more = And { $count } more, which an export has.
usage-chart =
    { $of ->
        [tokens] Tokens by day
       *[cost] Cost by day
    }
usage-faults =
    { $files ->
        [0] Transcript lines that couldn't be read: { $lines }.
       *[other] Transcript lines that couldn't be read: { $lines }. Files that couldn't be: { $files }.
    }
index-progress =
    { $stage ->
        [counting] Counting the transcripts: { $percent }%. The figures aren't complete yet.
       *[indexing] Indexing for search: { $percent }%.
    }

## Prices and limits

price-link =
    { $state ->
        [set] Your price
       *[unset] Set price
    }
limits-title = Usage limits
limit-hours = { $hours } h
limit-used = { $percent }% used
limit-resets = resets { $time }

## Sessions

session-untitled = Untitled session
session-forked = Forked from another session
thread-main = Main conversation
thread-subagent = Subagent
thread-subagents = Subagents: { $count }
entry-thinking = Thinking
entry-result = Result
