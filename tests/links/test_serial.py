"""The serial link, over ptys and loopback sockets."""

import asyncio
import errno
import grp
import os
import socket
import termios
import threading
from types import SimpleNamespace

import pytest
import serial

from robodrive.devices.base import Setup
from robodrive.errors import DeviceError
from robodrive.links import ports
from robodrive.links import serial as serial_link
from robodrive.links.address import parse_link
from robodrive.links.base import Link
from robodrive.makes import all_makes
from robodrive.sim.clock import run_virtual
from tests.support.listener import Listener, until


class EchoPty:
    def __init__(self):
        self.far, self.near = os.openpty()
        self.path = os.ttyname(self.near)
        asyncio.get_running_loop().add_reader(self.far, self._echo)

    def _echo(self):
        os.write(self.far, os.read(self.far, 4096))

    def unplug(self):
        if self.far is not None:
            asyncio.get_running_loop().remove_reader(self.far)
            os.close(self.far)
            os.close(self.near)
            self.far = None


@pytest.fixture
async def pty():
    pty = EchoPty()
    yield pty
    pty.unplug()


async def failure(address):
    with pytest.raises(DeviceError) as caught:
        await Listener(address).open()
    return caught.value.problem


def fail_opening(monkeypatch, errors):
    real_open = serial.Serial.open

    def open_port(port):
        if error := next(errors, None):
            raise error
        real_open(port)

    monkeypatch.setattr(serial.Serial, "open", open_port)


async def test_every_byte_passes_over_a_pty_and_again_after_reopening(pty):
    threads = set(threading.enumerate())
    host = Listener(f"serial:{pty.path}?baud=115200")
    for _ in range(2):
        async with host:
            assert termios.tcgetattr(pty.near)[4] == termios.B115200
            await host.echoes(bytes(range(256)))
    await host.link.close()
    assert host.losses == []
    await until(lambda: set(threading.enumerate()) <= threads)


async def test_a_socket_url_carries_bytes_and_reports_its_end():
    async def echo_once(reader, writer):
        writer.write(await reader.readexactly(30))
        await reader.read(1)
        writer.close()

    async with await asyncio.start_server(echo_once, "127.0.0.1") as server:
        port = server.sockets[0].getsockname()[1]
        async with Listener(f"socket://127.0.0.1:{port}") as host:
            await host.echoes(bytes(range(30)))
            host.link.send(b"!")
            await until(lambda: host.losses)
    assert len(host.losses) == 1


async def test_a_flood_from_the_device_is_read_as_it_comes(pty):
    async with Listener(f"serial:{pty.path}") as host:
        await asyncio.to_thread(os.write, pty.far, bytes(100_000))
        await until(lambda: sum(map(len, host.chunks)) == 100_000)


async def test_a_stop_overtakes_a_backlog():
    async with Listener("loop://") as host:
        for _ in range(500):
            host.link.send(b"go" * 10)
        await until(lambda: host.chunks)
        host.link.send(b"stop", urgent=True)
        await until(lambda: b"".join(host.chunks).endswith(b"stop"))
    assert b"".join(host.chunks).count(b"go" * 10) < 50


async def test_unplugging_is_reported_once(pty):
    async with Listener(f"serial:{pty.path}") as host:
        pty.unplug()
        host.link.send(b"anyone there?")
        await until(lambda: host.losses)
        host.link.send(b"no")
    assert len(host.losses) == 1


async def test_a_termios_error_is_a_lost_link(pty, monkeypatch):
    def write(port, data):
        raise termios.error(5, "Input/output error")

    monkeypatch.setattr(serial.Serial, "write", write)
    async with Listener(f"serial:{pty.path}") as host:
        host.link.send(b"x")
        await until(lambda: host.losses)
    assert "Input/output error" in host.losses[0]


async def test_a_port_that_comes_back_under_a_new_name_is_followed(pty, monkeypatch):
    plugged = [ports.Port(pty.path, usb_socket="1-2")]
    monkeypatch.setattr(ports, "usb_ports", lambda: plugged)
    monkeypatch.setattr(ports, "_RENUMBERED", SimpleNamespace(fullmatch=bool))
    renamed = EchoPty()
    async with Listener(f"serial:{pty.path}") as host:
        pty.unplug()
        plugged[0] = ports.Port(renamed.path, usb_socket="1-2")
        await host.open()
        await host.echoes(b"found")
    renamed.unplug()


async def test_the_lines_are_set_before_the_port_opens(pty, monkeypatch):
    lines = []
    real_open = serial.Serial.open
    monkeypatch.setattr(
        serial.Serial, "open", lambda port: (lines.append((port.dtr, port.rts)), real_open(port))
    )
    for options in ("", "?dtr=off&rts=off"):
        async with Listener(f"serial:{pty.path}{options}"):
            pass
    assert lines == [(True, True), (False, False)]


async def test_a_locked_port_is_taken_once_it_is_let_go(pty):
    other = serial.Serial(pty.path, exclusive=True)
    asyncio.get_running_loop().call_later(0.5, other.close)
    async with Listener(f"serial:{pty.path}") as host:
        assert not other.is_open
        await host.echoes(b"mine now")


@pytest.mark.parametrize("make", ["rover", "root", "finch"])
def test_a_link_that_dies_at_its_first_read_is_not_taken_for_silence(make):
    class Dying(Link):
        address = "serial:COM3"

        async def open(self, on_data, on_lost):
            asyncio.get_running_loop().call_later(0.05, on_lost, "the port has gone (error 22)")

        def send(self, data, *, urgent=False):
            pass

        async def close(self):
            pass

    with pytest.raises(DeviceError, match="error 22") as caught:
        run_virtual(all_makes()[make].driver(Dying(), Setup()).connect())
    assert (caught.value.problem.code, "flash" in str(caught.value)) == ("link-lost", False)


@pytest.mark.parametrize(
    "busy",
    [
        serial.SerialException(errno.EBUSY, "Device or resource busy"),
        serial.SerialException("could not open port: PermissionError(13, 'Denied', None, 5)"),
    ],
    ids=["linux", "windows"],
)
async def test_a_busy_port_is_waited_for_but_not_for_ever(pty, monkeypatch, busy):
    errors = [busy, busy]
    fail_opening(monkeypatch, iter(lambda: errors.pop() if errors else None, False))
    async with Listener(f"serial:{pty.path}") as host:
        await host.echoes(b"free now")
    errors += [busy] * 100
    monkeypatch.setattr(serial_link, "BUSY_WAIT_S", 0.3)
    assert (await failure(f"serial:{pty.path}")).code == "port-busy"


async def test_no_permission_names_the_real_group(pty, monkeypatch):
    fail_opening(monkeypatch, iter([serial.SerialException(errno.EACCES, "Permission denied")]))
    monkeypatch.setattr(grp, "getgrgid", lambda gid: SimpleNamespace(gr_name="uucp", gr_gid=54321))
    problem = await failure(f"serial:{pty.path}")
    assert problem.code == "port-permission"
    assert "sudo usermod -aG uucp $USER" in problem.message
    assert "log out" in problem.message


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (
            "could not open port 'COM3': PermissionError(13, 'Zugriff verweigert', None, 5)",
            "port-busy",
        ),
        ("Cannot configure port: PermissionError(13, 'Un périphérique', None, 31)", "port-driver"),
        ("could not open port 'COM3': FileNotFoundError(2, 'No, none', None, 2)", "port-missing"),
    ],
)
def test_windows_errors_are_told_apart_by_number(text, code):
    assert ports.explain("COM3", serial.SerialException(text)).problem.code == code


async def test_what_is_no_port_is_explained(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        refused = await failure(f"socket://127.0.0.1:{unused.getsockname()[1]}")
    assert refused.code == "port-unreachable"
    assert (await failure(f"serial:{tmp_path}/nothing")).code == "port-missing"
    assert (await failure(f"serial:{tmp_path}/notes.txt")).code == "port-failed"
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("port", ["COM12", r"\\.\COM12", "/dev/cu.usbserial-110"])
def test_port_names_are_passed_on_unchanged(port):
    assert parse_link(f"serial:{port}").port == port
