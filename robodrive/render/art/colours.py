"""The colours that pictures share."""

INK = "#26324a"
WHITE = "#ffffff"
BLUE = "#2f7fe0"
YELLOW = "#ffcf33"
PURPLE = "#9556d6"
RED = "#e8483f"
GREEN = "#3fae5a"
ORANGE = "#f58a2c"
TEAL = "#17a2a2"
PINK = "#f0679f"
SKY = "#bfe9fb"
STEEL = "#8793a6"
SILVER = "#dfe4ec"

# The cards with arrows. From the yellow of the left card, each is a step darker than the last,
# so that they differ to a colour-blind child and on a black and white printer.
LIGHT_BLUE = "#55a9f8"
DARK_TEAL = "#0f8d8d"
DARK_BLUE = "#1f5cb0"
DARK_PURPLE = "#531a8a"


def tinted(colour: str, whiteness: float) -> str:
    channels = bytes.fromhex(colour[1:])
    return "#" + bytes(round(each + (255 - each) * whiteness) for each in channels).hex()
