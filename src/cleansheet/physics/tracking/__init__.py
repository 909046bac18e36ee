"""Mass for any humanoid: a body built from its rig, and servos that make the body follow a clip."""
