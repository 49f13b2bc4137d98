"""Reasoning, calls written as text, promises, and the JSON in a tool's parameters."""

import asyncio
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkback.agents.model.replies.reasoning import without_reasoning
from checkback.agents.model.replies.written_calls import is_written_call
from checkback.approvals.arguments import object_in
from checkback.core.tool import ToolError
from checkback.dispatch.turn.promises import may_promise
from checkback.dispatch.turn.window.templates import StagedTemplates
from checkback_channels.windows import Template
from tests.system.parsers.inputs import json_values, jumbles, quick

MARKS = [("<think>", "</think>"), ("<Thinking>", "</Thinking>"), ("[THINK]", "[/THINK]")]
MARKS += [("◁think▷", "◁/think▷"), ("<|channel|>analysis<|message|>", "assistantfinal")]
CALLS = ['<tool_call>{"name": "watch"}', '{"name": "watch", "arguments": {}}', 'watch(url="x")']
NEWS = Template("news", "News on {{topic}}.", ["topic"], [], 1024)

prose = jumbles("It", "is", "done.", "think", "watch", "a < b", "`code`", '"so"', "(yes)", "{x}")


@quick
@given(st.sampled_from(MARKS), prose, st.sampled_from(["", "`", '"', "\n```\n"]), prose)
def test_marked_reasoning_goes_and_the_answer_stays_whole(marks, thought, stray, answer):
    text = f"{marks[0]}{thought}{stray} hmm{marks[1]}\n{answer}"
    assert without_reasoning(text) == answer.strip()


@quick
@given(prose, st.sampled_from([*CALLS, *(mark for pair in MARKS for mark in pair)]), prose)
def test_what_an_answer_quotes_is_neither_reasoning_nor_a_call(before, quoted, after):
    text = f"{before} Write `{quoted}` there. {after}"
    assert without_reasoning(text) == text
    assert not is_written_call(text, ["watch"])


@quick
@given(prose, st.sampled_from(CALLS))
def test_a_written_call_is_found_after_any_prose(before, call):
    assert not is_written_call(before, ["watch"])
    assert is_written_call(f"{before}\n{call}", ["watch"])


@quick
@given(
    st.sampled_from(["I'll check back in an hour.", "I will remind you tomorrow."]),
    st.sampled_from(["{}", "Done. {}", "- {}", "**{}**", "{} 🙂", "Sure!\n\n{}\n"]),
    st.sampled_from(["'", "’"]),
)
def test_a_promise_is_at_least_doubtful_however_it_is_dressed(promise, around, apostrophe):
    assert may_promise(around.format(promise.replace("'", apostrophe)))


@quick
@given(json_values("service", "a b"))
def test_a_calls_arguments_come_back_exactly_or_are_refused(value):
    text = json.dumps(value)
    if isinstance(value, dict):
        assert json.dumps(object_in(text)) == text
    with pytest.raises(ToolError, match="JSON object"):
        object_in(text[:-1] if isinstance(value, dict) else text)


@quick
@given(json_values("topic", "x") | jumbles("a\tb", "{{topic}}", "\ud83d").map(lambda t: [t]))
def test_a_templates_parameters_become_one_line_each_or_nothing_is_staged(value):
    staged = StagedTemplates([NEWS], 0)
    with suppress(ToolError):
        asyncio.run(staged.send_template("news", json.dumps(value)))
        assert staged.chosen
    for filled, text in staged.chosen:
        topic = filled.parameters["topic"]
        assert topic and topic == " ".join(topic.split()) and "\0" not in topic
        assert text.encode() == f"News on {topic}.".encode()
