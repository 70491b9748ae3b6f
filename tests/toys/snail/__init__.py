"""A toy game, with only the parts that a game must have: a snail crawls to an exit."""

from robodrive.games import Game

GAME = Game("snail", "Snail Race", order=9, solo=True)
