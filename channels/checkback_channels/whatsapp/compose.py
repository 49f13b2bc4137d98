"""From a post to one message. Each is charged, so confirmations and buttons ride in the reply."""

from collections.abc import Sequence

from checkback_channels import splitting
from checkback_channels.posts import ApprovalCard, FollowUpCard, Post
from checkback_channels.values import Json
from checkback_channels.whatsapp.markup import from_markdown, from_typed, length

BUTTON_PREFIX = "checkback:"
"""A button's id is this and the command that a person could have typed."""
MOST = 4096
MOST_WITH_BUTTONS = 1024
_MOST_IN_A_PART = 4000  # the rest is room for a confirmation
_SMALLEST_CUT = 500
_MOST_BUTTONS = 3
_CHANGEABLE = ("pending", "held")

Buttons = Sequence[tuple[str, str]]
"""Each one's title and command."""


def split(text: str, most: int = _MOST_IN_A_PART) -> list[str]:
    """A text can grow when it is rendered, and an emoji counts twice. Such a part is cut again."""
    parts = []
    for part in splitting.split(text, most):
        size = max(length(part), length(from_markdown(part)))
        if size <= _MOST_IN_A_PART or most == _SMALLEST_CUT:
            parts.append(part)
        else:
            smaller = min(len(part), most) * _MOST_IN_A_PART // size - 20
            parts += split(part, max(smaller, _SMALLEST_CUT))
    return parts


def message(post: Post) -> Json:
    if request := post.approval:  # the bot shows one only to someone who may decide it
        return _request(request)
    text = (from_typed if post.literal else from_markdown)(post.text)
    if length(text) > _MOST_IN_A_PART or not text.strip():
        text = post.text  # stray marks are better than lost words
    cards = post.confirms
    buttons = _buttons(cards)
    times = [f"⏰ {from_markdown(card.brief or card.summary)}" for card in cards]
    with_ids = [f"{time} · `{card.id}`" for time, card in zip(times, cards, strict=True)]
    body = _joined(text, times if len(cards) == 1 else with_ids)
    if buttons and length(body) <= MOST_WITH_BUTTONS:
        return _with_buttons(body, buttons)
    for lines in (with_ids, times, ["⏰ Say `list` to see what is set."]):
        if length(body := _joined(text, lines)) <= MOST:
            break
    return _text(body)


def _request(request: ApprovalCard) -> Json:
    # The call must stay exact, so it does not pass through the renderer.
    body = f"{request.heading}:\n\n```{request.call}```\n\n{from_markdown(request.footing)}"
    if length(body) > MOST_WITH_BUTTONS or not request.undecided:
        return _text(body)
    return _with_buttons(body, [(w, f"{w.lower()} {request.id}") for w in ("Approve", "Deny")])


def _buttons(cards: Sequence[FollowUpCard]) -> Buttons:
    changeable = [card for card in cards if card.status in _CHANGEABLE]
    if len(changeable) > _MOST_BUTTONS:
        return []
    if len(cards) != 1 or not changeable:
        return [(f"Cancel {card.id}", f"cancel {card.id}") for card in changeable]
    [card] = cards
    cancel = ("Cancel", f"cancel {card.id}")
    if "renew" in card.offers:
        return [("Renew", f"renew {card.id}"), cancel]
    if card.watching or card.offers:  # Run now ends a watch, and nothing here can ask first
        return [cancel]
    return [cancel, ("Snooze 1 hour", f"snooze {card.id} 1h"), ("Run now", f"run now {card.id}")]


def _joined(text: str, lines: Sequence[str]) -> str:
    return "\n\n".join(filter(None, [text, "\n".join(lines)]))


def _text(body: str) -> Json:
    return {"type": "text", "text": {"body": body, "preview_url": False}}


def _with_buttons(body: str, buttons: Buttons) -> Json:
    replies = [
        {"type": "reply", "reply": {"id": BUTTON_PREFIX + command, "title": title}}
        for title, command in buttons
    ]
    content = {"type": "button", "body": {"text": body}, "action": {"buttons": replies}}
    return {"type": "interactive", "interactive": content}
