"""What operators may not see of a confidential thread until they reveal it, which is logged.

The text is taken out of the values themselves, so that no page and no command can show it.
"""

from dataclasses import replace
from typing import cast

from checkback.watches.state import Watch
from checkback_scheduler import (
    Approval,
    FollowUp,
    Json,
    OutboxPost,
    Thread,
    TurnRecord,
    reason_code,
)
from checkback_scheduler.reports.search import Listed
from checkback_scheduler.reports.story import Story


class Hidden(str):
    """Stands where text was taken out. It is empty, but can be told from text that was empty."""


HIDDEN = Hidden()
HIDDEN_REASON = "hidden"


def screen_reason(reason: str | None, confidential: bool) -> str | None:
    """A platform's words for refusing a post may quote it. A code cannot."""
    return (reason_code(reason) or HIDDEN_REASON) if reason and confidential else reason


def screen_list(found: list[Listed]) -> list[Listed]:
    return [
        Listed(_follow_up(item.follow_up), _thread(item.thread))
        if item.thread.confidential
        else item
        for item in found
    ]


def screen_post(post: OutboxPost, thread: Thread) -> OutboxPost:
    if not thread.confidential:
        return post
    return replace(post, text=HIDDEN, data={}, reason=screen_reason(post.reason, True))


def screen_approval(approval: Approval, thread: Thread) -> Approval:
    if not thread.confidential:
        return approval
    return replace(approval, arguments=cast(Json, HIDDEN), result=HIDDEN)


def screen_story(story: Story) -> Story:
    if not story.thread.confidential:
        return story
    return replace(
        story,
        follow_up=_follow_up(story.follow_up),
        thread=_thread(story.thread),
        set_in=story.set_in and _turn(story.set_in),
        asked=[replace(message, text=HIDDEN, data={}) for message in story.asked],
        turns=[_turn(turn) for turn in story.turns],
        approvals=[screen_approval(each, story.thread) for each in story.approvals],
        posts=[screen_post(post, story.thread) for post in story.posts],
    )


def _follow_up(item: FollowUp) -> FollowUp:
    watch = None if item.watch is None else _watch(Watch.of(item)).stored
    reason = screen_reason(item.reason, True)
    item = replace(item, event=None, event_paths=None, event_values=None, last_run=None)
    return replace(item, instruction=HIDDEN, key=None, watch=watch, reason=reason)


def _watch(watch: Watch) -> Watch:
    """When it looked and how that went, but not at what, or what it saw."""
    return Watch(
        argument=HIDDEN,
        words=HIDDEN,
        condition=HIDDEN,
        history=[{**stretch, "text": HIDDEN} for stretch in watch.history],
        checks=watch.checks,
        heard=watch.heard,
        outcome=watch.outcome,
        found=HIDDEN,
    )


def _thread(thread: Thread) -> Thread:
    return replace(thread, title=HIDDEN, channel_state={})


def _turn(turn: TurnRecord) -> TurnRecord:
    """A model writes the reason for a silence, and a provider's error may quote the prompt."""
    detail = turn.detail if turn.outcome == "capped" else HIDDEN
    return replace(turn, detail=detail, calls=[_call(call) for call in turn.calls])


def _call(call: Json) -> Json:
    return {"name": call.get("name"), "ok": call.get("ok"), "arguments": HIDDEN, "result": HIDDEN}
