"""The three ways in (the admin token, an invite, a JWT) and the sessions that they open."""

import hmac
import math
import secrets
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from checkback.settings import Settings, reveal
from checkback.text import one_line
from checkback_scheduler import AccessToken, AccessTokens, Kind

Way = Literal["token", "invite", "jwt"]

# A host application can sign a new JWT at any time; a new invite takes an operator.
SESSION_LENGTH: dict[Way, timedelta] = {
    "token": timedelta(hours=12),
    "jwt": timedelta(hours=12),
    "invite": timedelta(days=30),
}
_AUDIENCE = "checkback"
_CLOCK_SKEW_SECONDS = 10


class Refused(ValueError):
    """In words for whoever tried."""


@dataclass(frozen=True)
class Identity:
    """Whom a token, an invite or a session stands for."""

    person: str
    name: str
    admin: bool = False
    until: float = math.inf
    """When the JWT that vouches for them stops working, in seconds since 1970."""


ADMIN = Identity("web:admin", "admin", admin=True)


def identity(id: str, name: str, admin: bool) -> Identity:
    if not (0 < len(id) <= 200 and id.isprintable()) or " " in id:
        raise Refused("A person's id is 1 to 200 characters, with no spaces.")
    if f"web:{id}" == ADMIN.person and not admin:
        raise Refused("The name `admin` belongs to the holder of the admin token.")
    return Identity(f"web:{id}", one_line(name) or id, admin)


def matches(given: str, secret: str | None) -> bool:
    return bool(secret) and hmac.compare_digest(_bytes(given), _bytes(secret or ""))


def digest(token: str, key: str = "") -> str:
    return hmac.new(_bytes(key), _bytes(token), "sha256").hexdigest()


def was_opened_by(session: str, invite: str) -> bool:
    return session.startswith(_invite_mark(invite))


class Credentials:
    """Checks what someone presents, and keeps invites and sessions. Only digests are stored."""

    def __init__(self, settings: Settings, tokens: AccessTokens) -> None:
        self.settings = settings
        self._tokens = tokens

    def read_jwt(self, token: str) -> Identity:
        import jwt  # with cryptography it takes 8 MB, and most bots never see a JWT

        secret = reveal(self.settings.secret)
        if not secret:
            raise Refused("Signed links are off, because CHECKBACK_SECRET is not set.")
        try:
            claims = jwt.decode(
                _bytes(token),
                secret,
                algorithms=["HS256"],
                options={"require": ["exp", "sub"], "verify_aud": False},
                leeway=_CLOCK_SKEW_SECONDS,
            )
        except jwt.ExpiredSignatureError:
            raise Refused("This link has expired. Go back and open it again.") from None
        except jwt.PyJWTError as error:
            raise Refused(f"This link is not valid: {error}") from None
        if claims.get("aud", _AUDIENCE) not in (_AUDIENCE, [_AUDIENCE]):
            raise Refused("This link was signed for another application.")
        who = identity(claims["sub"], str(claims.get("name") or ""), claims.get("admin") is True)
        return replace(who, until=int(claims["exp"]) + _CLOCK_SKEW_SECONDS)

    async def invite(self, who: Identity, lasts: timedelta) -> str:
        token = secrets.token_urlsafe(32)
        await self._tokens.add(_stored_token(digest(token), "invite", who, lasts))
        return token

    async def find_invite(self, token: str) -> AccessToken:
        if found := await self._tokens.find("invite", digest(token)):
            return found
        raise _spent_invite()

    async def sign_in(self, way: Way, proof: str) -> tuple[Identity, str]:
        """Who it is, and their new session's token."""
        token = (_invite_mark(proof) if way == "invite" else f"{way}.") + secrets.token_urlsafe(32)
        stored, tokens = self.session_digest(token), self._tokens
        if way == "invite":
            found = await self.find_invite(proof)
            who = Identity(found.person, found.name, found.admin)
            if not await tokens.exchange(
                found, _stored_token(stored, "session", who, SESSION_LENGTH[way])
            ):
                raise _spent_invite()
            return who, token
        if way == "token" and not matches(proof, reveal(self.settings.admin_token)):
            raise Refused("That is not the admin token.")
        who = ADMIN if way == "token" else self.read_jwt(proof)
        await tokens.add(_stored_token(stored, "session", who, SESSION_LENGTH[way]))
        return who, token

    async def find_session(self, token: str) -> Identity | None:
        found = await self._tokens.find("session", self.session_digest(token))
        return Identity(found.person, found.name, found.admin) if found else None

    async def sign_out(self, token: str) -> None:
        await self._tokens.remove(self.session_digest(token))

    def session_digest(self, token: str) -> str:
        """Keyed by the secret that opened the session, so that changing the secret ends it."""
        keys = {"token": self.settings.admin_token, "jwt": self.settings.secret}
        return digest(token, reveal(keys.get(token.partition(".")[0])) or "")


def _stored_token(stored: str, kind: Kind, who: Identity, lasts: timedelta) -> AccessToken:
    return AccessToken(stored, kind, who.person, who.name, who.admin, datetime.now(UTC) + lasts)


def _invite_mark(invite: str) -> str:
    """A used invite is deleted, so its session's token is what remembers it."""
    return f"invite.{digest(invite)[:16]}."


def _spent_invite() -> Refused:
    return Refused("This invite has been used, has expired or was revoked. Ask for a new one.")


def _bytes(text: str) -> bytes:
    return text.encode(errors="backslashreplace")
