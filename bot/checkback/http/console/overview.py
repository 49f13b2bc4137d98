"""The first page: is it working?"""

from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, Literal

from aiohttp import web
from pydantic import BaseModel

from checkback.http.console import attention, charts, spend
from checkback.http.console.frame import show
from checkback.http.endpoints import Call, Endpoints
from checkback.monitoring import daily_spend, privacy
from checkback.monitoring.daily_spend import Day
from checkback.policy.policy import Policy
from checkback_scheduler import Store
from checkback_scheduler.reports import backlog, names, trouble, usage

routes = Endpoints()

_DUE_NEXT = 6
_DAY = timedelta(days=1)
_HOUR = timedelta(hours=1)


class Charted(BaseModel):
    """Which unit the chart of spend shows."""

    spend: Literal["dollars", "tokens", "requests"] | None = None


@dataclass(frozen=True)
class ChannelHealth:
    """One channel's row on the overview."""

    name: str
    problem: str | None
    sending: backlog.Sending
    stuck: bool
    refused: trouble.Trouble | None
    """The posts that have failed since its last delivery."""


@routes.page("GET", "/admin", "admin")
async def overview_page(call: Call, query: Charted) -> web.Response:
    runtime = call.runtime
    await runtime.housekeeping.follow_shared_state()
    database, now, policy = runtime.store.database, runtime.clock.now(), runtime.policy.current
    waiting = await backlog.backlog(database, now)
    days = await runtime.daily_spend.last_days(spend.DAYS)
    meters = daily_spend.meters(days[-1], policy)
    problems = runtime.alerts.problems
    concerns = [
        *attention.of_channels(problems),
        *attention.of_models(await runtime.store.models.all(), now),
        *attention.of_backlog(waiting, now),
        *attention.of_troubles(await trouble.troubles(database, now - _DAY)),
        *attention.of_turns(await usage.outcomes(database, now - _HOUR)),
        *attention.of_policy(policy, call.runtime.policy.doubts),
        *attention.of_spend(meters),
    ]
    due_next = await backlog.due_next(database, _DUE_NEXT)
    return show(
        call,
        "overview",
        concerns=sorted(concerns, key=lambda concern: concern.tone != "danger"),
        backlog=waiting,
        due_next=privacy.screen_list(due_next),
        names=await names.of(database, [row.thread.destination for row in due_next]),
        late=await usage.lateness(database, now - _DAY),
        channels=[
            await _health(runtime.store, name, problems.get(name)) for name in runtime.channels
        ],
        meters=meters,
        charts=charts,
        spend=spend,
        **_spending(policy, days, query.spend),
    )


def _spending(policy: Policy, days: list[Day], wanted: str | None) -> dict[str, Any]:
    measure = spend.MEASURES[wanted] if wanted else spend.telling_measure([d.total for d in days])
    agents = spend.by_agent(days, measure)
    cap = getattr(policy, daily_spend.cap_key(measure.name))
    return {
        "days": days,
        "measure": measure,
        "measures": spend.MEASURES,
        "agents": agents,
        "cap": cap,
        "chart": charts.spend_chart(days, list(agents), measure, cap),
    }


async def _health(store: Store, name: str, problem: str | None) -> ChannelHealth:
    sending = await backlog.sending(store.database, name)
    sending = replace(sending, reason=privacy.screen_reason(sending.reason, sending.confidential))
    stuck = sending.waiting.seconds(store.clock.now()) > backlog.STUCK_AFTER_SECONDS
    since = max(filter(None, [sending.last_delivered_at, store.clock.now() - _DAY]))
    if refused := await trouble.refusals(store.database, name, since):
        why = privacy.screen_reason(refused.reason, refused.confidential)
        refused = replace(refused, reason=why or "")
    return ChannelHealth(name, problem, sending, stuck, refused)
