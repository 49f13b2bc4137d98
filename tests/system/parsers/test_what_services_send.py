"""Proofs, OIDC tokens, MCP, Slack's blocks, Meta's templates and errors, and attachments."""

import base64
import json
import re
from contextlib import suppress
from urllib.parse import quote, quote_plus, urlencode

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from mcp import types
from multidict import CIMultiDict

from checkback.files import contents, excerpts
from checkback.http.auth.credentials import Refused
from checkback.http.auth.trigger import TriggerTokens
from checkback.settings.on_demand import TriggerSettings
from checkback.tools.mcp.results import text_of, text_of_error
from checkback.tools.mcp.schemas import Unusable, adapt
from checkback.watches.reading import meaning
from checkback.watches.senders.known import SENDERS
from checkback.watches.senders.proofs import Unproven
from checkback_channels.slack.plain_text import markup_of, readable
from checkback_channels.whatsapp.errors import as_final, classify
from checkback_channels.whatsapp.templates import Approved
from tests.support.senders import SECRET, signed
from tests.system.parsers.inputs import json_values, jumbles, quick

HERE = "http://127.0.0.1:9"
senders = st.sampled_from(sorted(SENDERS))
events = json_values("type", "id", "event", "alerts", "fingerprint", "status", "startsAt")


@quick
@given(senders, events, st.integers(0, 999))
def test_a_proof_holds_for_its_own_body_and_no_other(name, event, place):
    request, sender = signed(name, event), SENDERS[name]
    headers, body = CIMultiDict(request["headers"]), request["data"]
    sender.prove(SECRET, headers, body)
    delivery = sender.read(headers, body)
    assert json.loads(delivery.text) == event and delivery.identities
    changed = bytearray(body)
    changed[place % len(body)] ^= 1
    with pytest.raises(Unproven):
        sender.prove(SECRET, headers, bytes(changed))


@quick
@given(jumbles("+", "&a=", "%2B", "%", ";", "payload=", "é"), st.sampled_from([quote, quote_plus]))
def test_githubs_form_says_what_its_json_would(title, quoting):
    text = json.dumps({"title": title}, ensure_ascii=False)
    for body in (text, urlencode({"payload": text}, quote_via=quoting)):
        delivery = SENDERS["github"].read(CIMultiDict({"X-GitHub-Event": "issues"}), body.encode())
        assert (delivery.text, delivery.kind) == (text, "issues")


@quick
@given(
    jumbles("%", "%F", "%FF", "%ED%A0%80", "&", "=", "payload=", between=""), st.binary(max_size=3)
)
def test_a_broken_form_is_still_a_delivery_of_valid_text(rest, tail):
    delivery = SENDERS["github"].read(CIMultiDict(), f"payload={rest}".encode() + tail)
    assert delivery.identities and delivery.text.encode().decode() == delivery.text


@quick
@given(senders, jumbles("t=", "v1=", "v1,", "sha256=", ",", " ", "\udcff", "=", between=""))
def test_no_other_header_is_a_proof(name, value):
    headers = CIMultiDict(dict.fromkeys(signed(name, {})["headers"], value), time=value)
    with pytest.raises(Unproven):
        SENDERS[name].prove(SECRET, headers, b"{}")


@quick
@given(
    st.sampled_from(["alg", "kid", "crit", "b64", "iss", "aud", "exp", "nbf", "sub", "email"]),
    json_values("none", "RS256"),
)
async def test_an_oidc_token_that_no_key_signed_is_refused_whatever_it_holds(key, value):
    async def no_key(id):
        return {}.get(id)

    tokens = TriggerTokens(TriggerSettings(audience="us", email="a@b", issuer=HERE, keys_url=HERE))
    tokens.keys.find = no_key
    header = {"alg": "RS256", "kid": "first"}
    claims = {"iss": HERE, "aud": "us", "exp": 2**40, "email": "a@b", "email_verified": True}
    parts = [json.dumps(part | {key: value}).encode() for part in (header, claims)] + [b"signed"]
    with pytest.raises(Refused):
        await tokens.verify(
            ".".join(base64.urlsafe_b64encode(p).decode().strip("=") for p in parts)
        )


def _schemas_of(inner):
    names = st.sampled_from(["a", "a b", "a_b", "$filter", "properties"])
    properties = st.dictionaries(names, inner, max_size=3)
    return st.one_of(
        properties.map(lambda each: {"properties": each, "required": list(each)}),
        st.dictionaries(st.sampled_from(["anyOf", "allOf", "items"]), st.lists(inner, max_size=2)),
    )


LEAVES = [{}, True, {"type": "array"}, {"$ref": "#"}, {"$ref": "#/properties/a"}, {"$ref": "x"}]
LEAVES += [{"required": True}, {"properties": None}, {"type": ["object", "null"]}, {"$ref": 1}]
LEAVES += [{"$ref": "#/default", "default": 1}, {"$ref": "#/x", "x": {"properties": 1}}]
schemas = _schemas_of(st.recursive(st.sampled_from(LEAVES), _schemas_of, max_leaves=3))


@quick
@given(schemas | st.sampled_from([leaf for leaf in LEAVES if leaf is not True]))
@example({"$ref": "#/components/a", "components": {"a": {"required": True}}})
def test_a_schema_becomes_one_valid_object_with_plain_keys_or_is_withheld(schema):
    with suppress(Unusable):
        adapted = adapt(schema)
        Draft202012Validator.check_schema(adapted.schema)
        assert adapted.schema["type"] == "object"
        assert not {"anyOf", "allOf", "$ref"} & set(adapted.schema)
        offered = dict.fromkeys(adapted.schema["properties"])
        assert all(re.fullmatch(r"[\w.-]+", key) for key in offered)
        assert set(schema.get("properties", ())) <= set(adapted.for_server(offered))


@quick
@given(jumbles("QQ", "=", "a", "[" * 5000, between=""), json_values("result"))
def test_an_mcp_result_keeps_its_text_whatever_comes_with_it(text, data):
    blob = types.BlobResourceContents(uri="file:///a", mime_type="text/plain", blob=text)
    parts = [types.TextContent(text=text), types.EmbeddedResource(resource=blob)]
    assert text_of(types.CallToolResult(content=parts, structured_content=data)).startswith(text)


@quick
@given(jumbles("Invalid params", "{", '"'), json_values("field", "größe"))
def test_an_mcp_error_keeps_its_message_and_any_data_as_json(message, data):
    text = text_of_error(types.ErrorData(code=types.INVALID_PARAMS, message=message, data=data))
    assert text.startswith(message)
    rest = text.removeprefix(message)
    assert (json.loads(rest) if rest else None) == (data or None)
    assert "\\u" not in rest


@quick
@given(st.sampled_from([100, 190, 131047, 130429, 7, "7"]), json_values("details"), st.booleans())
def test_any_error_of_metas_is_told_in_few_words_with_its_code(code, odd, failed):
    error = {"code": code, "error_data": odd, "error_subcode": odd, "message": [odd] * 99}
    failure = classify(error, 500 if failed else 400)
    assert as_final(failure) and len(str(failure)) < 400
    assert (f"(code {code})" in str(failure)) == isinstance(code, int)


@quick
@given(
    st.lists(jumbles("<@U1>", "&amp;", "<!here>", "a|b", "word", between="", most=3), max_size=3),
    st.sampled_from(["section", "quote", "preformatted", "list", "table"]),
)
def test_what_was_typed_in_a_slack_block_is_read_as_typed(typed, kind):
    typed = ["[" + text.replace("\n", "") + "]" for text in typed]
    runs = [{"type": "text", "text": text} for text in typed]
    sections = [{"type": "rich_text_section", "elements": [run]} for run in runs]
    inner = {"type": f"rich_text_{kind}", "elements": sections if kind == "list" else runs}
    block = {"type": "rich_text", "elements": [inner]}
    if kind == "table":
        block = {"type": "table", "rows": [[None, *sections], []]}
    markup = markup_of({"blocks": [block]})
    assert "<" not in markup
    assert all(text in readable(markup, {}).replace("\\|", "|") for text in typed)


@quick
@given(*[jumbles("{{1}}", "{{2}}", "{{10}}", "{{ name }}", "{{", "}}", "Hi", most=4)] * 2)
def test_a_listed_template_is_filled_by_exactly_the_parameters_that_it_offers(header, body):
    parts = [{"type": "HEADER", "text": header}, {"type": "BODY", "text": f"News: {body}"}]
    approved = Approved({"name": "news", "language": "en", "components": parts})
    names = approved.offered_as("news").parameters
    sent = approved.filled_with({name: name for name in names})["template"]["components"]
    assert {each["text"] for part in sent for each in part["parameters"]} == set(names)


@quick
@given(events, st.sampled_from([None, 0, 4]), st.sampled_from(["é", "a/b", "🙂"]))
def test_a_json_answer_means_the_same_in_any_layout(value, indent, word):
    one = json.dumps({"a": value, "b": word})
    other = json.dumps({"b": word, "a": value}, indent=indent, ensure_ascii=False)
    assert meaning(one) == meaning(other) != meaning(json.dumps({"a": value, "b": "else"}))


@quick
@given(
    st.lists(st.sampled_from(["Grüße", "12,50 €", "a\tb", "", "<b>"]), max_size=5),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_an_attached_text_is_the_same_however_it_was_saved(lines, encoding, end):
    lines = ["log", *lines, "end"]
    assert contents.read(end.join(lines).encode(encoding)).text == "\n".join(lines)


@quick
@given(st.integers(0, 20_000), st.sampled_from(["x", "x\n", "word "]))
def test_a_phrase_is_found_anywhere_in_a_long_file_and_an_excerpt_stays_small(place, filler):
    padding = filler * (20_000 // len(filler))
    text = f"{padding[:place]}the needle{padding[place:]}"
    assert "the needle" in excerpts.matching(text, "The Needle", 1)
    assert len(excerpts.ends(text)) < excerpts.MAX_CHARS + 100
