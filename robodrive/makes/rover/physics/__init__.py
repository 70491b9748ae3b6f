"""The rover's physics: two `gearmotor`s and a `gyro` in a `body`, and the `meddling` of hands."""
