"""Keeping a team's repeats running: past the horizon, past their asker, and past the history.

`changes` renews, keeps and adopts one. `handover` moves all of a person's follow-ups to another.
`last_run` is what a repeat remembers. The horizon itself is in `policy.horizon`.
"""
