"""The wire protocol of our own firmware. No I/O: bytes and the time in, bytes and events out."""
