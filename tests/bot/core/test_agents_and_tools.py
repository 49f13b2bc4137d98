import functools

import pydantic_ai
import pytest

from checkback import Agent, Bot, Check, Settings, SettingsError, ToolContext, ToolError, tool
from checkback.testing import Call, ScriptedModel


def calling(name, **arguments):
    async def agent(turn):
        return (await turn.call(name, arguments)).result

    return agent


def saying(text):
    async def agent(turn):
        return text

    return agent


@pytest.mark.parametrize("enabled", [True, False])
async def test_a_function_is_handed_the_granted_tools(testbed, enabled):
    async def agent(turn):
        return " ".join(turn.tools)

    bed = await testbed(Bot([Agent(run=agent)]), policy={"enabled": enabled})
    [post] = await bed.say("hello")
    assert "fetch_url" in post.text
    assert ("schedule_follow_up" in post.text) is enabled


async def test_a_pydantic_ai_agent_keeps_its_own_prompt_tools_and_deps(testbed):
    model = ScriptedModel(
        Call("owner"),
        Call("schedule_follow_up", instruction="Ask again.", delay_minutes=5),
        "I'll check back.",
        "Still Ana.",
    )
    own = pydantic_ai.Agent(model, system_prompt="You know who is on call.", deps_type=str)

    @own.tool
    async def owner(context: pydantic_ai.RunContext[str]) -> str:
        return context.deps

    bed = await testbed(Bot([Agent(run=own, deps="Ana")]))
    await bed.say("who?")
    assert [post.text for post in await bed.advance(minutes=5)] == ["Still Ana."]
    assert model.prompts[1].latest == "Ana"
    assert all("You know who is on call." in prompt.text for prompt in model.prompts)


async def test_a_function_routes_and_none_leaves_it_to_the_default(testbed):
    agents = [Agent("first", run=saying("first")), Agent("second", run=saying("second"))]
    bot = Bot(agents, route=lambda _, thread: "second" if thread == "web:b" else None)
    bed = await testbed(bot)
    assert [(await bed.say("hi", thread=f"web:{n}"))[0].text for n in "ab"] == ["first", "second"]


async def test_a_tool_knows_its_turn(testbed):
    seen = []

    async def look(context: ToolContext) -> str:
        seen.append(context)
        if context.human_initiated:
            await context.follow_ups.add("Look again.", delay_minutes=5)
        return "Looked."

    bed = await testbed(Bot([Agent(run=calling("look"), tools=[look])]), timezone="Asia/Tokyo")
    await bed.say("look", thread="web:a", person="web:ana")
    await bed.advance(minutes=5)
    assert [(c.thread, c.person, f"{c.now:%H:%M}", c.human_initiated) for c in seen] == [
        ("web:a", "web:ana", "21:00", True),
        ("web:a", "web:ana", "21:05", False),
    ]
    assert seen[0].key != seen[1].key


async def test_a_failed_turn_commits_nothing_and_its_replay_gets_the_same_key(testbed):
    keys = []

    async def count(context: ToolContext) -> str:
        keys.append(context.key)
        so_far = await context.records.get("counts", "calls") or {"n": 0}
        await context.records.put("counts", "calls", {"n": so_far["n"] + 1})
        await context.follow_ups.add("Later.", delay_minutes=600)
        return "Counted."

    async def agent(turn):
        await turn.call("count", {})
        if len(keys) == 1:
            raise RuntimeError
        return "Done."

    bed = await testbed(Bot([Agent(run=agent, tools=[count])]), strict=False)
    await bed.say("count")
    assert await bed.bot.records.list("counts") == {}
    assert await bed.bot.follow_ups.list() == []
    await bed.advance(minutes=10)
    assert keys == [keys[0]] * 2
    assert await bed.bot.records.list("counts") == {"calls": {"n": 1}}
    assert len(await bed.bot.follow_ups.list()) == 1


async def test_a_tool_lists_and_cancels_in_its_own_thread_alone(testbed):
    async def tidy(context: ToolContext, other: str) -> list:
        added = await context.follow_ups.add("Dropped.", delay_minutes=5)
        listed = [item.instruction for item in await context.follow_ups.list()]
        return [
            listed,
            *[await context.follow_ups.cancel(id) for id in (added.follow_up.id, other)],
        ]

    async def agent(turn):
        return (await turn.call("tidy", {"other": turn.text})).result

    bed = await testbed(Bot([Agent(run=agent, tools=[tidy])]))
    await bed.say("none", thread="web:other")
    kept = (await bed.bot.follow_ups.add("Kept.", thread="web:other", delay_minutes=5)).follow_up
    assert (await bed.say(kept.id))[0].text == '[["Dropped."],true,false]'
    assert await bed.bot.follow_ups.list() == [kept]


class Greeter:
    async def __call__(self, name: str) -> str:
        return f"Hello, {name}."

    def greet(self, name: str) -> str:
        return f"Hello, {name}."


async def greet(greeting: str, name: str) -> str:
    return f"{greeting}, {name}."


@functools.wraps(greet)
def decorated(*arguments, **named):
    return greet(*arguments, **named)


@pytest.mark.parametrize(
    "function",
    [
        Greeter().greet,
        tool(Greeter(), name="greet"),
        functools.partial(greet, "Hello"),
        functools.partial(decorated, greeting="Hello"),
    ],
    ids=["method", "object", "partial", "wrapped partial"],
)
async def test_any_callable_is_a_tool(testbed, function):
    model = ScriptedModel(Call("greet", name="Ana"), otherwise=lambda prompt: prompt.latest)
    bed = await testbed(Bot([Agent(tools=[function])]), model=model)
    assert (await bed.say("greet"))[0].text == "Hello, Ana."


def test_what_a_partial_fixes_is_hidden_from_the_model():
    fixed = tool(functools.partial(greet, greeting="a secret"))
    assert list(fixed.spec.parameters["properties"]) == ["name"]
    assert "secret" not in str(fixed.spec)


async def test_a_tool_error_reaches_the_agent_in_its_own_words(testbed):
    def book() -> str:
        raise ToolError("The room is taken.")

    bed = await testbed(Bot([Agent(run=calling("book"), tools=[book])]))
    assert (await bed.say("book"))[0].text == "The room is taken."


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"id": "You are helpful."}, "instructions="),
        ({"tools": "fetch_url"}, "a list"),
        ({"tools": greet}, "a list"),
        ({"run": "openai:gpt"}, "model="),
    ],
)
def test_a_misplaced_option_fails_at_construction(options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        Agent(**options)


@pytest.mark.parametrize("tools", [[greet, greet], [tool(greet, name="schedule_follow_up")]])
async def test_a_name_that_means_two_tools_stops_the_start(testbed, tools):
    with pytest.raises(SettingsError, match="Rename"):
        await testbed(Bot([Agent(tools=tools)]))


async def test_a_custom_check_can_be_watched(testbed):
    parcels = {"7": "in transit"}
    watch = Call("watch", instruction="Tell.", check="parcel", argument="7", contains="delivered")
    bot = Bot(checks=[Check("parcel", "A parcel's state.", parcels.get)])
    bed = await testbed(bot, model=ScriptedModel(watch, "Watching.", "It came."))
    await bed.say("tell me")
    assert await bed.advance(minutes=3) == []
    parcels["7"] = "delivered"
    assert [post.text for post in await bed.advance(minutes=1)] == ["It came."]


async def test_emit_wakes_a_watch_and_notify_wakes_a_thread_once_for_a_key(testbed):
    events = [{"name": "built", "description": "A build ended.", "destinations": ["web"]}]
    model = ScriptedModel(Call("watch", instruction="Tell.", event="built"), "Ok.", "A.", "B.")
    bed = await testbed(Bot(settings=Settings(events=events)), model=model)
    await bed.say("tell me")
    assert await bed.bot.emit("built", "build 8 passed") == 1
    await bed.settle()
    assert "build 8 passed" in model.prompts[-1].latest
    told = [await bed.bot.notify("web:test", "disk full", key="alert-1") for _ in range(2)]
    assert told == [True, False]
    assert [post.text for post in await bed.advance(minutes=1)] == ["B."]
    with pytest.raises(LookupError):
        await bed.bot.notify("web:never", "disk full")


async def test_forgetting_a_person_takes_their_records_and_follow_ups(testbed):
    bed = await testbed(Bot([Agent(run=saying("Hello."))]))
    bot = bed.bot
    await bed.say("hello", person="web:ana")
    await bot.follow_ups.add("Look.", person="web:ana", delay_minutes=5)
    await bot.records.put("wishes", "bike", {"size": "L"}, owner="web:ana")
    await bot.records.put("wishes", "shared", {"size": "M"})
    assert list(await bot.records.list("wishes", owner="web:ana")) == ["bike"]
    assert (await bot.forget("web:ana"))["records"] == 1
    assert list(await bot.records.list("wishes")) == ["shared"]
    assert await bed.advance(minutes=5) == []


async def test_a_record_must_be_small_json(testbed):
    records = (await testbed()).bot.records
    for value in ({"text": "x" * 64_000}, {"n": float("nan")}, {"kinds": {"a"}}):
        with pytest.raises((TypeError, ValueError)):
            await records.put("c", "id", value)
    assert await records.get("c", "id") is None
