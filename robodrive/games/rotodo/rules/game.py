"""A game of ROTODO: whose move it is, the marker, flips, and how it ends."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from robodrive.errors import NOWHERE, InputError, Problem, Where
from robodrive.games.rotodo.rules.move import TURNS, Move
from robodrive.games.rotodo.rules.nodes import Bar, Nodes, Side, each_bit
from robodrive.model.effects import BlockRotated, Effect, Noted, TokenChanged, Won
from robodrive.model.grid import Square, block_squares, grid_rows
from robodrive.model.position import Outcome, Played, Position
from robodrive.model.scene import Scene
from robodrive.model.tokens import Kind, Token
from robodrive.model.turn import Line, Turn
from robodrive.text import Message, Text, listed, sentences, titled

Standing = tuple[Nodes, Side, int]
"""What counts for a repetition: the nodes, the side to move and the marker's bit."""


@dataclass(frozen=True, slots=True)
class History:
    """Every standing so far, in buckets, so that adding one copies little of a long game."""

    buckets: tuple[tuple[Standing, ...], ...] = ((),) * 251

    def count(self, standing: Standing) -> int:
        return self.buckets[self._index(standing)].count(standing)

    def adding(self, standing: Standing) -> History:
        buckets = list(self.buckets)
        buckets[self._index(standing)] += (standing,)
        return History(tuple(buckets))

    def _index(self, standing: Standing) -> int:
        # Only integers are hashed, so the index is the same in the opponent's process.
        nodes, _, marker = standing
        return hash((nodes, marker)) % len(self.buckets)


@dataclass(frozen=True)
class Rotodo(Position):
    nodes: Nodes
    to_move: Side = Side.GREY
    marker: Square | None = None
    """The block of the move just before."""
    winner: Side | None = None
    drawn: bool = False
    history: History = field(default=History(), repr=False)

    @property
    def outcome(self) -> Outcome:
        if self.winner is not None:
            return Outcome.WON
        return Outcome.DRAWN if self.drawn else Outcome.UNFINISHED

    @property
    def winners(self) -> Sequence[str]:
        return [] if self.winner is None else [str(self.winner)]

    @cached_property
    def scene(self) -> Scene:
        columns, rows = range(self.nodes.width), range(self.nodes.height)
        tokens = {self.nodes.token(Square(column, row)) for row in rows for column in columns}
        tokens |= {Token(Kind.MARKER, self.marker)} if self.marker else set()
        return Scene(self.nodes.width, self.nodes.height, frozenset(tokens), {})

    @property
    def grid(self) -> list[str]:
        return grid_rows(self.nodes.width, self.nodes.height, self.nodes.cell)

    @property
    def marker_bit(self) -> int:
        return self.nodes.bit(self.marker) if self.marker else 0

    def legal_corners(self) -> list[Square]:
        """The blocks that the side to move may turn, each of them any way."""
        corners = () if self.ended else self.nodes.open_corners(self.to_move, self.marker_bit)
        return [self.nodes.square(corner) for corner in corners]

    def legal_moves(self) -> list[Move]:
        """Without flips, which are never compulsory."""
        return [Move(corner, turn) for corner in self.legal_corners() for turn in TURNS.values()]

    def why_not(self, corner: Square, where: Where = NOWHERE) -> Problem | None:
        """The rule that the side to move would break by turning this block, if any."""
        nodes, mover = self.nodes, self.to_move
        last = Square(nodes.width - 2, nodes.height - 2)
        if not (0 <= corner.column <= last.column and 0 <= corner.row <= last.row):
            message = Message("rotodo.off-board", corner=corner, last=last)
            return Problem("off-board", message, where)
        if corner == self.marker:
            code, reason = "marked-block", Message("rotodo.marked-block")
        elif (bar := nodes.bar(mover, nodes.bit(corner))) is not None:
            code, reason = self._explain(bar, corner)
        else:
            return None
        name = titled(str(mover))
        message = Message("rotodo.cannot-turn", name=name, corner=corner, reason=reason)
        return Problem(code, message, where)

    def flips_on_offer(self, move: Move) -> dict[Square, Side]:
        """The nodes that may be flipped next, after this legal move and the flips that it has."""
        nodes, corner = self.nodes, self.nodes.bit(move.corner)
        after = nodes.rotated(corner, move.quarter_turns)
        if after.winner(self.to_move) is not None:
            return {}
        flipped = sum({nodes.bit(square) for square in move.flips})
        whole = [line for line in nodes.earned_lines(corner, after) if not line & flipped]
        squares = [nodes.square(bit) for line in whole for bit in each_bit(line)]
        return {square: after.at(square)[0] for square in squares}

    def play(self, turn: Turn) -> Played:
        line = turn.lines[-1]
        move = self._legal_move(line)
        mover, card = self.to_move, line.cards[1]
        nodes = self.nodes.rotated(self.nodes.bit(move.corner), move.quarter_turns)
        old_marker = Token(Kind.MARKER, self.marker) if self.marker else None
        effects: list[Effect] = [
            BlockRotated(move.corner, move.quarter_turns, card=card),
            TokenChanged(old_marker, Token(Kind.MARKER, move.corner), card=card),
        ]
        after = Rotodo(nodes, mover.other, move.corner, nodes.winner(mover))
        if after.winner is not None:
            unplayed = Message("rotodo.win-earns-no-flip")
            warnings = [Problem("left-over", unplayed, up.where) for up in line.cards[2:3]]
            effects.append(Won(str(after.winner), card=card))
            return Played(turn, after, tuple(effects), tuple(warnings))
        for done, (square, flip) in enumerate(zip(move.flips, line.cards[3::2], strict=True)):
            so_far = move._replace(flips=move.flips[:done])
            if square not in self.flips_on_offer(so_far):
                raise InputError("no-flip", self._why_no_flip(so_far, square), flip.where)
            base = nodes.token(square)
            nodes = nodes.flipped(nodes.bit(square))
            effects.append(TokenChanged(base, nodes.token(square), card=flip))
        standing = (nodes, after.to_move, after.marker_bit)
        after = replace(after, nodes=nodes, history=self.history.adding(standing))
        if why := after._why_drawn(standing):
            after = replace(after, drawn=True)
            effects.append(Noted(why, card=card))
        return Played(turn, after, tuple(effects))

    def _legal_move(self, line: Line) -> Move:
        if line.label not in (None, str(self.to_move)):
            message = Message("rotodo.out-of-turn", side=self.to_move)
            raise InputError("out-of-turn", message, line.where)
        move = Move.read(line)
        if problem := self.why_not(move.corner, line.cards[0].where):
            raise InputError.from_problem(problem)
        return move

    def _explain(self, bar: Bar, corner: Square) -> tuple[str, Message]:
        mover, other = self.to_move, self.to_move.other
        if bar is Bar.NO_OWN_NODE:
            return "no-own-node", Message("rotodo.no-own-node", mover=mover)
        kind = Kind.UP_NODE if bar is Bar.UP_NODE else Kind.MAIN_NODE
        square = next(s for s in block_squares(corner) if self.nodes.at(s) == (other, kind))
        message_id = "rotodo.holds-up-node" if bar is Bar.UP_NODE else "rotodo.holds-main-node"
        return "strong-node", Message(message_id, mover=mover, other=other, square=square)

    def _why_no_flip(self, move: Move, square: Square) -> Text:
        advice = Message("rotodo.remove-flip", square=square)
        if offers := sorted(self.flips_on_offer(move)):
            more = [Message("rotodo.more-flips")] if offers[12:] else []
            advice = Message("rotodo.flip-these", choices=listed([*offers[:12], *more], "or"))
        return sentences(self._flip_rule(move, square), advice)

    def _flip_rule(self, move: Move, square: Square) -> Message:
        before = self.nodes
        if square.column >= before.width or square.row >= before.height:
            return Message("rotodo.flip-off-board", square=square)
        after = before.rotated(before.bit(move.corner), move.quarter_turns)
        side, kind = after.at(square)
        if kind is not Kind.BASE_NODE:
            return Message("rotodo.flip-not-base", square=square, side=side, kind=kind)
        lines = after.lines(side, before.bit(square))
        if not lines:
            return Message("rotodo.flip-no-line", square=square, side=side, other=side.other)
        if set(lines) <= set(before.lines(side, before.bit(square))):
            return Message("rotodo.flip-old-line", square=square)
        if square in self.flips_on_offer(move._replace(flips=())):
            return Message("rotodo.flip-used", square=square)
        return Message("rotodo.flip-strong-node", square=square, side=side)

    def _why_drawn(self, standing: Standing) -> Message | None:
        if self.history.count(standing) >= 3:
            return Message("rotodo.drawn-repeated")
        if not any(self.nodes.open_corners(self.to_move, self.marker_bit)):
            return Message("rotodo.drawn-no-move", side=self.to_move)
        return None
