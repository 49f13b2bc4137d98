"""An admin's unsaved edits of the policy, and how they meet what others saved meanwhile.

A form remembers what it showed. So each field has three texts: that one, the admin's, and the
stored one. Lists are merged. Any other change of someone else's is shown before a save counts,
and where both changed one value, the admin must choose.
"""

import re
from collections.abc import Collection, Sequence
from typing import Any

from multidict import MultiMapping

from checkback.http.console.policy.fields import FIELDS
from checkback.policy.policy import Policy
from checkback.policy.store import PolicyConflict, PolicyStore, ticked_agents
from checkback_channels.values import Unavailable

Values = dict[str, str]
"""The form's texts, by field."""

_AGENTS = "allowed_agent_ids"
_NEW_AGENTS = "new_agents"
_LISTS = {name for name, field in FIELDS.items() if field.kind == "lines"} - {_AGENTS}


def values_of(policy: Policy, agents: Collection[str]) -> Values:
    values = {name: field.write(getattr(policy, name)) for name, field in FIELDS.items()}
    values[_AGENTS] = "\n".join(sorted(policy.allowed_agent_ids or agents))
    values[_NEW_AGENTS] = "" if policy.allowed_agent_ids else "on"
    return values


class Draft:
    """What was edited in one form. `check` it, then hand `changes` to the policy's `update`."""

    def __init__(self, seen: Values, posted: Values, agents: Collection[str]) -> None:
        self._seen = seen
        self._posted = posted
        self._agents = agents
        self._edited = {name: text for name, text in posted.items() if text != seen.get(name)}
        self._wanted: dict[str, Any] = {}
        self.errors: dict[str, list[str]] = {}
        self.merged = False
        """Whether `changes` kept something that someone else did to a list."""

    @classmethod
    def of_form(cls, form: MultiMapping[str], shown: Values, agents: Collection[str]) -> "Draft":
        seen, posted = dict(shown), {}
        for name in FIELDS.keys() & seen:
            # A browser sends nothing for a switch that is off.
            posted[name] = form.get(name, "" if FIELDS[name].kind == "switch" else seen[name])
            whose, _, theirs = form.get(f"choice.{name}", "").partition(":")
            if whose:
                seen[name] = theirs
            if whose == "theirs":
                posted[name] = theirs
        posted[_AGENTS] = "\n".join(sorted(set(form.getall(_AGENTS, []))))
        posted[_NEW_AGENTS] = form.get(_NEW_AGENTS, "")
        tidy = {name: text.replace("\r\n", "\n").strip() for name, text in posted.items()}
        return cls(seen, tidy, agents)

    @property
    def is_empty(self) -> bool:
        return not self._edited

    @property
    def unticks_every_agent(self) -> bool:
        return self._edited.get(_AGENTS) == ""

    async def check(self, store: PolicyStore) -> None:
        """Tries each field, and each new line of a list, alone, so that `errors` has them all."""
        for name, field in FIELDS.items():
            if name == _AGENTS and self._edited.keys() & {_AGENTS, _NEW_AGENTS}:
                ticked = await self._checked_lines(store, name)
                everyone = self._posted[_NEW_AGENTS] and set(ticked) == set(self._agents)
                self._wanted |= {_AGENTS: []} if everyone else ticked_agents(ticked)
            elif name in _LISTS and name in self._edited:
                self._wanted[name] = await self._checked_lines(store, name)
            elif name in self._edited:
                try:
                    self._wanted[name] = await store.checked(name, field.read(self._edited[name]))
                except ValueError as error:
                    self._note(name, str(error))
                except Unavailable:
                    self._note(name, "the platform cannot look a name up now. Use its id.")

    def changes(self, policy: Policy) -> dict[str, Any]:
        """What is not so already: the second post of a double click finds nothing left to do."""
        wanted = dict(self._wanted)
        for name in _LISTS & wanted.keys():
            wanted[name] = _merge(self._seen_lines(name), wanted[name], getattr(policy, name))
        changes = {name: value for name, value in wanted.items() if value != getattr(policy, name)}
        if changes and self.news(policy):
            raise PolicyConflict("someone else changed the policy meanwhile")
        self.merged = any(wanted[name] != self._wanted[name] for name in wanted)
        return changes

    def news(self, policy: Policy) -> list[str]:
        """The fields, lists aside, that someone else has changed to something unforeseen."""
        stored = values_of(policy, self._agents)
        return [
            name
            for name, text in stored.items()
            if name not in _LISTS
            and text not in (self._seen.get(name, text), self._posted.get(name))
            and not (name in self._wanted and self._wanted[name] == getattr(policy, name))
        ]

    def clashes(self, policy: Policy) -> list[str]:
        """The values that both changed, differently."""
        return [name for name in self.news(policy) if name in self._edited and name != _AGENTS]

    def over(self, policy: Policy) -> tuple[Values, Values]:
        """The texts for the next form, and what it is to remember as shown."""
        stored = values_of(policy, self._agents)
        values = stored | self._edited
        for name in self._edited.keys() & {*_LISTS, _AGENTS}:
            lines = _merge(self._seen_lines(name), self._lines(name), stored[name].splitlines())
            values[name] = "\n".join(lines)
        # A clash stays one until the admin has chosen.
        return values, stored | {name: self._seen[name] for name in self.clashes(policy)}

    async def _checked_lines(self, store: PolicyStore, name: str) -> list[str]:
        seen = self._seen_lines(name)
        lines: list[str] = []
        for line in self._lines(name):
            try:
                lines += [line] if line in seen else await store.checked(name, [line])
            except ValueError as error:
                self._note(name, str(error))
            except Unavailable:
                self._note(name, f"the platform cannot look {line} up now. Use its id.")
        return list(dict.fromkeys(lines))

    def _lines(self, name: str) -> list[str]:
        """A line that was shown stays whole. A typed one may hold several entries."""
        seen = self._seen_lines(name)
        lines: list[str] = []
        for line in self._posted[name].splitlines():
            lines += [line] if line in seen else FIELDS[name].read(line)
        return list(dict.fromkeys(lines))

    def _seen_lines(self, name: str) -> list[str]:
        return self._seen.get(name, "").splitlines()

    def _note(self, name: str, problem: str) -> None:
        self.errors.setdefault(name, []).append(re.sub(rf"^{name}(\[\d+\])?: ", "", problem))


def _merge(seen: Sequence[str], mine: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """With what either added, and without what either removed."""
    kept = [line for line in mine if line in theirs or line not in seen]
    return kept + [line for line in theirs if line not in seen and line not in kept]
