"""Robot Turtles in a frame."""

from collections.abc import Mapping
from typing import ClassVar

from robodrive.model.turn import Turn
from robodrive.render.page.view import View


class TurtlesView(View):
    card_noises: ClassVar[Mapping[str, str]] = {"bug": "rewind"}

    def continues(self, earlier: Turn, turn: Turn) -> bool:
        """A turtle's turns of one card each make one growing row, as they do on a table."""
        lines = [*earlier.lines, *turn.lines]
        return [len(line.cards) for line in lines] == [1, 1] and lines[0].label == lines[1].label


PART = TurtlesView()
