"""The pupils' link: this computer's address on the school's network, and a token."""

from __future__ import annotations

import secrets
from collections.abc import Iterable
from functools import partial
from ipaddress import IPv4Address

import ifaddr
import segno

from robodrive.classroom.lesson import Classroom
from robodrive.classroom.records import Link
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


class Invitation:
    """The link that the class folder keeps, so that tablets stay joined through a restart."""

    def __init__(self, classroom: Classroom, host: str, ports: tuple[int, int]) -> None:
        self._classroom, self._host, self._ports = classroom, host, ports
        kept = classroom.record.link
        self._set(kept.token if kept else new_token())

    def renew(self) -> None:
        undo = partial(self._set, self.token)
        self._set(new_token())
        self._classroom.ways_back.offer(Message("classroom.new-link"), undo)

    def _set(self, token: str) -> None:
        self.token, self.link = token, f"http://{self._host}/{token}/"
        self._classroom.record.link = Link(token=token, ports=self._ports)
        self._classroom.invitation = {"link": self.link, "code": qr_rows(self.link)}
        for tablet in self._classroom.tablets:
            tablet.changes()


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
