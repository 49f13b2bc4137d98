"""Where people talk: the Channel protocol, its values, and one folder for each platform."""
