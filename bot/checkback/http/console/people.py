"""A person's follow-ups, preferences and records, and forgetting them."""

from dataclasses import replace

from aiohttp import web
from pydantic import BaseModel

from checkback.http.console.follow_ups import Words, names_in
from checkback.http.console.frame import PAGE_SIZE, path_to, show
from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import not_found
from checkback.http.pages import redirect
from checkback.http.shapes import names_a_person
from checkback.monitoring import privacy
from checkback.routines.changes import is_shared
from checkback.settings.built_in_channels import EXAMPLE_PERSON
from checkback_scheduler.reports import names, people, search

routes = Endpoints()

_MOST_COUNTED = 1000


class Wanted(BaseModel):
    """The search for a person, and where its page starts."""

    q: Words = ""
    after: Words = ""


@routes.page("GET", "/admin/people", "admin")
async def people_page(call: Call, query: Wanted) -> web.Response:
    store = call.runtime.store
    found = await people.known(store.database, PAGE_SIZE + 1, query.after, query.q)
    page = found[:PAGE_SIZE]
    return show(
        call,
        "people",
        people=(await store.people(page)).values(),
        names=await names.of(store.database, page),
        query=query,
        example=EXAMPLE_PERSON,
        after=page[-1] if len(found) > PAGE_SIZE else None,
    )


@routes.page("GET", "/admin/people/{id}", "admin")
async def person_page(call: Call) -> web.Response:
    return await show_person(call, revealed=False)


@routes.page("POST", "/admin/people/{id}/reveal", "admin")
async def reveal(call: Call) -> web.Response:
    await call.runtime.store.log(call.caller.person, "reveal_person", person_in_path(call))
    return await show_person(call, revealed=True)


@routes.page("GET", "/admin/people/{id}/forget", "admin")
async def confirm_forgetting(call: Call) -> web.Response:
    id = person_in_path(call)
    counts = await call.runtime.store.count_traces(id)
    called = await names.of(call.runtime.store.database, [id])
    return show(call, "forget", id=id, name=called.get(id, id), counts=counts)


@routes.page("POST", "/admin/people/{id}/forget", "admin")
async def forget(call: Call) -> web.Response:
    id = person_in_path(call)
    await call.runtime.store.forget(id)
    await call.runtime.store.log(call.caller.person, "forget", id)
    return redirect(call, path_to("people", id, done="forget"))


async def show_person(call: Call, revealed: bool = False, **notice: str) -> web.Response:
    """Nothing says which thread a record came from, so all of them count as confidential."""
    store, id = call.runtime.store, person_in_path(call)
    found = await search.search(store.database, search.Filter(person=id), PAGE_SIZE + 1)
    active = await search.search(store.database, search.Filter("active", person=id), _MOST_COUNTED)
    records = await store.records.find(owner=id)
    return show(
        call,
        "person",
        409 if "problem" in notice else 200,
        person=await store.person(id),
        names=await names.of(store.database, [id]) | await names_in(store.database, found),
        rows=(found if revealed else privacy.screen_list(found))[:PAGE_SIZE],
        more=len(found) > PAGE_SIZE,
        records=records if revealed else [replace(r, id="", value=None) for r in records],
        revealed=revealed,
        policy=call.runtime.policy.current,
        shared=sum(is_shared(row.thread, row.thread.destination) for row in active),
        typed=call.form.get("to", ""),
        **notice,
    )


def person_in_path(call: Call) -> str:
    id = call.path("id")
    if not names_a_person(id):
        raise not_found(f"person {id}")
    return id
