## Signing in

sign-in-title = Sign in with a link
sign-in-expired = That link was used already, or has expired
sign-in-text = Run this on the machine that AgentHub runs on. It opens a link that signs this browser in.
sign-in-done = Signing in…
sign-in-paste = Or paste a sign-in link
sign-in = Sign in
