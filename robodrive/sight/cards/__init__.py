"""Reading the cards that lie in a photo.

`reading` finds rows of tag numbers, and needs the `camera` extra. `deck` and `program` say what
the numbers mean, and need no picture library.
"""
