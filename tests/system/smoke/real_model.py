"""Opt-in, by `make smoke`: real replies pass through the product. It judges no quality."""

import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.process import eventually

PATIENCE = 900


@pytest.mark.timeout(4 * PATIENCE)
async def test_a_real_model_schedules_and_its_follow_up_is_posted(processes):
    name, url = os.environ["SMOKE_MODEL"], os.environ["SMOKE_URL"]
    assert urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1"), "give a loopback URL"
    (processes.folder / "checkback.toml").write_text(
        f"model_timeout_seconds = {PATIENCE}\nturn_timeout_seconds = {PATIENCE}\n"
        'max_output_tokens = 200\nchecks = [{name = "tls_certificate", destinations = []}]\n'
    )
    shutil.copy(Path(__file__).with_name("app.py"), processes.folder)
    server = await processes.start(
        "dev", "app:bot", CHECKBACK_MODEL=name, CHECKBACK_MODEL_BASE_URL=url
    )
    thread = await server.new_thread()

    async def posts(human_initiated):
        found = await server.posts(thread)
        return [post for post in found if post["human_initiated"] == human_initiated]

    await server.say(
        thread, "Use schedule_follow_up with delay_minutes=5 and the instruction: Tell me a joke."
    )
    print(await eventually(lambda: posts(True), PATIENCE))
    [follow_up, *_] = await server.follow_ups(thread=thread, status="pending")
    print(follow_up)

    await server.say(thread, f"run now {follow_up['id']}")
    [post, *_] = await eventually(lambda: posts(False), PATIENCE)
    print(post)
    assert post["role"] == "agent"
