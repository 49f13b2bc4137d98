"""Posting to Slack, once, and showing that a message is being worked on."""
