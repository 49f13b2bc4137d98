"""A thread's rows: what can wake it, its turn's commit, and its posts.

Every write here locks the thread's row first and recomputes its due times last. See `threads`.
"""
