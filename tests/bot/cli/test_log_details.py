"""The log says why a model's reply was not used."""

from checkback.cli.logs import privacy


async def test_the_log_says_that_a_reply_was_empty(bed, model, caplog):
    model.otherwise = ""
    await bed.say("Hello")
    said = [privacy.message(record) for record in caplog.records]
    assert "the agent failed: AgentFailed (the model's reply was empty)" in said
