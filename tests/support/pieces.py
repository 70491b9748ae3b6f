"""Stand-ins for what a controller drives and is timed by."""

from dataclasses import replace

from robodrive.control.controller import State
from robodrive.games import all_games


class IdlePieces:
    """They are at once wherever the game says."""

    state = State.READY

    def follow(self, turns):
        pass

    def go_back(self, scene):
        pass

    def hold(self, why):
        self.state = State.STOPPED


def shorten_timer(monkeypatch, seconds):
    monkeypatch.setitem(all_games(), "witbots", replace(all_games()["witbots"], timer_s=seconds))
