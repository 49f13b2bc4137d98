"""English time phrases: `phrases` finds them, `resolve` turns them into tool arguments."""
