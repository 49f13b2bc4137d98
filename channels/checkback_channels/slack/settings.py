"""Slack's settings, and how it plugs into the bot."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from pydantic import SecretStr

from checkback_channels.protocol import Channel
from checkback_channels.registration import ChannelSettings
from checkback_channels.sections import HttpUrl, reveal
from checkback_channels.slack.ids import DM_DESTINATION
from checkback_channels.values import Destination, matches

# A word for direct messages, a DM's or a user's id, or a handle.
_LIKE_DIRECT = r"(?i)(dm|im)s?\*?|direct(.?messages?)?|[DUW][0-9][A-Z0-9]*|[DUW]\*|@.*"


class SlackSettings(ChannelSettings):
    """The table `[slack]`."""

    bot_token: SecretStr | None = None
    signing_secret: SecretStr | None = None
    app_token: SecretStr | None = None
    api_url: HttpUrl | None = None

    channel_name = "slack"
    variables: ClassVar[Mapping[str, str]] = {
        "SLACK_BOT_TOKEN": "bot_token",
        "SLACK_SIGNING_SECRET": "signing_secret",
        "SLACK_APP_TOKEN": "app_token",
        "SLACK_API_URL": "api_url",
    }
    variables_help = """\
# Slack: the bot token, with the app token (Socket Mode) or the signing secret (HTTP).
#SLACK_BOT_TOKEN=
#SLACK_APP_TOKEN=
#SLACK_SIGNING_SECRET=
"""
    default_destinations = (DM_DESTINATION,)
    example_destinations = (DM_DESTINATION, "slack:C0123")
    example_spelling = "#deploys"
    example_person = "slack:U0123"

    @property
    def has_credentials(self) -> bool:
        return bool(self.bot_token or self.app_token)

    @property
    def remote_url(self) -> str | None:
        return self.api_url

    def build(self) -> Channel:
        from checkback_channels.slack.channel import SlackChannel

        return SlackChannel(
            bot_token=reveal(self.bot_token) or "",
            signing_secret=reveal(self.signing_secret),
            app_token=reveal(self.app_token),
            api_url=self.api_url,
        )

    def missing_credentials(self) -> str | None:
        return "SLACK_BOT_TOKEN" if self.signing_secret else None

    @classmethod
    def destination_meant(cls, word: str) -> str:
        return f"#{word}"

    @classmethod
    def destination_fix(cls, pattern: str) -> str | None:
        rest = pattern.partition(":")[2]
        id_form = r"[CG*?\[][A-Z0-9_*?\[\]!-]*" if "*" in rest else r"[CG][A-Z0-9_]+"
        if re.fullmatch(id_form, rest) or matches([pattern], Destination(DM_DESTINATION)):
            return None
        place = re.split(r"[:,]", rest)[0].strip()  # a thread's id has its root after the channel
        if re.fullmatch(_LIKE_DIRECT, place):
            return DM_DESTINATION
        if found := re.fullmatch(r"(?i)#?([CG](?:[0-9][A-Z0-9*]*|\*))", place):
            return f"slack:{found[1].upper()}"
        if "*" in place or not place:
            return "slack:*"
        return f"#{place.lstrip('#').lower()}, or that channel's id"

    @classmethod
    def policy_warning(cls, patterns: Sequence[str]) -> str | None:
        only_direct = list(patterns) == [DM_DESTINATION]
        return "in Slack, follow-ups are allowed only in DMs" if only_direct else None

    @classmethod
    def commands(cls) -> Sequence[Callable[..., None]]:
        from checkback_channels.slack.commands import manifest

        return [manifest]
