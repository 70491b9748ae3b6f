"""ROTODO: two sides take turns to rotate blocks of nodes."""

from robodrive.games import Game, Opponent

OPPONENT = Opponent(
    sides=("grey", "white"), levels=("easy", "medium", "hard"), other_spellings={"gray": "grey"}
)
GAME = Game("rotodo", "ROTODO", order=4, demo="small-duel", opponent=OPPONENT)
