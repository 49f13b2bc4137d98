"""The settings that declare checks, events, MCP servers and the callback."""

# ruff: noqa: RUF012  (pydantic copies defaults)

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator
from yarl import URL

from checkback.settings.sections import Destinations, JsonPaths, Name, Seconds
from checkback_channels.sections import HttpUrl, Section, Token, Word

PLACEHOLDER = "{argument}"
SenderName = Literal[
    "github", "gitlab", "sentry", "vercel", "pagerduty", "grafana", "stripe", "standard"
]
Headers = dict[str, Annotated[str, AfterValidator(str.strip)]]


class CheckSettings(Section):
    """Without a `url`, it says where a built-in check, or one from code, may be used."""

    name: Name
    destinations: Destinations
    description: str = ""
    url: HttpUrl | None = None
    headers: Headers = Field({}, repr=False)
    json_path: str | None = None
    fields: JsonPaths = []

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.url is None:
            if self.headers or self.json_path:
                raise ValueError("headers and json_path need a url")
        elif not self.description.strip():
            raise ValueError("add a description: it is all that an agent knows of the check")
        elif not re.match(r"https?://[^/?#{}@$]+([/?]|$)", self.url) or not URL(self.url).host:
            raise ValueError(f"the url needs a fixed host; {PLACEHOLDER} may come only after it")
        elif "{" in self.url.replace(PLACEHOLDER, ""):
            raise ValueError(f"the url's only placeholder is {PLACEHOLDER}; secrets go in headers")
        return self


class EventSettings(Section):
    """One of `[[events]]`: a name that watches can wait on, and where they may."""

    name: Name
    description: str
    destinations: Destinations
    sender: SenderName | None = None
    secret: Token | None = None
    fields: JsonPaths = []

    @field_validator("sender", mode="before")
    @classmethod
    def _in_any_case(cls, sender: object) -> object:
        return sender.strip().lower() if isinstance(sender, str) else sender

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if bool(self.sender) != bool(self.secret):
            raise ValueError('sender and secret go together, as in secret = "${WEBHOOK_SECRET}"')
        return self


class McpServerSettings(Section):
    """One of `[[mcp_servers]]`: how to reach it, and which agents get which of its tools."""

    name: Name
    agents: list[Name] = Field(min_length=1)
    tools: list[Word] = []
    people_only_tools: list[Word] = []
    approval_tools: list[Word] = []
    command: list[str] = []
    env: dict[str, str] = Field({}, repr=False)
    url: HttpUrl | None = None
    headers: Headers = Field({}, repr=False)
    timeout_seconds: Seconds = 30

    @property
    def allowed_tools(self) -> list[str]:
        return list(dict.fromkeys([*self.tools, *self.people_only_tools, *self.approval_tools]))

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either a command or a url")
        if (self.env and self.url) or (self.headers and self.command):
            raise ValueError("env goes with a command, and headers with a url")
        if not self.allowed_tools:
            raise ValueError(
                "list the tools that agents may use, in tools, people_only_tools or approval_tools"
            )
        return self


class CallbackSettings(Section):
    """The table `[callback]`: where the wakes of `app:` threads go."""

    url: HttpUrl | None = None
    secret: Token | None = None

    @field_validator("url")
    @classmethod
    def _has_a_host(cls, url: str | None) -> str | None:
        if url and (" " in url or not URL(url).host):
            raise ValueError("must be an address such as https://example.com/wakes")
        return url
