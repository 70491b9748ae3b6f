"""Robots following a game, and the one controller of live play."""
