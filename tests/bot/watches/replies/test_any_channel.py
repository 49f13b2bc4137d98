"""`reply_from`, on the web and on a channel that an application wrote."""

import json
from datetime import UTC, datetime

import pytest

from checkback.channels import CatchUp, Message, Remark, Unavailable
from checkback.testing import MemoryChannel
from tests.bot.watches.support import Bed

DANA, SAM, ASKER = "web:dana", "web:sam", "web:tester"


async def test_it_wakes_when_the_named_person_writes_and_for_nobody_else(each_database):
    bed = each_database
    await bed.say("An earlier word.", person=DANA)
    told = await bed.watch(reply_from="Dana", until="3h")
    assert told["waits"].startswith("waiting for a reply from `web:dana`, until")
    for person in (SAM, ASKER):
        await bed.say("Any news?", person=person)
    assert await bed.wait(minutes=30) == [] and not bed.agent.wakes
    await bed.say("Ship it.", person=DANA)
    [wake] = bed.agent.wakes
    assert wake.inputs[0].data == "dana wrote: Ship it." and not wake.human_initiated
    assert await bed.wait(days=1) == []


@pytest.mark.parametrize("anyone", ["anyone", "Anybody else", "someone"])
async def test_anyone_is_anyone_but_the_asker(bed, anyone):
    await bed.watch(reply_from=anyone)
    await bed.say("Hello?")
    assert not bed.agent.wakes
    await bed.say("Here.", person=SAM)
    assert bed.agent.wakes[0].inputs[0].data == "sam wrote: Here."


async def test_the_asker_can_wait_for_their_own_next_word(bed):
    await bed.watch(reply_from="tester")
    assert await bed.wait(minutes=10) == []
    assert len(await bed.say("Done.")) == 2


async def test_an_answer_while_the_watch_is_being_set_counts(bed):
    await bed.say("Hello.", person=DANA)

    async def answer(_):
        bed.agent.before_calling = None
        await bed.send("Yes.", person=DANA)

    bed.agent.before_calling = answer
    await bed.watch(reply_from="dana")
    assert bed.agent.wakes[0].inputs[0].data == "dana wrote: Yes."


async def test_the_deadline_says_that_no_answer_came(bed):
    await bed.say("Hello.", person=DANA, thread="web:elsewhere")
    await bed.watch(reply_from="@dana", until="3h")
    await bed.say("Yes.", person=DANA, thread="web:elsewhere")
    [post] = await bed.wait(hours=3)
    assert "the awaited reply has not come" in post and post.endswith("Waited for: `dana`")


async def test_a_name_that_is_unknown_or_ambiguous_is_an_error_at_once(bed):
    for person in ("web:Dana Scully", "web:Dana White"):
        await bed.say("Hello.", person=person)
    assert "Nobody called Fox" in await bed.refusal(reply_from="Fox")
    assert "Dana Scully (web:Dana Scully) or Dana White" in await bed.refusal(reply_from="dana")
    for other in ({"event": "deploy"}, {"url": "http://127.0.0.1/"}):
        assert "exactly one" in await bed.refusal(reply_from="anyone", **other)
    assert "takes no contains" in await bed.refusal(reply_from="anyone", contains="yes")
    assert (await bed.watch(reply_from="dana white"))["status"] == "scheduled"


async def test_forgetting_the_awaited_person_ends_the_wait_and_leaves_no_word(each_database):
    bed, person = each_database, "web:u17"
    await bed.bot.runtime.intake.receive(_message("Hello.", person, "Zelda"))
    await bed.settle()
    await bed.watch(reply_from=person, key="answered")
    await bed.bot.runtime.intake.receive(_message("A private word.", person, "Zelda"))
    await bed.settle()
    await bed.watch(reply_from=person, key="waiting")
    await bed.bot.forget(person)
    rows = await bed.bot.follow_ups.list()
    assert len(rows) == 2 and not {"Zelda", "private"} & set(_words(rows))
    [post] = await bed.wait(minutes=5)
    assert "unknown whether they have answered" in post and "Zelda" not in post
    history = bed.agent.wakes[-1].history
    assert not any("private" in line.text + line.data for line in history if line.source != "agent")
    assert "Nobody called" in await bed.refusal(reply_from="Zelda")


def _message(text, person, name):
    return Message("web:test", person, text, str(len(text)), name=name)


def _words(rows):
    return json.dumps([row.watch for row in rows]).replace('"', " ").split()


class Forum(MemoryChannel):
    """It has only the released protocol, so replies are found by catching up."""

    def __init__(self):
        super().__init__("forum")
        self.remarks, self.down, self.reads = [], False, 0

    def write(self, name, text):
        id = str(len(self.remarks))
        self.remarks.append(Remark(id, f"forum:{name}", name, text, datetime.now(UTC)))

    async def catch_up(self, thread, state, human_initiated):
        self.reads += 1
        if self.down:
            raise Unavailable("the forum is down")
        return CatchUp(self.remarks[state.get("seen", 0) :], {"seen": len(self.remarks)})


@pytest.fixture
async def forum():
    forum = Forum()
    async with Bed(channels=[forum], policy={"allowed_destinations": ["forum"]}) as forum.bed:
        forum.write("Dana", "An earlier word.")
        await forum.bed.watch(thread="forum:1", reply_from="Dana", until="1h")
        yield forum


async def test_a_channel_without_events_is_read_every_five_minutes(forum):
    before = forum.reads
    await forum.bed.wait(minutes=20)
    assert forum.reads - before == 4 and not forum.bed.agent.wakes
    forum.write("Dana", "Ship it.")
    await forum.bed.wait(minutes=5)
    assert forum.posts[-1].text.endswith("Dana wrote: Ship it.")


async def test_the_deadline_waits_for_a_complete_read(forum):
    await forum.bed.wait(minutes=58)
    forum.write("Dana", "Just in time.")
    forum.down = True
    await forum.bed.wait(minutes=9)
    assert not forum.bed.agent.wakes
    forum.down = False
    await forum.bed.wait(minutes=1)
    assert forum.posts[-1].text.endswith("Dana wrote: Just in time.")


async def test_after_ten_minutes_without_a_read_it_is_unknown(forum):
    forum.down = True
    await forum.bed.wait(minutes=69)
    assert not forum.bed.agent.wakes
    await forum.bed.wait(minutes=1)
    [wake] = forum.bed.agent.wakes
    assert wake.inputs[0].note == (
        "it is unknown whether they have answered, so the watch has ended"
        " · tell the asker that, and nudge nobody"
    )


async def test_many_watches_slow_each_others_reads_down(forum):
    for number in range(99):
        thread, person = f"forum:n{number}", f"forum:p{number}"
        asked = ["watch", {"instruction": "Tell them.", "reply_from": "anyone"}]
        await forum.bed.send(json.dumps(asked), thread=thread, person=person)
    await forum.bed.wait(minutes=11)
    before = forum.reads
    await forum.bed.wait(minutes=20)
    assert forum.reads - before == 200
