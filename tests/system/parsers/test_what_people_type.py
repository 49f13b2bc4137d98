"""Commands, pauses, zones, quiet hours, destinations, names, ids and database URLs."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from unicodedata import normalize
from urllib.parse import quote
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from checkback.http import cursors
from checkback.inbound.command_words import Command, parse_command
from checkback.inbound.near_misses import hint_for
from checkback.inbound.pause_words import pause_end, says_how_long
from checkback.policy.destinations import DestinationRules
from checkback.policy.quiet import parse_quiet_hours
from checkback.times import parse_span
from checkback.zones import choose_zone
from checkback_channels.people import Member
from checkback_scheduler.db import urls
from checkback_scheduler.db.errors import DatabaseRefused
from checkback_scheduler.db.postgresql import parameters
from checkback_scheduler.model.ids import new_approval_id, new_follow_up_id, repeatable_ids
from tests.system.parsers.inputs import jumbles, quick

NOW = datetime(2027, 3, 27, 12, tzinfo=UTC)  # the clocks change that night
BERLIN = ZoneInfo("Europe/Berlin")
COMMANDS = ["list all", "stop all", "keep", "adopt f2abc", "approve a2abc", "deny", "pause 2h"]
COMMANDS += ["pause until monday", "quiet 10pm-7am", "timezone new york", "snooze f2abc 30m"]
TIMES = ["until", "monday", "tomorrow", "at", "9am", "2:30", "25:61", "31", "february", "2h", "an"]
TIMES += ["hour", "next", "week", "years", "9999", "2027-02-30", "p1m", "noon", "1.5", "utc"]


@quick
@given(
    st.sampled_from(COMMANDS),
    st.sampled_from([str.upper, str.title, str.lower]),
    st.sampled_from([" ", "  ", "\xa0", "\n"]),
    st.sampled_from(["{}", " {}\n", "`{}`", "**{}**", "“{}”", "{}.", "{}!", "_{}_", "{} 🙂"]),
)
def test_a_command_is_the_same_however_it_is_dressed(text, case, space, around):
    command = parse_command(text)
    assert command and not command.unclear
    assert parse_command(around.format(case(text).replace(" ", space))) == command


@quick
@given(st.sampled_from([*COMMANDS, "puase", "snooze", "tz", "aprove"]), jumbles(*TIMES, most=3))
def test_a_hint_never_names_a_command_that_is_none(first, rest):
    text = f"{first} {rest}"
    hint = parse_command(text) is None and hint_for(text)
    if hint and "If you meant" in hint:
        assert parse_command(hint.split("`")[1])


@quick
@given(st.sampled_from(["approve", "deny", "keep", "adopt"]), jumbles("it", "a2abc", most=2))
def test_a_question_decides_nothing(word, rest):
    assert parse_command(f"{word} {rest}?") is None


@quick
@given(st.sampled_from(["until ", ""]), jumbles(*TIMES, most=3))
def test_a_pause_ends_in_the_future_or_is_refused_with_the_right_form(until, rest):
    text = until + rest
    try:
        assert pause_end(text, NOW, BERLIN) > NOW and says_how_long(text)
    except ValueError as error:
        assert "`pause 2h`" in str(error)


@quick
@given(st.integers(0, 400), st.integers(0, 99), st.sampled_from(["{}d {}h", "{} days {} hours"]))
def test_a_span_is_as_long_as_it_says(days, hours, form):
    span = parse_span(form.format(days, hours))
    assert span.after(NOW, ZoneInfo("UTC")) - NOW == timedelta(days=days, hours=hours)


@quick
@given(jumbles("utc", "+", "5", ":30", "99", "new york", "ist", "../", "Köln", "time", most=3))
def test_a_zone_that_is_chosen_exists_and_stands_for_itself(text):
    with suppress(ValueError):
        zone = choose_zone(text, NOW)
        assert choose_zone(zone, NOW) == ZoneInfo(zone).key


@quick
@given(st.lists(st.times(), min_size=2, max_size=2, unique_by=lambda at: (at.hour, at.minute)))
def test_quiet_hours_are_the_same_by_either_clock(ends):
    stored = "-".join(f"{at:%H:%M}" for at in ends)
    typed = " to ".join(f"{at:%I:%M}{'pm' if at.hour > 11 else 'am'}" for at in ends)
    assert parse_quiet_hours(typed) == parse_quiet_hours(stored) == stored


@quick
@given(
    st.sampled_from(
        ["slack", "Slack", "slakc", "linear", "liner", "web", "whatsap", "wa", "#", ""]
    ),
    st.sampled_from([":", "/", ".", "*", "*:", ""]),
    jumbles("C0123", "c0123", "dm", "ENG", "eng-12", "#eng", "*", "[", ":", between="", most=3),
)
def test_a_hint_at_a_destination_is_short_and_needs_no_hint_itself(channel, between, rest):
    rules = DestinationRules({})
    if doubt := rules.doubt("allowed_destinations", channel + between + rest):
        assert len(doubt.words) < 400
        meant = re.search(r"matches nothing\. Did you mean ([^\s…]+)\?$", doubt.words)
        assert not (meant and meant[1].isascii() and rules.doubt("allowed_destinations", meant[1]))


@quick
@given(st.sampled_from(["slack:C0123", "slack:dm", "slack:*", "linear:ENG", "web"]), st.data())
def test_a_destination_whose_channel_has_two_letters_swapped_is_hinted_at(right, data):
    at = data.draw(st.integers(0, len(right.partition(":")[0]) - 2))
    typed = right[:at] + right[at + 1] + right[at] + right[at + 2 :]
    rules = DestinationRules({})
    assert rules.doubt("allowed_destinations", right) is None
    assert rules.doubt("allowed_destinations", typed).words.endswith(f"Did you mean {right}?")


@quick
@given(
    st.lists(st.sampled_from(["José", "Weiß", "O'Neil", "Zoë", "李"]), min_size=1, max_size=3),
    st.sampled_from([" ", ".", "_", "\xa0"]),
    st.sampled_from([str.upper, str.lower, "@{}".format, partial(normalize, "NFD")]),
)
def test_a_person_answers_to_their_name_in_any_spelling_and_to_no_longer_one(words, between, dress):
    member, typed = Member("web:1", " ".join(words)), dress(between.join(words))
    assert member.is_called(typed, whole=True)
    assert not member.is_called(f"{typed} Junior")


def test_every_new_id_can_be_typed_after_its_command():
    with repeatable_ids():
        for _ in range(200):
            for name, id in [("approve", new_approval_id()), ("cancel", new_follow_up_id())]:
                assert parse_command(f"{name} `{id.upper()}`") == Command(name, id)


@quick
@given(st.integers(0, 10**13), jumbles("f2abc", ".", between="").filter(lambda id: "\n" not in id))
def test_a_cursor_leads_back_to_its_row(milliseconds, id):
    at = datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=milliseconds)
    assert cursors.read(cursors.at(at, f"f{id}")) == (at, f"f{id}")


@quick
@given(
    st.text("aZ9@:#&=+!$[]/?", min_size=1, max_size=8),
    st.sampled_from(["{}", " {}\n", "'{}'", 'DATABASE_URL="{}"', "psql '{}'", "jdbc:{}"]),
)
def test_a_database_url_keeps_its_password_and_host_however_it_is_pasted(password, around):
    spellings = [quote(password, safe="")] + ([] if "/" in password else [password])
    for written in spellings:
        url = urls.parse(around.format(f"postgres://ada:{written}@127.0.0.1:5433/shop"))
        assert (url.username, url.password) == ("ada", password)
        assert (url.host, url.port, url.database) == ("127.0.0.1", 5433, "shop")


@quick
@given(
    jumbles("ada", ":", "@", "[", "]", "127.0.0.1", "/", "%", ",", between=""),
    st.sampled_from(["port", "sslmode", "connect_timeout", "sslrootcert", "host", "ssl", "x"]),
    jumbles("require", "~", "%00", "&port=1", ",", between="", most=2),
)
def test_any_database_url_is_read_or_refused_in_our_own_words(address, name, value):
    for text in (f"postgresql://{address}", f"postgresql://127.0.0.1/shop?{name}={value}"):
        with suppress(DatabaseRefused):
            assert parameters.read(urls.parse(text)).url.drivername == "postgresql+asyncpg"
