"""The next card for a turtle, given those that it has laid."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from robodrive.games.turtles.rules.deck import Mode
from robodrive.games.turtles.rules.game import Turtles
from robodrive.games.turtles.solver.alone import plain_routes
from robodrive.games.turtles.solver.answer import deck_of
from robodrive.games.turtles.solver.frog import FrogFinder, frog_routes
from robodrive.games.turtles.solver.maze import Deck, Maze, Route, Spot, maze_of
from robodrive.solvers.base import Hint, Question, Search
from robodrive.text import Message, card_name, sentences, titled


def hint(position: Turtles, question: Question, search: Search) -> Hint:
    game, _ = position.tidied()
    mode = game.modes[question.player]

    def advice(question: Question, ignoring: Iterable[str] = ()) -> Hint | None:
        mode = game.modes[question.player]
        held = [card.word for card in game.held.get(question.player, ())]
        maze, spot = maze_of(game.board, question.player, ignoring)
        adviser = _Adviser(maze, maze.run(spot, held), deck_of(game, mode), mode, question, search)
        return adviser.next_card() or adviser.frog_card()

    with search.share():
        if found := advice(question):
            return found
        others = [name for name in game.scene.pieces if name != question.player]
        if others and (found := advice(question, game.modes)):
            if mode is not Mode.PROGRAM:
                return replace(found, text=sentences(Message("turtles.hint-may-move"), found.text))
            if first := next((name for name in others if advice(Question(name))), None):
                text = Message("turtles.hint-wait", name=titled(first))
                return Hint(text, press="choose", player=first)
        if game.took_turns and (game.winners or set(game.modes.values()) != {Mode.PROGRAM}):
            return Hint(Message("turtles.hint-no-way-on"), press="undo")
        return Hint(Message("turtles.hint-no-way"))
    return Hint(Message("turtles.hint-too-hard"))


@dataclass(frozen=True, slots=True)
class _Adviser:
    maze: Maze
    start: Spot
    deck: Deck
    mode: Mode
    question: Question
    search: Search

    def next_card(self) -> Hint | None:
        """Keeps as many of the laid cards as can still lead to a jewel."""
        laid = self.question.laid
        if "frog" in laid and not self.question.frog:
            # It cannot be run like this. Where the frog is needed, `frog_card` fills its line.
            if not self._way_on(()):
                return None
            return Hint(Message("turtles.hint-no-frog"), slot=laid.index("frog"))
        if self.maze.won(self._after(laid)):
            if len(laid) < (self.mode.cards_a_turn or 0):
                any_card = next(card for card, count in self.deck.items() if count)
                return Hint(Message("turtles.hint-any-card"), any_card, len(laid))
            return Hint(Message("turtles.hint-wins"), press="run")
        if not (way := self._way_on(laid)) and not self._way_on(()):
            return None
        kept = len(laid)
        while not way:
            kept -= 1
            way = self._way_on(laid[:kept])
        card = way.main[0]
        if kept < len(laid):
            text = Message("turtles.hint-take-back", count=len(laid) - kept, card=card_name(card))
            return Hint(text, card, kept)
        if kept == self.mode.cards_a_turn:
            return Hint(Message("turtles.hint-run"), press="run")
        return Hint(Message("turtles.hint-next", card=card_name(card)), card, kept)

    def frog_card(self) -> Hint | None:
        """For a board that cannot be won with the frog line as it is."""
        way = self._best(frog_routes(self.maze, self.start, self.deck, self.search))
        laid = self.question.frog
        if not way or not (way.frog or laid):
            return None
        kept = next((n for n in range(len(laid), 0, -1) if laid[:n] == way.frog[:n]), 0)
        card = way.frog[kept] if kept < len(way.frog) else None
        count = len(laid) - kept
        if card is None:
            text = Message("turtles.hint-frog-take-back", count=count)
        elif count:
            text = Message("turtles.hint-frog-change", count=count, card=card_name(card))
        else:
            text = Message("turtles.hint-frog-next", card=card_name(card))
        return Hint(text, card, kept, frog=True)

    def _after(self, laid: tuple[str, ...]) -> Spot:
        return self.maze.run(self.start, Route(laid, self.question.frog).played)

    def _way_on(self, laid: tuple[str, ...]) -> Route | None:
        frog = self.question.frog
        deck = {card: count - laid.count(card) for card, count in self.deck.items()}
        if frog:
            return FrogFinder(self.maze, self._after(laid), deck, self.search).route(frog)
        return self._best(plain_routes(self.maze, self._after(laid), deck, self.search))

    def _best(self, routes: Iterator[Route]) -> Route | None:
        """Any way at all is worth more than a proof, so the first may take all the time."""
        best = next(routes, None)
        with self.search.share(0.5):
            for route in routes:
                best = route
        return best
