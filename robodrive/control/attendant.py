"""Has cues done: by the person at the mat, by the simulator's stand-in for them, or by both."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from robodrive.compiler import wording
from robodrive.compiler.plan import Cue, Need, Placement
from robodrive.errors import Problem
from robodrive.executor.dispatch import Person
from robodrive.executor.events import Listener, Warned
from robodrive.executor.witnesses import Unplaced, Witnesses
from robodrive.model.grid import Pose
from robodrive.sim.person import SimulatedPerson
from robodrive.text import Message, lines, sentences, titled

_READING_S = 1.0
"""An answer that comes sooner is a double tap on the request before."""
_MOST_ASKS = 4


@dataclass(frozen=True, slots=True)
class Attendant:
    person: Person | None
    stand_in: SimulatedPerson | None
    witnesses: Witnesses
    emit: Listener
    attended: bool
    can_look: Callable[[str], bool]
    """Whether a person may put this robot back."""

    async def __call__(self, cue: Cue) -> None:
        """Lifting a robot to get at a token is no mishap, so it only has to be put back."""
        await self._have_done(cue)
        if cue.need is Need.STEP:
            return
        placed = {each.piece for each in cue.placements}
        lifted = await self.witnesses.lifted(lambda p: p not in placed and self.can_look(p))
        if lifted:
            places = wording.places(lifted, lifted)
            placements = tuple(Placement(piece, pose) for piece, pose in lifted.items())
            await self._have_done(Cue(places, Need.SET_UP, placements=placements))

    async def _have_done(self, cue: Cue) -> None:
        poses = {each.piece: each.pose for each in cue.placements if each.pose}
        unplaced: Mapping[str, Unplaced] = {}
        if self.person and (self.attended or cue.need is Need.STEP):
            unplaced = await self._ask(self.person, cue, {} if self.stand_in else poses)
        if self.stand_in:
            self.stand_in.carry_out(cue)
        astray = [piece for piece, how in unplaced.items() if how is Unplaced.ELSEWHERE]
        await self.witnesses.placed(poses, astray)
        for piece, how in unplaced.items():
            put = wording.put(piece, poses[piece], poses)
            message = Message("control.taken-as-done", doubt=_doubt(piece, how), put=put)
            self.emit(Warned(Problem("not-put-back" if piece in astray else "put-back", message)))

    async def _ask(self, person: Person, cue: Cue, poses: dict[str, Pose]) -> dict[str, Unplaced]:
        """Again, if a robot knows that it was not put down. It may have been there already."""
        loop = asyncio.get_running_loop()
        await self.witnesses.note_landings(poses)
        # One that was only lifted to get at a token is most likely back on its square, so the
        # person's word for it will do. Otherwise that counts only from the second asking.
        word_will_do = cue.need is Need.SET_UP
        asking = cue
        for _ in range(_MOST_ASKS):
            asked_s = loop.time()
            await person(asking)
            was_read = word_will_do and loop.time() - asked_s >= _READING_S
            unplaced = await self.witnesses.unplaced(poses)
            if all(was_read and how is Unplaced.UNMOVED for how in unplaced.values()):
                break
            doubts = (_doubt(piece, how) for piece, how in unplaced.items())
            why = sentences(*(Message("control.unplaced", doubt=doubt) for doubt in doubts))
            text = lines(why, cue.text)
            asking = replace(cue, text=text, need=Need.SET_UP, why=why, to_do=(cue.text,))
            word_will_do = True
        return unplaced


def _doubt(piece: str, how: Unplaced) -> Message:
    return Message(how.value, name=titled(piece))
