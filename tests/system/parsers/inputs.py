"""What the parsers' property tests draw from. Each test sees the same examples on every run."""

from hypothesis import settings
from hypothesis import strategies as st

quick = settings(max_examples=30)

# Digits that `int` does and does not read, a NUL, and letters that change length with their case.
ODD = ["²", "٣", "\0", "\xa0", "İ", "ß", "🙂", "\n", "9" * 30, "-1", "0", ""]


def jumbles(*pieces, between=" ", most=6):
    """Text made of a parser's own words, which gets further into it than random letters do."""
    return st.lists(st.sampled_from([*pieces, *ODD]), max_size=most).map(between.join)


def json_values(*keys):
    leaves = st.sampled_from([None, True, 0, -1.5, 10**30, "", "text", *keys])
    return st.recursive(
        leaves,
        lambda inner: (
            st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(keys), inner, max_size=3)
        ),
        max_leaves=8,
    )
