"""Uploads to web threads: who gets them, their limits, and how they go away."""

from datetime import timedelta

import pytest

from checkback import Agent
from checkback.http.api import files
from checkback_scheduler.mailbox import upkeep
from tests.support.process import eventually

PAGE = b"<script>alert(1)</script>"


async def reads(turn):
    return " ".join(file.text for line in turn.inputs for file in line.files) or "Nothing."


@pytest.fixture
async def site(start, database_url):
    return await start(agents=[Agent(run=reads)], database_url=database_url)


async def upload(visitor, thread, content=PAGE, name="page.html"):
    path = f"/api/threads/{thread}/files"
    return await visitor.ask("POST", path, params={"name": name}, data=content)


async def sent(site, content=PAGE, name="page.html"):
    """Ada, her thread, and the path of a file that she has sent there."""
    ada = await site.person("ada")
    thread = await ada.new_thread()
    id = (await (await upload(ada, thread, content, name)).json())["id"]
    await ada.api("POST", f"/api/threads/{thread}/messages", {"text": "", "files": [id]})
    await ada.messages(thread, at_least=2)
    return ada, thread, f"/api/threads/{thread}/files/{id}"


async def test_an_upload_reaches_the_agent_and_is_listed_with_its_message(site):
    ada, thread, path = await sent(site, b"ERROR disk full", "C:\\logs\\größe.log")
    message, answer = await ada.messages(thread)
    assert message["files"] == [{"id": path.rpartition("/")[2], "name": "größe.log", "size": 15}]
    assert answer["text"] == "ERROR disk full" and "files" not in answer


async def test_it_is_served_only_to_its_threads_people_and_never_as_a_page(site):
    ada, _, path = await sent(site, name='a"\r\nX: y.html')
    response = await ada.open("GET", path)
    assert await response.read() == PAGE and response.content_type == "application/octet-stream"
    assert response.headers["Content-Disposition"].startswith("attachment;")
    assert response.headers["X-Content-Type-Options"] == "nosniff" and "X" not in response.headers
    sam = await site.person("sam")
    in_his_own = f"/api/threads/{await sam.new_thread()}/files/{path.rpartition('/')[2]}"
    for visitor, url in ((sam, path), (sam, in_his_own), (site.admin, path)):
        assert (await visitor.ask("GET", url)).status == 404
    assert (await site.visitor().ask("GET", path)).status == 401


async def test_a_message_can_name_only_its_writers_uploads_to_its_thread(site):
    ada, thread, path = await sent(site)
    body = {"text": "Read it out.", "files": [path.rpartition("/")[2]]}
    for visitor, where in ((ada, await ada.new_thread()), (site.admin, thread)):
        assert (
            await visitor.ask("POST", f"/api/threads/{where}/messages", json=body)
        ).status == 400


async def test_each_limit_refuses_with_its_figure(site, monkeypatch):
    ada = await site.person("ada")
    thread = await ada.new_thread()
    large = await upload(ada, thread, b"x" * 10_000_001)
    assert large.status == 413 and "10 MB" in await large.text()
    body = {"text": "Read", "files": list("abcdef")}
    many = await ada.ask("POST", f"/api/threads/{thread}/messages", json=body)
    assert many.status == 413 and "5 files" in await many.text()
    monkeypatch.setattr(files, "MAX_BYTES_A_DAY", 3_000_000)
    assert [(await upload(ada, thread, b"x" * 2_000_000)).status for _ in "ab"] == [201, 429]


async def test_forgetting_deletes_uploads_sent_or_not(site):
    ada, thread, path = await sent(site)
    await upload(ada, thread)
    store = site.runtime.store
    assert (await store.forget("web:ada"))["uploads"] == 2
    assert await store.uploads.content(thread, path.rpartition("/")[2]) is None


async def is_idle(store, thread):
    return not await store.feed.is_working(thread)


async def test_keep_days_covers_uploads(site):
    _, thread, path = await sent(site)
    store = site.runtime.store
    await eventually(lambda: is_idle(store, thread))
    for days, kept in ((89, PAGE), (91, None)):
        before = site.runtime.clock.now() + timedelta(days=days - 90)
        while await upkeep.prune(site.runtime.store.database, before):
            pass
        assert await store.uploads.content(thread, path.rpartition("/")[2]) == kept
