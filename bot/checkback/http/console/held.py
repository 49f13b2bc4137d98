"""All that is held: follow-ups, messages, notifications and posts."""

from dataclasses import replace

from aiohttp import web

from checkback.http.console.follow_ups import names_in
from checkback.http.console.frame import PAGE_SIZE, show
from checkback.http.endpoints import Call, Endpoints
from checkback.monitoring import privacy
from checkback_scheduler.reports import backlog, names, search

routes = Endpoints()


@routes.page("GET", "/admin/held", "admin")
async def held_page(call: Call) -> web.Response:
    database = call.runtime.store.database
    found = await search.search(database, search.Filter(status="held"), PAGE_SIZE + 1)
    texts = await backlog.held_texts(database, PAGE_SIZE + 1)
    shown = [
        (replace(item, text=privacy.HIDDEN, data={}) if thread.confidential else item, thread)
        for item, thread in texts[:PAGE_SIZE]
    ]
    involved = [id for item, thread in shown for id in (item.person, thread.destination)]
    return show(
        call,
        "held",
        rows=privacy.screen_list(found[:PAGE_SIZE]),
        more_rows=len(found) > PAGE_SIZE,
        texts=shown,
        more_texts=len(texts) > PAGE_SIZE,
        names=await names_in(database, found) | await names.of(database, involved),
    )
