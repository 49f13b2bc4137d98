"""The checks and events that exist, and which of them a thread may use."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from pydantic import TypeAdapter, ValidationError

from checkback.core.tool import ToolError
from checkback.settings.sections import Name
from checkback.text import one_line, suggest
from checkback.watches.checks import tls
from checkback.watches.checks.check import Check
from checkback.watches.checks.http_check import HttpCheck
from checkback_channels.values import Destination, matches

if TYPE_CHECKING:
    from checkback.runtime import Runtime

_NAME = TypeAdapter(Name)


class CheckRegistry:
    def __init__(self, runtime: "Runtime", own: Sequence[Check]) -> None:
        self._runtime = runtime
        settings = runtime.settings
        self._declared = {check.name: check for check in settings.checks}
        self._http = {check.name: HttpCheck(check) for check in settings.checks if check.url}
        self.events = {event.name: event for event in settings.events}
        built = [
            Check(tls.NAME, tls.DESCRIPTION, tls.TlsCheck(runtime).run),
            *own,
            *(Check(name, "", check.run) for name, check in self._http.items()),
        ]
        self.checks = {check.name: self._as_declared(check) for check in built}
        """By name. One that is put here takes the place of a channel's check of that name."""
        self._refuse_repeats("checks", [check.name for check in built[1:]])
        self._refuse_repeats("checks", [check.name for check in settings.checks])
        self._refuse_repeats("events", [event.name for event in settings.events])

    def checks_for(self, thread: str, destination: Destination) -> dict[str, Check]:
        """A channel's checks serve only its own threads."""
        offered = {
            lookup.name: self._as_declared(
                Check(lookup.name, lookup.description, partial(lookup.run, thread))
            )
            for lookup in self._runtime.channel_of(thread).checks()
        }
        checks = (offered | self.checks).items()
        return {name: check for name, check in checks if matches(check.destinations, destination)}

    def check(self, name: str, thread: str, destination: Destination) -> Check:
        """One refusal for unknown and forbidden, so that another team's names stay private."""
        checks = self.checks_for(thread, destination)
        if name not in checks:
            raise ToolError(f"This thread has no check {one_line(name)}. {suggest(name, checks)}")
        return checks[name]

    def events_for(self, destination: Destination) -> dict[str, str]:
        """Their descriptions, by name."""
        events = self.events.values()
        return {e.name: e.description for e in events if matches(e.destinations, destination)}

    def has_event(self, name: str) -> bool:
        return name in self.events or (self._runtime.dev and _is_a_name(name))

    def require_event(self, name: str, destination: Destination) -> None:
        events = self.events_for(destination)
        if name not in events and (name in self.events or not self.has_event(name)):
            raise ToolError(f"This thread has no event {one_line(name)}. {suggest(name, events)}")

    def briefing(self, thread: str, destination: Destination, can_watch: bool) -> str:
        checks = {name: c.description for name, c in self.checks_for(thread, destination).items()}
        events = self.events_for(destination) if can_watch else {}
        if can_watch and self._runtime.dev:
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
        channels = self._runtime.channels.values()
        offered = {lookup.name for channel in channels for lookup in channel.checks()}
        return sorted(self._declared.keys() - self.checks.keys() - offered)

    async def close(self) -> None:
        for check in self._http.values():
            await check.close()

    def _as_declared(self, check: Check) -> Check:
        if (declared := self._declared.get(check.name)) is None:
            return check
        description = declared.description or check.description
        return replace(check, description=description, destinations=declared.destinations)

    def _refuse_repeats(self, key: str, names: list[str]) -> None:
        for name in names:
            if names.count(name) > 1:
                raise self._runtime.settings.error(key, f"two have the name {name!r}. Rename one.")


def _is_a_name(name: str) -> bool:
    try:
        return bool(_NAME.validate_python(name))
    except ValidationError:
        return False
