"""Pictures by name, and which one stands for each game, piece, token and card."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from robodrive.games import all_games, find_game
from robodrive.model.tokens import Token
from robodrive.render.art.cards import CARDS
from robodrive.render.art.groups import Picture
from robodrive.render.art.icons import ICONS
from robodrive.render.art.part import Art, Look, token_picture
from robodrive.render.art.plain import PLAIN, plain_look
from robodrive.render.art.pupils import PUPILS


@cache
def art_of(game: str) -> Art:
    found = find_game(game)
    return found.part("art", Art) if found.has("art") else PLAIN


@cache
def pictures() -> dict[str, Picture]:
    found = {**CARDS, **PLAIN.pictures, **{f"icon-{name}": icon for name, icon in ICONS.items()}}
    found |= {f"pupil-{noun}": picture for noun, picture in PUPILS.items()}
    for game in all_games():
        found |= art_of(game).pictures
    return found


def emblem(game: str) -> str:
    return art_of(game).emblem


def card_picture(word: str) -> str:
    return _first_drawn(f"card-{word}", "plain-card")


def _first_drawn(*names: str) -> str:
    return next(name for name in names if name in pictures())


@dataclass(frozen=True, slots=True)
class Cast:
    """How the pieces of one board look. Pictures are given by name."""

    game: str
    players: tuple[str, ...]

    @classmethod
    def of(cls, game: str, names: Iterable[str]) -> Cast:
        opponent = find_game(game).opponent
        return cls(game, tuple(dict.fromkeys([*names, *(opponent.sides if opponent else ())])))

    def piece(self, name: str) -> str:
        return self._look(name).picture

    def colour(self, name: str) -> str:
        return self._look(name).colour

    def token(self, token: Token) -> str:
        livery = self._look(token.owner).livery if token.owner else None
        owned, unowned = token_picture(token.kind, livery), token_picture(token.kind)
        return _first_drawn(owned, unowned, f"plain-token-{livery}", "plain-token")

    def _look(self, name: str) -> Look:
        return art_of(self.game).look(name, self.players) or plain_look(name, self.players)
