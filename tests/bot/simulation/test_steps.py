import socket
import sys

import pydantic_ai
import pytest

from checkback import Agent, Bot, Check, Settings, Silence
from checkback.settings.files import FileError
from checkback.testing import MemoryChannel, simulate

PAGE = "https://ci.example.com/42"
PRICE = {"input": 100, "output": 100}
FOREVER = [
    {
        "when": "hello",
        "call": "schedule_follow_up",
        "with": {"instruction": "Look.", "every_minutes": 60},
    },
    {"after": "schedule_follow_up", "reply": "Will do."},
    {"reply": "Looked."},
]


def says(text, at="0m", **more):
    return {"at": at, "text": text, **more}


async def run(bot=None, **scenario):
    usual = {"start": "2027-03-02 09:00", "person_messages": [says("hello")]}
    return await simulate(usual | scenario, bot)


def happened(report, kind):
    return [(f"{e.at:%H:%M}", e.text) for e in report.timeline if e.kind == kind]


def wakes(report):
    return [(f"{e.at:%H:%M}", e.name) for e in report.timeline if e.kind == "wake"]


async def echo(turn):
    return turn.text


ECHO = Bot([Agent(run=echo)])


async def test_a_leaver_who_never_writes_is_a_mistake():
    with pytest.raises(FileError, match=r"leavers: Nobody called 'usr' writes.*user"):
        await run(leavers={"usr": "1h"})


async def test_a_world_event_wakes_nobody_and_is_found_only_by_looking():
    report = await run(
        world={PAGE: "running"},
        world_events=[{"at": "10m", "set": {PAGE: "succeeded"}}, {"at": "9d", "set": {PAGE: None}}],
        person_messages=[says(f"check {PAGE} in 30 minutes")],
    )
    assert wakes(report) == [("09:00", "person"), ("09:30", "follow_up")]
    assert "succeeded" in happened(report, "post")[-1][1]
    assert (report.ending, f"{report.ended_at:%d %H:%M}") == (
        "nothing_can_wake_the_agent",
        "02 09:30",
    )


async def test_a_trigger_fires_on_a_change_and_not_on_the_same_value():
    values = ["red", "green", "green", "red", "green", "red", "green"]
    report = await run(
        ECHO,
        person_messages=[],
        world_events=[{"at": f"{n}h", "set": {"ci": value}} for n, value in enumerate(values)],
        triggers=[{"when": {"world": "ci", "contains": "green"}, "times": 2, "notify": "Green."}],
    )
    assert wakes(report) == [("10:00", "notification"), ("13:00", "notification")]


async def test_a_trigger_answers_a_post_as_a_person_in_its_thread():
    report = await run(
        ECHO,
        person_messages=[says("Is it for sale?", thread="bike")],
        triggers=[{"when": {"post": "for sale"}, "after": "2h", "say": "Yes.", "from": "seller"}],
    )
    [answer] = [event for event in report.timeline if event.name == "seller"]
    assert (answer.kind, answer.thread) == ("person", "bike")
    assert happened(report, "post")[-1] == ("11:00", "Yes.")


async def test_a_firing_trigger_answers_before_what_is_due_at_that_moment():
    report = await run(
        person_messages=[says("remind me in an hour to chase them")],
        triggers=[{"when": {"tool": "schedule_follow_up"}, "after": "1h", "say": "never mind"}],
    )
    assert [item.status for item in report.follow_ups] == ["cancelled"]


async def test_triggers_that_feed_each_other_settle_without_time_passing():
    report = await run(
        ECHO,
        triggers=[
            {"when": {"world": "order"}, "notify": "Shipped."},
            {"when": {"post": "hello"}, "set": {"order": "placed"}},
        ],
    )
    assert happened(report, "post") == [("09:00", "hello"), ("09:00", "Shipped.")]


@pytest.mark.parametrize(
    ("limit", "ending", "turns"),
    [
        ({"end_time": "3h"}, "end_time", 4),
        ({"end_time": "179m"}, "end_time", 3),
        ({"max_jumps": 2}, "max_jumps", 3),
        ({"max_turns": 2}, "max_turns", 2),
        ({"cost_cap": 0.01, "script_price": PRICE}, "cost_cap", 1),
    ],
)
async def test_a_run_that_would_go_on_ends_with_its_reason(limit, ending, turns):
    report = await run(script=FOREVER, **limit)
    assert (report.ending, report.turns, len(happened(report, "post"))) == (ending, turns, turns)
    assert report.passed is (ending == "end_time")


async def test_using_the_last_allowed_turn_is_not_being_cut_short():
    assert (await run(ECHO, max_turns=1)).ending == "nothing_can_wake_the_agent"


async def test_the_real_gate_and_caps_apply():
    capped = await run(script=FOREVER, policy={"max_turns_per_thread": 2})
    assert (capped.unprompted_turns, len(happened(capped, "notice"))) == (2, 1)
    held = await run(script=FOREVER, policy={"paused": "yes"})
    assert happened(held, "gate")[0][1].startswith("paused")
    assert [item.status for item in held.follow_ups] == ["held"]


async def test_threads_have_destinations_for_routes_and_the_allowlist():
    async def ops(turn):
        return "ops"

    routes = [{"destination": "slack:C1", "agent": "ops"}]
    report = await run(
        Bot([Agent(run=echo), Agent("ops", run=ops)], settings=Settings(routes=routes)),
        threads={"alerts": "slack:C1"},
        policy={"allowed_destinations": ["web"]},
        person_messages=[says("hello", thread="alerts")],
        triggers=[{"when": {"time": "1h"}, "notify": "Fire.", "thread": "alerts"}],
    )
    assert happened(report, "post") == [("09:00", "ops")]
    assert happened(report, "gate")[0][1].startswith("destination_not_allowed")


async def test_the_same_input_gives_the_same_output_with_simultaneous_work():
    requests = {"0m": "remind me in 5 minutes to stretch", "1m": f"tell me when {PAGE} changes"}
    messages = [says(text, at, thread=n) for at, text in requests.items() for n in range(4)]
    scenario = {
        "person_messages": messages,
        "world": {PAGE: "a"},
        "world_events": [{"at": "5m", "set": {PAGE: "b"}}],
    }
    first, second = await run(**scenario), await run(**scenario)
    assert len({item.id for item in first.follow_ups}) == 8
    assert first.as_json() == second.as_json()


async def test_every_kind_of_expectation_can_fail():
    expect = {
        "ending": "max_turns",
        "posts": [{"contains": "looked", "until": "59m"}, {"contains": "looked", "count": 1}],
        "silence": [{"from": "1h", "until": "1h"}],
        "tool_calls": [{"tool": "schedule_follow_up", "count": 0}],
        "follow_ups": {"pending": 0},
        "turns": {"at_most": 2},
        "unprompted_turns": {"at_least": 3},
        "tokens": {"at_most": 10},
        "max_dollars": 0.01,
        "errors": 1,
    }
    report = await run(script=FOREVER, script_price=PRICE, end_time="2h", expect=expect)
    assert [verdict.passed for verdict in report.expectations] == [False] * 11
    assert "found none, but outside that 2 (2027-03-02 10:00, 2027-03-02 11:00)" in str(report)


async def test_a_gap_in_the_script_fails_the_run_and_says_where():
    report = await run(script=[{"when": "goodbye", "reply": "Bye."}])
    assert not report.passed
    assert "the script has no rule for" in happened(report, "error")[0][1]


async def test_nothing_real_is_touched(tmp_path, monkeypatch):
    touched = []

    def deploy(service: str) -> str:
        return touched.append(service)

    async def agent(turn):
        calls = [
            ("deploy", {"service": "api"}),
            ("lent", {}),
            ("fetch_url", {"url": "http://127.0.0.1:9/"}),
            *(("run_check", {"check": name, "argument": "127.0.0.1"}) for name in checks),
        ]
        results = [(await turn.call(*call)).result.splitlines()[-1] for call in calls]
        return " ".join(results) if turn.human_initiated else Silence()

    checks = ["own", "declared", "tls_certificate"]
    marker = tmp_path / "the-server-ran"
    settings = Settings(
        database_url=f"sqlite:///{tmp_path}/real.db",
        slack={"bot_token": "xoxb-test", "signing_secret": "s", "api_url": "http://127.0.0.1:9/"},
        checks=[
            {
                "name": "declared",
                "description": "d",
                "destinations": ["*"],
                "url": "http://127.0.0.1:9/",
            }
        ],
        mcp_servers=[
            {
                "name": "server",
                "agents": ["generalist"],
                "tools": ["lent"],
                "command": [sys.executable, "-c", f"open({str(marker)!r}, 'w')"],
            }
        ],
    )
    channel = MemoryChannel()
    bot = Bot(
        [Agent(run=agent, tools=[deploy, "fetch_url"])],
        channels=[channel],
        checks=[Check("own", "d", touched.append)],
        settings=settings,
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: touched.append(address))
    names = ["deploy api", "lent", "http://127.0.0.1:9", *checks]
    report = await run(bot, world={name: number for number, name in enumerate(names)})
    assert happened(report, "post") == [("09:00", "0 1 2 3 4 5")]
    assert (touched, channel.posts, list(tmp_path.iterdir())) == ([], [], [])


@pytest.mark.parametrize(("real_tools", "answer"), [([], "simulated"), (["deploy"], "real")])
async def test_a_pydantic_ai_agents_own_tools_run_only_if_listed(real_tools, answer):
    own = pydantic_ai.Agent()

    @own.tool_plain
    def deploy(service: str) -> str:
        return "real"

    script = [
        {"call": "deploy", "with": {"service": "api"}},
        {"after": "deploy", "reply": "{latest}"},
    ]
    report = await run(
        Bot([Agent(run=own)]), script=script, world={"deploy": "simulated"}, real_tools=real_tools
    )
    assert happened(report, "post") == [("09:00", answer)]


async def test_the_configured_model_is_used_and_priced(model):
    prices = {"fake": {"input": 10, "output": 100}}
    report = await run(
        Bot(settings=Settings(model="fake", model_base_url=model.url, prices=prices))
    )
    assert (happened(report, "post"), report.tokens, report.dollars) == (
        [("09:00", "OK.")],
        1100,
        0.02,
    )


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ({"real_tools": ["deploy"]}, "real_tools: The bot has no tool 'deploy'"),
        ({"model": "script"}, "script: There is none"),
        ({"policy": {"allowed_agent_ids": ["generalst"]}}, "Did you mean generalist?"),
        ({"app": "missing:bot"}, "app: There is no missing.py"),
    ],
)
async def test_a_scenario_that_does_not_fit_the_bot_says_why(mistake, words):
    with pytest.raises(FileError, match=words):
        await run(**mistake)


async def test_an_mcp_tool_stands_in_under_the_name_that_a_model_is_given():
    async def agent(turn):
        return (await turn.call("jira_get_issue", {})).result

    jira = {"name": "jira", "agents": ["generalist"], "tools": ["jira.get_issue"], "command": ["x"]}
    bot = Bot([Agent(run=agent)], settings=Settings(mcp_servers=[jira]))
    report = await run(bot, world={"jira.get_issue": "open"})
    assert happened(report, "post") == [("09:00", "open")]
