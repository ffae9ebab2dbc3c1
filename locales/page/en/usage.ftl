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

## Usage

analytics-title = Analytics
usage-at-api-prices = Cost is at API prices, whatever your plan charges.
usage-show-cost = Cost
usage-token-count = Tokens
usage-export = Export as { $format }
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
filter-all = All
filter-since = From
filter-until = To

## Prices and limits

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
session-pick = Session to resume
session-pick-none = None
session-resume = Resume in a lane
session-resume-hint = The next step shows the settings, and starts the agent.
session-resume-directory = A new lane in { $path }
session-resume-worktree = A new worktree of { $path }
session-resume-next = Next
tab-conversation = Conversation
conversation-none = Nothing has been said yet. The conversation appears here from its first prompt on.
conversation-earlier = Show earlier
conversation-later = Show later
