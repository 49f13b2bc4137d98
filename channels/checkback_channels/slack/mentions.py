"""Who a post may notify. Every other mention in it becomes harmless text."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from checkback_channels.slack.block_text import escaped

_BREAK = "\u200b"
_MENTION = re.compile(r"<(@\w+|!subteam\^\w+|!(?:channel|here|everyone|group))(?:\|[^<>\n]*)?>")
# Whatever else Slack might read as a mention. HTML's own `<!` forms stay as they are, for code.
_LOOKALIKE = re.compile(
    r"<(?=\\?@|\\?!(?!--|doctype|\[cdata))|(?<![a-z0-9])@(?=(?:channel|here|everyone)(?![a-z0-9]))",
    re.IGNORECASE,
)
_CODE = r"```.*?(?:```|\Z)|`[^`\n]*`"


def escape(text: str) -> str:
    """For mrkdwn and for a message's `text`."""
    return escaped(_defuse(text))


def group_ids(listed: Iterable[str]) -> list[str]:
    return [match[0] for entry in listed if (match := re.search(r"\bS[A-Z0-9]+\b", entry))]


@dataclass(frozen=True)
class Mentions:
    """The people and groups that one post may notify."""

    people: Mapping[str, str]
    """Names by user id; blank where the name is not known."""
    groups: Iterable[str] = ()

    def link_names(self, text: str) -> str:
        """Turn `@Dana` into a mention, outside code, if one person here has that name."""
        count = Counter(self.people.values())
        users = {name: user for user, name in self.people.items() if name and count[name] == 1}
        if not users or "@" not in text:
            return text
        names = "|".join(map(re.escape, sorted(users, key=len, reverse=True)))
        pattern = re.compile(rf"{_CODE}|(?<![\w</])@({names})(?![\w/@-]|\.\w)", re.DOTALL)
        return pattern.sub(lambda match: f"<@{users[match[1]]}>" if match[1] else match[0], text)

    def pieces(self, text: str) -> list[str]:
        """Plain text at the even places, allowed mentions at the odd ones."""
        allowed = {f"@{user}" for user in self.people} | {f"!subteam^{g}" for g in self.groups}
        pieces = [""]
        for place, piece in enumerate(_MENTION.split(text)):
            if place % 2 == 0:
                pieces[-1] += piece
            elif piece in allowed:
                pieces += [f"<{piece}>", ""]
            else:
                pieces[-1] += "@" + piece[1:].removeprefix("subteam^")
        return pieces

    def markdown(self, text: str) -> str:
        return "".join(p if n % 2 else _defuse(p) for n, p in enumerate(self.pieces(text)))

    def mrkdwn(self, text: str) -> str:
        return "".join(p if n % 2 else escape(p) for n, p in enumerate(self.pieces(text)))


def _defuse(text: str) -> str:
    return _LOOKALIKE.sub(lambda match: match[0] + _BREAK, text)
