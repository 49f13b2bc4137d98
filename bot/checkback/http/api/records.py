"""The API of records."""

from typing import Any

from aiohttp import web

from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import invalid, not_found
from checkback.http.shapes import Id, Page, Shape

routes = Endpoints()


class RecordBody(Shape):
    """A document to store, and the person whose forgetting deletes it."""

    value: dict[str, Any]
    owner: Id | None = None


class RecordView(Shape):
    """A stored document."""

    id: str
    value: dict[str, Any]


class ByOwner(Shape):
    """Whose records to list."""

    owner: str | None = None


@routes.add("GET", "/api/records/{collection}", "admin")
async def list_records(call: Call, query: ByOwner) -> Page[RecordView]:
    """A collection's records."""
    found = await call.runtime.records.list(call.path("collection"), owner=query.owner)
    return Page(items=[RecordView(id=id, value=value) for id, value in found.items()], next=None)


@routes.add("GET", "/api/records/{collection}/{id}", "admin")
async def get_record(call: Call) -> RecordView:
    """One record."""
    value = await call.runtime.records.get(call.path("collection"), call.path("id"))
    if value is None:
        raise not_found(f"record {call.path('id')}")
    return RecordView(id=call.path("id"), value=value)


@routes.add("PUT", "/api/records/{collection}/{id}", "admin")
async def put_record(call: Call, body: RecordBody) -> RecordView:
    """Store a record."""
    try:
        await call.runtime.records.put(
            call.path("collection"), call.path("id"), body.value, owner=body.owner
        )
    except ValueError as error:
        raise invalid(error) from None
    return RecordView(id=call.path("id"), value=body.value)


@routes.add("DELETE", "/api/records/{collection}/{id}", "admin", status=204)
async def delete_record(call: Call) -> web.Response:
    """Delete a record, if it exists."""
    await call.runtime.records.delete(call.path("collection"), call.path("id"))
    return web.Response(status=204)
