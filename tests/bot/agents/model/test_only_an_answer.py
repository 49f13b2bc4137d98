"""Replies as local servers and gateways send them, and what of each reaches the thread."""

import json

import pydantic_ai
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from pydantic_ai.capabilities import ProcessEventStream

from checkback import Agent, Bot, Settings
from checkback.agents.model.replies.reasoning import without_reasoning
from checkback.agents.model.replies.written_calls import is_written_call
from checkback.testing import Call, ScriptedModel, Testbed
from tests.support.steps import texts

LATER = {"instruction": "Check the deploy.", "delay_minutes": 5}
PROMISE = "I'll check back in ten minutes."


def reply(content=None, finish="stop", **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"content": content, **message}}
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    return {"id": "1", "model": "local", "choices": [choice], "usage": usage}


def calling(name, arguments, finish="tool_calls", **message):
    call = {"id": "c1", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return reply(finish=finish, tool_calls=[call], **message)


class Server:
    """Sends its bodies as they are. The last one repeats."""

    def __init__(self):
        self.bodies, self.requests, self.refusal = [], [], lambda _: None

    async def answer(self, http):
        self.requests.append(request := await http.json())
        if message := self.refusal(request):
            return web.json_response({"error": {"message": message}}, status=400)
        body = self.bodies.pop(0) if self.bodies[1:] else self.bodies[0]
        if not request.get("stream"):
            return web.json_response(body)
        [choice] = body["choices"]
        chunks = [
            {"choices": [{"delta": choice["message"]}]},
            body | {"choices": [{"finish_reason": choice.get("finish_reason")}]},
        ]
        events = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)
        return web.Response(text=events, content_type="text/event-stream")


@pytest.fixture
def server():
    return Server()


@pytest.fixture
def agent(request):
    async def handler(_, events):
        async for _ in events:
            pass

    streams = getattr(request, "param", None) == "streamed"
    return Agent(
        run=pydantic_ai.Agent(capabilities=[ProcessEventStream(handler)]) if streams else None
    )


streamed_or_not = pytest.mark.parametrize("agent", ["whole", "streamed"], indirect=True)


@pytest.fixture
async def bed(server, agent):
    app = web.Application()
    app.router.add_post("/chat/completions", server.answer)
    async with TestServer(app) as running:
        settings = Settings(model="local", model_base_url=str(running.make_url("/")))
        async with Testbed(Bot([agent], settings=settings), in_memory=True) as bed:
            yield bed


async def checking_later(bed, server, *then, only_if_news=True):
    scheduling = calling("schedule_follow_up", LATER | {"only_if_news": only_if_news})
    server.bodies = [scheduling, reply("Will do."), *then]
    await bed.say("Check in five")


@pytest.mark.parametrize(
    "text",
    [
        "Keep it short.</think> It succeeded.",
        "so, be brief </think>\n\nIt succeeded.",
        "so, be brief </think> It succeeded.",
        'A 5" disk, and a ` too.\n</think>\nIt succeeded.',
        "<think>I must not write `</think>` here.</think>It succeeded.",
        "<think>a</think>\n<think>b</think>\nIt succeeded.",
        "No <think> tags are wanted. Be brief.</think> It succeeded.",
        "<think>a</think>More of it.</think>It succeeded.",
        "It succeeded.\n<think>Or did it",
        "It succeeded. <thinking>Good.</thinking>",
        "<THOUGHT>Hm.</THOUGHT><answer>It succeeded.</answer>",
        "<seed:think>Hm.</seed:think>It succeeded.",
        '<details type="reasoning" done="true">\n> Hm.\n</details>\nIt succeeded.',
        "[THINK]Hm.[/THINK]It succeeded.",
        "<analysis>Hm.</analysis>It succeeded.",
        "◁think▷Hm.◁/think▷It succeeded.",
        "<|channel>thought\nHm.<channel|>It succeeded.",
        "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>"
        "It succeeded.<|return|>",
        "analysisWe should be brief.assistantfinalIt succeeded.",
    ],
)
def test_reasoning_is_dropped_however_it_is_marked(text):
    assert without_reasoning(text) == "It succeeded."


@pytest.mark.parametrize(
    ("reasoning", "answer"),
    [
        ("A stray ` here.", "Run `make` now."),
        ("Maybe `make, or not. ", "`make` did it."),
        ('They said "go on.', 'It says "(none)" now.'),
        ("Perhaps:\n```sh\nmake\n", "Run:\n```sh\nmake test\n```"),
        ("Perhaps:\n```\nmake\n", "Run:\n```\nmake test\n```\nThat is all."),
    ],
)
def test_a_stray_quote_in_the_reasoning_does_not_hide_its_end(reasoning, answer):
    assert without_reasoning(f"{reasoning}</think>{answer}") == answer


def test_a_quoted_pair_of_marks_stays_though_the_model_usually_starts_in_reasoning():
    answer = "```xml\n<think>a</think>\n```\nThat is the format."
    assert without_reasoning(answer, starts_in_it=True) == answer


def test_a_mark_may_end_in_a_space():
    assert without_reasoning("<think >Hm.</think >Yes.") == "Yes."


QUOTING = [
    "It has `a</think>b` and `c`, and a ` too.",
    'It printed "a</think>" on the 5" screen.',
    "First:\n```\na</think>\n```\nThen:\n```\nb\n```",
    "The log has `<think>retry</think>` in it.",
    "The log has <think>retry</think> in it.",
    "Reasoning ends at the </think> tag.",
    'It printed "done.</think> Next" and stopped.',
    "The output:\n```\n<think>a</think>\nb</think>\n```\nThat is all.",
    "The XML:\n\n    <reasoning>a</reasoning>",
    "It said:\n> a</think> b",
    "Qwen wraps calls in <tool_call> tags.",
    'Send this:\n```json\n{"name": "schedule_follow_up", "arguments": {}}\n```',
    '{"name": "Ana", "arguments": ["for", "against"]}',
    "I used schedule_follow_up (twice).",
    "watch(1) runs a command again and again.",
]


async def test_what_an_answer_quotes_stays_whole(bed, server):
    for text in QUOTING:
        server.bodies = [reply(f"<think>Hm.</think>{text}"), reply(text)]
        assert texts(await bed.say("Once") + await bed.say("Twice")) == [text, text]


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "watch", "arguments": {"url": "x"}}',
        'Sure.\n[{"type": "function", "function": {"name": "watch", "parameters": {}}}]',
        '{"arguments": {"url": "x"}, "name": "watch"}',
        '```json\n{\n  "name": "watch",\n  "arguments": {}\n}\n```',
        '{"name": "stay_silent"}',
        '<tool_call>\n{"name": "unheard_of", "argum',
        "<tool_call>stay_silent</tool_call>",
        "<function=watch><parameter=url>x</parameter></function>",
        '[TOOL_CALLS]watch[ARGS]{"url": "x"}',
        'Nothing new.\nstay_silent(reason="same")',
        "`stay_silent()`",
        "stay_silent",
    ],
)
def test_a_call_written_as_text_is_recognised(text):
    assert is_written_call(text, ["watch", "stay_silent"])


async def test_a_call_written_as_text_goes_back_to_the_model(bed, server):
    written = json.dumps({"name": "schedule_follow_up", "arguments": LATER})
    server.bodies = [reply(written), calling("schedule_follow_up", LATER), reply("Will do.")]
    assert texts(await bed.say("Check in five")) == ["Will do."]
    assert "written as text" in server.requests[1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    "body",
    [
        reply(""),
        reply(None, "length"),
        reply("<think>The page says", "length"),
        reply("<think>Nothing to say.</think>"),
        reply(None, reasoning_content="Nothing to say."),
        reply(None, refusal="I cannot help."),
        reply("Part of", "content_filter"),
        calling("stay_silent", {}, "length"),
        reply('<tool_call>{"name": "stay_silent", "arguments": {}}</tool_call>'),
    ],
)
async def test_no_answer_is_tried_again_and_then_told_never_taken_for_no_news(bed, server, body):
    await checking_later(bed, server, body)
    [notice] = await bed.advance(hours=1)
    assert notice.role == "notice" and "could not be handled" in notice.text
    assert len(server.requests) >= 2 + 5


@streamed_or_not
async def test_cut_off_reasoning_with_no_opening_mark_is_not_posted(bed, server):
    server.bodies = [
        reply("Okay, the user wants a number", "length"),
        reply("Hm.</think>One."),
        calling("cancel_follow_up", {"id": "none"}),
        reply("Two comes after", "length"),
        reply("Hm.</think>Two."),
    ]
    for question in ("One?", "Two?"):
        await bed.say(question)
        await bed.advance(minutes=1)
    assert texts(bed.posts) == ["One.", "Two."]


async def test_a_model_that_always_starts_in_reasoning_ends_it_even_in_a_quotation(bed, server):
    server.bodies = [
        reply("Hm.</think>One."),
        reply("They wrote:\n> two?</think>Two."),
        reply("Hm.</think>It has `a</think>b` in it."),
    ]
    for question in ("One?", "Two?", "Three?"):
        await bed.say(question)
    assert texts(bed.posts) == ["One.", "Two.", "It has `a</think>b` in it."]


async def test_a_scripts_empty_step_is_silence(testbed):
    model = ScriptedModel(Call("schedule_follow_up", only_if_news=True, **LATER), "Will do.", "")
    bed = await testbed(Bot(), model=model)
    await bed.say("Check in five")
    assert await bed.advance(hours=1) == []
    assert len(model.prompts) == 3


@streamed_or_not
async def test_a_reply_that_broke_off_is_not_posted(bed, server):
    server.bodies = [reply("Step 2: do", "error"), reply("OK"), reply("Step 2: do not.")]
    assert texts(await bed.say("How?") + await bed.advance(minutes=1)) == ["Step 2: do not."]


@streamed_or_not
@pytest.mark.parametrize("finish", ["length", "MAX_TOKENS"])
async def test_an_answer_that_was_cut_off_is_marked(bed, server, finish):
    server.bodies = [reply("Step 1: drain the node.\n```sh\nkubectl dr", finish)]
    [post] = await bed.say("How?")
    assert post.text.endswith("dr…\n```\n\n_Note: this answer was cut off at the length limit._")


@streamed_or_not
@pytest.mark.parametrize(
    "message",
    [
        {"tool_calls": [{"function": {"name": "schedule_follow_up", "arguments": LATER}}]},
        {"tool_calls": [{"id": 7, "name": "schedule_follow_up", "arguments": LATER}]},
        {"function_call": {"name": "schedule_follow_up", "arguments": json.dumps(LATER)}},
    ],
)
async def test_a_reply_that_strays_from_the_schema_is_used_and_counted(bed, server, message):
    server.bodies = [
        {"choices": [{"message": message}], "usage": {"input_tokens": 70, "output_tokens": 7}},
        reply([{"type": "text", "text": "Will do."}], None, role="model", tool_calls=[])
        | {"created": 1.5, "object": "x", "usage": {"prompt_tokens": "30", "total_tokens": 33}},
    ]
    [post] = await bed.say("Check in five")
    [turn] = await bed.bot.runtime.store.turns("web:test")
    assert (post.text, len(post.confirms), turn.tokens, turn.requests) == ("Will do.", 1, 110, 2)


async def test_a_correction_continues_the_same_messages(bed, server):
    def wants_its_reasoning(request):
        calls = [message for message in request["messages"] if message.get("tool_calls")]
        return None if all(m.get("reasoning_content") for m in calls) else "pass it back"

    server.refusal = wants_its_reasoning
    server.bodies = [
        calling("cancel_follow_up", {"id": "none"}, reasoning_content="First this."),
        reply(PROMISE, reasoning_content="Then that."),
        reply("I cannot."),
    ]
    assert texts(await bed.say("Check soon")) == ["I cannot."]
    before, after = (request["messages"] for request in server.requests[1:])
    assert after[:-2] == before and after[-2]["content"] == PROMISE

    silent = calling("stay_silent", {}, reasoning_content="No news.")
    server.refusal = lambda _: None
    await checking_later(bed, server, silent, reply("Still running."), only_if_news=False)
    server.refusal = wants_its_reasoning
    assert texts(await bed.advance(minutes=5)) == ["Still running."]
    roles = [message["role"] for message in server.requests[-1]["messages"]]
    assert roles[-5:] == ["user", "assistant", "tool", "assistant", "user"]


async def test_the_output_limit_has_the_name_that_the_server_reads(bed, server):
    server.bodies = [reply("Hello.")]
    await bed.say("Hello")
    advice = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    server.refusal = lambda request: advice if "max_tokens" in request else None
    assert texts(await bed.say("Hello") + await bed.say("Hello")) == ["Hello."] * 2
    limits = [{k: v for k, v in request.items() if "max_" in k} for request in server.requests]
    assert limits == [{"max_tokens": 4096}] * 2 + [{"max_completion_tokens": 4096}] * 2
