"""Handling an application's `Bot` from outside: importing it, and making a harmless copy."""
