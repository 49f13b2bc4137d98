from html import unescape

import nh3

from checkback.http.markup import to_html


def as_read(markdown):
    """What a reader sees once the Markdown is rendered."""
    return unescape(nh3.clean(str(to_html(markdown)), tags=set())).strip()
