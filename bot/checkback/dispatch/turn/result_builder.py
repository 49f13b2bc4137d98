"""A turn's result while it is being put together."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, Literal

from checkback.dispatch.turn.inputs import by_agent, by_code, due_since, label, latest_person
from checkback.dispatch.turn.turn_context import TurnContext
from checkback.messaging.posts import posts_of
from checkback.messaging.progress import Progress
from checkback.policy import horizon
from checkback.proactivity import describe
from checkback.proactivity.planning import in_steps
from checkback_channels.windows import Template
from checkback_scheduler import (
    Approval,
    FollowUp,
    InboxItem,
    Input,
    Reason,
    Status,
    TranscriptEntry,
    TurnRecord,
    TurnResult,
    new_id,
    progress,
    remaining_slots,
)


class ResultBuilder:
    """Collects what a turn will commit. Each input starts open, and some step decides its fate."""

    def __init__(self, context: TurnContext, progress: Progress) -> None:
        self.progress = progress
        self.id = new_id()
        self.context = context
        self.now = context.claim.now
        self.open: list[Input] = context.claim.inputs
        """The inputs whose fate is not decided yet."""
        self.model: str | None = None
        """The model that this turn asks."""
        self.approvals: dict[str, Approval] = {}
        """Those whose outcomes are inputs, by the input's id."""
        self.templates: Sequence[Template] = ()
        """Those that its agent may send."""
        self.result = TurnResult(
            thread_changes={
                "destination": context.destination.name,
                "destination_label": context.destination.label,
                "confidential": context.destination.confidential,
            }
        )

    @property
    def open_follow_ups(self) -> list[FollowUp]:
        return [item for item in self.open if isinstance(item, FollowUp)]

    def decide(self, item: Any) -> None:
        """Take an input, as `progress` changed it, off the open list."""
        self.open = [other for other in self.open if other.id != item.id]
        (self.result.inbox if isinstance(item, InboxItem) else self.result.follow_ups).append(item)

    def end(self, items: Sequence[Any], status: Status, reason: str | None = None) -> None:
        for item in list(items):
            self.decide(replace(progress.ended(item, self.now, status, reason), turn=self.id))

    def hold(self, items: Sequence[Any], reason: Reason, at: datetime | None = None) -> None:
        for item in list(items):
            self.decide(progress.held(item, reason, self.context.policy_version, at))

    def postpone(self, items: Sequence[Any], at: datetime, reason: str | None = None) -> None:
        """It uses up no attempt."""
        for item in list(items):
            self.decide(progress.postponed(item, at, reason))

    def leave_for_the_next_turn(self, items: Sequence[Input]) -> None:
        for item in list(items):
            self.postpone([item], self.now, item.reason)

    def put_off_all_but_the_first(self) -> None:
        """The others get the next turns, in the order that they came due."""
        self.postpone(sorted(self.open, key=due_since)[1:], self.now)

    def next_slot(self, follow_up: FollowUp) -> datetime | None:
        """Slots that were missed are merged into this turn."""
        return next(remaining_slots(follow_up, self.now), None)

    def needs_no_model(self, item: FollowUp) -> bool:
        return bool(item.post_as_is or item.steps_alone or (item.repeats and item.far_date))

    def conclude(self, items: Sequence[Input], posted: bool, reason: str | None = None) -> None:
        """These inputs had their turn. A one-off that is being answered is done on delivery."""
        for item in list(items):
            if isinstance(item, FollowUp):
                self._conclude_follow_up(replace(item, turn=self.id), posted, reason)
            else:
                self.end([item], "done", reason)

    def say(
        self,
        text: str,
        behind: Sequence[Input],
        role: Literal["agent", "notice"] = "agent",
        literal: bool = False,
        **last_part: Any,
    ) -> None:
        claim = self.context.claim
        people = list(dict.fromkeys(item.person for item in behind if item.person))
        data: dict[str, Any] = (
            {"reply_to": dict(claim.inbox[-1].data)}
            if claim.human_initiated
            else {"askers": people, "agents": sorted(self.agents_behind(behind))}
        )
        if any(each.decided_by for each in self._approvals_behind(behind)):
            data["in_quiet_hours_too"] = True
        if role == "agent" and self.context.closed:  # or they would get the same words many times
            reminders = (i for i in behind if isinstance(i, FollowUp) and i.post_as_is)
            self.result.superseded += [item.id for item in reminders if item.repeats]
        if literal:
            data["literal"] = True
        person = people[-1] if people else None
        posts = posts_of(self.context.channel, claim.thread.id, text, self.now, data, last_part)
        self.result.posts += [
            replace(
                p, role=role, human_initiated=claim.human_initiated, turn=self.id, person=person
            )
            for p in posts
        ]
        self.result.entries.append(TranscriptEntry(role, text, self.now, person, turn=self.id))

    def keep_unanswered(self, messages: Sequence[InboxItem]) -> None:
        """Messages that get no answer still join the history, with their files."""
        self.result.entries += [
            TranscriptEntry("person", m.text, m.created_at, m.person, m.name, files=m.files)
            for m in messages
        ]

    def notice(
        self, text: str, behind: Sequence[Input], once: str | None = None, **last_part: Any
    ) -> bool:
        """Tell the thread, if it should be told. `once` names a trouble that may last."""
        claim = self.context.claim
        wanted = claim.human_initiated or self.context.policy.notices
        wanted &= not self.context.agent_is_elsewhere
        if self.context.destination.outsiders and not claim.human_initiated:
            # They are told only of what they asked for.
            wanted &= any(by_agent(item) or item.id in self.approvals for item in behind)
        told = once is not None and once == claim.thread.last_notice
        if told or not wanted or self.context.muted or all(map(by_code, behind)):
            return False
        if once:
            self.result.thread_changes["last_notice"] = once
        self.say(text, behind, "notice", **last_part)
        return True

    def record(self, outcome: str, behind: Sequence[Input], **details: Any) -> None:
        due = [item.due_at for item in behind if isinstance(item, FollowUp)]
        earlier = self.result.record.inputs if self.result.record else []
        self.result.record = replace(
            self._record_of(outcome, behind),
            inputs=[*earlier, *(item.id for item in behind)],
            late_seconds=(self.now - min(due)).total_seconds() if due else None,
            **details,
        )

    def unfinished(self) -> TurnRecord:
        """What is known of the agent's run before it starts."""
        return self._record_of("interrupted", self.open)

    def agents_behind(self, items: Sequence[Input]) -> set[str]:
        """Whose permission these need: whoever set them, and whoever runs them now."""
        setters = {item.agent for item in items if isinstance(item, FollowUp) and by_agent(item)}
        # After a decision a person has just acted. An expiry is the agent's own coming back.
        setters |= {each.agent for each in self._approvals_behind(items) if not each.decided_by}
        if setters and not self.context.agent_is_elsewhere:
            setters.add(self.context.agent.id)
        return set(filter(None, setters))

    def _record_of(self, outcome: str, behind: Sequence[Input]) -> TurnRecord:
        claim = self.context.claim
        return TurnRecord(
            self.id,
            claim.thread.id,
            self.now,
            claim.human_initiated,
            outcome,
            agent=self.context.agent.id,
            person=latest_person(behind),
            inputs=[item.id for item in behind],
            model=self.model,
        )

    def _approvals_behind(self, items: Sequence[Input]) -> list[Approval]:
        return [self.approvals[item.id] for item in items if item.id in self.approvals]

    def _conclude_follow_up(self, item: FollowUp, posted: bool, reason: str | None) -> None:
        if slot := self.next_slot(item):
            again = progress.rescheduled(item, slot, self.context.due_time(item, slot), reason)
            again = replace(again, warned=True) if self._warn_of_horizon(again) else again
            self.decide(in_steps(again, self.now, self.context.policy))
            return
        if item.repeats:
            reason = Reason.RAN_OUT
            text = f"{label(item)} has had its last run. Say `renew {item.id}` to continue it."
            posted |= self.notice(text, [item])
        if posted:
            self.decide(progress.delivering(item, reason))
        else:
            self.end([item], "done", reason)

    def _warn_of_horizon(self, repeat: FollowUp) -> bool:
        """Once, when its next run is its last. That run takes in the slots of any quiet hours."""
        if repeat.warned or any(remaining_slots(repeat, repeat.due_at)):
            return False
        if not horizon.ends_it(repeat, self.context.policy.max_repeat_days):
            return False
        text = (
            f"{label(repeat)} has one run left, {describe.when(replace(repeat, asked_for=None))}. "
            f"Say `renew {repeat.id}` to continue it."
        )
        if not self.context.destination.outsiders:
            text += f" With `keep {repeat.id}`, an admin or an approver makes it standing."
        return self.notice(text, [repeat], confirms=[repeat.id])
