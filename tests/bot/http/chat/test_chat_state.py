"""What the chat page is sent and can do, on both databases."""

from checkback_scheduler.model.values import WebMessage
from tests.bot.http.site import next_event


async def look(visitor, **query):
    """The messages' positions, and the state that follows them."""
    positions = []
    async with await visitor.open("GET", "/chat/live", params=query) as stream:
        while "id" in (event := await next_event(stream)):
            positions.append(int(event["id"]))
    return positions, event["data"]


async def post(site, thread, count):
    for number in range(count):
        now = site.runtime.clock.now()
        message = WebMessage(thread, f"{thread}/{number}", "agent", "News.", False, now)
        await site.runtime.store.feed.add(message)


async def test_posts_are_unread_until_their_owner_has_seen_them(start, database_url):
    site = await start(database_url=database_url)
    ada = await site.person("ada")
    long, short = await ada.new_thread(), await ada.new_thread()
    await post(site, long, 101)
    await post(site, short, 1)
    positions, state = await look(ada, thread=long)
    assert (len(positions), state["unread"]) == (101, {long: 101, short: 1})

    for reader, position in [(ada, positions[-3]), (ada, positions[0]), (site.admin, 2**62)]:
        await reader.api("POST", f"/chat/threads/{long}/read?position={position}")
    assert (await look(ada))[1]["unread"] == {long: 2, short: 1}

    latest_only = (await look(ada, threads=1))[1]["parts"]["threads"]
    assert (short in latest_only, long in latest_only) == (True, False)
    assert "Show older" in latest_only


async def test_a_jump_lands_on_the_next_follow_up(start, database_url):
    site = await start(dev=True, database_url=database_url)
    thread = await site.admin.new_thread()
    assert (await site.admin.ask("POST", "/chat/jump")).status == 409
    for minutes in (600, 60):
        added = await site.bot.follow_ups.add("Look.", thread=thread, delay_minutes=minutes)
    await site.admin.api("POST", "/chat/jump")
    await site.admin.messages(thread, at_least=1)
    assert 0 <= (site.runtime.clock.now() - added.follow_up.due_at).total_seconds() < 600


async def test_a_button_reaches_only_an_active_follow_up_of_its_own_thread(site):
    ada, bob = await site.person("ada"), await site.person("bob")
    hers, his = await ada.new_thread(), await bob.new_thread()
    id = (await site.bot.follow_ups.add("Look.", thread=hers, delay_minutes=60)).follow_up.id
    for visitor, thread, status in [(bob, his, 404), (ada, hers, 204), (ada, hers, 409)]:
        path = f"/chat/threads/{thread}/follow-ups/{id}?action=cancel"
        assert (await visitor.ask("POST", path)).status == status
