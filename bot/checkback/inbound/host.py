"""The bot, as channels see it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta

from checkback.inbound import late_word
from checkback.inbound.actions import Actions
from checkback.inbound.intake import Intake
from checkback.monitoring.alerts import Alerts
from checkback.policy.store import PolicyStore
from checkback.proactivity import describe
from checkback.watches.replies.listening import Listening
from checkback_channels.controls import Actor, Control, ControlResult, Overview, Rules
from checkback_channels.posts import Post
from checkback_channels.values import Json, Message, Unavailable, is_direct
from checkback_scheduler import DatabaseUnavailable, Store, WebMessage
from checkback_scheduler.reports import replies

_MOST_LISTED = 50
_LISTENS_FOR = timedelta(hours=1)


@contextmanager
def _outage_as_unavailable() -> Iterator[None]:
    try:
        yield
    except DatabaseUnavailable as error:
        raise Unavailable("the database is unavailable") from error


class BotHost:
    """The `Host` that every channel is started with. The protocol describes its methods."""

    def __init__(
        self,
        store: Store,
        intake: Intake,
        actions: Actions,
        policy: PolicyStore,
        alerts: Alerts,
        agent_ids: Collection[str],
        listening: Listening,
    ) -> None:
        self._store = store
        self._intake = intake
        self._actions = actions
        self._policy = policy
        self._alerts = alerts
        self._agent_ids = agent_ids
        self._listening = listening

    @property
    def rules(self) -> Rules:
        policy = self._policy.current
        return Rules(policy.mention_groups, policy.allow_external_people, policy.hear_replies)

    async def receive(self, message: Message) -> bool:
        with _outage_as_unavailable():
            return await self._intake.receive(message)

    async def overhear(self, place: str, person: str) -> None:
        with _outage_as_unavailable():
            await self._listening.ring(place, person)

    async def posts_to_answer(self, thread: str, person: str) -> set[str]:
        if not self._policy.current.hear_replies:
            return set()
        since = self._store.clock.now() - _LISTENS_FOR
        with _outage_as_unavailable():
            posts = await replies.posts_for(self._store.database, thread, person, since)
        return {name for post in posts for name in (post.id, post.receipt) if name}

    async def control(self, actor: Actor, control: Control) -> ControlResult:
        with _outage_as_unavailable():
            return await self._actions.perform(actor, control)

    async def overview(self, actor: Actor, destination: str | None = None) -> Overview:
        admin = self._actions.is_admin(actor)
        own_only = destination is None or is_direct(destination) or actor.guest
        with _outage_as_unavailable():
            policy = await self._policy.refresh()
            found = await self._store.follow_ups(
                active=True,
                person=actor.person if own_only else None,
                destination=destination,
                limit=_MOST_LISTED,
                as_shown=True,
            )
            requests = [] if destination else await self._actions.requests_for(actor, _MOST_LISTED)
        broken = [f"{name}: {text}" for name, text in self._alerts.problems.items()]
        return Overview(
            admin,
            [describe.card(item, policy) for item in found],
            policy.enabled,
            policy.paused,
            [(id, policy.allows_agent(id)) for id in self._agent_ids],
            policy.allowed_destinations,
            [*broken, *map(str, self._policy.doubts)] if admin else [],
            requests,
            policy.hear_replies,
        )

    async def remember(self, key: str, value: Json) -> None:
        with _outage_as_unavailable():
            await self._store.seen_keys.put(f"channel/{key}", value, self._store.clock.now())

    async def recall(self, key: str) -> Json | None:
        with _outage_as_unavailable():
            return await self._store.seen_keys.get(f"channel/{key}")

    async def take_slot(self, key: str, seconds: float, within: float) -> float:
        with _outage_as_unavailable():
            return await self._store.paces.take(key, seconds, within)

    async def take_one_of(self, key: str, most: int, seconds: float) -> float:
        with _outage_as_unavailable():
            return await self._store.paces.take_one_of(key, most, seconds)

    async def own_posts(self, ids: Sequence[str]) -> set[str]:
        with _outage_as_unavailable():
            return {post.id for post in await self._store.posts(ids)}

    async def is_wanted(self, post: str) -> bool:
        with _outage_as_unavailable():
            return not any(found.finished_at for found in await self._store.posts([post]))

    async def forgotten(self, people: Collection[str]) -> set[str]:
        with _outage_as_unavailable():
            return await self._store.forgotten(people) if people else set()

    async def settle(self, post: str, outcome: late_word.Word, receipt: str = "") -> None:
        policy = self._policy.current
        with _outage_as_unavailable():
            await late_word.settle(self._store, policy, self._alerts, post, outcome, receipt)

    async def opt_out(self, thread: str, person: str, id: str, at: datetime) -> None:
        with _outage_as_unavailable():
            await self._intake.opt_out(thread, person, id, at)

    async def identify(self, ids: Sequence[str]) -> str:
        with _outage_as_unavailable():
            return await self._store.aliases.identify(ids)

    async def ids_of(self, person: str) -> Sequence[str]:
        with _outage_as_unavailable():
            return await self._store.aliases.of(person)

    async def report(self, channel: str, problem: str | None) -> None:
        with _outage_as_unavailable():
            await self._alerts.report(channel, problem)

    async def show(self, post: Post, text: str) -> None:
        """For the web channel, whose platform is the bot's own database."""
        now = self._store.clock.now()
        shown = WebMessage(
            post.thread, post.id, post.role, text, post.human_initiated, now, post.person
        )
        with _outage_as_unavailable():
            await self._store.feed.add(shown)

    async def upload(self, thread: str, id: str) -> bytes | None:
        with _outage_as_unavailable():
            return await self._store.uploads.content(thread, id)
