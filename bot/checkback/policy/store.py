"""This replica's copy of the policy, and changing it for all of them."""

import logging
from collections.abc import Callable, Collection, Mapping
from typing import Any

from pydantic import ValidationError

from checkback.policy.destinations import DESTINATION_KEYS, DestinationRules, Doubt
from checkback.policy.policy import Policy
from checkback.settings import files
from checkback.text import suggest
from checkback_channels.protocol import Channel
from checkback_scheduler import AuditEntry, Store, Versioned

log = logging.getLogger(__name__)

Changes = Mapping[str, Any]

_MOST_MISTAKES = 10


class PolicyError(ValueError):
    """The change is not valid. Nothing was changed."""


class MistakenDestination(PolicyError):
    """A new destination could match nothing on the channels that are known here."""


class PolicyConflict(PolicyError):
    """Someone else changed the policy since it was read."""


class PolicyStore:
    """`bot.policy`. Read `current`, and `update` it: every replica follows within seconds."""

    def __init__(
        self, store: Store, agent_ids: Collection[str], channels: Mapping[str, Channel]
    ) -> None:
        self._store = store
        self._agent_ids = agent_ids
        self._channels = channels
        self.destinations = DestinationRules(channels)
        self.current = Policy()
        self.version = 0

    @property
    def doubts(self) -> list[Doubt]:
        """The stored destinations that seem to match nothing."""
        return self.destinations.doubts(self.current)

    def adopt(self, stored: Versioned | None) -> None:
        if stored and stored.version > self.version:
            # During a rolling upgrade, a newer replica may have stored keys unknown here.
            known = {k: v for k, v in stored.value.items() if k in Policy.model_fields}
            self.current, self.version = Policy.model_validate(known), stored.version

    async def refresh(self) -> Policy:
        self.adopt((await self._store.state.read()).get("policy"))
        return self.current

    async def update(
        self,
        changes: Changes | Callable[[Policy], Changes],
        *,
        actor: str = "code",
        if_version: int | None = None,
        warn: bool = True,
    ) -> Policy:
        """Change some keys. A function is given the latest policy, under its lock.

        The `doubts` about the lists that it changes are logged, unless `warn` is off.
        """
        if not callable(changes):
            changes = await self._with_ids(changes)
        async with self._store.state.edit("policy") as stored:
            if if_version is not None and if_version != stored.version:
                raise PolicyConflict("someone else changed the policy meanwhile; look at it again")
            self.adopt(stored)
            before = self.current.model_dump()
            new = self._validate(changes(self.current) if callable(changes) else changes)
            stored.value |= new
            detail = {key: [before[key], new[key]] for key in new if before[key] != new[key]}
            stored.action = AuditEntry(self._store.clock.now(), actor, "policy", "", detail)
        await self.refresh()
        await self._store.release_holds(self.version)
        for doubt in self.doubts:
            if warn and doubt.key in detail:
                log.warning("%s", doubt)
        return self.current

    async def checked(self, key: str, value: Any) -> Any:
        """The value as `update` would store it. Raises PolicyError, and changes nothing."""
        return self._validate(await self._with_ids({key: value}))[key]

    async def resolve(self, destination: str) -> str:
        """Turn a spelling such as `#deploys` into the destination that it names."""
        for channel in self._channels.values():
            try:
                if resolved := await channel.resolve(destination):
                    return resolved
            except LookupError as error:
                raise PolicyError(str(error)) from None
        return destination

    async def resolve_listed(self, destination: str) -> str:
        """For taking one off the allowlist, where a mistake stands as it was typed."""
        listed = destination in self.current.allowed_destinations
        return destination if listed else await self.resolve(destination)

    async def _with_ids(self, changes: Changes) -> Changes:
        resolved = dict(changes)
        for key in DESTINATION_KEYS:
            if isinstance(names := changes.get(key), list | dict):
                # One that is stored is not looked up again: a place that is gone must stop no edit.
                stored = getattr(self.current, key)
                ids = [
                    await self.resolve(n) if isinstance(n, str) and n not in stored else n
                    for n in names
                ]
                resolved[key] = (
                    dict(zip(ids, names.values(), strict=True)) if isinstance(names, dict) else ids
                )
        return resolved

    def _validate(self, changes: Changes) -> dict[str, Any]:
        try:
            valid = Policy.model_validate(changes).model_dump(exclude_unset=True)
        except ValidationError as error:
            self._refuse_mistakes(changes)  # its words have the likely fix
            raise PolicyError(files.explain(error, Policy)) from None
        for id in valid.get("allowed_agent_ids", ()):
            if id not in self._agent_ids and id not in self.current.allowed_agent_ids:
                hint = suggest(id, self._agent_ids)
                raise PolicyError(f"allowed_agent_ids: there is no agent {id!r}. {hint}")
        self._refuse_mistakes(valid)
        return valid

    def _refuse_mistakes(self, changes: Changes) -> None:
        """Only new entries, so that a stored mistake stops no other change."""
        doubts = [
            self.destinations.doubt(key, name)
            for key in DESTINATION_KEYS
            if isinstance(names := changes.get(key), list | dict)
            for name in names
            if isinstance(name, str) and name not in getattr(self.current, key)
        ]
        if mistakes := [str(doubt) for doubt in doubts if doubt and doubt.is_mistake]:
            raise MistakenDestination(" ".join(mistakes[:_MOST_MISTAKES]))


def ticked_agents(ids: Collection[str]) -> Changes:
    """An empty list would mean every agent, so unticking the last one turns follow-ups off."""
    return {"allowed_agent_ids": list(ids)} if ids else {"enabled": False}
