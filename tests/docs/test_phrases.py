"""The words that the pages tell people to say are understood as the pages claim."""

from checkback.inbound.stop_words import says_stop
from tests.bot.agents.rules.chat import URL, Chat
from tests.docs.pages import quoted, rows

PAGE = "rule-based-agent.md"


def examples(page, *header):
    return [words for row in rows(page, *header).values() for words in quoted(row[header[-1]])]


async def test_the_rule_based_agent_sets_each_time_that_its_page_lists():
    kinds = rows(PAGE, "Kind", "Examples")
    endings = quoted(kinds.pop("Start, end and exceptions")["Examples"])
    times = [words for row in kinds.values() for words in quoted(row["Examples"])]
    unset = {}
    for time in [*times, *(f"every day at 9 {ending}" for ending in endings)]:
        reply = await (chat := Chat()).say(f"remind me {time} to stretch")
        unset |= {} if chat.pending else {time: reply}
    assert unset == {}


async def test_the_rule_based_agent_acts_on_each_request_about_a_page():
    requests = [words for words in examples(PAGE, "Say") if "URL" in words]
    ignored = {}
    for request in requests:
        reply = await (chat := Chat()).say(request.replace("URL", URL))
        ignored |= {} if chat.calls else {request: reply}
    assert len(requests) > 8 and ignored == {}


def test_each_way_to_say_stop():
    listed = examples("reply-windows.md", "Is STOP", "Such as")
    assert listed and [words for words in listed if not says_stop(words)] == []
