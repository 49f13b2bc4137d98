import pytest


@pytest.fixture(params=["get_linear_issue", "linear_issue_state"])
async def look_up(request, linear, start, thread):
    channel = (await start(linear.app_settings, readable_teams=["ops"])).channel
    lookups = {lookup.name: lookup for lookup in (*channel.tools(), *channel.checks())}
    return lambda identifier: lookups[request.param].run(thread, identifier)


@pytest.mark.parametrize("team", ["ENG", "OPS"])
async def test_the_own_team_and_listed_teams_can_be_read(linear, look_up, team):
    other = linear.issue(team=team, state={"name": "In Review", "type": "started"})
    assert "In Review (started)" in await look_up(f" {other['identifier'].lower()} ")


async def test_another_teams_issue_looks_like_one_that_does_not_exist(linear, look_up):
    with pytest.raises(LookupError) as missing:
        await look_up("HR-1")
    linear.issue("Salaries", team="HR")
    with pytest.raises(LookupError) as hidden:
        await look_up("HR-1")
    assert str(hidden.value) == str(missing.value)


async def test_an_old_identifier_does_not_reach_into_another_team(linear, look_up):
    linear.move(linear.issue("Salaries"), "HR")
    with pytest.raises(LookupError, match="no ENG-2 in the teams"):
        await look_up("ENG-2")


async def test_the_own_team_is_where_the_threads_issue_is_now(linear, issue, look_up):
    linear.issue()
    linear.move(issue, "WEB")
    assert "In Progress" in await look_up("WEB-1")
    with pytest.raises(LookupError, match="OPS, WEB"):
        await look_up("ENG-2")


async def test_only_identifiers_are_taken(issue, look_up):
    for argument in (issue["id"], "", 'ENG-1") { id }'):
        with pytest.raises(LookupError, match="such as ENG-123"):
            await look_up(argument)


async def test_the_check_changes_only_with_the_state(linear, app, issue, thread):
    [check] = app.channel.checks()
    before = await check.run(thread, "ENG-1")
    issue.update(title="Renamed", assignee=None)
    linear.move(issue, "WEB")
    assert await check.run(thread, "ENG-1") == before
    linear.close(issue)
    assert await check.run(thread, "ENG-1") == "Done (completed)"
