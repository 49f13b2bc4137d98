"""Slack: mentions and DMs in, threaded posts out, with buttons, App Home and a slash command."""
