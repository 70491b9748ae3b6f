"""Boards in a terminal."""

from robodrive.model.grid import Pose, Square
from robodrive.model.scene import Scene
from robodrive.model.tokens import Kind, Token
from robodrive.render import terminal


def test_a_piece_or_a_token_that_no_game_draws_is_plain(monkeypatch):
    monkeypatch.delitem(terminal._GLYPHS, Kind.BASE)
    base = Token(Kind.BASE, Square(1, 0), "rex")
    scene = Scene(2, 1, frozenset({base}), {"rex": Pose.parse("a1 east")})
    assert terminal.draw_board(scene, unicode=False).plain.startswith(" 1 Re> (r)")
    assert terminal.draw_legend(scene, unicode=False).plain == "Re> Rex: a1 east\n(r) rex base"
