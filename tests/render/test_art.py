"""Everything that a game can show has a picture, and no two look alike without colour."""

import itertools
import re
import xml.etree.ElementTree as ET

from robodrive.files.board import bundled_boards
from robodrive.games.mari.rules.level import TILES
from robodrive.games.rotodo.rules.move import TURNS, UP
from robodrive.games.turtles.rules.deck import DECK
from robodrive.games.witbots.rules.events import EVENTS
from robodrive.games.witbots.rules.game import TOKENS
from robodrive.model.grid import Square
from robodrive.model.tokens import NODES, Kind, Token
from robodrive.render import svg
from robodrive.render.art.catalogue import Cast, pictures


def test_every_word_of_every_game_has_a_picture():
    words = [*DECK, "bug", *TOKENS, *EVENTS, *TILES, *TURNS, UP]
    assert [word for word in words if f"card-{word}" not in pictures()] == []


def test_every_kind_of_token_has_a_picture():
    cast = Cast.of("witbots", ["red"])
    for kind in Kind:
        owner = "grey" if kind in NODES else "red" if kind in (Kind.BASE, Kind.DRONE) else None
        assert cast.token(Token(kind, Square(0, 0), owner)) in pictures()


def test_every_bundled_board_can_be_drawn():
    for board in bundled_boards():
        scene = board.start.scene
        cast = Cast.of(board.game, scene.pieces)
        assert {*map(cast.piece, scene.pieces), *map(cast.token, scene.tokens)} <= set(pictures())


def test_rovers_with_any_names_all_look_different():
    names = ["zoë", "blue", "curiosity", "green"]
    cast = Cast.of("witbots", names)
    assert len({cast.piece(name) for name in names}) == 4
    assert cast.piece("blue") == "rover-blue"


def test_colour_is_never_the_only_difference():
    outlines = {
        name: re.sub("#[0-9a-f]{6}", "", svg.markup(picture))
        for name, picture in pictures().items()
    }
    alike = [(a, b) for a, b in itertools.combinations(outlines, 2) if outlines[a] == outlines[b]]
    assert alike == []


def test_the_sprite_is_well_formed_and_holds_every_picture():
    ids = {element.get("id") for element in ET.fromstring(svg.sprite()).iter()}
    assert ids - {None} == {f"art-{name}" for name in pictures()}
