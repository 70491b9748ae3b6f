"""What holds for every make in the registry, by its descriptor."""

import subprocess
import sys
from dataclasses import fields

import pytest

from robodrive.compiler.actions import Drive
from robodrive.devices.base import Setup
from robodrive.links.address import parse_link
from robodrive.makes import Lazy, Role, all_makes
from robodrive.sim.link import SimLink
from tests.support.bluez import BlueZ
from tests.support.cli import cli_process
from tests.support.language import english_left_in
from tests.support.makes import FLOOR_MAKES, READY_MADE, bench, virtual
from tests.support.nearby import ready_made, world_of


@pytest.mark.parametrize("name", all_makes())
def test_all_that_it_declares_is_there(name):
    make = all_makes()[name]
    for holder in filter(None, (make, make.workshop, make.flasher)):
        parts = [getattr(holder, field.name) for field in fields(holder)]
        assert all(callable(part.load()) for part in parts if isinstance(part, Lazy))
    assert make.driver(parse_link("loop://"), Setup()).make is make
    assert make.flasher is None or make.flasher.image.is_file()
    assert (make.sweep_mm > 0) == (make.role is Role.FLOOR_ROBOT)


@pytest.mark.parametrize("role", Role)
def test_a_role_has_one_default(role):
    assert sum(make.is_default for make in all_makes().values() if make.role is role) == 1


def test_listing_the_makes_loads_none_of_their_heavy_parts():
    program = "import sys, robodrive.makes as m; m.all_makes(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    heavy = {"driver", "emulator", "workshop", "sim", "wasmtime", "bleak", "serial"}
    assert [name for name in loaded if heavy.intersection(name.split("."))] == []


@pytest.mark.parametrize("name", READY_MADE)
def test_scan_finds_it_and_doctor_reaches_it(name):
    with BlueZ(world_of(beep=name)) as bluez:
        radio = bluez.add(ready_made("beep", name))
        [found] = cli_process("scan", "--no-serial", "--seconds", 1, "--json").record["robots"]
        examined = cli_process("doctor", "--robot", found["link"], "--json")
    assert (found["make"], found["name"]) == (name, radio.name)
    assert (examined.status, examined.record["robots"][0]["make"]) == (0, name), examined.out


@pytest.mark.parametrize("name", READY_MADE)
@pytest.mark.parametrize("carries_packets", [True, False])
@virtual
async def test_the_link_and_not_its_address_says_whether_packets_need_marking(
    name, carries_packets, monkeypatch
):
    monkeypatch.setattr(SimLink, "address", "other:robot" if carries_packets else "ble:robot")
    monkeypatch.setattr(SimLink, "carries_packets", carries_packets)
    async with bench(name) as robot:
        await robot.do(Drive(1))
        assert robot.pose == robot.planned
        assert all(data.endswith(b"\n") for data in robot.link.sent) != carries_packets


@pytest.mark.parametrize("name", FLOOR_MAKES)
@pytest.mark.parametrize("fault", ["bump=5", "flat-battery", "picked-up", "reboot", "drop=1000"])
@virtual
async def test_its_faults_are_in_the_readers_language(name, fault, language):
    async with bench(name) as robot:
        robot.suffer(f"{fault}@1")
        problem = await robot.fails(Drive(6))
    assert bool(english_left_in(problem.message)) == (language == "english"), problem
