"""The taker and the wall: their keyed motion, and what they wear."""
