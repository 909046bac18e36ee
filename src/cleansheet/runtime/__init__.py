"""The live keeper, as kernels over two records: a read-only `asset.Asset` and a `state.State`.

Start at `step`. Nothing here prepares, reads a file, allocates or calls Python, so the same source runs in
Numba and, through `cleansheet export`, in any game. Lengths are in metres and times in seconds. Unless it
says otherwise, a point is in the goal's space: the origin is on the ground in the middle of the goal
line, +Y is up and +Z points at the field.
"""
