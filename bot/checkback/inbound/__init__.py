"""What arrives from outside a turn: messages, commands, buttons, notifications and calls."""
