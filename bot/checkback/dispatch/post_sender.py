"""From an outbox row to its thread's own channel, through the gate."""

from dataclasses import replace
from datetime import datetime, timedelta

from checkback.agents.routing import Router
from checkback.approvals.decisions import Decisions
from checkback.messaging import reach
from checkback.messaging.running_channels import RunningChannels
from checkback.monitoring.alerts import Alerts
from checkback.policy import gate
from checkback.policy.store import PolicyStore
from checkback.proactivity import describe
from checkback_channels.posts import (
    Absent,
    Delivered,
    Post,
    Refused,
    RetryLater,
    SendResult,
    Unconfirmed,
    Unknown,
)
from checkback_channels.values import Destination, Unavailable
from checkback_channels.windows import Closed, FilledTemplate
from checkback_scheduler import (
    Delivery,
    OutboxPost,
    Reason,
    Store,
    Thread,
    outbox,
    until_they_write,
)

_TRIES_AT_AN_EDIT = 3  # the thread's next posts wait behind it
_STILL_UP = timedelta(minutes=30)
_ON_TIME = timedelta(minutes=5)  # so that the answer to a turn begun at 21:59 is not held


class PostSender:
    """What the worker calls for each post. It turns a channel's answers into the outbox's."""

    def __init__(
        self,
        store: Store,
        channels: RunningChannels,
        policy: PolicyStore,
        alerts: Alerts,
        decisions: Decisions,
        router: Router,
    ) -> None:
        self._store = store
        self._channels = channels
        self._policy = policy
        self._alerts = alerts
        self._decisions = decisions
        self._router = router

    async def gate(self, delivery: Delivery) -> outbox.RetryLater | outbox.Hold | outbox.End | None:
        post, thread, now = delivery.post, delivery.thread, self._store.clock.now()
        if thread.opted_out:
            return outbox.End("cancelled", Reason.OPTED_OUT)
        for id in post.data.get("asks", ()):  # nobody of the team is in an outsider's thread
            text = f"Request `{id}`, from {thread.destination}, waits for approval in the console."
            await self._alerts.tell(f"approval/{id}", text)
        if post.waits_for_person and post.next_at and post.next_at <= now:
            return outbox.End("cancelled", Reason.EXPIRED)
        if refusal := await self._ask_the_policy(post, thread):
            return refusal
        is_free_text = post.role != "cleanup" and not post.is_template
        if is_free_text and reach.is_closed(self._channels.find(thread.id), thread, now):
            return until_they_write(now)
        return None

    async def _ask_the_policy(
        self, post: OutboxPost, thread: Thread
    ) -> outbox.RetryLater | outbox.Hold | outbox.End | None:
        policy, ungated = self._policy, post.human_initiated or post.data.get("ungated")
        if ungated and not reach.is_open_to_anyone(self._channels.find(thread.id)):
            return None
        try:
            destination = await reach.destination_of(self._channels.of(thread.id), thread.id)
        except Unavailable:
            return outbox.RetryLater(Reason.PLATFORM_UNAVAILABLE)
        except LookupError as error:
            return await self._failed(thread, str(error))
        if self._router.turns_away(destination, thread.id):
            return outbox.End("blocked", Reason.NO_ROUTE)
        if ungated:
            return None
        agents = set(post.data.get("agents", ())) & set(self._router.agents)
        reason = gate.refusal_reason(policy.current, destination, agents)
        if reason == gate.BLOCKED:
            return outbox.End("blocked", reason)
        if thread.is_muted(self._store.clock.now()):
            return outbox.End("cancelled", Reason.MUTED)
        if reason:
            return outbox.Hold(reason, policy.version)
        if self._was_called_for(post, thread):
            return None
        morning = await self._end_of_quiet_hours(post, destination)
        return outbox.Hold(Reason.QUIET_HOURS, policy.version, morning) if morning else None

    async def send(self, delivery: Delivery) -> outbox.SendOutcome:
        channel = self._channels.of(delivery.thread.id)
        try:
            if delivery.post.role == "cleanup":
                answer = await self._clean_up(delivery)
            else:
                answer = await channel.send(await self._post(delivery.thread, delivery.post))
        except Unavailable:
            return outbox.Unknown(Reason.PLATFORM_UNAVAILABLE)
        if isinstance(answer, Unknown):
            return outbox.Unknown(answer.reason)
        return await self._outcome(delivery.thread, answer)

    async def reconcile(
        self, delivery: Delivery
    ) -> outbox.Delivered | outbox.RetryLater | outbox.Hold | outbox.End | None:
        if delivery.post.role == "cleanup":
            return None
        channel = self._channels.of(delivery.thread.id)
        try:
            answer = await channel.reconcile(await self._post(delivery.thread, delivery.post))
        except Unavailable:
            return outbox.RetryLater(Reason.PLATFORM_UNAVAILABLE)
        return None if isinstance(answer, Absent) else await self._outcome(delivery.thread, answer)

    def _was_called_for(self, post: OutboxPost, thread: Thread) -> bool:
        """Someone who has just reopened their reply window is up, whatever their quiet hours."""
        if not thread.heard_at or not reach.closes_at(self._channels.find(thread.id), thread):
            return False
        return thread.heard_at > max(post.created_at, self._store.clock.now() - _STILL_UP)

    async def _end_of_quiet_hours(
        self, post: OutboxPost, destination: Destination
    ) -> datetime | None:
        """For a post that was delayed into the quiet hours of everyone whom it answers."""
        now = self._store.clock.now()
        if now - post.created_at < _ON_TIME or post.role == "cleanup":
            return None
        if post.data.get("in_quiet_hours_too"):
            return None
        active = await self._store.follow_ups(thread=post.thread, active=True)
        askers = post.data.get("askers", ())
        # A repeat that has run again since no longer names this post's turn.
        behind = [item for item in active if item.turn == post.turn] or [
            item for item in active if item.repeats and item.person in askers
        ]
        people = await self._store.people({item.person for item in behind if item.person})
        policy = self._policy.current
        times = [policy.due_time(f, now, people.get(f.person or ""), destination) for f in behind]
        return min(times) if times and min(times) > now else None

    async def _clean_up(self, delivery: Delivery) -> SendResult:
        channel = self._channels.of(delivery.thread.id)
        for original in await self._store.posts([delivery.post.text]):
            if original.receipt:
                post = await self._post(delivery.thread, original)
                if not delivery.post.data.get("refresh"):
                    return await channel.remove_extras(post, original.receipt) or Delivered()
                if delivery.post.attempts <= _TRIES_AT_AN_EDIT:
                    return (
                        await channel.refresh_confirmation(self._as_of_now(post), original.receipt)
                        or Delivered()
                    )
        return Delivered()

    def _as_of_now(self, post: Post) -> Post:
        """A one-off whose time has come is as good as running, and is past being changed."""
        now = self._store.clock.now()
        cards = [
            replace(card, status="running")
            if card.status == "pending" and card.due_at <= now and not card.timing
            else card
            for card in post.confirms
        ]
        return replace(post, confirms=cards)

    async def _outcome(
        self, thread: Thread, answer: Delivered | RetryLater | Refused | Closed | Unconfirmed
    ) -> outbox.Delivered | outbox.RetryLater | outbox.Hold | outbox.End:
        if isinstance(answer, Delivered):
            return outbox.Delivered(answer.receipt)
        if isinstance(answer, RetryLater):
            return outbox.RetryLater(answer.reason, answer.seconds)
        if isinstance(answer, Closed):
            return until_they_write(self._store.clock.now())
        if isinstance(answer, Unconfirmed):
            return replace(await self._failed(thread, Reason.UNCONFIRMED), afresh=True)
        # Such a platform cannot be searched for a post, and a Retry would only end unconfirmed.
        has_window = reach.closes_at(self._channels.find(thread.id), thread) is not None
        return replace(await self._failed(thread, answer.reason), afresh=has_window)

    async def _failed(self, thread: Thread, reason: str) -> outbox.End:
        await self._alerts.tell_undelivered(thread, reason)
        return outbox.End("failed", reason)

    async def _post(self, thread: Thread, row: OutboxPost) -> Post:
        data, policy = row.data, self._policy.current
        confirms = [
            describe.card(follow_up, policy, thread.unprompted_turns)
            for id in data.get("confirms", ())
            for follow_up in await self._store.follow_ups(id=id)
        ]
        request = None
        if id := data.get("approval"):
            cards = await self._decisions.cards(await self._store.approvals(id=id))
            request = next(iter(cards), None)
        return Post(
            row.id,
            row.thread,
            request.markdown if request else row.text,
            role="notice" if row.role == "notice" else "agent",
            human_initiated=row.human_initiated,
            first=data.get("first", True),
            last=data.get("last", True),
            created_at=row.created_at,
            first_sent_at=row.first_sent_at,
            askers=data.get("askers", ()),
            confirms=confirms,
            refused_turn=data.get("refused_turn"),
            reply_to=data.get("reply_to", {}),
            state=thread.channel_state,
            person=row.person,
            literal=data.get("literal", False),
            approval=request,
            template=FilledTemplate(**data["template"]) if row.is_template else None,
        )
