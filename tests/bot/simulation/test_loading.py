from datetime import UTC, datetime

import pytest

from checkback.settings.files import FileError
from checkback.simulation.scenario import Scenario

HEAD = "timezone: Europe/Berlin\nstart: 2027-03-15 09:00\n"
WHOLE = f"""{HEAD}policy:
  enabled: no
  quiet_hours: 22:00-07:00
  max_dollars_per_turn: 0.10
world:
  version: 3.10
person_messages:
  - at: 22:00
    from: Zoë
    text: no
  - {{at: 1d, text: Grüße}}
"""


@pytest.fixture
def load(tmp_path):
    def from_text(text, encoding="utf-8"):
        (tmp_path / "s.yml").write_bytes(text.encode(encoding))
        return Scenario.load(tmp_path / "s.yml")

    return from_text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_loads_as_windows_saves_it(load, encoding):
    scenario = load(WHOLE.replace("\n", "\r\n"), encoding)
    first, second = scenario.person_messages
    assert (first.at, first.sender) == (datetime(2027, 3, 15, 21, tzinfo=UTC), "Zoë")
    assert (first.text, second.text, scenario.policy.enabled) == ("no", "Grüße", False)
    assert (scenario.policy.max_dollars_per_turn, scenario.world) == (0.1, {"version": "3.10"})


@pytest.mark.parametrize(
    "spelling",
    [
        "2027-03-16T17:30:00",
        "2027-03-16T16:30:00.000Z",
        "2027-03-16 17:30 +01:00",
        "2027-03-16 11:30-0500",
        "2027/3/16 17:30",
        "16.03.2027 17:30",
        "16/03/2027, 17:30",
        "3/16/2027 5:30 PM",
        "16-Mar-2027 17:30",
        "March 16th, 2027 at 5:30 p.m.",
        "Tue, 16 Mar 2027 16:30:00 GMT",
        "Day 2 17:30",
        "1d 8h 30m",
        "+32.5 hours",
        "P1DT8H30M",
    ],
)
def test_a_time_has_many_spellings(load, spelling):
    assert load(f"{HEAD}end_time: {spelling}").end_time == datetime(2027, 3, 16, 16, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("end_time: 04/05/2027 09:00", "2027-04-05 for 5 April or 2027-05-04 for 4 May"),
        ("end_time: 16/03/27", "four digits"),
        ("end_time: 2027-02-30", "no date 2027-02-30"),
        ("end_time: Mon 2027-03-16", "is a Tuesday"),
        ("end_time: 25:00", "not a time of day"),
        ("end_time: 07:00", "day 2 07:00"),
        ("end_time: day 2", "Add a time of day"),
        ("end_time: 90", "Write 90m"),
        ("end_tme: 2d", "Did you mean end_time?"),
        ("policy: {enabld: yes}", "Did you mean enabled?"),
        ("person_messages: [{at: 1h, txt: hi}]", "Did you mean text?"),
        ("triggers: [{when: {post: a, tool: b}, say: c}]", "exactly one of"),
        ("script: [{when: a}]", "exactly one of: call, reply, silent"),
        ("expect: {turns: many}", "whole number"),
        ("expect: {ending: endtime}", "Did you mean end_time?"),
        ("expect: {follow_ups: {canceled: 1}}", "Did you mean cancelled?"),
        ("expect: {silence: [{from: 2h, until: 1h}]}", "Swap them"),
        ("expect: {silence: [{thread: mian}]}", "Did you mean main?"),
    ],
)
def test_a_mistake_gets_its_place_and_the_likely_fix(load, line, words):
    with pytest.raises(FileError, match=r"s\.yml, line 3: ") as raised:
        load(HEAD + line)
    assert words in str(raised.value)


def test_a_wrong_start_is_reported_alone(load):
    with pytest.raises(FileError) as raised:
        load("start: 02/03/2027\nend_time: 2027-03-09 10:00\nperson_messages: [{at: 1h, text: a}]")
    assert len(str(raised.value).splitlines()) == 1
