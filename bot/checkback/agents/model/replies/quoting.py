"""What counts as quoted in a reply. A mark inside it is part of the answer, and means nothing."""

import re

QUOTED = r"""
    ^[ ]{0,3}(?P<fence>```+|~~~+)[^\n`]*\n (?s:.*?) ^[ ]{0,3}(?P=fence)
  | (?<!`)(?P<ticks>``?`?)(?!`) [^\n]+? (?<!`)(?P=ticks)(?!`)
  | ^[ ]{0,3}>[^\n]*
  | (?<!\w)["“«] [^\s"][^\n"”»]* ["”»](?!\w)
  | (?<!\w)['‘] [<\[][^\s']+ ['’]
"""
"""A code block, a code span, a block quote, or words in quotation marks."""


def outside_quotes(pattern: str) -> re.Pattern[str]:
    """Matches each quotation whole, or else the pattern, as the group `found`."""
    return re.compile(f"(?x:{QUOTED})|(?P<found>{pattern})", re.MULTILINE | re.IGNORECASE)
