"""Standing repeats with their owners and costs, and keeping or handing over follow-ups."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice, takewhile

from aiohttp import web
from pydantic import BaseModel

from checkback.http.console.follow_ups import Words, names_in, tell_story
from checkback.http.console.frame import PAGE_SIZE, path_to, show
from checkback.http.console.people import person_in_path, show_person
from checkback.http.endpoints import Call, Endpoints
from checkback.http.pages import redirect
from checkback.monitoring import privacy
from checkback.policy.horizon import WINDOW
from checkback.proactivity import describe
from checkback.text import counted, either
from checkback_scheduler import FollowUp, Thread, channel_name, remaining_slots
from checkback_scheduler.reports import names, people, routines, story
from checkback_scheduler.reports.search import Listed

routes = Endpoints()

_MOST_NAMESAKES = 50


class Wanted(BaseModel):
    """Where the page starts."""

    after: Words = ""


@dataclass(frozen=True)
class Routine:
    """A standing repeat, as its row shows it."""

    item: FollowUp
    thread: Thread
    timing: str
    cost: story.Cost
    """Of the last 30 days."""
    monthly: float | None
    """For one that is younger than that: what 30 days will cost at its rate so far."""


@routes.page("GET", "/admin/routines", "admin")
async def list_page(call: Call, query: Wanted) -> web.Response:
    database = call.runtime.store.database
    found = await routines.standing(database, PAGE_SIZE + 1, query.after)
    page, ownerless = found[:PAGE_SIZE], await routines.ownerless(database, PAGE_SIZE)
    return show(
        call,
        "routines",
        rows=[await _routine(call, row) for row in privacy.screen_list(page)],
        ownerless=privacy.screen_list(ownerless),
        names=await names_in(database, [*page, *ownerless]),
        query=query,
        after=page[-1].follow_up.id if len(found) > PAGE_SIZE else None,
    )


@routes.page("POST", "/admin/follow-ups/{id}/keep", "admin")
async def keep(call: Call) -> web.Response:
    try:
        kept = await call.follow_ups.keep(call.path("id"))
    except ValueError as error:
        return await tell_story(call, problem=str(error).replace("`", ""))
    if kept is None:
        return await tell_story(call)
    return redirect(call, path_to("follow-ups", kept.id, done="keep"))


@routes.page("POST", "/admin/people/{id}/hand-over", "admin")
async def hand_over(call: Call) -> web.Response:
    person = person_in_path(call)
    try:
        result = await call.follow_ups.hand_over(person, await _meant(call, person))
    except ValueError as error:
        return await show_person(call, problem=str(error))
    said = [f"Handed over {counted(len(result.moved), 'follow-up')}."]
    said += [f"Left {count:,}: {why}" for why, count in Counter(result.left.values()).items()]
    return await show_person(call, False, **{"done" if result.moved else "problem": " ".join(said)})


async def _routine(call: Call, row: Listed) -> Routine:
    runtime, item, now = call.runtime, row.follow_up, call.runtime.clock.now()
    policy, monthly = runtime.policy.current, None
    cost = await story.cost_since(runtime.store.database, item, now - WINDOW)
    if cost.turns and item.created_at > now - WINDOW:
        ahead = takewhile(lambda slot: slot <= now + WINDOW, remaining_slots(item, now))
        runs = len(list(islice(ahead, min(policy.max_turns_per_thread, 50_000))))
        monthly = cost.share / cost.turns * runs
    timing = describe.timing(item, policy).replace(", standing", "")
    return Routine(item, row.thread, timing, cost, monthly)


async def _meant(call: Call, person: str) -> str:
    """The id of whom the form names, by id or by name."""
    typed, database = call.form.get("to", "").strip()[:300], call.runtime.store.database
    if ":" in typed or not typed:
        return typed
    known = await people.known(database, _MOST_NAMESAKES, text=typed)
    found = [id for id in known if id != person and channel_name(id) == channel_name(person)]
    called = await names.of(database, found)
    found = [id for id in found if called.get(id, "").lower() == typed.lower()] or found
    if len(found) == 1:
        return found[0]
    listed = [f"{called[id]} ({id})" if id in called else id for id in found[:5]]
    raise ValueError(
        f"Do you mean {either(listed)}? Give the id."
        if found
        else f"Nobody else is known as {typed}. Give their id, as {channel_name(person)}:<id>."
    )
