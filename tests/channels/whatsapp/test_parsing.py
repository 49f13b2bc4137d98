"""Our reading of webhooks, beside pywa's, on published samples, and on damaged bodies."""

import json

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from pywa import WhatsApp

from checkback_channels.whatsapp import contents
from checkback_channels.whatsapp.errors import as_final, classify
from checkback_channels.whatsapp.events import read_batch
from checkback_channels.whatsapp.people import Ids
from tests.support.fake_whatsapp import NUMBER, FakeWhatsApp, batch
from tests.support.fake_whatsapp.events import new_number, preference
from tests.support.fake_whatsapp.server import Sent
from tests.support.shared import shared_data


def by_pywa(kind, change):
    """It answers 200 to what it cannot parse, so only its handler's call proves anything."""
    client, seen = WhatsApp(phone_id=NUMBER, token="unused", validate_updates=False), []
    getattr(client, f"on_{kind}")()(lambda _, update: seen.append(update))
    client.webhook_update_handler(json.dumps(batch(change)).encode())
    client.api._session.close()
    assert len(seen) == 1, "pywa's handler did not run"
    return seen[0]


def by_us(change):
    return read_batch(batch(change), NUMBER)


def sent_to(person, kind="text"):
    body = {"type": kind, "biz_opaque_callback_data": "post:2"}
    return Sent("wamid.1", person, body, "", {"Cancel": "checkback:cancel f1abc"}, 0)


@pytest.fixture(params=[{}, {"phone": None}], ids=["with a phone", "without"])
def ada(whatsapp, request):
    return whatsapp.person("Ada", **request.param)


def test_pywa_agrees_on_a_message(whatsapp, ada):
    change = whatsapp.write(ada, "Grüße 🙂")
    theirs, [ours] = by_pywa("message", change), by_us(change).written
    assert (ours.id, ours.at, ours.name) == (theirs.id, theirs.timestamp, theirs.from_user.name)
    assert ours.sender == Ids(theirs.from_user.bsuid, theirs.from_user.wa_id)
    assert contents.read(ours.body).text == theirs.text == "Grüße 🙂"


def test_pywa_agrees_on_a_file(whatsapp, ada):
    media = whatsapp.upload(b"", "application/pdf") | {"filename": "a.pdf", "caption": "Look"}
    change = whatsapp.act(ada, "document", media)
    theirs, ours = by_pywa("message", change), contents.read(by_us(change).written[0].body)
    assert (ours.text, ours.files[0].source) == (theirs.caption, theirs.document.id)
    assert ours.files[0].name == theirs.document.filename


def test_pywa_agrees_on_taps(whatsapp, ada):
    for kind, text in (("interactive", "cancel f1abc"), ("template", "Cancel")):
        change = whatsapp.tap(sent_to(ada, kind), "Cancel")
        theirs = by_pywa("callback_button", change)
        assert (theirs.title, theirs.data) == ("Cancel", "checkback:cancel f1abc")
        assert contents.read(by_us(change).written[0].body).text == text


@pytest.mark.parametrize(("name", "code"), [("sent", None), ("read", None), ("failed", 131047)])
def test_pywa_agrees_on_a_status(whatsapp, ada, name, code):
    change = whatsapp.status(sent_to(ada), name, code)
    theirs, [ours] = by_pywa("message_status", change), by_us(change).statuses
    assert (ours.status, ours.tag) == (theirs.status.value, theirs.tracker) == (name, "post:2")
    assert ours.error.get("code") == (theirs.error and theirs.error.code) == code


def test_pywa_agrees_on_an_opt_out_and_a_new_number(whatsapp):
    ada = whatsapp.person()
    change = preference(ada, whatsapp.now(), "stop")
    theirs, [ours] = by_pywa("user_marketing_preferences", change), by_us(change).opt_outs
    assert (theirs.value.value, theirs.from_user.bsuid) == ("stop", ours.person.scoped)
    change = new_number(ada, whatsapp.now(), "user_changed_number")
    theirs, [ours] = by_pywa("phone_number_change", change), by_us(change).moves
    assert (theirs.old_wa_id, theirs.new_wa_id) == (ours.old.phone, ours.new.phone)


def test_the_published_samples():
    def summary(body):
        value = body["entry"][0]["changes"][0]["value"]
        found = read_batch(body, value.get("metadata", {}).get("phone_number_id"))
        read = [contents.read(each.body) for each in found.written]
        said = [each.unreadable or each.text or each.files[0].name for each in read if each]
        said += [each.status for each in found.statuses]
        said += [each.new.phone for each in found.moves]
        return ", ".join(
            said + ["templates"] * found.templates_changed + ["stop"] * len(found.opt_outs)
        )

    folder = shared_data("whatsapp")
    bodies = {
        name: body
        for path in [*folder.glob("pywa-*.json"), folder / "vercel-chat-dm.json"]
        for name, body in json.loads(path.read_text()).items()
        if isinstance(body, dict)
    }
    found = {name: summary(body) for name, body in bodies.items()}
    quiet = {"reaction", "unreaction_empty", "unreaction_no_emoji", "identity_change"}
    assert {name for name, said in found.items() if not said} == quiet | {"resume", "signup"}
    expected = {
        "text": "Body Text",
        "image": "image.jpg",
        "document": "[forwarded] caption",
        "voice": "a voice message",
        "quick_reply_without_context": "title",
        "interactive_message_with_err": "that kind of message",
        "failed": "failed",
        "phone_number_change": "972912345678",
        "rejected": "templates",
        "firstMessage": "What is Vercel?",
    }
    assert {name: found[name] for name in expected} == expected


def every_kind_of_change():
    fake = FakeWhatsApp()
    ada, now = fake.person(), fake.now()
    edit = {"message": {"type": "text", "text": {"body": "a b c"}}}
    return [
        fake.write(ada, "hello", context={"forwarded": True}),
        fake.act(ada, "document", {"id": "1", "mime_type": "text/plain", "caption": "a"}),
        fake.act(ada, "contacts", [{"name": {"formatted_name": "a"}, "phones": [{"phone": "1"}]}]),
        fake.act(ada, "edit", edit),
        fake.act(ada, "unsupported", {"type": "poll"}),
        fake.tap(sent_to(ada, "interactive"), "Cancel"),
        fake.status(sent_to(ada), "failed", 131047),
        preference(ada, now, "stop"),
        *(new_number(ada, now, way) for way in ("user_id_update", "user_changed_user_id")),
    ]


def places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    return [place for key in keys for place in [(value, key), *places(value[key])]]


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=3,
)


@seed(22)
@settings(max_examples=600)
@given(st.integers(0, 9), st.lists(st.tuples(st.integers(0, 99), ANYTHING), min_size=1, max_size=3))
def test_damage_to_one_change_raises_nothing_and_spares_the_next(which, damage):
    changes = every_kind_of_change()
    good, damaged = FakeWhatsApp().write(FakeWhatsApp().person(), "intact"), changes[which]
    for number, value in damage:
        holder, key = places(damaged)[number % len(places(damaged))]
        holder[key] = value
    found = read_batch(batch(damaged, good), NUMBER)
    read = [contents.read(each.body) for each in found.written]
    assert read[-1].text == "intact"
    assert all(each.sender and each.id for each in found.written)
    assert all(each.text or each.files or each.unreadable for each in read if each)
    assert all(as_final(classify(each.error)).reason for each in found.statuses)
