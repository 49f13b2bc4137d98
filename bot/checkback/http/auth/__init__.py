"""Who is calling: tokens, invites and sessions, and the limit on wrong guesses."""
