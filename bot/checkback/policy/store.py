"""This replica's copy of the policy, and changing it for all of them."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from pydantic import ValidationError

from checkback.policy.policy import Policy
from checkback.settings import files
from checkback.settings.built_in_channels import BUILT_IN
from checkback.text import either, suggest
from checkback_channels.protocol import Channel
from checkback_scheduler import AuditEntry, Store, Versioned

Changes = Mapping[str, Any]


class PolicyError(ValueError):
    """The change is not valid. Nothing was changed."""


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
        self.current = Policy()
        self.version = 0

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
    ) -> Policy:
        """Change some keys. A function is given the latest policy, under its lock."""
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
        return self.current

    async def resolve(self, destination: str) -> str:
        """Turn a spelling such as `#deploys` into the destination that it names."""
        for channel in self._channels.values():
            try:
                if resolved := await channel.resolve(destination):
                    return resolved
            except LookupError as error:
                raise PolicyError(str(error)) from None
        return destination

    async def _with_ids(self, changes: Changes) -> Changes:
        resolved = dict(changes)
        for key in ("allowed_destinations", "quiet_hours_exempt"):
            if isinstance(names := changes.get(key), list):
                resolved[key] = [await self.resolve(n) if isinstance(n, str) else n for n in names]
        return resolved

    def _validate(self, changes: Changes) -> dict[str, Any]:
        try:
            valid = Policy.model_validate(changes).model_dump(exclude_unset=True)
        except ValidationError as error:
            raise PolicyError(files.explain(error, Policy)) from None
        for id in valid.get("allowed_agent_ids", ()):
            if id not in self._agent_ids and id not in self.current.allowed_agent_ids:
                hint = suggest(id, self._agent_ids)
                raise PolicyError(f"allowed_agent_ids: there is no agent {id!r}. {hint}")
        for name in {*valid.get("allowed_destinations", ())} - {*self.current.allowed_destinations}:
            if ":" not in name and "*" not in name:
                self._check_bare_destination(name)
        return valid

    def _check_bare_destination(self, name: str) -> None:
        """Only a channel that is one destination as a whole is named without a colon."""
        if (built_in := BUILT_IN.get(name)) and name not in built_in.example_destinations:
            meant = [f"{name}:*"]
        elif built_in or name in self._channels:
            return
        else:
            meant = [found for c in BUILT_IN.values() if (found := c.destination_meant(name))]
        raise PolicyError(f"allowed_destinations: unknown {name!r}. Did you mean {either(meant)}?")


def ticked_agents(ids: Collection[str]) -> Changes:
    """An empty list would mean every agent, so unticking the last one turns follow-ups off."""
    return {"allowed_agent_ids": list(ids)} if ids else {"enabled": False}
