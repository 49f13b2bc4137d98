"""A confirmation follows changes that were not made with its own buttons."""

from dataclasses import replace

import pytest

from checkback.proactivity import describe
from checkback.proactivity.requester import Requester
from checkback.watches.state import Watch
from checkback_channels.controls import Actor, ChangeFollowUp
from checkback_channels.slack.ui import blocks
from checkback_scheduler.reports import names
from tests.channels.slack.support import only_follow_up, shown, texts
from tests.support.fake_slack.people import elements, labels
from tests.support.fake_slack.workspace import CHANNEL


@pytest.mark.parametrize("how", ["cancel", "stop", "code"])
async def test_a_cancel_takes_the_buttons_away(slack, bed, root, how):
    [confirmation] = slack.answers(root)
    if how == "code":
        await bed.bot.follow_ups.cancel((await only_follow_up(bed)).id)
    else:
        await slack.mention(how, thread_ts=root["ts"])
    await bed.settle()

    assert labels(confirmation) == []
    assert "Cancelled" in shown(confirmation) and "Noted." in shown(confirmation)


async def test_a_move_shows_the_new_time_and_the_buttons_still_work(slack, bed, root):
    [confirmation], item = slack.answers(root), await only_follow_up(bed)
    await slack.click(confirmation, "Snooze 1 hour")
    admin = bed.bot.runtime.follow_ups(Requester("web:admin", "admin"))
    moved = await admin.move(item.id, delay_minutes=300)
    await bed.settle()
    assert f"<!date^{int(moved.due_at.timestamp())}^" in shown(confirmation)

    await slack.click(confirmation, "Snooze 1 hour")

    assert (await only_follow_up(bed)).due_at > moved.due_at


async def test_running_it_elsewhere_takes_the_buttons_away(slack, bed, root):
    run = ChangeFollowUp("run_now", (await only_follow_up(bed)).id, announce=False)
    await bed.bot.runtime.actions.perform(Actor("web:admin", admin=True), run)
    await bed.settle()

    assert labels(slack.answers(root)[0]) == []


async def test_a_deleted_confirmation_holds_nothing_up(slack, bed, root):
    slack.delete(slack.answers(root)[0])
    await slack.mention("run now", thread_ts=root["ts"])
    await bed.settle()

    assert "green" in texts(slack, root)[-1]
    assert (await only_follow_up(bed)).status == "done"


async def test_the_console_learns_the_channels_name(bed, root):
    [label] = (await names.of(bed.bot.runtime.store.database, [f"slack:{CHANNEL}"])).values()
    assert label.startswith("#")


async def test_run_now_asks_first_only_if_it_would_end_a_watch(bed, root):
    item = await only_follow_up(bed)
    watch = replace(item, watch=Watch("https://example.com/", None, "", [], 1).stored)

    def dialog(follow_up):
        card = describe.card(follow_up, bed.bot.policy.current)
        return elements({"blocks": blocks.confirmation(card, "1")})[-1].get("confirm")

    assert dialog(item) is None
    assert "The watch then ends" in dialog(watch)["text"]["text"]
