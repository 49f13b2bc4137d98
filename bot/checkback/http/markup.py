"""From a model's Markdown to HTML that runs nothing and loads nothing."""

import re
from collections.abc import Iterator

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markupsafe import Markup

_TAGS = """a blockquote br code em h1 h2 h3 h4 h5 h6 hr li ol p pre s strong
    table tbody td th thead tr ul"""
_BARE_URL = re.compile(r"""(https?://[^\s<>"]*[^\s<>"'.,;:!?)\]])""")


def to_html(text: str) -> Markup:
    return Markup(_cleaner.clean(_parser.render(text)))


def _link_urls_and_images(state: StateCore) -> None:
    for block in state.tokens:
        if block.children:
            block.children = list(_with_links(block.children))


def _with_links(tokens: list[Token]) -> Iterator[Token]:
    """An image becomes a link to it: loading it would tell its host what the URL holds."""
    in_link = False
    for token in tokens:
        in_link = token.type == "link_open" or (in_link and token.type != "link_close")
        if token.type == "image":
            label = token.content or "image"
            yield from [_text(label)] if in_link else _link(str(token.attrs["src"]), label)
        elif token.type == "text" and not in_link:
            for number, piece in enumerate(_BARE_URL.split(token.content)):
                yield from _link(piece, piece) if number % 2 else [_text(piece)]
        else:
            yield token


def _link(url: str, label: str) -> list[Token]:
    return [Token("link_open", "a", 1, {"href": url}), _text(label), Token("link_close", "a", -1)]


def _text(content: str) -> Token:
    return Token("text", "", 0, content=content)


_parser = MarkdownIt("commonmark", {"html": False, "breaks": True})
_parser.enable(["table", "strikethrough"])
_parser.core.ruler.push("links", _link_urls_and_images)
_cleaner = nh3.Cleaner(
    tags=set(_TAGS.split()),
    attributes={"*": set(), "a": {"href"}, "ol": {"start"}},
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
    link_rel="noopener noreferrer nofollow",
    set_tag_attribute_values={"a": {"target": "_blank"}},
)
