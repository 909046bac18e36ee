"""Take one shot, and write the save for a game engine and as a contact sheet."""

import cleansheet as cs

replay = cs.record(cs.Match(cs.Keeper()), cs.Shot.at(-2.8, 1.6))
print(f"{replay.outcome} at {replay.contact_time:.2f} s with {replay.decision.clip}")
print("Quality bounds missed:", ", ".join(replay.quality().failures) or "none")
cs.write_replay(replay, "save.glb")
cs.write_replay(replay, "save.png")
