"""The page of spend by period, and its export."""

import csv
import io
import re
from dataclasses import dataclass
from functools import reduce

from aiohttp import web
from pydantic import BaseModel

from checkback.http.console import spend
from checkback.http.console.frame import PAGE_SIZE, show
from checkback.http.endpoints import Call, Endpoints
from checkback.http.pages import SECURITY_HEADERS
from checkback.monitoring import spend_periods
from checkback.monitoring.spend_periods import Period, PeriodKey
from checkback_scheduler import Amount
from checkback_scheduler.reports import names

routes = Endpoints()

_GROUPS = ("agent", "destination", "person")
_UNNAMED = {"": "Nobody in particular", None: "Not recorded"}
# A spreadsheet would run the first as a formula, and turn the second into a number or a date.
_NOT_READ_AS_TEXT = re.compile(r"\s*[-=+@－＝＋＠]|[\t\r\n]|\d[-\d\s.,:/eE+%]*$")


class Chosen(BaseModel):
    """Which period is broken down."""

    period: PeriodKey = "month"


@dataclass(frozen=True)
class Line:
    """One agent's, destination's or person's spend. A line for the rest has no id."""

    id: str
    name: str
    amount: Amount


@routes.page("GET", "/admin/spend", "admin")
async def spend_page(call: Call, query: Chosen) -> web.Response:
    database, periods = call.runtime.store.database, _periods(call)
    period, keep_days = periods[query.period], call.runtime.settings.keep_days
    totals = {key: await spend_periods.total(database, each) for key, each in periods.items()}
    return show(
        call,
        "spend_page",
        periods=periods,
        chosen=query.period,
        totals=totals,
        measure=spend.telling_measure(totals.values()),
        groups={by: await _lines(call, period, by, PAGE_SIZE) for by in _GROUPS},
        keep_days=keep_days,
        pruned=[
            k for k, p in periods.items() if (periods["today"].last - p.first).days >= keep_days
        ],
    )


@routes.page("GET", "/admin/spend.csv", "admin")
async def export(call: Call, query: Chosen) -> web.Response:
    period, text = _periods(call)[query.period], io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    table.writerow(["from", "to", "by", "id", "name", "dollars", "tokens", "requests"])
    for by in _GROUPS:
        for line in await _lines(call, period, by):
            microdollars, *counts = line.amount
            who = map(_as_text, (line.id, line.name))
            table.writerow([period.first, period.last, by, *who, microdollars / 1e6, *counts])
    saved_as = f'attachment; filename="spend-{period.first}-to-{period.last}.csv"'
    return web.Response(
        body=text.getvalue().encode("utf-8-sig"),  # without the mark, Excel garbles accents
        content_type="text/csv",
        charset="utf-8",
        headers=SECURITY_HEADERS | {"Content-Disposition": saved_as},
    )


def _periods(call: Call) -> dict[PeriodKey, Period]:
    return spend_periods.periods(call.runtime.clock.now().astimezone(call.runtime.zone).date())


async def _lines(call: Call, period: Period, by: str, most: int | None = None) -> list[Line]:
    """Those past `most` share a line."""
    database = call.runtime.store.database
    shares = await spend_periods.shares(database, period, by)
    ids = [id for id in shares if id]
    shown = ids[:most]
    called = {} if by == "agent" else await names.of(database, shown)
    lines = [Line(id, called.get(id, id), shares[id]) for id in shown]
    if rest := [shares[id] for id in ids[len(shown) :]]:
        lines.append(Line("", f"{len(rest):,} more", reduce(Amount.plus, rest)))
    return lines + [Line("", name, shares[id]) for id, name in _UNNAMED.items() if id in shares]


def _as_text(cell: str) -> str:
    return f"'{cell}" if _NOT_READ_AS_TEXT.match(cell) else cell
