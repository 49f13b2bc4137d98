"""The API that forgets a person, or hands their follow-ups over."""

from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import invalid
from checkback.http.shapes import Id, Shape, names_a_person
from checkback.settings.built_in_channels import EXAMPLE_PERSON

routes = Endpoints()


class Traces(Shape):
    """How many rows of each kind are stored about a person."""

    person: str
    counts: dict[str, int]


class NewOwner(Shape):
    """Who takes over."""

    to: Id


class HandedOver(Shape):
    """The follow-ups that changed hands, and why each of the others did not."""

    moved: list[str]
    left: dict[str, str]


@routes.add("POST", "/api/people/{id}/hand-over", "admin")
async def hand_over(call: Call, body: NewOwner) -> HandedOver:
    """Give someone else all of a person's follow-ups in shared threads."""
    try:
        result = await call.follow_ups.hand_over(_person(call), body.to.strip())
    except ValueError as error:
        raise invalid(error) from None
    return HandedOver(moved=[item.id for item in result.moved], left=result.left)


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
    if not names_a_person(call.path("id")):
        raise invalid(f"A person is written as <channel>:<id>, such as {EXAMPLE_PERSON}.")
    return call.path("id")
