"""The words that every game is told in: squares, scenes, turns and effects."""
