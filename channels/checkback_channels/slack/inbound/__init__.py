"""What Slack sends, by HTTP, Socket Mode or a Bolt app, and reading a thread before a turn."""
