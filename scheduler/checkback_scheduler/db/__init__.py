"""The schema, connections and transactions, alike on SQLite and PostgreSQL."""
