"""Laying a photo's cards on a table, in the place of those that can be picked up. Nothing runs."""

from __future__ import annotations

from robodrive.classroom import limits
from robodrive.control.live_game import FROG, MAIN, AnyGame, Row, not_now
from robodrive.errors import InputError
from robodrive.sight.cards.deck import Rows, laid_in
from robodrive.text import Message, card_name


def lay_photo(game: AnyGame, rows: Rows) -> None:
    """Cards with no name card are the player's whose turn it is. Call it `all_or_nothing`."""
    laid = laid_in(rows, game.board.game, game.start)
    if not any(own.cards or own.second_line for own in laid.values()):
        raise not_now(Message("classroom.photo-empty"))
    first = game.player
    if "" in laid and len(laid) > 1 and first in laid:
        raise InputError("cards-unclear", Message("classroom.photo-whose"))
    players = [label or first for label in laid]
    for player, own in zip(players, laid.values(), strict=True):
        if player not in game.players:
            raise not_now(Message("classroom.photo-no-place", card=card_name(own.cards[0])))
        if max(len(own.cards), len(own.second_line or ())) > limits.CARDS_IN_A_LINE:
            message = Message("classroom.line-full", most=limits.CARDS_IN_A_LINE)
            raise InputError("too-large", message)
        game.choose_player(player)
        game.clear()
        game.lay_all(own.second_line or (), FROG)
        _lay_line(game, _of_this_turn(game, own.cards))
    game.choose_player(first if first in players else players[0])


def _line(game: AnyGame) -> Row:
    return next(row for row in game.rows if (row.player, row.kind) == (game.player, MAIN))


def _of_this_turn(game: AnyGame, cards: list[str]) -> list[str]:
    """Where a turn has only a few cards, those of the earlier turns may still lie before them."""
    size = _line(game).size
    if size is None or len(cards) <= size:
        return cards
    lines = [line for played in game.history for line in played.turn.lines]
    earlier = [card.word for line in lines if line.label == game.player for card in line.cards]
    if cards[: len(earlier)] != earlier or not 0 < len(cards) - len(earlier) <= size:
        raise InputError("wrong-card-count", Message("classroom.photo-one-turn", count=size))
    return cards[len(earlier) :]


def _lay_line(game: AnyGame, cards: list[str]) -> None:
    """Where cards stay on the table from turn to turn, one new one goes in among them."""
    if staying := list(_line(game).cards):
        slots = [slot for slot in range(len(cards)) if cards[:slot] + cards[slot + 1 :] == staying]
        if not slots:
            raise not_now(Message("classroom.photo-differs"))
        game.lay(cards[slots[-1]], slots[-1])
    else:
        game.lay_all(cards)
    if list(_line(game).cards) != cards:
        raise not_now(Message("classroom.photo-differs"))
