"""Witbots: `field` plays one action, and `game` a round. `events` and `terrain` are data."""
