"""What people see and click in Slack: posts, buttons, App Home and the slash command."""
