"""What must hold in the moments around a halt."""

import asyncio

import pytest

from robodrive.control.session import Session
from robodrive.devices.options import DriveOptions
from robodrive.errors import DeviceError, InputError
from robodrive.executor.events import Finished, Halted, Sending
from robodrive.executor.journal import JournalWriter, load_journal
from robodrive.files.board import parse_board
from robodrive.sim.clock import run_virtual
from tests.support.crowds import drive_game
from tests.support.games import trace_of, turtles_board
from tests.support.language import matching

pytestmark = pytest.mark.usefixtures("language")

LANE = turtles_board(".I.J")


def in_session(scenario, program="L", person=None):
    async def main():
        async with Session(
            parse_board(LANE), DriveOptions(referee=False), person=person
        ) as session:
            await session.begin()
            await scenario(session, lambda: session.follow(*trace_of(LANE, program).turns[0]))
            return session

    return run_virtual(main())


async def stopped_after(seconds, session, follow):
    following = asyncio.create_task(follow())
    await asyncio.sleep(seconds)
    await session.stop()
    with pytest.raises(DeviceError, match=matching("Stopped")):
        await following


def test_a_command_that_was_waiting_for_the_disk_is_not_sent_after_a_stop():
    async def scenario(session, follow):
        session._make_durable = lambda: asyncio.sleep(0.5)
        await stopped_after(0.49, session, follow)
        await asyncio.sleep(5)

    assert in_session(scenario).devices.world.devices["beep"].body.turned_mm == [0, 0]


def test_news_that_a_command_finished_is_not_lost_to_a_stop():
    async def scenario(session, follow):
        driver, stopped = session.drivers["beep"], asyncio.Event()

        async def finish_just_after_the_stop(action):
            await stopped.wait()
            await asyncio.sleep(0.05)

        async def stop():
            stopped.set()

        driver.perform, driver.stop = finish_just_after_the_stop, stop
        await stopped_after(1, session, follow)

    assert str(in_session(scenario).progress.bodies["beep"]) == "a1 north"


def test_a_cue_is_withdrawn_as_soon_as_the_run_is_stopped():
    happened = []

    async def person(cue):
        try:
            await asyncio.sleep(60)
        finally:
            happened.append("withdrawn")

    async def scenario(session, follow):
        async def slow_stop():
            await asyncio.sleep(1)
            happened.append("stopped")

        session.drivers["beep"].stop = slow_stop
        await stopped_after(3, session, follow)

    in_session(scenario, "X", person)
    assert happened == ["withdrawn", "stopped"]


def test_after_a_stop_nothing_moves_until_somebody_goes_on():
    async def scenario(session, follow):
        await stopped_after(0.8, session, follow)
        heard = []
        session.listeners.append(heard.append)
        with pytest.raises(DeviceError, match=matching("Stopped")):
            await session.carry_out()
        assert not any(isinstance(event, Sending) for event in heard)

    in_session(scenario)


def test_a_stop_at_rest_that_is_not_confirmed_ends_the_next_turn():
    async def scenario(session, follow):
        async def unconfirmed():
            raise DeviceError("stop-unconfirmed", "It did not confirm.")

        session.drivers["beep"].stop = unconfirmed
        await session.stop()
        with pytest.raises(DeviceError, match=matching("did not confirm")):
            await follow()

    assert in_session(scenario).progress.commands_done == 0


def test_a_run_counts_as_halted_though_the_journal_cannot_say_so():
    def full_disk(event):
        if isinstance(event, Finished | Halted):
            raise DeviceError("journal-failed", "The disk is full.")

    async def scenario(session, follow):
        session.log.journal = full_disk
        with pytest.raises(DeviceError, match=matching("full")):
            await follow()
        session.log.journal = None

    assert in_session(scenario).progress.halted.fault.code == "journal-failed"


def test_a_journal_that_has_grown_since_it_was_read_is_not_cut_back(tmp_path):
    path = tmp_path / "run.jsonl"
    drive_game(LANE, "L", journal=path)
    stale = load_journal(path)
    path.write_bytes(grown := path.read_bytes() + b"\n")
    with pytest.raises(InputError, match=matching("just added")):
        JournalWriter(path, stale)
    assert path.read_bytes() == grown
