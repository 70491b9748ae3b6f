from dataclasses import dataclass, replace

from robodrive.errors import Problem
from robodrive.model.effects import Blocked, Moved, Turned, Won
from robodrive.model.grid import grid_rows
from robodrive.model.position import Outcome, Played, Position
from robodrive.model.scene import Scene
from robodrive.text import Message, titled

SNAIL = "shelly"
TURNS = {"left": 1, "right": -1}
CARDS = ("forward", *TURNS)


@dataclass(frozen=True)
class Race(Position):
    now: Scene

    @property
    def scene(self):
        return self.now

    @property
    def outcome(self):
        return Outcome.WON if self.winners else Outcome.UNFINISHED

    @property
    def winners(self):
        return [SNAIL] if self._cell(self.now.pieces[SNAIL].square) == "E" else []

    @property
    def grid(self):
        return grid_rows(self.now.width, self.now.height, self._cell)

    def play(self, turn):
        race, effects, warnings = self, [], []
        for card in turn.lines[0].cards:
            pose = race.now.pieces[SNAIL]
            if card.word in TURNS:
                effects.append(Turned(SNAIL, pose, TURNS[card.word], card=card))
            elif race.now.has_ground(pose.ahead):
                effects.append(Moved(SNAIL, pose, pose.moved(), card=card))
            else:
                effects.append(Blocked(SNAIL, card=card))
                message = Message("snail.at-the-edge", name=titled(SNAIL))
                warnings.append(Problem("blocked", message, card.where))
            race = replace(race, now=race.now.after(effects[-1:]))
            if race.winners:
                effects.append(Won(SNAIL, card=card))
                break
        return Played(turn, race, tuple(effects), tuple(warnings))

    def _cell(self, square):
        return "E" if any(token.square == square for token in self.now.tokens) else "."
