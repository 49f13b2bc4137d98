"""What `doctor` says of outages and of the fallback."""

from datetime import UTC, datetime, timedelta

from tests.support.fake_model import Fail, schedule


async def test_it_shows_an_outage_and_then_its_end(checkback, start, model, tmp_path):
    url = f"sqlite:///{tmp_path}/bot.db"
    bed = await start(database_url=url, start=datetime.now(UTC) - timedelta(minutes=30))
    model.otherwise = Fail(429, "insufficient_quota")
    await bed.say("Hello")
    await bed.advance(minutes=10)
    during = await checkback("doctor", CHECKBACK_DATABASE_URL=url)
    assert "FAULT  Outage: The model scripted is down" in during.output
    assert "its credit or quota is spent" in during.output

    model.otherwise = "Back."
    await bed.advance(minutes=10)
    after = await checkback("doctor", CHECKBACK_DATABASE_URL=url)
    assert "ok     Outage: The model scripted is back" in after.output


async def test_it_tries_the_fallback_too(checkback, model):
    model.otherwise = lambda asked: Fail(404) if asked["model"] == "spare" else schedule()
    environment = model.environment | {"CHECKBACK_FALLBACK_MODEL": "spare"}
    result = await checkback("doctor", "--dev", **environment)
    assert "FAULT  Model spare: it answered HTTP 404" in result.output
