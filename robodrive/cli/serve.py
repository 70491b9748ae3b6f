"""`robodrive serve`."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from robodrive.classroom.limits import MATS
from robodrive.cli import options, output
from robodrive.errors import InputError, Where
from robodrive.files.board import Board, bundled_boards, load_board
from robodrive.sight.picture_files import require_extra_installed
from robodrive.text import Message

if TYPE_CHECKING:
    from robodrive.web.server import Serving

_CLASS = "The class"


@options.driving_command
def command(
    board: Annotated[
        str | None,
        Argument(metavar="[BOARD]", help="The board to start with. Else the last lesson's."),
    ] = None,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65534, help="The teacher's port; 0 takes a free one.")
    ] = 8765,
    lan: Annotated[
        bool,
        Option("--lan", help="Let pupils' tablets join, by a link.", rich_help_panel=_CLASS),
    ] = False,
    address: Annotated[
        str | None,
        Option(metavar="IP", help="This computer's address, for --lan.", rich_help_panel=_CLASS),
    ] = None,
    folder: Annotated[
        Path,
        Option(
            metavar="DIR",
            help="The class folder: pupils, their work, your boards, the link.",
            rich_help_panel=_CLASS,
        ),
    ] = Path("handed-in"),
    mats: Annotated[
        int,
        Option(
            metavar="N",
            min=1,
            max=MATS,
            help="Share the robots out over this many mats, which all serve one queue.",
            rich_help_panel=_CLASS,
        ),
    ] = 1,
    event_seed: Annotated[
        int | None, Option(metavar="N", help="Draw the same event cards in every game.")
    ] = None,
    as_json: options.Json = False,
    *,
    driving: options.Driving,
    speed: options.Speed = None,
) -> None:
    """Play in a web browser, on a projector and on tablets, while the robots follow."""
    from robodrive.classroom.lesson import Lesson
    from robodrive.classroom.mats import all_simulated
    from robodrive.cli.loop import run_main
    from robodrive.web.lan import pupils_address
    from robodrive.web.server import serve

    if address and not lan:
        raise InputError("bad-usage", Message("cli.serve-address-needs-lan"))
    nearest = next(filter(os.path.exists, [folder, *folder.absolute().parents]), folder)
    if lan and not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError("cannot-write", Message("cli.serve-bad-folder"), Where(str(folder)))
    chosen = driving()
    if chosen.camera_source:
        require_extra_installed()
    first = _first_board(chosen.robots) if board is None else load_board(board)
    output.warn(first.warnings)
    lesson = Lesson(
        first, chosen, folder, mats, speed or options.WATCHABLE_SPEED, event_seed, board is not None
    )
    main = serve(
        lesson, port, pupils_address(address) if lan else None, lambda s: _announce(s, as_json)
    )
    run_main(main, virtual=all_simulated(chosen), speed=1, listens=True)


def _first_board(pieces: Collection[str]) -> Board:
    """Of the course, the first that has every piece that `--robot` names."""
    from robodrive.devices.seating import pieces_of

    boards = bundled_boards()
    return next((b for b in boards if set(pieces) <= set(pieces_of(b.start.scene))), boards[0])


def _announce(serving: Serving, as_json: bool) -> None:
    classroom = serving.classroom
    simulated = all(mat.simulated for mat in classroom.mats)
    output.warn(classroom.folder.warnings)
    if as_json:
        links = {"teacher": serving.teacher_link, "pupils": serving.pupil_link}
        output.emit({"format": 1, **links, "simulated": simulated})
        return
    if simulated:
        output.say(Message("cli.simulated"))
    output.say(Message("cli.serve-open", link=serving.teacher_link))
    if serving.pupil_link:
        output.say(Message("cli.serve-pupils-open", link=serving.pupil_link))
        _print_code(serving.pupil_link)
        output.say(Message("cli.serve-saved-in", folder=classroom.lesson.folder.absolute()))
    output.say(Message("cli.serve-how-to-end"))


def _print_code(link: str) -> None:
    import segno

    blocks = "utf" in (sys.stdout.encoding or "").lower()
    with output.surviving_a_closed_pipe(sys.stdout):
        segno.make_qr(link, error="m").terminal(sys.stdout, compact=blocks, border=2)
