"""Counting faults from nothing but the posts that the platforms accepted."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from benchmarks.chaos.script import Reply

FAULTS = ("Lost", "Posted twice", "In another thread", "Out of order", "Overlapping commits")
_APOLOGY = re.compile("could not (answer|be handled)")
_SECONDS_AFTER_A_THAW = 3


@dataclass(frozen=True)
class Post:
    thread: int | None
    """None if it is in no thread that a person started."""
    text: str
    at: float = 0
    deleted: bool = False


@dataclass
class Verdict:
    faults: dict[str, list] = field(default_factory=lambda: {name: [] for name in FAULTS})
    apologies: list[str] = field(default_factory=list)
    frozen_extras: int = 0
    """Copies from a process that froze after its last lease check, and since deleted."""

    @property
    def counts(self):
        return {name: len(found) for name, found in self.faults.items() if found}


def judge(expected, posts, thaws=()):
    """`expected` names every input, `posts` are in order, and `thaws` are monotonic times."""
    verdict, by_thread, answered = Verdict(), defaultdict(list), Counter()
    shown = {Reply.last_in(post.text) for post in posts if not post.deleted}
    for post in posts:
        reply = Reply.last_in(post.text)
        if reply is None:
            if _APOLOGY.search(post.text):  # what it is about also counts as lost
                verdict.apologies.append(post.text)
            continue
        thawed = any(0 <= post.at - thaw <= _SECONDS_AFTER_A_THAW for thaw in thaws)
        if post.deleted and thawed and reply in shown:
            verdict.frozen_extras += 1
        elif reply in by_thread[post.thread]:
            verdict.faults["Posted twice"].append(str(reply))
        else:
            by_thread[post.thread].append(reply)
            answered.update(reply.inputs if reply in shown else ())
    verdict.faults["Lost"] += [name for name in expected if not answered[name]]
    verdict.faults["Posted twice"] += [name for name, times in answered.items() if times > 1]
    for thread, replies in by_thread.items():
        _judge_thread(thread, replies, verdict.faults)
    return verdict


def _judge_thread(thread, replies, faults):
    place = {reply.number: index for index, reply in enumerate(replies)}
    predecessors = set()
    for index, reply in enumerate(replies):
        if any(_numbers(name)[0] != thread for name in reply.inputs):
            faults["In another thread"].append(str(reply))
        if place.get(reply.after, -1) > index:
            faults["Out of order"].append(str(reply))
        if reply.after in predecessors:  # two turns built on the same history
            faults["Overlapping commits"].append(str(reply))
        predecessors.add(reply.after)
    messages = dict.fromkeys(name for r in replies for name in r.inputs if "f" not in name)
    faults["Out of order"] += [b for a, b in pairwise(messages) if _numbers(a) > _numbers(b)]


def _numbers(name):
    return [int(number) for number in re.findall(r"\d+", name)]
