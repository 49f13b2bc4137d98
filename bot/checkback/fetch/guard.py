"""Which addresses the bot may connect to on a model's say-so."""

import asyncio
import re
import socket
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Literal
from urllib.parse import urlsplit

from yarl import URL

Address = IPv4Address | IPv6Address
Resolver = Callable[[str, int], Awaitable[Sequence[str]]]
"""Gives the IP addresses of a host and port, or raises OSError."""

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# What `is_global` lets through in some or all Python versions.
_NOT_PUBLIC = [
    ip_network("168.63.129.16/32"),  # Azure's platform services
    ip_network("192.0.0.0/24"),
    ip_network("192.88.99.0/24"),
    ip_network("224.0.0.0/4"),
    ip_network("2001::/23"),
    ip_network("3fff::/20"),
]
_LISTING = re.compile(r"(\*\.)?(\[[0-9a-f:.]+\]|[\w.-]+)(?::([0-9]{1,5}))?", re.IGNORECASE)


class FetchError(Exception):
    """Why there is no page, in words for the model."""


def ip_literal(host: str) -> Address | None:
    """The address that a host spells, in any way that the system would accept."""
    with suppress(ValueError):
        address = ip_address(host)
        return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
    if re.fullmatch(r"[0-9a-fA-FxX.]+", host):
        with suppress(OSError):  # 127.1, 0x7f000001, 0177.0.0.1, 2130706433
            return IPv4Address(socket.inet_aton(host.rstrip(".")))
    return None


def classify(address: Address) -> Literal["public", "loopback", "unspecified", "private"]:
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped:
            return classify(address.ipv4_mapped)
        carried = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.sixtofour
        if carried:  # A gateway delivers these, so its loopback is not ours.
            return "public" if classify(carried) == "public" else "private"
    if address.is_loopback:
        return "loopback"
    if address.is_unspecified:
        return "unspecified"
    routed = address.version == 4 or address in _GLOBAL_UNICAST
    special = any(address in network for network in _NOT_PUBLIC)
    return "public" if routed and address.is_global and not special else "private"


def is_on_loopback(url: str | None) -> bool:
    return urlsplit(url or "").hostname in LOOPBACK_NAMES


def canonical_host(host: str) -> str:
    """One spelling for each host. Raises ValueError if it is none."""
    host = host.removeprefix("[").removesuffix("]")
    name = URL.build(scheme="http", host=host).raw_host or ""
    if address := ip_literal(name):
        return str(address)
    if not re.fullmatch(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?", name) or len(name) > 254:
        raise ValueError("not a host name")
    if name.replace(".", "").isdigit():
        raise ValueError("not an IP address")
    return name.rstrip(".")


@dataclass(frozen=True)
class Listing:
    """One entry of `allowed_hosts`."""

    host: str
    port: int | None
    subdomains: bool

    @classmethod
    def parse(cls, entry: str) -> "Listing":
        text = entry.strip()
        if text.count(":") > 1 and "[" not in text:
            text = f"[{text}]"
        if match := _LISTING.fullmatch(text):
            star, host, port = match.groups()
            with suppress(ValueError):
                return cls(canonical_host(host), int(port) if port else None, bool(star))
        raise ValueError(
            f"{entry!r} is not a host. Write it as ci.example.com, ci.example.com:8443 or "
            "*.example.com, with no scheme or path"
        )

    def covers(self, host: str, port: int) -> bool:
        named = host.endswith(f".{self.host}") if self.subdomains else host == self.host
        return named and self.port in (None, port)


async def system_resolver(host: str, port: int) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return [str(info[4][0]) for info in found]


class Guard:
    """Resolves a host, and passes only public addresses and those that the operator has listed."""

    def __init__(
        self, allowed_hosts: Sequence[str], allow_loopback: bool, resolver: Resolver | None
    ) -> None:
        self._listings = [Listing.parse(entry) for entry in allowed_hosts]
        self._open_kinds = {"public", "loopback"} if allow_loopback else {"public"}
        self._resolver = resolver or system_resolver

    async def vet(self, host: str, port: int, *, own_port: bool, listed: bool = True) -> list[str]:
        """The addresses of a canonical host that may be connected to; never empty.

        Unless `listed`, what the operator has listed does not count.
        """
        addresses = await self._look_up(host, port)
        if own_port:
            addresses = [a for a in addresses if classify(a) not in ("loopback", "unspecified")]
            if not addresses:
                raise FetchError(f"Refused: port {port} of {host} is the bot's own.")
        if not (listed and any(listing.covers(host, port) for listing in self._listings)):
            addresses = [a for a in addresses if classify(a) in self._open_kinds]
        if not addresses and not listed:
            raise FetchError(f"Refused: {host} is not a public address.")
        if not addresses:
            entry = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
            raise FetchError(
                f"Refused: {host} is not a public address. An operator can allow it by adding "
                f'"{entry}" to [fetch] allowed_hosts in checkback.toml.'
            )
        return [str(address) for address in addresses]

    async def _look_up(self, host: str, port: int) -> list[Address]:
        if literal := ip_literal(host):
            return [literal]
        try:
            answers = await self._resolver(host, port)
        except OSError:
            answers = []
        addresses = list(dict.fromkeys(filter(None, map(ip_literal, answers))))
        if not addresses:
            raise FetchError(f"Could not find the host {host}. Check its spelling.")
        return addresses
