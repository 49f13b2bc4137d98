"""A request for approval as blocks, for its post and for App Home."""

from checkback_channels.posts import ApprovalCard
from checkback_channels.slack import ids
from checkback_channels.slack.mentions import escape
from checkback_channels.slack.ui import blocks
from checkback_channels.values import Json

DECISIONS = {"approve": True, "deny": False}
_SECTION_CHARS = 600  # even if each one becomes an entity, they fit a section
_MOST_MENTIONED = 20


def request(card: ApprovalCard, prefix: str = "") -> list[Json]:
    """`prefix` starts its buttons' names, and marks a request that is away from its thread."""
    terms = [
        card.terms[at : at + _SECTION_CHARS] for at in range(0, len(card.terms), _SECTION_CHARS)
    ]
    shown = [
        blocks.section(
            f"*{card.heading}*{blocks.link_to(card.thread) if prefix else _approvers(card)}"
        ),
        _as_it_is(card.call),
        *(blocks.section(escape(part)) for part in terms),
        blocks.note(f"{escape(card.state)} · `{card.id}`"),
    ]
    approve = {**blocks.button("Approve", f"{prefix}approve", id=card.id), "style": "primary"}
    deny = blocks.button("Deny", f"{prefix}deny", id=card.id)
    return [*shown, blocks.row(f"decide:{card.id}", approve, deny)] if card.undecided else shown


def notification(card: ApprovalCard) -> str:
    """Without the arguments: a notification is cut short, and must not pass for the whole call."""
    tool = escape(card.call.partition("\n")[0][:200])
    return f"{card.heading}: {tool} ({card.id}){_approvers(card)}"


def _approvers(card: ApprovalCard) -> str:
    users = [user for person in card.approvers if (user := ids.user_of(person))]
    return "".join(f" <@{user}>" for user in users[:_MOST_MENTIONED]) if card.undecided else ""


def _as_it_is(text: str) -> Json:
    """Slack reads no markup, mention, link or emoji into a text element of rich text."""
    code = {"type": "rich_text_preformatted", "elements": [{"type": "text", "text": text}]}
    return {"type": "rich_text", "elements": [code]}
