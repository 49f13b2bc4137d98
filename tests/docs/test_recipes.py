"""Runs the recipes of docs/events.md: its settings, and each condition on signed webhooks."""

import tomllib

import pytest
from aiohttp.test_utils import TestClient, TestServer

from checkback.http.app import make_app
from tests.bot.watches.support import Bed
from tests.docs.pages import blocks, quoted, rows
from tests.support.senders import SECRET, signed

EVENTS = {
    event["name"]: event | {"destinations": ["web"]}
    for example in blocks("events.md", "toml")
    for event in tomllib.loads(example)["events"]
    if "sender" in event
}
RECIPES = rows("events.md", '"Tell me when…"')


def pull_request(number, merged):
    return "pull_request", {
        "action": "closed",
        "number": number,
        "pull_request": {"merged": merged},
    }


def workflow(action, name="CI", branch="main"):
    run = {"name": name, "head_branch": branch, "conclusion": "failure"}
    return "workflow_run", {"action": action, "workflow_run": run}


def deployment(state, commit):
    deployed = {"url": "web-1.example", "meta": {"githubCommitSha": commit}}
    body = {"id": state + commit, "type": f"deployment.{state}"}
    return "", body | {"payload": {"deployment": deployed}}


def issue(action, id):
    return "issue", {"action": action, "data": {"issue": {"shortId": id, "title": "KeyError"}}}


def alerts(**states):
    each = [{"labels": {"alertname": name}, "status": state} for name, state in states.items()]
    return "", {"status": "firing", "alerts": each}


# Near misses, then the awaited event; and what the agent must be told of it.
STORIES = {
    "PR 123 is merged": (
        [pull_request(123, False), pull_request(1234, True), pull_request(123, True)],
        "$.number: 123",
    ),
    "CI on main finishes": (
        [
            workflow("requested"),
            workflow("completed", name="Docs"),
            workflow("completed", branch="fix"),
            workflow("completed"),
        ],
        '$.workflow_run.conclusion: "failure"',
    ),
    "commit 9f2c1ab is deployed": (
        [
            deployment("created", "9f2c1ab"),
            deployment("succeeded", "0000000"),
            deployment("succeeded", "9f2c1ab"),
        ],
        "web-1.example",
    ),
    "API-7 is resolved": (
        [issue("assigned", "API-7"), issue("resolved", "API-70"), issue("resolved", "API-7")],
        "KeyError",
    ),
    "DiskFull clears": (
        [alerts(DiskFull="firing", Latency="resolved"), alerts(DiskFull="resolved", Load="firing")],
        '$.alerts[0].status: "resolved"',
    ),
}


@pytest.mark.parametrize("wish", RECIPES)
async def test_a_recipe_wakes_at_its_event_and_at_no_near_miss(wish, monkeypatch):
    for event in EVENTS.values():
        monkeypatch.setenv(event["secret"].strip("${}"), SECRET)
    [name], [condition] = (quoted(RECIPES[wish][cell]) for cell in ("`event`", "`condition`"))
    deliveries, told = STORIES[wish]
    async with (
        Bed(settings={"events": list(EVENTS.values())}) as bed,
        TestClient(TestServer(make_app(bed.bot))) as client,
    ):
        assert "warning" not in await bed.watch(event=name, condition=condition.replace("\\|", "|"))
        for kind, body in deliveries:
            assert bed.agent.wakes == []
            request = signed(EVENTS[name]["sender"], body, kind=kind)
            assert (await client.post(f"/api/events/{name}", **request)).status == 202
            posts = await bed.wait(seconds=5)
    assert len(posts) == 1 and told in posts[0]
