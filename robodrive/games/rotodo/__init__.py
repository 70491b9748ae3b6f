"""ROTODO: two sides take turns to rotate blocks of nodes."""

from robodrive.games import Game, Opponent

OPPONENT = Opponent(sides=("grey", "white"), levels=("easy", "medium", "hard"))
GAME = Game("rotodo", "ROTODO", order=4, demo="small-duel", opponent=OPPONENT)
