"""Named events: storing one, and finding the watches that it wakes."""
