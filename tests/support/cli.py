"""Using the command line from a test, in this process or in another."""

import io
import json
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass

from robodrive.cli.main import run_cli
from tests.support.language import english, in_english

ROBODRIVE = (sys.executable, "-m", "robodrive")


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [in_english(json.loads(line)) for line in self.out.splitlines()]

    @property
    def record(self):
        (only,) = self.records
        return only


def cli(*arguments):
    """In this process, which is quick."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = run_cli([str(argument) for argument in arguments])
    return Ran(status, english(out.getvalue()), english(err.getvalue()))


def cli_process(*arguments, input="", **settings):
    done = subprocess.run(
        [*ROBODRIVE, *map(str, arguments)], input=input, capture_output=True, text=True, **settings
    )
    return Ran(done.returncode, english(done.stdout), english(done.stderr))


@contextmanager
def cli_started(*arguments, **settings):
    """A process with pipes, which is killed if it outlives the block."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*ROBODRIVE, *map(str, arguments)]
    with subprocess.Popen(command, text=True, **pipes | settings) as process:
        try:
            yield process
        finally:
            process.kill()


def write_game(folder, board_text, program_text):
    board, program = folder / "board.toml", folder / "program.txt"
    board.write_text(board_text, encoding="utf-8")
    program.write_text(program_text, encoding="utf-8")
    return board, program
