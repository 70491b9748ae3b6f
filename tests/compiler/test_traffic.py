"""Plans are checked square by square here, with no simulator: so thousands can be."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robodrive.compiler.actions import Drive, Gesture
from robodrive.compiler.plan import Command, Cue, Need, expected_seconds, tasks_of
from robodrive.compiler.planner import Planner
from robodrive.compiler.stage import Abilities, Drift, Stage
from robodrive.errors import InputError
from robodrive.model.effects import Moved
from robodrive.model.grid import Pose, Square
from robodrive.model.scene import Scene
from robodrive.model.tokens import FLOOR_MARKS, SOLID, Kind, Token
from tests.support.crowds import crowds
from tests.support.games import trace_of, turtles_board

ROBOT = Abilities(lambda action: 1.0)


def planner_for(scene, robots=None, attended=True, abilities=ROBOT, **pace):
    robots = scene.pieces if robots is None else robots
    return Planner(Stage.set_up(scene, dict.fromkeys(robots, abilities), attended), **pace)


def jobs_of(board, program, **settings):
    trace = trace_of(board, program)
    planner = planner_for(trace.start.scene, **settings)
    return [task.job for turn in trace.turns for task in planner.turn(*turn).tasks]


def lifts(tasks):
    return [t.job for t in tasks if isinstance(t.job, Cue) and t.job.need is Need.LIFT]


class Mat:
    """Carries tasks out on squares, and fails on anything that bodies could not do."""

    def __init__(self, scene, robots):
        self.scene, self.robots = scene, robots
        self.bodies, self.tokens = dict(scene.pieces), set(scene.tokens)

    def do(self, job):
        if isinstance(job, Command):
            assert self.bodies[job.piece] == job.before
            for square in job.before.square.path_to(job.after.square):
                assert self.scene.has_ground(square)
                assert square not in [pose.square for pose in self.bodies.values()]
                assert not [t for t in self.tokens if t.square == square and t.kind in SOLID]
            self.bodies[job.piece] = job.after
        elif isinstance(job, Cue):
            for change in job.changes:
                self.tokens = (self.tokens - {change.before} | {change.after}) - {None}
                if change.after and change.after.kind in SOLID:
                    assert not self.robots_on(change.after.square)
            for placement in job.placements:
                self.bodies.pop(placement.piece, None)
                if placement.pose:
                    assert not self.robots_on(placement.pose.square)
                    self.bodies[placement.piece] = placement.pose

    def robots_on(self, square):
        return [p for p, pose in self.bodies.items() if pose.square == square and p in self.robots]

    def assert_shows(self, scene):
        assert self.tokens == scene.tokens
        for piece, pose in scene.pieces.items():
            if self.bodies.get(piece) != pose:
                (holder,) = self.robots_on(pose.square)
                assert holder != piece
                assert piece not in self.robots or scene.pieces[holder].square == pose.square


def in_some_order(tasks, chance):
    """Any order that keeps to the waits."""
    left, done = list(tasks), set()
    while left:
        task = chance.choice([t for t in left if done.issuperset(t.waits_for)])
        left.remove(task)
        done.add(task.id)
        yield task


@settings(max_examples=150)
@given(crowds, st.integers(0, 15), st.randoms(use_true_random=True))
def test_bodies_never_meet_and_end_where_the_rules_say(game, tokens_mask, chance):
    trace = trace_of(*game)
    start = scene = trace.start.scene
    robots = [p for n, p in enumerate(start.pieces) if tokens_mask > 7 or not tokens_mask >> n & 1]
    planner = planner_for(start, robots, together=True)
    mat, plans = Mat(start, robots), []
    for turn, effects in trace.turns:
        plans.append(planner.turn(turn, effects))
        for task in plans[-1].tasks:
            mat.do(task.job)
        scene = scene.after(effects)
        mat.assert_shows(scene)
    plans.append(planner.restore(start))

    mat, shown = Mat(start, robots), start
    for task in in_some_order(tasks_of(plans), chance):
        mat.do(task.job)
        shown = shown.after(task.shows)
    assert (mat.bodies, mat.tokens) == (start.pieces, start.tokens)
    assert shown == start


def drawn(*rows, **pieces):
    width, height = len(rows[0]), len(rows)
    kinds = {"#": Kind.OBSTACLE, "d": Kind.DRONE, "b": Kind.BASE}
    tokens = frozenset(
        Token(kinds[cell], Square(column, height - 1 - line))
        for line, row in enumerate(rows)
        for column, cell in enumerate(row)
        if cell in kinds
    )
    return Scene(width, height, tokens, {p: Pose.parse(pose) for p, pose in pieces.items()})


def move(scene, piece, squares, **settings):
    planner = planner_for(scene, **settings)
    before = scene.pieces[piece]
    tasks = planner.turn(None, [Moved(piece, before, before.moved(squares))]).tasks
    return tasks, {piece: str(pose) for piece, pose in planner.stage.bodies.items()}


def test_a_robot_in_the_way_steps_aside_and_comes_back():
    tasks, _ = move(drawn("#.#", "...", red="a1 east", blue="b1 north"), "red", 2)
    assert [str(task.job.text) for task in tasks] == [
        "Blue: forward 1 square to b2 north",
        "Red: forward 2 squares to c1 east",
        "Blue: back 1 square to b1 north",
    ]


def test_a_rover_that_ends_on_a_taken_square_waits_beside_it():
    tasks, bodies = move(drawn("....", red="a1 east", blue="d1 west"), "red", 3)
    assert bodies == {"red": "c1 east", "blue": "d1 west"}
    assert [str(effect.after) for task in tasks for effect in task.shows] == ["d1 east"]


@pytest.mark.parametrize(
    "rows", [("#.####", "......"), ("####.#", "......"), ("#b####", "......")], ids=str
)
def test_any_room_at_all_saves_a_person_the_lifting(rows):
    """The only passing place is behind the mover, or beyond where it is going."""
    tasks, bodies = move(drawn(*rows, red="b1 east", blue="c1 west"), "red", 2)
    assert not lifts(tasks)
    assert bodies == {"red": "d1 east", "blue": "c1 west"}


def test_on_a_ring_two_robots_can_pass_but_four_cannot():
    scene = drawn("...", ".#.", "...", a="a1 east", b="b1 east", c="c2 north", d="a2 north")
    tasks, bodies = move(scene, "a", 2)
    assert bodies == {"a": "c1 east", "b": "b1 east", "c": "c2 north", "d": "a2 north"}
    assert lifts(tasks), "on a ring, robots cannot change their order"
    tasks, _ = move(drawn("...", ".#.", "...", a="a1 east", b="b1 east"), "a", 2)
    assert not lifts(tasks)


def test_a_rover_waits_where_it_can_get_to_and_needs_no_lift():
    scene = drawn(".....", red="a1 east", green="b1 east", blue="c1 east")
    tasks, bodies = move(scene, "red", 2, attended=False)
    assert not [task for task in tasks if isinstance(task.job, Command)]
    assert bodies["red"] == "a1 east"


def test_a_rover_goes_home_over_its_own_drone():
    scene = replace(drawn("...", red="a1 east"), tokens={Token(Kind.DRONE, Square(1, 0), "red")})
    planner = planner_for(scene, attended=False)
    planner.turn(None, [Moved("red", scene.pieces["red"], Pose.parse("c1 east"))])
    planner.restore(scene)
    assert planner.stage.bodies == scene.pieces


def test_a_token_is_no_passing_place():
    assert Kind.DRONE not in FLOOR_MARKS
    tasks, bodies = move(drawn("#d#", "...", red="a1 east", blue="b1 north"), "red", 2)
    assert [str(cue.text) for cue in lifts(tasks)] == [
        "Lift Blue off the mat.",
        "Put Blue in the middle of b1, facing north.",
    ]
    assert bodies == {"red": "c1 east", "blue": "b1 north"}


def test_lifting_is_refused_with_nobody_at_the_mat():
    with pytest.raises(InputError, match="somebody must lift Blue"):
        move(drawn("...", red="a1 east", blue="b1 north"), "red", 2, attended=False)


def test_a_piece_with_no_robot_is_moved_by_hand_even_unattended():
    scene = drawn("...", red="a1 east", blue="b1 north")
    tasks, _ = move(scene, "red", 2, robots=["red"], attended=False)
    assert [str(task.job.text) for task in tasks] == [
        "Lift Blue's token off the mat.",
        "Red: forward 2 squares to c1 east",
        "Put Blue's token on b1, facing north.",
    ]


def test_a_token_is_moved_once_for_a_whole_turn():
    board = turtles_board("...J/....", beep="a1 east", dot="a2 east")
    cues = [job for job in jobs_of(board, "beep: FFL", robots=["dot"]) if isinstance(job, Cue)]
    assert [str(cue.text) for cue in cues] == ["Put Beep's token on c1, facing north."]


def test_a_winner_drives_out_of_the_way_and_stays_there():
    board = turtles_board("##.#/..JJ", pangle="b1 east", beep="a1 east")
    commands = [job for job in jobs_of(board, "pangle: F\nbeep: FFF") if isinstance(job, Command)]
    assert {job.piece: str(job.after.square) for job in commands} == {"pangle": "c2", "beep": "d1"}


def test_cards_become_gestures_and_cues():
    jobs = jobs_of(turtles_board(".IC.#J"), "FXFFF")
    assert [str(job.text) for job in jobs] == [
        "Beep: wiggle",
        "Beep: zap",
        "Turn the ice wall on b1 into a puddle.",
        "Beep: forward 1 square to b1 east",
        "Move the crate from c1 to d1.",
        "Beep: forward 1 square to c1 east",
        "Beep: wiggle",
    ]


def test_undoing_drives_back_the_way_it_came():
    jobs = jobs_of(turtles_board("..J/.C."), "beep: FL\nbeep: X")
    assert [str(job.text) for job in jobs[3:6]] == [
        "Beep: turn right to b1 east",
        "Beep: back 1 square to a1 east",
        "Move the crate from c1 to b1.",
    ]


def test_going_home_takes_the_shortest_way():
    trace = trace_of(turtles_board("..../.##./J...", beep="b1 east"), "FFLFFLFFFLFF")
    planner = planner_for(trace.start.scene)
    planner.turn(*trace.turns[0])
    jobs = [task.job for task in planner.restore(trace.start.scene).tasks]
    drives = [job.action for job in jobs if isinstance(getattr(job, "action", None), Drive)]
    assert [abs(drive.squares) for drive in drives] == [1]
    assert str(jobs[-1].text) == "Put a jewel on a1."


def test_step_waits_once_before_each_card():
    jobs = jobs_of(turtles_board(".C...#J"), "frog: L\nbeep: F frog frog X", step=True)
    pauses = [str(job.text) for job in jobs if isinstance(job, Cue) and job.need is Need.STEP]
    assert pauses == [f"Next: play {card}." for card in ("forward", "left", "left", "laser")]


def test_together_overlaps_only_what_is_independent():
    trace = trace_of(turtles_board("..J/..J", beep="a1 east", dot="a2 east"), "beep: FF\ndot: FF")
    seconds = []
    for together in (False, True):
        planner = planner_for(trace.start.scene, together=together)
        seconds.append(expected_seconds(tasks_of(planner.turn(*turn) for turn in trace.turns)))
    assert seconds == [6, 3]


def drifting(drift, action):
    squares = 0 if isinstance(action, Gesture) else abs(getattr(action, "squares", 0))
    return Drift(drift.position_mm + 10 * squares)


@pytest.mark.parametrize("attended", [True, False])
def test_a_drifting_robot_is_straightened_before_it_strays(attended):
    scene = drawn("......", red="a1 east")
    planner = planner_for(
        scene, attended=attended, abilities=Abilities(ROBOT.seconds, drifting, 25)
    )
    start = scene.pieces["red"]
    plan = planner.turn(None, [Moved("red", start, start.moved(5))])
    asked = [str(t.job.placements[0].pose) for t in plan.tasks if isinstance(t.job, Cue)]
    assert asked == (["c1 east", "e1 east"] if attended else [])
    assert [warning.code for warning in plan.warnings] == ["may-drift"]


@pytest.mark.parametrize(
    ("board", "program", "spots"),
    [
        (turtles_board(".C....J"), "frog: F\nbeep: frog frog frog", [(0, 0)] * 3),
        ('mode = "every3"\n' + turtles_board("......J"), "F\nF\nF", [None, None, (0, 0)]),
    ],
    ids=["a called card", "held cards"],
)
def test_one_step_is_one_drive_however_often_a_card_is_played(board, program, spots):
    trace = trace_of(board, program)
    planner = planner_for(trace.start.scene, step=True)
    tasks = [planner.turn(*turn) for turn in trace.turns][-1].tasks
    steps = [t for t in tasks if isinstance(t.job, Command) or t.job.need is Need.STEP]
    assert [type(task.job) for task in steps] == [Cue, Command] * 3
    assert [task.spot for task in steps[1::2]] == spots
