"""The keeper as a MuJoCo body, moved by its own joints alone."""
