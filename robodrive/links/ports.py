"""This computer's serial ports, and what it means when one will not open."""

from __future__ import annotations

import errno
import os
import re
import sys
from dataclasses import dataclass

from robodrive.errors import DeviceError
from robodrive.text import Message

_WINDOWS_ERROR = re.compile(r"Error\(\d+, .*, None, (\d+)\)")
"""pyserial keeps only the text of a Windows error. Its words are translated; its number is not."""
_WINDOWS_CODES = {2: "port-missing", 3: "port-missing", 5: "port-busy", 31: "port-driver"}
_POSIX_CODES = {
    errno.ENOENT: "port-missing",
    errno.ENODEV: "port-missing",
    errno.ENXIO: "port-missing",
    errno.EACCES: "port-permission",
    errno.EPERM: "port-permission",
    errno.EBUSY: "port-busy",
    errno.EAGAIN: "port-busy",
}
_MESSAGE_IDS = {
    "port-missing": "links.port-missing",
    "port-busy": "links.port-busy",
    "port-driver": "links.port-driver",
}
_RENUMBERED = re.compile(r"/dev/tty(USB|ACM)\d+")


@dataclass(frozen=True, slots=True)
class Port:
    device: str
    description: str = ""
    usb_socket: str | None = None


def usb_ports() -> list[Port]:
    """Built-in and Bluetooth ports are left out: no robot is on them, and some hang when opened."""
    from serial.tools import list_ports  # Under Wine it cannot be loaded, yet URLs work.

    found = sorted(port for port in list_ports.comports() if port.vid is not None)
    return [Port(port.device, port.description, port.location) for port in found]


def usb_socket_of(device: str) -> str | None:
    """Where a port is plugged in, if it is one whose name may change."""
    if not _RENUMBERED.fullmatch(device):
        return None
    return next((port.usb_socket for port in usb_ports() if port.device == device), None)


def port_at(usb_socket: str) -> str | None:
    return next((port.device for port in usb_ports() if port.usb_socket == usb_socket), None)


def is_busy(error: Exception) -> bool:
    return _code_of(error) == "port-busy"


def _code_of(error: Exception) -> str | None:
    if windows := _WINDOWS_ERROR.search(str(error)):
        return _WINDOWS_CODES.get(int(windows[1]))
    return _POSIX_CODES.get(getattr(error, "errno", None) or 0)


def explain(port: str, error: Exception) -> DeviceError:
    if port.lower().startswith(("socket://", "rfc2217://")):
        return DeviceError(
            "port-unreachable",
            Message("links.port-unreachable", port=port, reason=str(error.__context__ or error)),
        )
    code = _code_of(error)
    if code == "port-permission":
        return DeviceError(
            code, Message("links.port-permission", port=port, advice=_how_to_get_access(port))
        )
    if code is not None:
        return DeviceError(code, Message(_MESSAGE_IDS[code], port=port))
    return DeviceError("port-failed", Message("links.port-failed", port=port, reason=str(error)))


def _how_to_get_access(port: str) -> Message:
    if sys.platform != "win32":
        import grp

        try:
            group = grp.getgrgid(os.stat(port).st_gid)
        except (OSError, KeyError):
            pass
        else:
            if group.gr_gid != 0 and group.gr_gid not in os.getgroups():
                return Message("links.join-group", group=group.gr_name)
    return Message("links.ask-for-access")
