"""The robot's heartbeats, timed on the wire, while a whole class asks `serve` for a hint at once.

python -m benchmarks.hints
"""

import itertools
import json
import select
import socket
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from robodrive.wire.session import HEARTBEAT_S
from tests.support.classroom import Client, eventually
from tests.support.cli import cli_started
from tests.support.emulator import emulated

BOARD = "four-corners"
"""The bundled turtles board that takes longest to solve."""
PUPILS = 25
IDLE_S = 5
LATE_TARGET_S = 0.05
"""A robot holds after 500 ms of silence, so this leaves a wide margin."""


@contextmanager
def tapped(link):
    """A link that passes everything on, and the times at which bytes went towards the robot."""
    address, times_s = urlsplit(link), []

    def pass_on():
        host = listener.accept()[0]
        robot = socket.create_connection((address.hostname, address.port))
        with host, robot, suppress(ConnectionError):
            other_end = {host: robot, robot: host}
            for end in other_end:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                for end in select.select(list(other_end), [], [])[0]:
                    if end is host:
                        times_s.append(time.monotonic())
                    if not (data := end.recv(4096)):
                        return
                    other_end[end].sendall(data)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=pass_on, daemon=True).start()
        yield f"socket://127.0.0.1:{listener.getsockname()[1]}", times_s


def get_hint(pupil):
    pupil.act("hint")
    state = pupil.state
    while "card" not in (hint := state["mats"][0]["hint"]):
        assert hint["text"] == "Thinking...", hint
        state = pupil.ask(f"state?after={state['version']}")[1]


def longest_gap_s(times_s, work):
    first = len(times_s) - 1
    work()
    done = len(times_s)
    eventually(lambda: len(times_s) > done)
    return max(later - earlier for earlier, later in itertools.pairwise(times_s[first:]))


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        emulated(BOARD) as emulator,
        tapped(emulator.links["beep"]) as (link, times_s),
        ThreadPoolExecutor(PUPILS) as tablets,
    ):
        fleet = f"{folder}/fleet.toml"
        with open(fleet, "w") as file:
            file.write(f'[robots.beep]\nlink = "{link}"\nmake = "rover"\n')
        serve = ["serve", BOARD, "--port", 0, "--lan", "--address", "127.0.0.1", "--json", "--yes"]
        with cli_started(*serve, "--fleet", fleet, "--folder", folder) as server:
            links = json.loads(server.stdout.readline())
            teacher = Client(links["teacher"])
            teacher.at_rest()
            pupils = [Client(links["pupils"], tablet) for tablet in range(PUPILS)]
            idle_s = longest_gap_s(times_s, lambda: time.sleep(IDLE_S))
            began_s = time.monotonic()
            busy_s = longest_gap_s(times_s, lambda: list(tablets.map(get_hint, pupils)))
            print(f"{PUPILS} hints took {time.monotonic() - began_s:.1f} s in all.")
    print(
        f"Longest gap between heartbeats, due every {HEARTBEAT_S * 1000:.0f} ms: "
        f"{idle_s * 1000:.0f} ms idle, {busy_s * 1000:.0f} ms during the hints."
    )
    return int(busy_s > HEARTBEAT_S + LATE_TARGET_S)


if __name__ == "__main__":
    sys.exit(main())
