"""What must survive, and when it is due."""
