"""The API that forgets a person."""

from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import invalid
from checkback.http.shapes import Shape
from checkback.settings.built_in_channels import EXAMPLE_PERSON

routes = Endpoints()


class Traces(Shape):
    """How many rows of each kind are stored about a person."""

    person: str
    counts: dict[str, int]


@routes.add("GET", "/api/people/{id}", "admin")
async def preview_forgetting(call: Call) -> Traces:
    """What forgetting a person would delete."""
    return Traces(
        person=call.path("id"), counts=await call.runtime.store.count_traces(_person(call))
    )


@routes.add("DELETE", "/api/people/{id}", "admin")
async def forget(call: Call) -> Traces:
    """Delete a person's follow-ups, preferences, records and messages."""
    counts = await call.runtime.store.forget(_person(call))
    await call.runtime.store.log(call.caller.person, "forget", call.path("id"))
    return Traces(person=call.path("id"), counts=counts)


def _person(call: Call) -> str:
    if ":" not in call.path("id") or len(call.path("id")) > 300:
        raise invalid(f"A person is written as <channel>:<id>, such as {EXAMPLE_PERSON}.")
    return call.path("id")
