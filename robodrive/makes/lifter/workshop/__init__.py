"""Bringing up and tuning the lifter."""
