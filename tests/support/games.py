"""Playing a program by the rules, from text."""

from robodrive.files.board import parse_board
from robodrive.files.program import parse_program
from robodrive.model.trace import play_through


def trace_of(board_text, program_text):
    board = parse_board(board_text, "board.toml")
    return play_through(board.start, board.turns_of(parse_program(program_text, "program.txt")))


def assert_effects_explain(trace):
    """The effects alone must lead from the first scene to the last."""
    effects = [effect for _, effects in trace.turns for effect in effects]
    assert trace.start.scene.after(effects) == trace.end.scene


def turtles_board(grid, settings="", **start):
    """Rows are separated by "/"."""
    rows = grid.replace("/", "\n")
    poses = "".join(f'{name} = "{pose}"\n' for name, pose in start.items())
    return f'game = "turtles"\n{settings}\ngrid = """\n{rows}\n"""\n' + (
        f"[start]\n{poses}" if start else ""
    )
