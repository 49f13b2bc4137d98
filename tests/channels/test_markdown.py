import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checkback_channels.markdown import as_markdown
from tests.support.rendering import as_read

PIECES = [*"*_~\\[]()<>&#+-=|:!.,1a", "**", "__", "~~", "&amp;", "<b>", "](x)", "1.", "---"]
PIECES += [" ", " ", "    ", "\n", "\n\n", "word", "https://a.example/"]


@pytest.mark.parametrize(
    "typed",
    [
        "edit __init__.py and compute 2*3*4",
        r"open C:\temp\_new and \\server\share",
        "delete *.pyc and *.log",
        "# 3 on the list\n- milk\n7. eggs\n> 5\n===",
        "use a[0](x), <div> and &amp;",
        "it`s a lone backtick, *and* ``two",
        "see https://a.example/x/__init__.py.",
    ],
)
def test_typed_text_reads_as_it_was_typed(typed):
    assert as_read(as_markdown(typed)) == typed


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_character_is_lost_or_added(typed):
    assert as_read(as_markdown(typed)).split() == typed.split()


@pytest.mark.parametrize(
    "typed",
    [
        "call Dana (5* hotel), ~5 min to ~10 min, 2 * 3, a < b & c",
        "rename snake_case_name :white_check_mark: <@U123> https://a.example/a_b?c=1&d=2",
        "run `rm *.pyc *.log` and then\n```\nmake __all__\n```",
        "#general at -5 degrees",
    ],
)
def test_harmless_text_and_marked_code_are_left_alone(typed):
    assert as_markdown(typed) == typed
