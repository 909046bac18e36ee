"""Making reference saves: key poses, bent by an optimiser until a simulated body makes the save."""
