"""One module a make of device. Each is found by its `MAKES` tuple."""
