"""The console's pages on what the bot does for a team by itself: approved calls and routines."""
