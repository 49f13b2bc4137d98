"""Taking text out for good: a forgotten person's, and what an old thread's row still holds."""
