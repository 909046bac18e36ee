"""Pictures of motion and of results."""
