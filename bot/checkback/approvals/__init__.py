"""Tool calls that run only once a person has approved them, and then at most once.

`asking` stages a request in a turn, `decisions` takes a person's answer, and `calls` makes the
call. `conditions` judges one that was approved in advance. `wording` says each step from the
row.
"""
