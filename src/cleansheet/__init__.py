"""Give it a shot, and a goalkeeper saves it like a person."""
