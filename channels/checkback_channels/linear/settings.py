"""Linear's settings, and how it plugs into the bot."""

import re
from collections.abc import Mapping
from typing import ClassVar

from pydantic import SecretStr

from checkback_channels.protocol import Channel
from checkback_channels.registration import ChannelSettings
from checkback_channels.sections import HttpUrl, reveal


class LinearSettings(ChannelSettings):
    """The table `[linear]`."""

    api_key: SecretStr | None = None
    client_id: str | None = None
    client_secret: SecretStr | None = None
    webhook_secret: SecretStr | None = None
    api_url: HttpUrl | None = None
    name: str | None = None
    readable_teams: list[str] = []  # noqa: RUF012  (pydantic copies defaults)

    channel_name = "linear"
    variables: ClassVar[Mapping[str, str]] = {
        "LINEAR_API_KEY": "api_key",
        "LINEAR_CLIENT_ID": "client_id",
        "LINEAR_CLIENT_SECRET": "client_secret",
        "LINEAR_WEBHOOK_SECRET": "webhook_secret",
        "LINEAR_API_URL": "api_url",
    }
    variables_help = """\
# Linear: the webhook secret, with an OAuth client or an API key.
#LINEAR_WEBHOOK_SECRET=
#LINEAR_CLIENT_ID=
#LINEAR_CLIENT_SECRET=
#LINEAR_API_KEY=
"""
    example_destinations = ("linear:ENG",)

    @property
    def has_credentials(self) -> bool:
        return bool(self.api_key or self.client_id or self.client_secret)

    @property
    def remote_url(self) -> str | None:
        return self.api_url

    def build(self) -> Channel:
        from checkback_channels.linear.channel import LinearChannel

        return LinearChannel(
            webhook_secret=reveal(self.webhook_secret) or "",
            api_key=reveal(self.api_key),
            client_id=self.client_id,
            client_secret=reveal(self.client_secret),
            api_url=self.api_url,
            mention_name=self.name,
            readable_teams=self.readable_teams,
        )

    def missing_credentials(self) -> str | None:
        return "LINEAR_API_KEY, or the OAuth client's pair" if self.webhook_secret else None

    @classmethod
    def destination_meant(cls, word: str) -> str:
        return f"linear:{word.upper()}"

    @classmethod
    def destination_fix(cls, pattern: str) -> str | None:
        from checkback_channels.linear.issues import TEAM_KEY

        rest = pattern.partition(":")[2]
        as_key = re.sub(r"\[.+?\]|[*?]", "A", rest) if "*" in rest else rest
        if TEAM_KEY.fullmatch(as_key):
            return None
        key = re.search(r"[A-Z0-9*]+", rest.upper())  # ENG-123 is an issue of the team ENG
        if key and TEAM_KEY.fullmatch(key[0].replace("*", "A")):
            return f"linear:{key[0]}"
        return "a team's key, as in linear:ENG"
