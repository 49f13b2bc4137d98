"""The tools of a turn: which ones its agent gets, and calling them."""
