"""`condition`, on events, pages and checks."""

import json
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checkback import Check
from checkback.watches import conditions
from checkback.watches.conditions import lookup
from checkback.watches.sight import Sight
from tests.bot.watches.support import Bed


async def emit(bed, body, kind=None):
    return await bed.bot.emit("deploy", json.dumps(body), kind=kind)


@pytest.mark.parametrize(
    ("condition", "advice"),
    [
        ("merged == true", "not a JSONPath filter"),
        ("@.merged == True", "not a JSONPath filter"),
        ("@.state == done", "not a JSONPath filter"),
        ("@.state = 'done'", "not a JSONPath filter"),
        ("@.a == 1 and @.b == 2", "not a JSONPath filter"),
        ("@.alerts[*].status == 'resolved'", "not a JSONPath filter"),
        ("$.merged == true", "start each path with @"),
        ("@.a[?$.b == 1]", "start each path with @"),
        ("@..merged", "which are slow"),
        ("count(@..*) > 1", "which are slow"),
        ("@[*,*][*,*]", "which are slow"),
        ("match(@.a, '(a*)*b')", "cannot use match()"),
        ("@.a[?search(@, 'x')]", "cannot use search()"),
        ("@.a]..[?@.b", "one filter"),
        ("@.a, ?@.b", "one filter"),
        ("@.a == 1 || " * 50 + "@.b", "over 500 characters"),
    ],
)
def test_a_mistake_or_a_costly_form_is_refused_with_advice(condition, advice):
    with pytest.raises(ValueError) as refusal:
        conditions.parse(condition)
    assert advice in str(refusal.value)


async def test_the_model_gets_a_mistake_back_at_once(bed, site):
    assert "Write it as @.state" in await bed.refusal(event="deploy", condition="merged")
    assert "is not JSON" in await bed.refusal(url=site.url, condition="@.merged == true")
    site.text = '{"merged": false}'
    assert "Write @.merged == true" in await bed.refusal(url=site.url, condition="@.merged")


@pytest.mark.parametrize(
    ("condition", "warning"),
    [
        ("@.pr.merged == true", None),
        ("@.runs[?@.state == 'done']", None),
        ("@.merged == true", "has no @.merged."),
        ("@.runs[?@.status == 'done']", "has no @.runs[*].status."),
        ("@.number == '7'", '@.number is a number there, and "7" is text.'),
        ("@.number != 7", "also holds for JSON that lacks"),
        ("@.number == 8 && @.pr", "alone tests only that the field is there"),
    ],
)
async def test_a_path_is_tried_on_the_answer_and_on_the_latest_event(bed, site, condition, warning):
    sample = {"number": 7, "pr": {"merged": False}, "runs": [{"state": "new"}]}
    site.text = json.dumps(sample)
    await emit(bed, sample)
    await bed.wait(seconds=1)
    for source in ({"url": site.url}, {"event": "deploy"}):
        told = await bed.watch(condition=condition, **source)
        assert told["status"] == "scheduled"
        assert warning in told["warning"] if warning else "warning" not in told


async def test_a_condition_is_tried_on_an_event_of_the_kind_that_it_names(bed):
    await emit(bed, {"number": 1}, "pull_request")
    await emit(bed, {"zen": "Keep it simple."}, "ping")
    watch = {"event": "deploy"}
    assert "warning" not in await bed.watch(
        condition="@._kind == 'pull_request' && @.number == 2", **watch
    )
    told = await bed.watch(condition="@._kind == 'pullrequest'", **watch)
    assert told["warning"] == "No event has had that kind yet. So far: pull_request, ping."
    told = await bed.watch(condition="@.number == 2", **watch)
    assert told["warning"].startswith("The latest event, of the kind ping, has no @.number")


async def test_a_url_is_tested_and_the_agent_sees_the_values(bed, site):
    site.text = json.dumps({"filler": "x" * 9000, "state": "open", "merged": False})
    await bed.watch(url=site.url, condition="@.merged == true || @.state == 'closed'")
    assert await bed.wait(minutes=2) == []
    site.text = site.text.replace("open", "closed")
    [post] = await bed.wait(minutes=1)
    assert post.startswith("the condition was met")
    assert post.endswith('Now: HTTP 200\n$.merged: false\n$.state: "closed"')


async def test_an_errors_body_does_not_pass_for_the_answer(bed, site):
    site.text = '{"state": "running"}'
    await bed.watch(url=site.url, condition="@.state != 'running'")
    for site.status, site.text in [(403, '{"message": "rate limit"}'), (200, "<p>Oops</p>")]:
        assert await bed.wait(minutes=2) == []
    site.status, site.text = 200, '{"state": "done"}'
    assert len(await bed.wait(minutes=1)) == 1


async def test_a_health_page_can_be_tested_while_it_answers_503(bed, site):
    site.text = '{"status": "up"}'
    await bed.watch(url=site.url, condition="@.status == 'down'")
    site.status, site.text = 503, '{"status": "down"}'
    assert (await bed.wait(minutes=1))[0].startswith("the condition was met")


async def test_a_checks_fields_are_shown_however_long_its_answer():
    answer = {"log": "x" * 9000, "state": "running", "url": "https://ci.test/7"}
    build = Check("build", "A build.", lambda _: answer, fields=["$.url"])
    async with Bed(checks=[build]) as bed:
        assert '$.url: "https://ci.test/7"' in (await bed.call("run_check", check="build")).result
        await bed.watch(check="build", condition="@.state == 'done'")
        assert "build: A build. Fields: @.url." in bed.agent.turns[0].briefing
        answer["state"] = "done"
        [post] = await bed.wait(minutes=1)
    assert post.endswith('Now: $.state: "done"\n$.url: "https://ci.test/7"')


async def test_each_alert_of_a_group_is_tested_by_itself(bed):
    condition = "@.alerts[?@.labels.alertname == 'Disk' && @.status == 'resolved']"
    await bed.watch(event="deploy", condition=condition)

    def group(**states):
        return {"alerts": [{"labels": {"alertname": n}, "status": s} for n, s in states.items()]}

    assert await emit(bed, group(Cpu="resolved", Disk="firing")) == 0
    assert await emit(bed, group(Cpu="firing", Disk="resolved")) == 1
    [post] = await bed.wait(minutes=1)
    assert post.endswith('$.alerts[1].labels.alertname: "Disk"\n$.alerts[1].status: "resolved"')


async def test_contains_and_a_condition_must_both_hold(bed):
    await bed.watch(event="deploy", contains="billing", condition="@.ok == true")
    bodies = [{"ok": True}, {"ok": False, "app": "billing"}, {"ok": True, "app": "billing"}]
    assert [await emit(bed, body) for body in bodies] == [0, 0, 1]


async def test_an_event_is_tested_only_by_the_watches_that_it_can_match(each_database, monkeypatch):
    bed, tested, find = each_database, [], Sight.find
    for number in range(12):
        wanted = f"@.repo.id == 5 && @.number == {number} && (@.a == 1 || @.b == 1)"
        await bed.watch(thread=f"web:{number}", event="deploy", condition=wanted)
    await bed.watch(event="deploy", condition="@.number > 100")
    monkeypatch.setattr(Sight, "find", lambda s, w: tested.append(w.condition) or find(s, w))
    assert await emit(bed, {"repo": {"id": 5}, "number": 7.0, "b": 1}) == 1
    assert len(tested) == 2
    await bed.settle()
    assert [turn.thread for turn in bed.agent.wakes] == ["web:7"]


async def test_a_deadline_does_not_read_the_days_events_again(bed, monkeypatch):
    await bed.watch(event="deploy", condition="@.number == 1", until="1h")
    for number in range(2, 6):
        await emit(bed, {"number": number})
    monkeypatch.setattr(Sight, "find", lambda *_: pytest.fail("it read an event again"))
    assert "has not arrived" in (await bed.wait(hours=1))[0]


VALUES = st.sampled_from([0, 1, 1.0, 2.5, True, False, None, "1", "é", "it's"])
NAMES = st.sampled_from(["a", "b", "c d"])
DOCUMENTS = st.recursive(
    VALUES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner), max_leaves=8
)
PATHS = st.lists(NAMES.map(lambda n: f"['{n}']") | st.just("[0]"), max_size=2).map("".join)
COMPARISONS = st.builds(
    "@{} {} {}".format, PATHS, st.sampled_from(["==", "==", "!=", "<"]), VALUES.map(json.dumps)
)
CONDITIONS = st.recursive(
    COMPARISONS,
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from(["&&", "||"]), inner)
        | st.builds("!({})".format, inner)
        | st.builds("@{}[?{}]".format, PATHS, inner)
    ),
    max_leaves=4,
)


@settings(max_examples=400)
@given(CONDITIONS, st.lists(DOCUMENTS, min_size=5, max_size=5))
def test_looking_up_never_misses_a_watch_whose_condition_holds(condition, documents):
    paths, values = lookup.keys_of(condition)
    for document in documents:
        conditions.show(conditions.parse(condition).paths, document)
        if paths and conditions.parse(condition).holds([document]):
            assert values in lookup.values_of(document, paths)


PIECES = [*"@$.[]()?!*,:'\"\\ a1-", "==", "&&", "||", "..", "1e999", "true", "length(", "\ud800"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=10).map("".join))
def test_any_text_is_a_condition_or_a_clear_error(text):
    try:
        condition = conditions.parse(text)
    except ValueError as error:
        assert "condition" in str(error)
    else:
        lookup.keys_of(text)
        conditions.show(condition.paths, {"a": [1]})
        assert condition.holds([]) is False


async def test_a_bare_path_is_refused_unless_a_sample_shows_that_it_is_no_boolean(bed):
    assert "== true" in await bed.refusal(event="deploy", condition="@.number == 1 && @.merged")
    await bed.watch(event="deploy", condition="count(@.error) == 1")
    assert (await emit(bed, {}), await emit(bed, {"error": None})) == (0, 1)


async def test_a_long_id_is_not_taken_for_its_neighbour(bed):
    await bed.watch(event="deploy", condition="@.id == 1234567890123456789")
    assert await emit(bed, {"id": 1234567890123456768}) == 0
    assert await emit(bed, {"id": 1234567890123456789}) == 1


async def test_the_values_of_a_negated_filter_are_shown(bed):
    await bed.watch(event="deploy", condition="@.jobs[?!(@.state == 'ok')]")
    await emit(bed, {"jobs": [{"state": "failed"}]})
    assert '$.jobs[0].state: "failed"' in (await bed.wait(seconds=1))[0]


async def test_a_large_body_is_tested_off_the_event_loop(bed, monkeypatch):
    await bed.watch(event="deploy", condition="@.jobs[?@.state == 'failed']")
    await bed.settle()
    threads, find = set(), Sight.find

    def noted(sight, watch):
        threads.add(threading.current_thread())
        return find(sight, watch)

    monkeypatch.setattr(Sight, "find", noted)
    await emit(bed, {"jobs": [{"state": "ok"}] * 5_000 + [{"state": "failed"}]})
    assert "$.jobs[5000].state" in (await bed.wait(seconds=1))[0]
    assert threads and threading.current_thread() not in threads
