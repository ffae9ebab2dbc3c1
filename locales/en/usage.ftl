## Amounts

dollars = ${ $amount }
cost-partial = { $cost } + unpriced
cost-unpriced = unpriced
short-count =
    { $unit ->
        [billion] { $number }B
        [million] { $number }M
       *[thousand] { $number }k
    }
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

analytics-title = Analytics
usage-at-api-prices = Cost is at API prices, whatever your plan charges.
usage-today = Today: { $cost }
usage-none = No usage here yet. It appears as soon as Claude Code or Codex answers a prompt, in a lane or anywhere else on this machine.
usage-total = Total
usage-cost = Cost at API prices
usage-show-cost = Cost
usage-token-count = Tokens
usage-tokens = { $tokens } tokens
usage-cache-hits = Cache hit rate
usage-cached = Cached
usage-waiting = Agents waited for you
usage-waited = waited { $duration }
usage-unpriced = { $tokens } tokens are of models with no known price, and aren't in the cost. Choose Set price beside a model to count them.
usage-unknown = Not recorded
usage-no-lane = Outside AgentHub
usage-more = And { $count } more, which an export has.
usage-export = Export as { $format }
usage-chart =
    { $of ->
        [tokens] Tokens by day
       *[cost] Cost by day
    }
usage-by =
    { $by ->
        [tool] Tool
        [model] Model
        [project] Project
        [session] Session
        [lane] Lane
        [run] Run
       *[day] Day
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
filter-all = All
filter-since = From
filter-until = To

## Prices and limits

price-link =
    { $state ->
        [set] Your price
       *[unset] Set price
    }
price-title = Price of { $model }
price-text = US dollars for a million tokens. It applies to all of this model's history. Clear every field to take it away.
price-kind =
    { $kind ->
        [output] Output
        [cache-read] Cache read
        [cache-write] Cache write
        [cache-write-1h] One-hour cache write (optional)
       *[input] Input
    }
limits-title = Usage limits
limit-hours = { $hours } h
limit-used = { $percent }% used
limit-resets = resets { $time }

## Sessions

sessions-title = Sessions
sessions-search = Search prompts and replies
sessions-none = No sessions yet. Those of Claude Code and Codex appear here, from lanes or from anywhere else on this machine.
sessions-count =
    { $count ->
        [0] No session matches. Try fewer words or filters.
        [one] 1 session. Cost is at API prices.
       *[other] { $shown } sessions. Cost is at API prices.
    }
sessions-older = Older sessions
sessions-newest = Newest sessions
session-untitled = Untitled session
session-forked = Forked from another session
session-pick = Session to resume
session-pick-none = None
session-resume = Resume in a lane
session-resume-hint = The next step shows the settings, and starts the agent.
session-resume-directory = A new lane in { $path }
session-resume-worktree = A new worktree of { $path }
session-resume-next = Next
thread-main = Main conversation
thread-subagent = Subagent
thread-subagents = Subagents: { $count }
tab-conversation = Conversation
conversation-none = Nothing has been said yet. The conversation appears here from its first prompt on.
conversation-earlier = Show earlier
conversation-later = Show later
entry-thinking = Thinking
entry-result = Result
