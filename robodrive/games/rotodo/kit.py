"""What there is to cut out: the nodes and the marker, for squares that fit the block turner."""

from robodrive.model.mat import Mat
from robodrive.model.tokens import Kind
from robodrive.render.printed.contents import Kit, tokens_of

PART = Kit(
    box_tokens=tokens_of({Kind.MAIN_NODE: 1, Kind.BASE_NODE: 17}, ("grey", "white")),
    spares=lambda _: tokens_of({Kind.MARKER: 1}),
    becomes={Kind.BASE_NODE: Kind.UP_NODE},
    table=Mat(square_mm=40, line_mm=0),
)
