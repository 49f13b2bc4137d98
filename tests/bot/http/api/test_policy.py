import pytest

PATH = "/api/admin/policy"


@pytest.mark.parametrize("key", ["allowed_destinations", "quiet_hours_exempt"])
async def test_a_mistaken_destination_is_refused_and_an_unknown_one_is_warned_of(site, key):
    refused = await site.admin.ask("PATCH", PATH, json={key: ["slack:deploys"]})
    assert refused.status == 400 and "Did you mean #deploys" in await refused.text()
    assert "Checkback-Warning" not in (await site.admin.ask("GET", PATH)).headers

    saved = await site.admin.ask("PATCH", PATH, json={key: ["forum:café"]})

    assert (await saved.json())[key] == ["forum:café"]
    assert saved.headers["Checkback-Warning"].startswith(f"{key}: 'forum:caf")
