"""A result in plain words."""

from __future__ import annotations

from robodrive.api.check import CheckResult
from robodrive.model.position import Outcome, card_noun
from robodrive.text import counted, listed, titled


def verdict(result: CheckResult) -> str:
    if result.outcome is Outcome.INVALID:
        return "It cannot be played."
    if result.outcome is Outcome.WON:
        noun = card_noun(result.game)
        cards = f", with {counted(result.cards_used, noun)}" if result.cards_used else ""
        return f"{listed(map(titled, result.winners))} won{cards}!"
    playing = {piece: pose for piece, pose in result.pieces.items() if piece not in result.winners}
    sentences = [
        {Outcome.LOST: "Lost.", Outcome.DRAWN: "A draw."}.get(result.outcome, "Not won yet.")
    ]
    sentences += [f"{titled(winner)} has won." for winner in result.winners]
    sentences += [
        f"{titled(piece)} ends on {pose.replace(' ', ', facing ')}."
        for piece, pose in playing.items()
    ]
    return " ".join(sentences)
