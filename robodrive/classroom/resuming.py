"""How a lesson begins: where the last one in its folder had got to, if the command is the same."""

from __future__ import annotations

from functools import partial

from robodrive.classroom.course import Course
from robodrive.classroom.floor import Floor
from robodrive.classroom.pupils import Pupils
from robodrive.classroom.queue import Queue
from robodrive.classroom.records import LessonRecord, MatRecord
from robodrive.classroom.ways_back import WaysBack
from robodrive.text import Message


def forget_lost_boards(lesson: LessonRecord, course: Course, pupils: Pupils) -> None:
    """Somebody may have tidied the folder."""
    lesson.queue[:] = [ticket for ticket in lesson.queue if course.has(ticket.key)]
    lesson.mats = [mat if mat and course.has(mat.key) else None for mat in lesson.mats]
    of_pupils = [pupil.assignment for pupil in pupils.all]
    for assignment in (lesson.assignment, *lesson.mat_assignments.values(), *of_pupils):
        assignment.boards = list(filter(course.has, assignment.boards))


async def resume(
    lesson: LessonRecord, floor: Floor, queue: Queue, ways: WaysBack, first: str, named: str | None
) -> None:
    """`first` is the key of the board to start with, and `named` too if the command named it."""
    is_named_anew = named not in (None, lesson.started_with)
    lesson.started_with = named
    if is_named_anew or not lesson.assignment.boards:
        lesson.assignment.boards = [first]
    left = {index: mat for index, mat in enumerate(lesson.mats) if mat}
    tables: dict[int, MatRecord] = {}
    for index in range(floor.size):
        old = None if is_named_anew else left.get(index)
        # A game that was tried in the simulator must not set real robots driving.
        if old and old.simulated == floor.would_simulate(index, old.key):
            tables[index] = left.pop(index)
        else:
            tables[index] = floor.new_game(old.key if old else floor.assignment(index).boards[0])
    for mat in left.values():
        if mat.pupil and mat.pupils_turns is None:
            queue.put_back(mat.pupil)
    await floor.lay_out(tables)
    for table in floor.mats:
        table.wait_for_a_person()
    if games := {n: mat for n, mat in left.items() if n < floor.size and not mat.game.is_blank}:
        ways.offer(Message("classroom.last-game-cleared"), partial(floor.go_to, games), *games)
