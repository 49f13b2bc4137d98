"""Reaching PostgreSQL as it is hosted: by a pasted URL, over TLS, and through a pooler."""
