"""Taking a confidential thread's text out of values, so that no template can show it."""

from dataclasses import replace

from checkback.watches.state import Watch
from checkback_scheduler import FollowUp, OutboxPost, Thread, TurnRecord
from checkback_scheduler.reports.search import Listed
from checkback_scheduler.reports.story import Story


def screen_list(found: list[Listed]) -> list[Listed]:
    return [
        Listed(_follow_up(item.follow_up), _thread(item.thread))
        if item.thread.confidential
        else item
        for item in found
    ]


def screen_post(post: OutboxPost, thread: Thread) -> OutboxPost:
    return replace(post, text="", data={}) if thread.confidential else post


def screen_story(story: Story) -> Story:
    if not story.thread.confidential:
        return story
    return replace(
        story,
        follow_up=_follow_up(story.follow_up),
        thread=_thread(story.thread),
        set_in=story.set_in and _turn(story.set_in),
        asked=[replace(message, text="", data={}) for message in story.asked],
        turns=[_turn(turn) for turn in story.turns],
        posts=[screen_post(post, story.thread) for post in story.posts],
    )


def _follow_up(item: FollowUp) -> FollowUp:
    watch = None if item.watch is None else _watch(Watch.of(item)).stored
    return replace(item, instruction="", key=None, event=None, watch=watch)


def _watch(watch: Watch) -> Watch:
    """When it looked and how that went, but not at what, or what it saw."""
    history = [{**stretch, "text": ""} for stretch in watch.history]
    return Watch(history=history, checks=watch.checks, outcome=watch.outcome, heard=watch.heard)


def _thread(thread: Thread) -> Thread:
    return replace(thread, title="", channel_state={})


def _turn(turn: TurnRecord) -> TurnRecord:
    """A model writes the reason for a silence, and a provider's error may quote the prompt."""
    detail = turn.detail if turn.outcome == "capped" else ""
    return replace(turn, detail=detail, calls=[{} for _ in turn.calls])
