"""ROTODO: `nodes` judges how the nodes lie, `move` spells a move, and `game` plays one."""
