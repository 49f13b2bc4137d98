"""All that a turn reads of its thread: history, files and what tools returned before."""

from collections.abc import Sequence
from dataclasses import replace
from zoneinfo import ZoneInfo

from checkback.agents import prompt
from checkback.core.tool import Tool
from checkback.core.turn import Line, ToolCall, Turn
from checkback.dispatch.turn import lines
from checkback.dispatch.turn.memory import digest, origins
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.files.references import references, unopened
from checkback.files.shelf import Shelf
from checkback.routines import last_run
from checkback_channels.values import CatchUp
from checkback_scheduler import InboxItem, Store, TranscriptEntry


class Recall:
    """One turn's memory. `load` gathers it, and the other methods give the entries to store."""

    def __init__(self, store: Store, builder: ResultBuilder, zone: ZoneInfo, shelf: Shelf) -> None:
        self._store = store
        self._builder = builder
        self._zone = zone
        self._items = list(builder.open)
        self._people_only = set(builder.context.agent.people_only_tools)
        self.shelf = shelf
        self.inputs = lines.input_lines(self._items, builder.now, zone)
        self.history: list[Line] = []
        self.findings = ""
        self.about = ""

    async def load(
        self, tools: Sequence[Tool], news: CatchUp, remarks: Sequence[TranscriptEntry]
    ) -> None:
        builder, context = self._builder, self._builder.context
        self._people_only |= {each.name for each in tools if each.people_only}
        recent = [*context.snapshot.history, *remarks]
        shown = lines.in_sight(recent)
        asked = await origins.out_of_sight(self._store, builder, shown)
        self.history = lines.history_lines([*asked, *shown])

        withheld = None if context.claim.human_initiated else self._people_only
        due = builder.open_follow_ups  # the briefing has what a repeat's last run found
        others = [entry for entry in recent if not any(last_run.found_in(f, entry) for f in due)]
        earlier = digest.recalled(others, withheld, builder.now, self._zone)
        self.findings = prompt.findings(builder.now, self._zone, earlier)

        of_subject = references(news.files, read_at_once=False) or []
        self.about = news.about + prompt.attached(unopened(of_subject))
        self.shelf.add(
            [*of_subject, *(f for entry in [*asked, *recent] for f in entry.files or ())]
        )
        if new := [f for i in self._items if isinstance(i, InboxItem) for f in i.files or ()]:
            opened = await self.shelf.open_all(new)
            self.inputs = [
                replace(line, files=[opened[each.id] for each in line.files])
                for line in self.inputs
            ]

    def input_entries(self) -> list[TranscriptEntry]:
        return [
            replace(lines.entry_of(line, self._builder.id), files=getattr(item, "files", None))
            for line, item in zip(self.inputs, self._items, strict=True)
        ]

    def with_calls(self, entry: TranscriptEntry, turn: Turn) -> TranscriptEntry:
        """The turn's own entry, with the digest of what it called or had approved."""
        ran = (self._builder.approvals.get(item.id) for item in self._items)
        approved = [
            ToolCall(each.tool, each.arguments, each.result, each.status == "done")
            for each in ran
            if each and each.result
        ]
        calls = [*approved, *turn.own_calls, *turn.calls]
        return replace(entry, calls=digest.kept(calls, self._people_only))
