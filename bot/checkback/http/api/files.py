"""Uploading a file to a web thread, and getting it back."""

from datetime import timedelta
from urllib.parse import quote

from aiohttp import web
from pydantic import Field

from checkback.files.references import MAX_BYTES
from checkback.http.api.threads import FileView, web_thread
from checkback.http.endpoints import Call, Endpoints, read_body
from checkback.http.errors import ApiError, not_found
from checkback.http.shapes import Shape
from checkback.text import one_line
from checkback_scheduler import Upload, new_id

routes = Endpoints()

MAX_BYTES_A_DAY = 200_000_000
"""From one person."""
# Whatever it holds, a browser saves it and runs none of it.
_NEVER_A_PAGE = {
    "Content-Type": "application/octet-stream",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'none'; sandbox",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class NewFile(Shape):
    """What an upload is called."""

    name: str = Field(max_length=1000)


@routes.add("POST", "/api/threads/{id}/files", "person", status=201, takes_bytes=True)
async def upload_file(call: Call, query: NewFile) -> FileView:
    """Upload the body as a file. A message's `files` can then name its id."""
    thread = await web_thread(call, call.path("id"))
    uploads, person, now = call.runtime.store.uploads, call.caller.person, call.runtime.clock.now()
    so_far = await uploads.bytes_from(person, now - timedelta(days=1))
    if so_far + min(call.request.content_length or 1, MAX_BYTES) > MAX_BYTES_A_DAY:
        limit = f"{MAX_BYTES_A_DAY // 1_000_000} MB"
        raise ApiError(429, "too_many_uploads", f"One person can upload {limit} in 24 hours.")
    content = await read_body(call.request, MAX_BYTES)
    name = one_line(query.name.replace("\\", "/").rpartition("/")[2], 120) or "unnamed"
    upload = Upload(new_id(), thread.id, person, name, len(content), now)
    await uploads.add(upload, content)
    return FileView(id=upload.id, name=name, size=upload.size)


@routes.add("GET", "/api/threads/{id}/files/{file}", "person")
async def download_file(call: Call) -> web.Response:
    """An upload's bytes. Only the thread's owner and whoever uploaded it get them, no admin."""
    thread, id = await web_thread(call, call.path("id")), call.path("file")
    uploads = call.runtime.store.uploads
    upload = (await uploads.find(thread.id, [id])).get(id)
    if upload is None or call.caller.person not in (thread.owner, upload.person):
        raise not_found("such file among yours")
    saved_as = f"attachment; filename*=UTF-8''{quote(upload.name, safe='')}"
    headers = {**_NEVER_A_PAGE, "Content-Disposition": saved_as}
    return web.Response(body=await uploads.content(thread.id, id), headers=headers)
