"""Runs a live game at the keyboard: each line changes the game, and the robots follow."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial

from robodrive.cli import keyboard
from robodrive.cli.play_input import TimeIsUpError, Typing
from robodrive.cli.play_saving import Saver
from robodrive.cli.play_screen import PlainScreen
from robodrive.cli.play_words import HOW_TO_LAY, begins_a_turn, lay_line, read_place
from robodrive.control.live_game import not_now
from robodrive.control.session import Session
from robodrive.control.start import AnyGame
from robodrive.errors import DeviceError, InputError
from robodrive.files.card_advice import NoSuchWordError
from robodrive.files.program import parse_program
from robodrive.games.rotodo.rules.game import Rotodo
from robodrive.games.witbots.rules.game import EVENT_LABEL, Witbots
from robodrive.model.effects import Noted
from robodrive.model.position import Played
from robodrive.sim.clock import time_held
from robodrive.text import Text, quoted, suggestion, titled

_HELP = """\
Enter plays what is laid. "back" picks up the last card, "back 2" the second.
"undo" takes back a turn, "again" starts again, "save FILE" keeps the game.{more}"""
_MORE_HELP = {
    "turtles": '\n"bug" sends a turtle back, "clear" picks up every card, "dot:" lets Dot go now.'
    '\n"frog: ffl" lays the frog line.',
    "witbots": '\n"blue:" lets Blue choose first.',
    "rotodo": '\n"up b3" flips a node of a new line. Type it before you play the move.',
}
_ALSO = {
    "": "run", "play": "run", "continue": "go", "restart": "again", "?": "help", "h": "hint",
    "q": "quit", "exit": "quit", "bug!": "bug",
}  # fmt: skip


class Host:
    def __init__(self, game: AnyGame, session: Session, screen: PlainScreen, saver: Saver) -> None:
        self.typing = Typing(game, session, screen)
        self._game, self._session, self._screen, self._saver = game, session, screen, saver
        self._piped = not keyboard.is_terminal()
        self._unplayed = False
        """Whether piped cards wait for the end of their turn."""
        self._warnings_shown = 0
        self._commands: dict[str, Callable[[], Awaitable[None]]] = {
            "run": self._run,
            "go": self._go_on,
            "bug": lambda: self._play(game.bug),
            "undo": lambda: self._go_back(game.undo),
            "again": lambda: self._go_back(game.restart),
            "hint": self._hint,
        }

    async def play(self) -> None:
        """Until the players quit. With nobody at a keyboard, a fault ends the game."""
        await self.typing.during(self._session.begin)
        await self._catch_up()
        self._show_warnings()
        if self._game.board.hint:
            self._screen.notice(self._game.board.hint, "italic")
        playing = True
        while playing:
            try:
                playing = await self._next()
            except InputError as refusal:
                self._screen.notice(refusal.problem.message, "bold red")
            except DeviceError as fault:
                if self._piped:
                    raise
                self._screen.status.request = f'{fault.problem.message}\nType "go" to go on.'
            try:
                self._saver.keep_up()
            except InputError as unsaved:
                self._screen.notice(str(unsaved), "bold red")

    async def _next(self) -> bool:
        game = self._game
        if game.computer_to_move and not self._halted:
            self._screen.refresh()
            with time_held():
                await game.think()
            if not game.choices:
                await self._play(game.run)
            self._unplayed = game.ready
            return True
        if self._halted:
            game.reset_timer()
        else:
            game.start_timer()
        self._screen.refresh()
        try:
            text = await self.typing.line()
        except TimeIsUpError:
            self._screen.status.notices.clear()
            self._screen.notice(f"Time is up! Chance chose for {titled(game.player)}.")
            await self._play(game.time_up)
            return True
        self._screen.status.notices.clear()
        return await self._obey("quit" if text is None else text)

    async def _obey(self, text: str) -> bool:
        if text.startswith("#"):
            return True
        first, _, rest = text.partition(" ")
        word, rest = _ALSO.get(first.lower(), first.lower()), rest.strip()
        if word in ("quit", "save", "bug", "undo", "again"):
            await self._end_piped_turn()
        if word == "quit":
            return False
        if not self._piped and word.rstrip("!") in ("stop", "s") and not rest:
            # It may have come a moment too late, and must not then lay MARI's stop tile.
            tile = ' To lay the stop tile, give its place, like "stop at 2".'
            self._screen.notice(f"Nothing is moving.{tile * (self._game.board.game == 'mari')}")
        elif word == "save":
            self._screen.notice(f"Saved as {self._saver.save(rest)}.")
        elif word == "help":
            self._screen.notice(_HELP.format(more=_MORE_HELP.get(self._game.board.game, "")))
        elif word in self._commands and not rest.partition("#")[0]:
            if text or self._game.ready:
                await self._commands[word]()
        elif self._halted:
            raise not_now('The robots have stopped. Type "go", "undo" or "again".')
        elif not self._edit(word, rest):
            await self._lay(text)
        return True

    def _edit(self, word: str, rest: str) -> bool:
        game = self._game
        frog, place = rest.lower().startswith("frog"), rest.lower().removeprefix("frog").strip()
        if word == "back":
            game.take_back(read_place(place) if place else None, frog=frog)
            return True
        # In Witbots, "clear" is a token.
        if word == "clear" and not place and game.board.game != "witbots":
            game.clear(frog=frog)
            return True
        return False

    async def _lay(self, text: str) -> None:
        for line in parse_program(text).lines:
            if begins_a_turn(self._game, line):
                await self._end_piped_turn()
            try:
                full = lay_line(self._game, line)
            except InputError as refusal:
                raise self._with_commands_in_mind(refusal, text) from None
            self._unplayed = self._unplayed or not (line.label or "").endswith("frog")
            if full:
                await self._play(self._game.run)

    def _with_commands_in_mind(self, refusal: InputError, text: str) -> InputError:
        if not isinstance(refusal, NoSuchWordError):
            return refusal
        advice: Text | None = suggestion(text, [*self._commands, "back", "help", "save", "quit"])
        if not advice:
            advice = HOW_TO_LAY[self._game.board.game]
        return InputError("unknown-word", f"{quoted(text)} means nothing here. {advice}")

    async def _end_piped_turn(self) -> None:
        """A program file has no word for Enter, so what comes next stands for it."""
        game = self._game
        if self._piped and self._unplayed and game.ready:
            await self._play(game.run)
            while game.computer_to_move:
                with time_held():
                    await game.think()
                await self._play(game.run)

    async def _run(self) -> None:
        await self._play(self._game.run)

    async def _play(self, act: Callable[[], Played | None]) -> None:
        if self._halted:
            raise not_now('The robots have stopped. Type "go", "undo" or "again".')
        self._unplayed = False
        chooser = titled(self._game.player)
        with self._game.all_or_nothing():
            if (played := act()) is None:
                self._screen.notice(f"{chooser} has chosen. Pass the keyboard on.")
                return
            await self.typing.during(partial(self._session.follow, played.turn, played.effects))
        self._show_warnings()
        if self._screen.forgets:
            for text in _news(played):
                self._screen.notice(text)
        for message in dict.fromkeys(warning.message for warning in played.warnings):
            self._screen.notice(message, "yellow")

    async def _go_back(self, act: Callable[[], None]) -> None:
        self._unplayed = False
        with self._game.all_or_nothing():
            act()
            self._screen.status.request = ""
            await self.typing.during(partial(self._session.restore, self._game.position.scene))

    async def _go_on(self) -> None:
        if not self._halted:
            await self._run()
            return
        self._screen.status.request = ""
        await self.typing.during(self._session.go_on)
        await self._catch_up()

    async def _catch_up(self) -> None:
        """For a saved game, and for an undo that was stopped before it began."""
        if self._session.progress.scene != (scene := self._game.position.scene):
            await self.typing.during(partial(self._session.restore, scene))

    async def _hint(self) -> None:
        if self._screen.forgets:
            self._screen.notice("Thinking...", "cyan")
        try:
            with time_held():
                hint = await self._game.hint()
        finally:
            self._screen.status.notices.clear()
        self._screen.notice(f"Hint: {hint.text}", "bold cyan")

    @property
    def _halted(self) -> bool:
        return self._session.progress.halted is not None

    def _show_warnings(self) -> None:
        for warning in self._session.warnings[self._warnings_shown :]:
            self._screen.notice(warning.message, "yellow")
        self._warnings_shown = len(self._session.warnings)


def _news(played: Played) -> list[str]:
    """What flashed by while the robots moved, and is still worth knowing."""
    news = []
    if isinstance(played.position, Rotodo):
        news.append(f"{str(played.position.to_move.other).title()} played {played.turn}.")
    elif isinstance(played.position, Witbots):
        lines = [str(line) for line in played.turn.lines if line.label != EVENT_LABEL]
        news.append(f"Last round, {'; '.join(lines)}.")
    return news + [str(effect.text) for effect in played.effects if isinstance(effect, Noted)][:1]
