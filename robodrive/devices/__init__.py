"""Drivers turn commands in squares into one make's bytes."""
