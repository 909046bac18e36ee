"""The warp engine: bend the nearest reference save toward the ball, and put the hands on it."""
