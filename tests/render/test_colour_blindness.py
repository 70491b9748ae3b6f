"""Cards with arrows, which are the easiest to mix up, differ in lightness to every eye."""

import colorsys
import itertools

import pytest

from robodrive.games.mari.rules.level import TILES
from robodrive.games.rotodo.rules.move import TURNS
from robodrive.games.turtles.rules.deck import DECK
from robodrive.games.witbots.rules.game import TOKENS
from robodrive.render.art.catalogue import card_picture, pictures

# The matrices of Machado, Oliveira and Fernandes (2009) at full severity, for linear RGB.
EYES = {
    "typical": [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
    "protanopia": [(0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)],
    "deuteranopia": [(0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969)],
    "tritanopia": [(1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304)],
}
ARROWS = {"forward", "forward2", "dash", "left", "right", *TURNS}


def colour_of(word):
    background = pictures()[card_picture(word)].parts[0]
    return [channel / 255 for channel in bytes.fromhex(background.fill[1:])]


def dot(one, other):
    return sum(a * b for a, b in zip(one, other, strict=True))


def lightness(word, eye):
    """CIE L*, from 0 to 100."""
    linear = [c / 12.92 if c < 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour_of(word)]
    seen = [min(max(dot(row, linear), 0), 1) for row in EYES[eye]]
    return 116 * dot((0.2126, 0.7152, 0.0722), seen) ** (1 / 3) - 16


@pytest.mark.parametrize("eye", EYES)
@pytest.mark.parametrize("hand", [DECK, TOKENS, TILES, TURNS], ids=" ".join)
def test_the_arrows_in_one_hand_differ_in_lightness(hand, eye):
    steps = sorted(lightness(word, eye) for word in ARROWS.intersection(hand))
    assert min(lighter - darker for darker, lighter in itertools.pairwise(steps)) >= 9


@pytest.mark.parametrize("eye", EYES)
def test_forward_is_far_lighter_than_right(eye):
    assert lightness("forward", eye) - lightness("right", eye) >= 35


@pytest.mark.parametrize(
    ("word", "degrees"), [("forward", 215), ("forward2", 215), ("left", 50), ("right", 275)]
)
def test_cards_keep_the_rulebooks_blue_yellow_and_purple(word, degrees):
    hue, _, _ = colorsys.rgb_to_hls(*colour_of(word))
    assert 360 * hue == pytest.approx(degrees, abs=10)
