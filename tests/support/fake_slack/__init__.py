"""A Slack on loopback: its server, its rules, a workspace and the people in it."""

from tests.support.fake_slack.server import FakeSlack, Fault, rate_limit

__all__ = ["FakeSlack", "Fault", "rate_limit"]
