"""Sets reminders, checks and watches.

The reply says what will be done. When, how often and until when is left to the channel, which
states it from the stored row.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from checkback.agents.rules import instructions
from checkback.agents.rules.conditions import Condition
from checkback.agents.rules.dialogue import is_a_question, latest_link
from checkback.agents.rules.follow_up_tools import FollowUpTools
from checkback.agents.rules.instructions import NO_SUBJECT, REMINDER, THIS_ISSUE, Task
from checkback.agents.rules.looking import look, quoted
from checkback.agents.rules.requests import Request
from checkback.agents.rules.times.resolve import ending, resolve
from checkback.agents.rules.times.timing import HOUR, Arguments, Timing
from checkback.core.turn import Line
from checkback_channels.markdown import protect_words

_ISSUE_WORDS = re.compile(r"\b(?:issue|ticket|blocked|assigned|closed|in review|in progress)\b")


async def remind(
    tools: FollowUpTools, request: Request, earlier: Sequence[Line], person: str | None
) -> str:
    tools.require()
    subject = request.subject or last_reminder(earlier) or NO_SUBJECT
    times = resolve(request.timing, tools.turn.now)
    arguments = {"instruction": REMINDER + subject, "post_as_is": True} | times | _urgency(request)
    booking = await tools.book("schedule_follow_up", arguments, person)
    what = "." if subject == NO_SUBJECT else f": {sentence(protect_words(subject, links=True))}"
    return f"I'll remind you{what}{booking.small_print}"


def sentence(words: str) -> str:
    return words if words.endswith((".", "!", "?")) else f"{words}."


def last_reminder(lines: Sequence[Line]) -> str | None:
    """The subject of the reminder just posted, for "remind me again" and "snooze it"."""
    posts = (line.text for line in reversed(lines) if line.source == "agent")
    # A question about when to set it again does not hide it.
    post = next(
        (each for each in posts if each.startswith(REMINDER) or not is_a_question(each)), ""
    )
    found = re.search(rf"(?ms)^{REMINDER}(.+?)(?: \(This was due |\n\n{REMINDER}|\Z)", post)
    return found[1] if found else None


async def check(
    tools: FollowUpTools, request: Request, earlier: Sequence[Line], person: str | None
) -> str:
    task = _task(tools, request, earlier)
    timing, condition = request.timing, request.condition
    visible = task.url is not None or task.target == THIS_ISSUE
    waits = condition is not None and condition.awaited
    if not timing.given.keys() - {"span", "end", "zone"}:
        if not visible:
            return "I can only look at links, and this thread has none. Which link should I check?"
        if not waits and not timing.given:
            return (await look(tools.turn, task)).report(task.condition)
        waits = condition is not None
    if condition and condition.only and timing.has_start:
        waits = False
    if waits and condition and task.url and _suits_a_watch(tools, timing, condition):
        return await _watch(tools, task.url, condition, request, person)
    tools.require()
    if waits and condition and visible and not timing.repeats and not timing.vague:
        timing = replace(timing, every=HOUR, starting=True)
        task = replace(task, condition=replace(condition, awaited=True))
    return await _schedule_check(tools, task, replace(request, timing=timing), person, visible)


def _task(tools: FollowUpTools, request: Request, earlier: Sequence[Line]) -> Task:
    condition = request.condition
    if condition and not condition.words and not condition.awaited:  # Tell me if it is up.
        condition = None
    link = request.url or latest_link(earlier)
    of_the_issue = _ISSUE_WORDS.search(f"{request.subject} {condition}".lower())
    if tools.turn.about and not request.url and (of_the_issue or not link):
        if condition and condition.words == ("closed",):
            condition = replace(condition, words=("closed", "completed", "canceled", "duplicate"))
        return Task(THIS_ISSUE, condition)
    subject = "" if request.subject.lower() == THIS_ISSUE else request.subject
    return Task(link or subject or "this", condition)


def _suits_a_watch(tools: FollowUpTools, timing: Timing, condition: Condition) -> bool:
    """A watch starts now, and can't wait for words to go. A stated interval is kept as a repeat,
    which knows "not issued" from "issued"."""
    if "watch" not in tools.turn.tools or condition.absent:
        return False
    plain = not timing.given.keys() - {"every", "in_hours", "span", "end", "zone"}
    return plain and not (timing.every and condition.words)


async def _watch(
    tools: FollowUpTools, url: str, condition: Condition, request: Request, person: str | None
) -> str:
    timing = request.timing
    arguments: Arguments = {"instruction": instructions.write_for_watch(url, condition), "url": url}
    if condition.words:
        arguments["contains"] = "|".join(condition.words)
    if timing.every is not None:
        arguments["every_minutes"] = timing.every
    arguments |= ending(timing, tools.turn.now) | _urgency(request)
    booking = await tools.book("watch", arguments, person)
    if booking.found is not None:
        return f"There is nothing to wait for: {url} says so already.\n{quoted(booking.found)}"
    news = f" and tell you {_news(condition)}" if tools.turn.reply_states_time else ""
    return f"I'll watch {url}{news}.{booking.small_print}"


async def _schedule_check(
    tools: FollowUpTools, task: Task, request: Request, person: str | None, visible: bool
) -> str:
    timing = request.timing
    times = resolve(timing, tools.turn.now) | _urgency(request)
    condition = task.condition
    if condition and not timing.repeats and not condition.only:
        condition = replace(condition, awaited=False) if condition.words else None
    arguments = {"instruction": instructions.write(Task(task.target, condition))} | times
    if condition and condition.awaited:
        arguments["only_if_news"] = True
    booking = await tools.book("schedule_follow_up", arguments, person)
    if not visible:
        return (
            f"I have no link to look at, so I can only remind you to check {task.target}."
            f"{booking.small_print} Send me a link before then, and I'll check it myself."
        )
    plan = f"I'll check {task.target} and tell you {_news(condition)}."
    return plan + booking.small_print


def _urgency(request: Request) -> Arguments:
    return {"urgent": True} if request.urgent else {}


def _news(condition: Condition | None) -> str:
    if condition is None:
        return "what it says"
    if not condition.words:
        return "what it says when that is new"
    if not condition.awaited:
        return f"whether it says {condition}"
    when = "only if" if condition.only else "once"
    return f"{when} it {'no longer ' if condition.absent else ''}says {condition}"
