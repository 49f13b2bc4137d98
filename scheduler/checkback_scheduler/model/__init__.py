"""The stored rows as plain values, and the rules about them that need no database."""
