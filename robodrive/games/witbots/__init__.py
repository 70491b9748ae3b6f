"""Witbots: rovers, programmed in secret, race to bring their drones home."""

from robodrive.games import Game

GAME = Game(
    "witbots", "Witbots", order=2, demo="drone-race", noun="token", has_events=True, timer_s=45
)
