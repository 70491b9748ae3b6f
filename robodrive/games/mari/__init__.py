"""MARI on Mars: each cycle, one tile goes into a line that then runs from its start."""

from robodrive.games import Game

GAME = Game("mari", "MARI on Mars", order=3, demo="night-watch", noun="tile", solo=True)
