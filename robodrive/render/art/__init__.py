"""Pictures, each defined once: here, or in a game's `art`. `catalogue` finds them by name."""
