"""What Slack says of the installation, a user or a conversation, as plain values."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from checkback_channels.slack import ids
from checkback_channels.slack.client import errors
from checkback_channels.values import Json


@dataclass(frozen=True)
class Identity:
    """The installation: the bot's own user, and the workspace and organisation it is in."""

    user: str
    team: str | None = None
    enterprise: str | None = None
    bot: str | None = None
    name: str = "checkback"

    def wrote(self, message: Json) -> bool:
        return message.get("user") == self.user or message.get("bot_id", "") == self.bot

    def is_home(self, team: str) -> bool:
        return team in (self.team, self.enterprise)


@dataclass(frozen=True)
class User:
    """A member of the workspace, or a visitor to it."""

    name: str
    timezone: str | None
    active: bool
    admin: bool
    guest: bool
    external: bool
    bot: bool
    full_name: str = ""


@dataclass(frozen=True)
class Conversation:
    """The defaults are the careful guess, for one that Slack will not describe."""

    name: str = ""
    shared: bool = True
    confidential: bool = True
    gone: str | None = None
    label: str | None = None
    """For admins. Unlike `name`, which a model may read, a private channel has one too."""


def user_from(user_id: str, user: Json, me: Identity) -> User:
    profile, team = user.get("profile") or {}, user.get("team_id")
    name = profile.get("display_name") or profile.get("real_name") or user.get("real_name")
    organisation = (user.get("enterprise_user") or {}).get("enterprise_id")
    colleague = not team or me.is_home(team) or bool(organisation and me.is_home(organisation))
    return User(
        name=" ".join((name or user.get("name") or user_id).split()),
        timezone=_known_zone(user.get("tz")),
        active=not user.get("deleted"),
        admin=_is_admin(user, me),
        guest=bool(user.get("is_restricted") or user.get("is_ultra_restricted")),
        external=bool(user.get("is_stranger")) or not colleague,
        bot=bool(user.get("is_bot")) or user_id in ids.SYSTEM_USERS,
        full_name=profile.get("real_name") or user.get("real_name") or "",
    )


def conversation_from(info: Json) -> Conversation:
    private = any(info.get(flag) for flag in ("is_private", "is_mpim", "is_im"))
    return Conversation(
        name="" if private else info.get("name", ""),
        shared=bool(info.get("is_ext_shared") or info.get("is_pending_ext_shared")),
        confidential=private,
        gone=_why_unusable(info),
        label=f"#{info['name']}" if info.get("name") and not info.get("is_mpim") else None,
    )


def _is_admin(user: Json, me: Identity) -> bool:
    """The flags are also set for the admins of other workspaces."""
    team, in_grid = user.get("team_id"), user.get("enterprise_user") or {}
    if team and team == me.team:
        return _has_admin_flag(user)
    # On Enterprise Grid, an owner's `team_id` can be missing or the organisation's.
    of_the_organisation = not team or team in (me.enterprise, in_grid.get("enterprise_id"))
    member = of_the_organisation and me.team in (in_grid.get("teams") or ())
    return member and (_has_admin_flag(user) or _has_admin_flag(in_grid))


def _has_admin_flag(record: Json) -> bool:
    return any(record.get(flag) for flag in ("is_admin", "is_owner", "is_primary_owner"))


def _why_unusable(info: Json) -> str | None:
    if info.get("is_archived"):
        return str(errors.gone("is_archived"))
    return str(errors.gone("not_in_channel")) if info.get("is_member") is False else None


def _known_zone(name: str | None) -> str | None:
    try:
        return ZoneInfo(name).key if name else None
    except (KeyError, ValueError, OSError):
        return None
