"""Three walks become a character who follows a figure of eight, and then goes where he is told."""

import cleansheet as cs
from cleansheet import synthesis

# With capture of your own: [cs.load(file) for file in Path("clips").glob("*.bvh")]
clips = [synthesis.simple_walk(turn=turn) for turn in (0.0, 0.4, 0.9)]
database = synthesis.Database.of(clips)

route = synthesis.Route.eight(radius=2.0)
for method in ("graph", "matching", "bend"):
    walk = synthesis.follow(database, route, method=method)
    error = route.errors(walk.world_positions()[:, 0]).mean()
    print(f"{method}: {walk.duration:.1f} s, {error:.2f} m off the path on average")
cs.write(walk, "eight.bvh")

matcher = synthesis.Matcher(database)
for _ in range(360):
    pose = matcher.step_to(1 / 60, (3.0, 2.0), speed=1.2)
print("He stands at ({:.1f}, {:.1f}).".format(*matcher.position))
