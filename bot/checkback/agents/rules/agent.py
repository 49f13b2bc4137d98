"""Answers each input of a turn, and joins the answers into one reply."""

from collections.abc import Sequence

from checkback.agents.rules import canary, cancelling, instructions, moving, scheduling
from checkback.agents.rules.choosing import listing
from checkback.agents.rules.dialogue import WELCOME, requests_in
from checkback.agents.rules.follow_up_tools import FollowUpTools, Refused
from checkback.agents.rules.instructions import THIS_ISSUE
from checkback.agents.rules.requests import LONGEST, Request
from checkback.agents.rules.times.timing import Unclear
from checkback.agents.rules.waking import answer_wake
from checkback.core.turn import Line, Reply, Silence, Turn

INTRODUCTION = (
    "I'm Checkback's built-in rule-based agent, and I know only set phrases."
    " To use a language model, set `CHECKBACK_MODEL` where the bot runs."
)
_LATER = """\
- `remind me in half an hour to stretch`
- `check https://example.com/deploy tomorrow at 9`
- `check this every hour until it says issued`
- `tell me when https://example.com/status changes`
- `move it to 5pm`, `never mind`"""
_NOW = "- `check https://example.com/status`"


async def rule_based_agent(turn: Turn) -> Reply:
    """Handles everyday requests with no model, through the tools that a model would use."""
    if turn.correction and isinstance(turn.correction.draft, str):
        return turn.correction.draft  # The same rules would only call the same tools again.
    tools = FollowUpTools(turn)
    if turn.human_initiated:
        return await _answer_people(tools)
    answers = [await answer_wake(tools, line) for line in turn.inputs]
    if posts := [answer for answer in answers if isinstance(answer, str)]:
        return "\n\n".join(posts)
    return Silence(" ".join(answer.reason for answer in answers if isinstance(answer, Silence)))


async def _answer_people(tools: FollowUpTools) -> str:
    turn = tools.turn
    several = len({line.person for line in turn.inputs}) > 1
    earlier = list(turn.history)
    answers = []
    for line in turn.inputs:
        answer = await canary.answer(tools, line) or await _answer_all(tools, line, earlier)
        answers.append(f"{line.name}: {answer}" if several and line.name else answer)
        earlier += [line, Line("agent", answer, turn.now)]
    reply = "\n\n".join(answers)
    if INTRODUCTION in reply or any(line.source == "agent" for line in turn.history):
        return reply
    return f"{reply}\n\n{INTRODUCTION}"


async def _answer_all(tools: FollowUpTools, line: Line, earlier: Sequence[Line]) -> str:
    requests = requests_in(line, earlier, tools.turn.now)
    said = [await _answer(tools, each, earlier, line.person) for each in requests]
    return "\n".join(dict.fromkeys(said))


async def _answer(
    tools: FollowUpTools, request: Request, earlier: Sequence[Line], person: str | None
) -> str:
    try:
        match request.kind:
            case "remind":
                return await scheduling.remind(tools, request, earlier, person)
            case "link" if _awaits_a_link(tools):
                return f"Thanks. I'll check {request.url} when the time comes."
            case "check" | "link":
                return await scheduling.check(tools, request, earlier, person)
            case "cancel":
                return await cancelling.cancel(tools, request, earlier, person)
            case "move":
                return await moving.move(tools, request, earlier, person)
            case "list":
                return listing(tools)
    except Unclear as unclear:
        return unclear.question
    except Refused as refusal:
        return str(refusal)
    return _small_talk(tools.turn, request)


def _awaits_a_link(tools: FollowUpTools) -> bool:
    tasks = (instructions.read(follow_up.instruction) for follow_up in tools.pending)
    return any(task and task.url is None and task.target != THIS_ISSUE for task in tasks)


def _small_talk(turn: Turn, request: Request) -> str:
    if request.kind == "thanks":
        return WELCOME
    if request.kind == "dropped":
        return "All right, I've dropped that request."
    if request.kind == "several_links":
        return "I can check only one link in a request, so I did nothing. Send one at a time."
    if request.kind == "unread_condition":
        return (
            "I couldn't read that condition, so I did nothing. I can wait for words on a page, as"
            ' in `tell me when it says "passed"` or `only tell me if it says "failed"`.'
        )
    apology = {
        "unknown": "I didn't understand that, so I did nothing. ",
        "too_long": f"I can't read more than {LONGEST:,} characters, so I did nothing. ",
    }.get(request.kind, "")
    if "schedule_follow_up" in turn.tools:
        return f"{apology}{INTRODUCTION} Try:\n{_NOW}\n{_LATER}"
    why = f"I can't come back later here. {turn.cannot_follow_up or ''}".rstrip()
    return f"{apology}{INTRODUCTION} Try:\n{_NOW}\n\n{why}"
