"""Bringing up and tuning the rover."""
