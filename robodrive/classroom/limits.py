"""Limits on what a page may ask, each far above a class's needs. Past one, it is refused.

They keep every request short, since the robots' heartbeats share the server's event loop.
"""

TEACHER_REQUEST_BYTES = 64_000
PUPIL_REQUEST_BYTES = 2_000
WAITING_PHOTO_BYTES = 250_000_000
"""Of all the photos that are arriving, or waiting to be read."""
TEACHER_CONNECTIONS = 80
PUPIL_CONNECTIONS = 400
"""With the teacher's, fewer than the 512 sockets that Windows can watch at once."""
STALLED_S = 15.0
"""For a request to arrive whole, or a reply to be read."""

PUPILS = 100
"""Tablets, that is."""
NAMES = 300
PUPIL_ACTIONS_A_SECOND = 30
NAME_LETTERS = 30
HAND_INS = 2_000
"""Files saved for one board while the server runs."""

CARDS_IN_A_LINE = 60
EFFECTS_IN_A_TURN = 600
TURNS = 300

PUPIL_SEARCHES = 2
"""Hints for pupils that are worked out at once. The others wait."""

MATS = 8
EDITOR_SIDE = 26
OWN_BOARDS = 200
BOARDS_IN_A_RUN = 60
