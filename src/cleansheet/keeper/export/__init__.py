"""The keeper for other programs: his asset and his character, the runtime as a library, and its bindings."""
