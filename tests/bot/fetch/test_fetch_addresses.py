"""Pure functions: nothing here opens a socket."""

from ipaddress import ip_address

import pytest

from checkback.fetch.guard import Listing, canonical_host, classify

KINDS = {
    "public": "8.8.8.8 172.32.0.1 2606:4700::1 ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::1",
    "loopback": "127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1",
    "unspecified": "0.0.0.0 :: ::ffff:0.0.0.0",
    "private": """10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.1 192.0.0.100
        198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 fe80::1 fe80::1%eth0 fc00::1 fec0::1
        ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::a00:1 64:ff9b::7f00:1
        64:ff9b:1::1 2002:a00:1::1 2002:7f00:1::1 2001::1 2001:db8::1""",
}


@pytest.mark.parametrize("kind", KINDS)
def test_addresses_are_classified(kind):
    addresses = KINDS[kind].split()
    assert {a: classify(ip_address(a)) for a in addresses} == dict.fromkeys(addresses, kind)


@pytest.mark.parametrize(
    "host",
    [
        "127.1",
        "2130706433",
        "0x7F000001",
        "0177.0.0.1",
        "127.0.0.1.",
        "[::ffff:7f00:1]",
        "１２７。１",
    ],
)
def test_every_spelling_of_an_address_is_that_address(host):
    assert canonical_host(host) == "127.0.0.1"


@pytest.mark.parametrize(
    ("entry", "host", "port", "covered"),
    [
        ("CI.test.", "ci.test", 81, True),
        ("ci.test", "a.ci.test", 80, False),
        ("ci.test:81", "ci.test", 81, True),
        ("ci.test:81", "ci.test", 80, False),
        ("*.ci.test", "a.b.ci.test", 80, True),
        ("*.ci.test", "ci.test", 80, False),
        ("*.ci.test", "notci.test", 80, False),
        ("bücher.test", "xn--bcher-kva.test", 80, True),
        ("0:0::1", "::1", 80, True),
        ("[::1]:81", "::1", 80, False),
    ],
)
def test_a_listing_covers_only_what_it_names(entry, host, port, covered):
    assert Listing.parse(entry).covers(host, port) is covered


@pytest.mark.parametrize("entry", ["", "*", "https://ci.test/", "10.0.0.0/8", "ci.test:http"])
def test_a_listing_that_could_never_match_is_an_error(entry):
    with pytest.raises(ValueError, match="no scheme or path"):
        Listing.parse(entry)
