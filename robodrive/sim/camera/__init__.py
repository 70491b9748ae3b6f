"""The simulated camera: real pixels, from where things really are."""
