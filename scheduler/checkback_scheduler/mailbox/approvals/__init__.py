"""Calls that need approval: `finding` reads their rows, and `editing` changes a thread's.

An approval wakes its thread through an inbox row that names it: at its expiry, or at once when
there is news of it. So it needs no lane of its own, and its call runs under the turn's lease.
"""
