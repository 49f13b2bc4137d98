"""Each event's latest deliveries and refusals."""

from aiohttp import web

from checkback.http.console.frame import show
from checkback.http.endpoints import Call, Endpoints
from checkback.watches.events.intake import REPEAT
from checkback_scheduler import events
from checkback_scheduler.reports import arrivals

routes = Endpoints()

_DELIVERIES_SHOWN = 20


@routes.page("GET", "/admin/events", "admin")
async def events_page(call: Call) -> web.Response:
    database, checks = call.runtime.store.database, call.runtime.checks
    watching = await arrivals.watches_by_event(database)
    undeclared = sorted(watching.keys() - checks.events.keys()) if checks.any_event else []
    listed = [
        {
            "name": name,
            "declared": checks.events.get(name),
            "watches": watching.get(name, 0),
            "delivered": await arrivals.latest(database, name, _DELIVERIES_SHOWN),
            "refused": await arrivals.latest(database, name, events.REFUSALS_KEPT, refused=True),
        }
        for name in [*checks.events, *undeclared]
    ]
    return show(call, "events", events=listed, prefix=call.prefix, repeat=REPEAT)
