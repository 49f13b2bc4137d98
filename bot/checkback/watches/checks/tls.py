"""The built-in check of a host's TLS certificate."""

import asyncio
import ssl
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from yarl import URL

from checkback.core.tool import ToolError
from checkback.fetch.fetcher import Fetcher
from checkback_scheduler import Clock

NAME = "tls_certificate"
DESCRIPTION = (
    "The TLS certificate of a host, given as example.com or example.com:8443. Starts with "
    "'Valid', and gives the expiry date, or with 'Rejected', and gives the reason. Contains "
    "'expiring soon' in the last 14 days."
)
_SOON = timedelta(days=14)
_CONNECT_SECONDS = 8
# OpenSSL's words for these have "valid" in them, which a watch may be waiting for.
_REASONS = {9: "its start date is in the future"} | dict.fromkeys(
    (62, 64), "it was issued for another host"
)


class TlsCheck:
    """Its answer stays the same from day to day, so that it can be watched for a change."""

    def __init__(self, fetcher: Fetcher, clock: Clock) -> None:
        self._fetcher = fetcher
        self._clock = clock

    async def run(self, argument: str) -> str:
        host, port = _host_and_port(argument)
        for address in await self._fetcher.resolve(host, port):
            try:
                return self._describe(host, await self._certificate(address, host, port))
            except ssl.SSLCertVerificationError as error:
                reason = _REASONS.get(error.verify_code, error.verify_message.rstrip("."))
                return f"Rejected: the certificate of {host} fails: {reason}."
            except ssl.SSLError:
                return f"Rejected: {host} offers no certificate on port {port}."
            except OSError:
                continue
        raise ToolError(f"Could not connect to {host} on port {port}. It may be down.")

    @cached_property
    def _context(self) -> ssl.SSLContext:
        return ssl.create_default_context()

    async def _certificate(self, address: str, host: str, port: int) -> Any:
        async with asyncio.timeout(_CONNECT_SECONDS):
            transport, _ = await asyncio.get_running_loop().create_connection(
                asyncio.Protocol, address, port, ssl=self._context, server_hostname=host
            )
        certificate = transport.get_extra_info("peercert")
        transport.abort()
        return certificate

    def _describe(self, host: str, certificate: Any) -> str:
        ends = datetime.fromtimestamp(ssl.cert_time_to_seconds(certificate["notAfter"]), UTC)
        soon = " It is expiring soon." if ends - self._clock.now() < _SOON else ""
        return f"Valid: the certificate of {host} is good until {ends:%Y-%m-%d %H:%M} UTC.{soon}"


def _host_and_port(argument: str) -> tuple[str, int]:
    try:
        url = URL(argument if "://" in argument else f"https://{argument}")
        if url.raw_host:
            return url.raw_host.rstrip("."), url.explicit_port or 443
    except ValueError:
        pass
    raise ToolError("Give a host, such as example.com or example.com:8443.")
