"""The one path by which anything reaches an agent: a message, a follow-up or a notification."""

from collections.abc import Awaitable, Callable, Collection
from datetime import timedelta
from functools import partial
from zoneinfo import ZoneInfo

from checkback.agents.routing import Router
from checkback.dispatch.turn import endings, people, screening
from checkback.dispatch.turn.agent_runner import AgentRunner
from checkback.dispatch.turn.approved.flight import CallsInFlight
from checkback.dispatch.turn.approved.in_advance import InAdvance
from checkback.dispatch.turn.approved.inputs import ApprovalInputs, tell_what_ran
from checkback.dispatch.turn.platform_timeouts import PlatformTimeouts
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.dispatch.turn.turn_context import TurnContext, read_lately
from checkback.dispatch.turn.window import allowance, one_message, templates
from checkback.messaging.acknowledgements import Acknowledgements
from checkback.messaging.progress import Progress
from checkback.messaging.reach import destination_of
from checkback.messaging.running_channels import RunningChannels
from checkback.policy import gate
from checkback.policy.store import PolicyStore
from checkback.watches import replies
from checkback.watches.state import Watch
from checkback.watches.watches import Watches
from checkback_channels.values import CatchUp, Rationed, Unavailable
from checkback_scheduler import (
    Claim,
    Reason,
    Store,
    TurnResult,
    progress,
)


class Dispatcher:
    """What the worker calls for a turn. The worker commits what it returns.

    It looks up the thread, lets the gate decide unprompted inputs, catches up on the platform,
    posts plain reminders, and runs the routed agent on whatever is left.

    Approved calls, spend and the notice of a slow model are written apart from that commit.
    """

    def __init__(
        self,
        runner: AgentRunner,
        *,
        store: Store,
        channels: RunningChannels,
        router: Router,
        policy: PolicyStore,
        watches: Watches,
        acknowledgements: Acknowledgements,
        approvals: ApprovalInputs,
        timeouts: PlatformTimeouts,
        default_zone: str,
        progress_after: float,
        write_wake: Callable[[ResultBuilder], Awaitable[None]],
        admins: Collection[str] = (),
    ) -> None:
        """`write_wake` takes the agent's place in a thread that has its agent elsewhere."""
        self._write_wake = write_wake
        self._runner = runner
        self._store = store
        self._channels = channels
        self._router = router
        self._policy = policy
        self._watches = watches
        self._acknowledgements = acknowledgements
        self._approvals = approvals
        self._timeouts = timeouts
        self._default_zone = default_zone
        self._progress_after = progress_after
        self._admins = admins

    async def __call__(self, claim: Claim) -> TurnResult:
        shown = Progress(partial(self._was_stopped, claim))
        if claim.human_initiated and (channel := self._channels.find(claim.thread.id)):
            # After a crash the person has waited already, and a sign may have been left up.
            shown.start(
                channel, claim.inbox[-1], 0 if claim.thread.crashes else self._progress_after
            )
        try:
            result = await self._dispatch(claim, shown)
        except Unavailable:
            at = claim.now + endings.waited_so_far(
                claim, timedelta(seconds=1), timedelta(minutes=1)
            )
            return TurnResult.all_inputs(claim, progress.postponed, at, Reason.PLATFORM_UNAVAILABLE)
        finally:
            was_long = await shown.end()
        for item in result.inbox:
            if item.kind == "message" and item.finished_at:
                self._acknowledgements.show(item, working=False)
        if was_long:  # off before the commit, after which no crash would bring the turn back
            await self._acknowledgements.finished()
        return result

    def crowded(self) -> bool:
        return self._runner.crowded()

    async def _was_stopped(self, claim: Claim) -> bool:
        now = await self._store.thread(claim.thread.id)
        return now is None or now.stops != claim.thread.stops

    async def _dispatch(self, claim: Claim, shown: Progress) -> TurnResult:
        try:
            context = await self._look_up(claim)
        except LookupError as error:  # the thread is gone from its platform
            return TurnResult.all_inputs(claim, progress.ended, claim.now, "failed", str(error))
        if not claim.exhausted and self._router.turns_away(context.destination, claim.thread.id):
            return TurnResult.all_inputs(
                claim, progress.ended, claim.now, "blocked", Reason.NO_ROUTE
            )
        builder, flight = ResultBuilder(context, shown), CallsInFlight()
        in_advance = InAdvance(self._approvals, builder, flight)
        try:
            await self._decide_inputs(builder, flight, in_advance)
        finally:
            await flight.land()
        if in_advance.met_a_pause:  # had the turn stood, the approval would have ended unused
            return TurnResult.all_inputs(claim, progress.postponed, claim.now, Reason.PAUSED)
        if builder.approvals:
            tell_what_ran(builder)
        if context.destination.outsiders:
            builder.result.posts = one_message.joined(context.channel, builder.result.posts)
        return builder.result

    async def _decide_inputs(
        self, builder: ResultBuilder, flight: CallsInFlight, in_advance: InAdvance
    ) -> None:
        claim = builder.context.claim
        if not claim.human_initiated:
            await screening.end_pause(builder, self._store)
            await self._approvals.settle(builder, flight)
            screening.apply_gate(builder, set(self._router.agents))
            await in_advance.isolate()
        if builder.open and claim.exhausted:
            endings.give_up(builder, Reason.KEPT_FAILING, "it kept failing", repeats_go_on=False)
        if builder.open and builder.context.agent_is_elsewhere:
            await self._wake_host(builder)
        if builder.open and builder.context.destination.outsiders:
            await allowance.stop_at_the_cap(builder, self._store, ZoneInfo(self._default_zone))
        if builder.open and not any(map(builder.needs_no_model, builder.open_follow_ups)):
            await self._runner.hold_in_outage(builder)  # before it costs a call to the platform
        if builder.open:
            await self._take_turn(builder, in_advance)

    async def _look_up(self, claim: Claim) -> TurnContext:
        thread, router, policy = claim.thread.id, self._router, self._policy
        channel = self._channels.of(thread)
        destination = await self._timeouts.ask(claim, partial(destination_of, channel, thread))
        # No agent runs on an exhausted claim, and the routing may be what keeps failing.
        agent = router.default if claim.exhausted else router.agent_for(destination, thread)
        snapshot = await self._store.snapshot(claim)
        lately = None
        if not claim.human_initiated:
            lately = await read_lately(self._store, claim.thread, snapshot.active, claim.now)
        return TurnContext(
            claim,
            channel,
            destination,
            agent,
            snapshot,
            policy.current,
            policy.version,
            lately,
            self._admins,
        )

    async def _take_turn(self, builder: ResultBuilder, in_advance: InAdvance) -> None:
        claim = builder.context.claim
        if builder.context.closed and not claim.inbox:
            # Their text may wait for days, and cancelling one must not send or drop another's.
            builder.put_off_all_but_the_first()
        await self._look_again(builder, on_replies=True)
        if not builder.open:
            return
        news = await self._catch_up(builder)
        screening.apply_news(builder, news)
        zones = await people.read_profiles(builder, self._timeouts)
        remarks = await people.unseen_remarks(self._store, claim.thread, news)
        await self._read_templates(builder)
        screening.post_reminders(builder)
        await self._look_again(builder, on_replies=False)
        await in_advance.prepare()
        if builder.open:
            speaker = people.speaker(builder, zones, self._default_zone)
            read = await self._runner.run(builder, speaker, news, remarks, in_advance)
        else:
            builder.result.entries[:0] = remarks
            read = True
        # After an error the remarks are not stored, so the next try must read them again.
        if read and news.state is not None:
            builder.result.thread_changes["channel_state"] = dict(news.state)

    async def _wake_host(self, builder: ResultBuilder) -> None:
        """One input a turn, so that each wake counts, and is delivered or called off by itself."""
        builder.put_off_all_but_the_first()
        screening.post_reminders(builder)  # for a repeat's steps: nothing here is posted as it is
        await self._look_again(builder, on_replies=False)
        if builder.open:
            await self._write_wake(builder)

    async def _read_templates(self, builder: ResultBuilder) -> None:
        """Only if one could be sent."""
        context, thread = builder.context, builder.context.claim.thread
        if (
            context.closed
            and not thread.is_muted(builder.now)
            and (thread.templates or 0) < templates.MOST_BETWEEN_MESSAGES
            and not gate.refusal_reason(context.policy, context.destination, agents=())
            and not self._runner.is_rule_based(context.agent)  # it could only guess at one
            and (approved := getattr(context.channel, "templates", None))
        ):
            builder.templates = await self._timeouts.ask(
                context.claim, partial(approved, thread.id)
            )

    async def _catch_up(self, builder: ResultBuilder) -> CatchUp:
        claim = builder.context.claim
        watches = [Watch.of(item) for item in builder.open_follow_ups if item.watch is not None]
        state = replies.with_awaited(claim.thread.channel_state, watches)
        asked = claim.thread.id, state, claim.human_initiated
        try:
            return await self._timeouts.ask(
                claim, partial(builder.context.channel.catch_up, *asked)
            )
        except Unavailable as error:
            reminders = [item for item in builder.open_follow_ups if item.post_as_is]
            if isinstance(error, Rationed) and len(reminders) == len(builder.open):
                return CatchUp()
            if any(watch.outcome == "unknown" for watch in watches):  # that is what it has to say
                return CatchUp()
            raise

    async def _look_again(self, builder: ResultBuilder, on_replies: bool) -> None:
        """Watches on replies look before the thread is caught up on, which may never succeed."""
        for item in builder.open_follow_ups:
            if item.watch is not None and bool(Watch.of(item).reply_from) == on_replies:
                seen = await self._watches.last_look(item, builder.context.destination)
                builder.open = [seen if each is item else each for each in builder.open]
                if seen.status != "running":
                    builder.decide(seen)
