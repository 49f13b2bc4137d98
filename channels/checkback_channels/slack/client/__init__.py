"""Calling Slack's Web API: one attempt a call, inside its limits, with what is learnt cached."""
