"""Robot Turtles: `field` plays one card, and `game` plays a turn in any of the modes."""
