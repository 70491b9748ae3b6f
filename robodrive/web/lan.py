"""The pupils' link: this computer's address on the school's network, and a token."""

from __future__ import annotations

import secrets
from collections.abc import Iterable
from ipaddress import IPv4Address

import ifaddr
import segno

from robodrive.errors import InputError
from robodrive.text import Message, quoted

_TOKEN_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
"""None that look alike, for a tablet with no camera."""
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "tun", "utun", "tailscale")


def new_token() -> str:
    return "".join(secrets.choice(_TOKEN_LETTERS) for _ in range(10))


def qr_rows(link: str) -> list[str]:
    """Each row as noughts and ones, with no border."""
    return ["".join(map(str, row)) for row in segno.make_qr(link, error="m").matrix]


def pupils_address(given: str | None) -> str:
    if given is None:
        adapters = ifaddr.get_adapters()
        found = [(a.nice_name, ip.ip) for a in adapters for ip in a.ips if isinstance(ip.ip, str)]
        return likeliest(found)
    try:
        address = IPv4Address(given)
    except ValueError:
        address = IPv4Address(0)
    if address.is_unspecified:
        raise InputError("bad-usage", Message("web.bad-address", address=quoted(given)))
    return str(address)


def likeliest(addresses: Iterable[tuple[str, str]]) -> str:
    """Of each adapter's name and address. One that the internet could reach is never chosen."""
    ranked = [
        (name.lower().startswith(_VIRTUAL) or "virtual" in name.lower(), index, text)
        for index, (name, text) in enumerate(addresses)
        if (address := IPv4Address(text)).is_private
        and not (address.is_loopback or address.is_link_local or address.is_unspecified)
    ]
    if not ranked:
        raise InputError("no-network", Message("web.no-network"))
    return min(ranked)[2]
