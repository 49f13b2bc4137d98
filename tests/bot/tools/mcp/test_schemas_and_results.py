"""Schemas that providers refuse, and every kind of result."""

import sys

import pytest

from checkback import Settings
from checkback.cli.doctor import services
from checkback.tools.mcp.schemas import Unusable, adapt
from tests.bot.tools.mcp import odd_server
from tests.bot.watches.support import Bed

TEXT = {"type": "string"}
SERVER = {
    "name": "odd",
    "agents": ["generalist"],
    "command": [sys.executable, odd_server.__file__],
    "tools": list(odd_server.SCHEMAS),
}


async def test_a_schema_is_adapted_or_withheld_and_the_server_gets_its_own_keys():
    async with Bed(settings={"mcp_servers": [SERVER]}) as bed:
        call = await bed.call("find", id="7", _top=3)
        [turn] = bed.agent.turns
    assert call.result.endswith('{"id": "7", "$top": 3}')
    assert turn.tools["find"].parameters == {
        "type": "object",
        "properties": {"id": TEXT, "_top": {"type": "integer"}, "name": TEXT},
        "description": "Give id, or name.",
    }
    assert "broken" not in turn.tools and "unavailable in this turn: broken" in turn.briefing


async def test_the_doctor_says_which():
    offers, adapted, withheld = await services.mcp_servers(
        Settings(mcp_servers=[SERVER]).mcp_servers
    )
    assert offers.detail == "offers find, answer"
    assert adapted.detail == (
        "find is adapted: its top-level anyOf is merged into one object; $top becomes _top"
    )
    assert withheld.level == "warn" and "broken is withheld" in withheld.detail


async def test_the_model_reads_every_kind_of_result_and_an_errors_message():
    def result(*content, **more):
        return {"result": {"content": content, **more}}

    def embedded(**resource):
        return result({"type": "resource", "resource": {"uri": "file:///a", **resource}})

    two = {"type": "text", "text": "Two rows."}
    link = {"type": "resource_link", "uri": "file:///log.txt", "name": "The log"}
    answers = [
        (result(link), "Link: file:///log.txt (The log)"),
        (result(two, structuredContent={"rows": [1, 2]}), 'Two rows.\n{"rows": [1, 2]}'),
        (result(two, structuredContent={"result": "Two rows."}), "Two rows."),
        (result(structuredContent={"rows": []}), '{"rows": []}'),
        (embedded(text="Notes"), "file:///a:\nNotes"),
        (embedded(blob="Tm90ZXM=", mimeType="text/plain"), "file:///a:\nNotes"),
        (result({"type": "image", "data": "", "mimeType": "image/png"}), "image/png, not shown)"),
        (result(), "(The result is empty.)"),
        (result(two, isError=True), "Two rows."),
        ({"error": {"code": -32000, "message": "No such project"}}, "No such project"),
        ({"error": {"code": -32603, "message": "Busy", "data": {"wait": 5}}}, 'Busy {"wait": 5}'),
    ]
    async with Bed(settings={"mcp_servers": [SERVER]}) as bed:
        for answer, read in answers:
            call = await bed.call("answer", **{"with": answer})
            assert call.result.endswith(read) and call.result.count("Two rows") <= 1
            assert call.ok is ("result" in answer and "isError" not in answer["result"])


@pytest.mark.parametrize(
    ("given", "properties"),
    [
        ({}, {}),
        ({"$ref": "#/$defs/A", "$defs": {"A": {"properties": {"a": TEXT}}}}, {"a": TEXT}),
        (
            {"allOf": [{"properties": {"a": TEXT}}, {"properties": {"b": TEXT}}]},
            dict.fromkeys("ab", TEXT),
        ),
        (
            {"oneOf": [{"properties": {"do": {"const": word}}} for word in "ab"]},
            {"do": {"anyOf": [{"const": "a"}, {"const": "b"}]}},
        ),
        (
            {"properties": {"$a": TEXT, "_a": TEXT, "@a": TEXT}},
            dict.fromkeys(["_a2", "_a", "_a3"], TEXT),
        ),
        ({"properties": {"a": {"type": "array"}}}, {"a": {"type": "array", "items": {}}}),
        ({"properties": {"a": TEXT | {"required": True}}}, {"a": TEXT}),
        ({"properties": {"required": True, "items": TEXT}}, {"required": True, "items": TEXT}),
        ({"properties": {"a": {"pattern": r"\p{L}"}}}, {"a": {"pattern": r"\p{L}"}}),
    ],
)
def test_what_is_left_is_one_plain_object(given, properties):
    schema = adapt(given).schema
    assert (schema["type"], schema["properties"]) == ("object", properties)
    assert not {"$ref", "allOf", "oneOf"} & set(schema)


def test_a_nested_key_goes_back_under_its_own_name():
    row = {"properties": {"a[b]": TEXT}, "required": ["a[b]"]}
    adapted = adapt({"properties": {"rows": {"type": "array", "items": row}}})
    assert adapted.schema["properties"]["rows"]["items"]["required"] == ["a_b_"]
    assert adapted.for_server({"rows": [{"a_b_": "a_b_"}]}) == {"rows": [{"a[b]": "a_b_"}]}


@pytest.mark.parametrize(
    "given",
    [{"type": "string"}, {"$ref": "#"}, {"properties": {"a": {"$ref": "#/gone"}}}, {"anyOf": 3}],
)
def test_what_cannot_be_adapted_is_refused(given):
    with pytest.raises(Unusable):
        adapt(given)
