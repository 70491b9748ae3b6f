"""Ways to spoil a layout. Each gives what lies on the floor, and what the photo is aimed at.

`laid` has rows of at least four cards, and `at` is a card in the middle of `row`.
"""

from dataclasses import replace

import cv2
import numpy as np

from tests.support.card_photos import flat, lay_out, photograph, printed_cards, random_rows

_TAG_BELOW_CENTRE = 0.33
"""On our cards, as a share of their height."""


def _skin(chance):
    return int(chance.integers(60, 200))


def _hand_on(card, chance):
    return card.blot(1.15, 1.6, _skin(chance)).moved(down=0.1)


def _thumb_on(card, chance):
    thumb = card.moved(chance.uniform(-0.15, 0.15), _TAG_BELOW_CENTRE)
    return thumb.blot(0.33, 0.3, _skin(chance))


def _end(row, chance):
    return row[chance.choice([0, -1])]


def hand_in_the_middle(laid, row, at, chance):
    return [*flat(laid), _hand_on(row[at], chance)], None


def hand_at_an_end(laid, row, at, chance):
    return [*flat(laid), _hand_on(_end(row, chance), chance)], None


def thumb_on_a_middle_tag(laid, row, at, chance):
    return [*flat(laid), _thumb_on(row[at], chance)], None


def thumb_on_an_end_tag(laid, row, at, chance):
    return [*flat(laid), _thumb_on(_end(row, chance), chance)], None


def thumb_on_a_last_row_of_one(laid, row, at, chance):
    alone = laid[-1][0].moved(down=1.5)
    return [*flat(laid), alone, _thumb_on(alone, chance)], None


def end_card_face_down(laid, row, at, chance):
    return [*flat(laid), _end(row, chance).blot(1, 1, 255)], None


def end_card_outside_the_frame(laid, row, at, chance):
    """The photo is aimed at the others, so it is cut off or out of sight as often as not."""
    last = max(flat(laid), key=lambda card: card.x_mm)
    return flat(laid), [card for card in flat(laid) if card is not last]


def cards_overlap(laid, row, at, chance):
    """From a fifth of a card to four fifths."""
    back = (row[at].x_mm - row[at - 1].x_mm) / row[at].size_mm[0] - chance.uniform(0.2, 0.8)
    row[at:] = [card.moved(-back) for card in row[at:]]
    return flat(laid), None


def card_squarely_on_another(laid, row, at, chance):
    back = (row[at].x_mm - row[at - 1].x_mm) / row[at].size_mm[0]
    row[at:] = [card.moved(-back) for card in row[at:]]
    return flat(laid), None


def card_upside_down(laid, row, at, chance):
    row[at] = row[at].moved(turned_deg=row[at].turned_deg + 180)
    return flat(laid), None


def rows_merge(laid, row, at, chance):
    """The first row sinks as it goes, until its end lies on the second."""
    upper, lower = laid[:2]
    count = min(len(upper), len(lower)) - 1
    apart = (upper[count].y_mm - lower[count].y_mm) / upper[0].size_mm[1]
    sunk = apart - chance.uniform(0, 1)
    laid[0] = [card.moved(down=sunk * place / count) for place, card in enumerate(upper)]
    return flat(laid), None


def _pile(card, chance):
    return [card.moved(*chance.uniform(-0.06, 0.06, 2)) for _ in range(4)]


def spare_pile_nearby(laid, row, at, chance):
    """Face up, one to three cards' widths from the nearest card, on any side."""
    way, pile = chance.uniform(0, 2 * np.pi), row[at]
    clear_mm = pile.size_mm[0] * (1 + chance.uniform(1, 3))
    while min(np.hypot(pile.x_mm - c.x_mm, pile.y_mm - c.y_mm) for c in flat(laid)) < clear_mm:
        pile = pile.moved(0.1 * np.cos(way), 0.1 * np.sin(way))
    return flat(laid) + _pile(pile, chance), None


def another_games_card(laid, row, at, chance):
    row[at] = row[at].moved(picture=printed_cards("mari")[150])
    return flat(laid), None


def _sleeve_on(row, chance):
    middle = row[len(row) // 2]
    first, last = (complex(card.x_mm, card.y_mm) for card in (row[0], row[-1]))
    centre, slope = (first + last) / 2, np.angle(last - first, deg=True)
    sleeve = middle.blot(abs(last - first) / middle.size_mm[0] + 1.6, 1.4, _skin(chance))
    return replace(sleeve, x_mm=centre.real, y_mm=centre.imag, turned_deg=slope)


def sleeve_on_a_middle_row(laid, row, at, chance):
    return [*flat(laid), _sleeve_on(laid[1], chance)], None


def sleeve_on_the_first_or_last_row(laid, row, at, chance):
    return [*flat(laid), _sleeve_on(_end(laid, chance), chance)], None


def middle_row_removed(laid, row, at, chance):
    return laid[0] + laid[2], None


def middle_card_removed(laid, row, at, chance):
    del row[at]
    return flat(laid), None


def middle_card_of_three_removed(laid, row, at, chance):
    return [row[at - 1], row[at + 1]], None


def first_card_removed(laid, row, at, chance):
    del row[0]
    return flat(laid), None


def shadow_across_the_rows(laid, row, at, chance):
    """Nothing is hidden. The shadow falls on the photo."""
    return flat(laid), None


def shaded(picture, chance, darker, soft_px):
    """By a band, as of an arm, at any angle."""
    ys, xs = np.indices(picture.shape, np.float32)
    way, size = chance.uniform(0, np.pi), min(picture.shape)
    y, x = chance.uniform(0.3, 0.7, 2) * picture.shape
    band = (
        np.abs((xs - x) * np.cos(way) + (ys - y) * np.sin(way)) < chance.uniform(0.04, 0.16) * size
    )
    shadow = cv2.GaussianBlur(band.astype(np.float32), (0, 0), soft_px)
    return (picture * (1 - darker * shadow)).astype(np.uint8)


HARD = [
    hand_in_the_middle,
    hand_at_an_end,
    thumb_on_a_middle_tag,
    thumb_on_an_end_tag,
    thumb_on_a_last_row_of_one,
    end_card_face_down,
    end_card_outside_the_frame,
    cards_overlap,
    card_squarely_on_another,
    card_upside_down,
    rows_merge,
    spare_pile_nearby,
    another_games_card,
    sleeve_on_a_middle_row,
    sleeve_on_the_first_or_last_row,
    middle_row_removed,
    middle_card_removed,
    middle_card_of_three_removed,
    first_card_removed,
    shadow_across_the_rows,
]


def hard_photo(spoil, seed, **settings):
    """The rows that were meant, and a photo of them spoilt."""
    chance = np.random.default_rng(seed)
    rows = []
    while len(rows) < (3 if spoil in (sleeve_on_a_middle_row, middle_row_removed) else 2):
        rows = random_rows(chance, "turtles", fewest=4)
    laid = lay_out(rows, printed_cards("turtles"), chance)
    row = laid[chance.integers(len(laid))]
    things, framed = spoil(laid, row, chance.integers(1, len(row) - 1), chance)
    if spoil is thumb_on_a_last_row_of_one:
        rows.append(rows[-1][:1])
    picture = photograph(things, chance, framed=framed, **settings)
    if spoil is shadow_across_the_rows:
        picture = shaded(picture, chance, chance.uniform(0.25, 0.55), chance.uniform(5, 25))
    return rows, picture
