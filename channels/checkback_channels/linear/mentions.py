"""Mentions: finding the bot's in what people write, and limiting those in what it posts."""

import html
import re
from collections.abc import Callable, Collection, Mapping
from urllib.parse import unquote

from checkback_channels.markdown import unescape

CODE = re.compile(r"(^ {0,3}```.*?^ {0,3}```|`[^`\n]+`)", re.DOTALL | re.MULTILINE)
AT_NAME = re.compile(r"(?<![\w@/.+-])@(\w(?:\\?[\w.-])*(?<![.-]))")
USER_TAG = re.compile(r"<user\b[^<>]{0,200}>@?([^<>]{0,100})</user>", re.IGNORECASE)
USER_TOKEN = re.compile(r"@\[([^\[\]\n]{0,100})\]\([^()\s]{0,200}\)")
LINK = re.compile(r"\[([^\[\]\n]{0,2000})\]\(<?([^()<>\s]{1,2000})>?\)")
LINEAR_URL = r"<?(?:https?://)?(?:www\.)?linear\.app/[\w%-]{1,100}/"
PROFILE_URL = re.compile(LINEAR_URL + r"profiles/([\w%.-]*\w)/?>?", re.IGNORECASE)
ISSUE_URL = re.compile(LINEAR_URL + r"issue/([\w-]+)(?:[/#?][\w%/#?=&-]*)?>?", re.IGNORECASE)
DISGUISED = re.compile(r"linear\.app.*/(profiles|issue)/", re.IGNORECASE)
END_OF_WORD = re.compile(r"[.,:;!?)*]*(\s|$)")
TABLE_ROW = re.compile(r"^ *\|.*", re.MULTILINE)
NO_TEXT = "(mentioned you, with no other text)"
WORD_JOINER = "\u2060"


def outside_code(text: str, change: Callable[[str], str]) -> str:
    parts = CODE.split(text)
    return "".join(part if index % 2 else change(part) for index, part in enumerate(parts))


def handle(match: re.Match[str]) -> str:
    return match[1].replace("\\", "").casefold()


def plain(body: str) -> str:
    """Spell every kind of mention `@name`, and undo the links that Linear makes of bare URLs."""

    def unwrap(link: re.Match[str]) -> str:
        label, url = link[1].replace("\\", ""), link[2]
        if url in (f"http://{label}", f"mailto:{label}"):  # A name that it linked by itself.
            return link[1]
        return url if label == url or PROFILE_URL.fullmatch(url) else link[0]

    def simplify(prose: str) -> str:
        prose = USER_TOKEN.sub(r"@\1", USER_TAG.sub(r"@\1", prose))
        return PROFILE_URL.sub(r"@\1", LINK.sub(unwrap, prose))

    return outside_code(body, simplify)


def mentions(body: str, names: Collection[str]) -> bool:
    prose = CODE.sub(" ", plain(body))
    return any(handle(found) in names for found in AT_NAME.finditer(prose))


def mentions_anyone(body: str) -> bool:
    return bool(AT_NAME.search(CODE.sub(" ", plain(body))))


def without_mention(body: str, names: Collection[str]) -> str:
    mark = "\0"

    def remove(prose: str) -> str:
        marked = AT_NAME.sub(lambda found: mark if handle(found) in names else found[0], prose)
        return re.sub(f"(?m)^ ?{mark}[:,]? *| ?{mark}", "", marked)

    return outside_code(plain(body), remove).strip()


def request_in(body: str, names: Collection[str]) -> str:
    """As it was typed: Linear's editor stores `2*3` as `2\\*3`."""
    text = without_mention(body, names)
    # In a table's row, a bare bar would start another cell.
    text = TABLE_ROW.sub(lambda row: row[0].replace("\\|", "\0"), text)
    return outside_code(text, unescape).replace("\0", "\\|") or NO_TEXT


def limit_pings(text: str, people: Mapping[str, str]) -> str:
    """Let `text` mention only `people`, who are given as profile URLs by display name."""

    def mention(found: re.Match[str]) -> str:
        url = people.get(handle(found))
        if url is None:
            return f"@{WORD_JOINER}{found[1]}"
        # What follows could otherwise extend the URL into someone else's.
        return url if END_OF_WORD.match(found.string, found.end()) else f"{url} "

    def finish(prose: str) -> str:
        # Linear fetches an image's URL by itself, which could carry the issue's text away.
        prose = re.sub(r"(?<!!)!+\[", "[", prose).replace("@[", f"@{WORD_JOINER}[")
        return AT_NAME.sub(mention, prose)

    return outside_code(without_linear_links(text), finish)


def without_linear_links(text: str) -> str:
    """Linear turns the URL of a profile or an issue into a mention, which notifies people."""

    def unlink(link: re.Match[str]) -> str:
        if PROFILE_URL.fullmatch(link[2]):
            return link[2]
        if issue := ISSUE_URL.fullmatch(link[2]):
            return link[1] if issue[1] in link[1] else f"{link[1]} ({issue[1]})"
        return link[0]

    def drop_disguised(word: re.Match[str]) -> str:
        decoded = unquote(html.unescape(word[0])).replace("\\", "")
        return "(link removed)" if DISGUISED.search(decoded) else word[0]

    text = LINK.sub(unlink, USER_TOKEN.sub(r"@\1", USER_TAG.sub(r"@\1", text)))
    text = ISSUE_URL.sub(r"\1", PROFILE_URL.sub(r"@\1", text))
    text = re.sub(r"(?i)<(?=user\s+id)", f"<{WORD_JOINER}", text)
    return re.sub(r"\S+", drop_disguised, text)
