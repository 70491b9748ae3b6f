"""What the games' searches share: solutions, hints, a clock, and a process to search in."""
