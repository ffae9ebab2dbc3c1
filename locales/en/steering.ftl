## Status

activity =
    { $kind ->
        [command] Running { $subject }
        [edit] Editing { $subject }
        [read] Reading { $subject }
       *[tool] Using { $subject }
    }
lane-background = { $count } in background
lane-queued = { $count } queued

## Requests

needs-you-shortcut = Alt+N goes to the next of these lanes
request-kind =
    { $kind ->
        [command] Wants to run a command
        [edit] Wants to edit a file
        [read] Wants to read a file
        [tool] Wants to use a tool
        [question] Has a question
       *[dialog] Waits for an answer
    }
request-allow = Allow
request-deny = Deny
request-open = Open console
request-more = More options
request-partial = Only the console shows all of this request.

## Messages

message-label = Message the agent
message-send = Send
message-queue = Queue
message-state =
    { $state ->
        [sending] Sending
        [delivered] Delivered
        [undelivered] Not delivered
       *[queued] Queued
    }
message-held =
    { $status ->
        [stopped] These are delivered once the agent runs again.
        [running] The agent's status is unknown, so nothing is typed for you. Use the console.
       *[idle] Waiting for the console's input box to be empty.
    }
message-retry = Retry
message-earlier = Move up
message-edit = Edit
message-edit-title = Edit message
message-edit-hint = It keeps its place in the queue, and may be delivered while you edit.
message-cancel = Cancel message
