"""MARI on Mars: `level` plays one tile, and `game` checks an insertion and plays a cycle."""
