"""What the drivers of robots with their maker's firmware have in common."""
