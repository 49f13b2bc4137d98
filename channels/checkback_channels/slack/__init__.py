"""Slack: mentions and DMs in, threaded posts out, with buttons, App Home and a slash command."""

from checkback_channels.slack.channel import SlackChannel

__all__ = ["SlackChannel"]
