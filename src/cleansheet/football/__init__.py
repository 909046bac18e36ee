"""The goal, the ball and shots."""
