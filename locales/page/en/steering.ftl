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
        [cancelled] Cancelled
        [undelivered] Not delivered
       *[queued] Queued
    }
message-held =
    { $status ->
        [stopped] These are delivered once the agent runs again.
        [failed] The last turn failed, so these wait for you to send the first.
        [limited] The agent is at its usage limit, so these wait for you to send the first.
        [running] The agent's status is unknown, so nothing is typed for you. Use the console.
       *[idle] Waiting for the console's input box to be empty.
    }
message-retry = Retry
message-earlier = Move up
message-edit = Edit
message-edit-title = Edit message
message-edit-hint = It keeps its place in the queue, and may be delivered while you edit.
message-cancel = Cancel message
image = Attached image
image-attach = Attach images
image-remove = Remove image
image-uploading = Uploading…

## Notifications

alerts-title = Notifications
alerts-text = You are told when a lane needs you, finishes or fails, unless you are looking at it. These settings are for this browser.
alerts-sound = Play a sound
alerts-sound-hint = While AgentHub is open in a tab.
alerts-push = Push notifications
alerts-push-hint =
    { $state ->
        [blocked] This browser blocks notifications from AgentHub. Allow them in its settings for this site.
        [unsupported] These need HTTPS or localhost. On an iPhone, add AgentHub to the Home Screen first.
        [failed] The browser couldn't subscribe. Check the connection, and that this isn't a private window.
       *[other] They arrive even when AgentHub is closed.
    }

## The Overview and the palette

overview-title = Overview
palette-title = Go to or run…
palette-hint = Type a lane or an action
palette-none = Nothing matches. Try fewer words.
palette-stage = Move to stage: { $stage }
