"""What Linear sends: which events are for the bot, and the messages that they become."""
