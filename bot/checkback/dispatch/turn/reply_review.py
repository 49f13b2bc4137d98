"""Holding an agent to its word: no empty promise, and no silence where an answer is owed."""

from dataclasses import replace

from checkback.agents.reconsidering import can_reconsider
from checkback.core.turn import AgentFunction, Correction, Reply, Silence, Turn
from checkback.dispatch.turn.agent_run import AgentRun
from checkback.dispatch.turn.promises import (
    claims_to_have_scheduled,
    doubt,
    may_promise,
    promises_to_return,
)
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback_scheduler import storable

_UNBACKED_PROMISE = (
    "Your reply was not posted: it says that you will come back later, but nothing is scheduled. "
    "Schedule it now, or write the reply again without that promise."
)
_ANSWER_OWED = (
    "The thread is waiting for an answer to this follow-up. Reply now, even if only to say what "
    "you could not find out, or schedule another follow-up."
)
_NOTHING_SCHEDULED = "_Note: nothing is scheduled, so I will not come back by myself._"


class ReplyReview:
    """Asks the agent of one run for its reply, and compares that with what it has staged."""

    def __init__(self, builder: ResultBuilder, run: AgentRun) -> None:
        self._builder = builder
        self._run = run
        self.doubted: str | None = None
        """A doubtful reply that has gone back to the model. It stands if that request fails."""

    async def reply(self, agent: AgentFunction) -> str | Silence:
        """The agent's reply. One that breaks its word, or may do, goes back to it, once."""
        reply = self._understood(await agent(self._run.turn))
        if note := self._objection(reply):
            reply = self._understood(await agent(self._again(reply, note)))
        elif isinstance(reply, str) and self._is_doubtful(reply):
            self.doubted = reply
            answer = doubt.rewritten(await agent(self._again(reply, doubt.QUESTION)))
            if answer is None:
                return reply
            reply = self._understood(answer)
        else:
            return reply
        if isinstance(reply, str) and self._insists(reply, note):
            return f"{reply}\n\n{_NOTHING_SCHEDULED}"
        return reply

    def _objection(self, reply: str | Silence) -> str | None:
        if isinstance(reply, Silence):
            return _ANSWER_OWED if self._run.owed else None
        return _UNBACKED_PROMISE if self._unbacked and self._promises(reply) else None

    def _is_doubtful(self, reply: str) -> bool:
        return self._unbacked and can_reconsider(self._builder.context.agent) and may_promise(reply)

    def _insists(self, reply: str, note: str | None) -> bool:
        """Turning "I'll remind you" into "Your reminder is set" takes nothing back."""
        claims = note == _UNBACKED_PROMISE and claims_to_have_scheduled(reply)
        return self._unbacked and (claims or self._promises(reply))

    def _promises(self, reply: str) -> bool:
        return promises_to_return(
            reply, self._run.turn.text if self._run.turn.human_initiated else ""
        )

    def _again(self, draft: str | Silence, note: str) -> Turn:
        return replace(self._run.turn, correction=Correction(draft, note))

    @property
    def _unbacked(self) -> bool:
        """The reply will be posted, and nothing will bring the agent back afterwards."""
        ending = {f.id for f in self._builder.open_follow_ups if not self._builder.next_slot(f)}
        will_come_back = any(item.id not in ending for item in self._run.staged.armed)
        will_come_back |= any(not each.follow_up for each in self._run.requests.waiting)
        return not will_come_back and not self._builder.context.muted

    def _understood(self, reply: Reply) -> str | Silence:
        if isinstance(reply, Silence):
            return reply
        if reply and reply.strip():
            return storable(reply.strip())
        if not self._run.turn.human_initiated or self._run.templates.chosen:
            return Silence()
        if self._run.requests.to_show:
            return "That needs approval first."
        if self._run.staged.confirmed:
            return "Scheduled."  # the channel adds the time, from the stored row
        return (
            "Cancelled." if self._run.staged.cancelled else "I have no answer to that. Try again?"
        )
