"""Changed copies of frozen values, which every turn makes many of."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dataclasses import replace as replace
else:

    def replace(value, /, **changes):
        """`dataclasses.replace` for these values, at a tenth of its cost."""
        copy = object.__new__(type(value))
        vars(copy).update(vars(value), **changes)
        if len(vars(copy)) != len(vars(value)):
            raise TypeError(f"{type(value).__name__} has no {changes.keys() - vars(value).keys()}")
        return copy
