"""The checks and events that exist, and which of them a thread may use."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from pydantic import TypeAdapter, ValidationError

from checkback.core.tool import ToolError
from checkback.messaging.running_channels import RunningChannels
from checkback.settings import Settings
from checkback.settings.declared import EventSettings
from checkback.settings.sections import Name
from checkback.text import one_line, suggest
from checkback.watches.checks.check import Check
from checkback.watches.checks.http_check import HttpCheck
from checkback.watches.conditions import KIND
from checkback.watches.senders.known import SENDERS
from checkback_channels.values import Destination, matches

_NAME = TypeAdapter(Name)


class CheckRegistry:
    """Every check and event: the built-in, the declared, and those of code and of channels."""

    def __init__(
        self,
        settings: Settings,
        channels: RunningChannels,
        built_in: Sequence[Check],
        own: Sequence[Check],
        *,
        any_event: bool,
    ) -> None:
        """With `any_event`, as under `dev`, an event need not be declared."""
        self._settings = settings
        self._channels = channels
        self.any_event = any_event
        self._declared = {check.name: check for check in settings.checks}
        self._http = {check.name: HttpCheck(check) for check in settings.checks if check.url}
        self.events = {event.name: event for event in settings.events}
        self.kinds: Mapping[str, Sequence[str]] = {}
        """By event, the kinds that have arrived."""
        added = [*own, *(Check(name, "", check.run) for name, check in self._http.items())]
        self.checks = {check.name: self._as_declared(check) for check in [*built_in, *added]}
        """By name. One that is put here takes the place of a channel's check of that name."""
        self._refuse_repeats("checks", [check.name for check in added])
        self._refuse_repeats("checks", [check.name for check in settings.checks])
        self._refuse_repeats("events", [event.name for event in settings.events])

    def checks_for(self, thread: str, destination: Destination) -> dict[str, Check]:
        """A channel's checks serve only its own threads."""
        offered = {
            lookup.name: self._as_declared(
                Check(lookup.name, lookup.description, partial(lookup.run, thread))
            )
            for lookup in self._channels.of(thread).checks()
        }
        checks = (offered | self.checks).items()
        return {name: check for name, check in checks if matches(check.destinations, destination)}

    def check(self, name: str, thread: str, destination: Destination) -> Check:
        """One refusal for unknown and forbidden, so that another team's names stay private."""
        checks = self.checks_for(thread, destination)
        if name not in checks:
            raise ToolError(f"This thread has no check {one_line(name)}. {suggest(name, checks)}")
        return checks[name]

    def events_for(self, destination: Destination) -> dict[str, EventSettings]:
        return {e.name: e for e in self.events.values() if matches(e.destinations, destination)}

    def fields_of(self, event: str) -> Sequence[str]:
        return self.events[event].fields if event in self.events else ()

    def has_event(self, name: str) -> bool:
        return name in self.events or (self.any_event and _is_a_name(name))

    def require_event(self, name: str, destination: Destination) -> None:
        events = self.events_for(destination)
        if name not in events and (name in self.events or not self.has_event(name)):
            raise ToolError(f"This thread has no event {one_line(name)}. {suggest(name, events)}")

    def briefing(self, thread: str, destination: Destination, can_watch: bool) -> str:
        checks = {name: _about(c) for name, c in self.checks_for(thread, destination).items()}
        usable = self.events_for(destination) if can_watch else {}
        events = {name: _about(event) + self._kinds_of(event) for name, event in usable.items()}
        if can_watch and self.any_event:
            events["any other name"] = "sent with POST /api/events/NAME"
        lists = {f"Checks, for run_check{' and watch' * can_watch}:": checks}
        lists["Events, for watch:"] = events
        return "\n".join(
            "\n".join([heading, *(f"- {name}: {text}" for name, text in entries.items())])
            for heading, entries in lists.items()
            if entries
        )

    def unmatched_declarations(self) -> list[str]:
        """Names in the settings that have no url and mean no check: a typo, or a channel is off."""
        channels = self._channels.values()
        offered = {lookup.name for channel in channels for lookup in channel.checks()}
        return sorted(self._declared.keys() - self.checks.keys() - offered)

    async def close(self) -> None:
        for check in self._http.values():
            await check.close()

    def _as_declared(self, check: Check) -> Check:
        if (declared := self._declared.get(check.name)) is None:
            return check
        description = declared.description or check.description
        where, fields = declared.destinations, declared.fields or check.fields
        return replace(check, description=description, destinations=where, fields=fields)

    def _kinds_of(self, event: EventSettings) -> str:
        usual = SENDERS[event.sender].usual_kinds if event.sender else ()
        kinds = dict.fromkeys([*self.kinds.get(event.name, ()), *usual])
        return f" Kinds, as @.{KIND}: {', '.join(kinds)}." if kinds else ""

    def _refuse_repeats(self, key: str, names: list[str]) -> None:
        for name in names:
            if names.count(name) > 1:
                raise self._settings.error(key, f"two have the name {name!r}. Rename one.")


def _about(source: Check | EventSettings) -> str:
    """Fields are spelt as a condition has them."""
    fields = ", ".join(f"@{path[1:]}" for path in source.fields)
    return source.description + (f" Fields: {fields}." if fields else "")


def _is_a_name(name: str) -> bool:
    try:
        return bool(_NAME.validate_python(name))
    except ValidationError:
        return False
