"""Listing the approved templates, and sending one."""

import pytest

from checkback_channels.posts import Delivered, Refused, RetryLater
from checkback_channels.values import Unavailable
from checkback_channels.windows import FilledTemplate, Template
from tests.channels.whatsapp.support import QUICK_REPLY, post_to
from tests.support.fake_whatsapp import Fault

LINK = {"type": "URL", "text": "Open", "url": "https://a.example/"}
CHANGED = {"field": "message_template_status_update", "value": {"event": "PAUSED"}}


def buttons(*each):
    return {"type": "BUTTONS", "buttons": list(each)}


def header(text):
    return {"type": "HEADER", "format": "TEXT", "text": text}


async def names(desk):
    return [template.name for template in await desk.channel.templates("whatsapp:US.1")]


async def send(desk, person, name, /, **values):
    filled = FilledTemplate(name, {key.lstrip("_"): value for key, value in values.items()})
    return await desk.channel.send(post_to(person.thread, template=filled))


async def test_numbered_parameters_with_a_header_and_buttons(whatsapp, desk, ada):
    more = [header("Order {{1}}"), {"type": "FOOTER", "text": "Acme"}]
    whatsapp.template(
        "news", "Hi {{2}}, {{1}} is here.", *more, buttons(LINK, *QUICK_REPLY["buttons"])
    )
    text = "Order {{header_1}}\n\nHi {{2}}, {{1}} is here.\n\nAcme"
    offered = Template("news", text, ["header_1", "2", "1"], ["Show me"], 1024 + 26)
    assert await desk.channel.templates(ada.thread) == [offered]
    result = await send(desk, ada, "news", header_1="7", _1="the\n\ttea      pot", _2="Ada")
    assert isinstance(result, Delivered)
    assert ada.texts == ["Hi Ada, the tea pot is here.\n\nOrder 7\n\nAcme"]
    assert ada.received[0].buttons == {"Show me": "Show me"}


async def test_named_parameters_and_ten_numbered_ones(whatsapp, desk, ada):
    whatsapp.template("named", "Hi {{name}}, {{item}} for {{name}}.", header("On {{item}}"))
    whatsapp.template("many", "".join(f"-{{{{{n}}}}}" for n in range(1, 12)))
    await send(desk, ada, "named", name="Ada", item="tea")
    await send(desk, ada, "many", **{f"_{n}": chr(96 + n) for n in range(1, 12)})
    assert ada.texts == ["Hi Ada, tea for Ada.\n\nOn tea", "-a-b-c-d-e-f-g-h-i-j-k"]


async def test_every_page_is_read_and_what_cannot_be_filled_is_left_out(whatsapp, desk):
    whatsapp.template("photo", "Look.", {"type": "HEADER", "format": "IMAGE"})
    whatsapp.template("code", "{{1}} is your code.", category="AUTHENTICATION")
    whatsapp.template("link", "Open it.", buttons({**LINK, "url": "https://a.example/{{1}}"}))
    whatsapp.template("coupon", "Save.", buttons({"type": "COPY_CODE"}))
    whatsapp.template("cards", "Choose.", {"type": "CAROUSEL"})
    whatsapp.template("waiting", "Soon.", status="PENDING")
    whatsapp.template("plain", "Hello.", buttons({"type": "PHONE_NUMBER", "text": "Call"}))
    assert await names(desk) == ["plain"]


@pytest.mark.parametrize(
    ("options", "offered", "first"),
    [
        ({}, ["other", "news", "news:de", "news:es_MX"], "en_US"),
        ({"language": "es", "templates": ["news"]}, ["news", "news:de", "news:en_US"], "es_MX"),
    ],
)
async def test_translations(whatsapp, run_bot, ada, options, offered, first):
    for language in ("de", "en_US", "es_MX"):
        whatsapp.template("news", language, language=language)
    whatsapp.template("other", "Hallo.", language="de")
    desk = await run_bot(options=options)
    assert sorted(await names(desk)) == sorted(offered)
    for name in ("news", "news:de"):
        await send(desk, ada, name)
    assert ada.texts == [first, "de"]


async def test_the_list_is_kept_until_meta_says_that_it_changed(whatsapp, desk):
    listed = whatsapp.template("news", "Hello.")
    assert await names(desk) == await names(desk) == ["news"] and len(whatsapp.requests) == 1
    await desk.deliver(CHANGED)
    whatsapp.list_faults.append(Fault(status=503))
    assert await names(desk) == ["news"]
    listed["status"] = "PAUSED"
    await desk.deliver(CHANGED)
    assert await names(desk) == []


async def test_with_no_list_yet_an_outage_holds_the_work(whatsapp, desk, ada):
    whatsapp.list_faults += [Fault(status=503)] * 2
    with pytest.raises(Unavailable):
        await names(desk)
    assert isinstance(await send(desk, ada, "news"), RetryLater)


async def test_a_list_that_meta_refuses_is_reported(whatsapp, desk):
    whatsapp.list_faults.append(Fault(200, 403))
    assert await names(desk) == [] and "code 200" in desk.problems["whatsapp templates"]
    assert await names(desk) == [] and desk.problems == {}


async def test_a_follow_up_waits_for_a_new_token_and_then_has_its_template(whatsapp, desk, ada):
    whatsapp.template("news", "There is news on {{1}}.")
    await desk.say(ada, "in 48 hours")
    whatsapp.list_faults += [Fault(190, 401)] * 3
    await desk.bed.advance(hours=49)
    assert ada.texts[-1] == "There is news on your order."


async def test_a_template_that_cannot_go_fails_with_the_reason(whatsapp, desk, ada):
    assert await names(desk) == []
    listed = whatsapp.template("news", "On {{1}}.")
    assert await send(desk, ada, "news", _1=" ") == Refused(
        "The template news needs a value for 1."
    )
    listed["status"] = "DISABLED"
    assert "132001" in (await send(desk, ada, "news", _1="tea")).reason
    assert "no approved template" in (await send(desk, ada, "news", _1="tea")).reason
