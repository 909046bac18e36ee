"""The warp engine: it bends a reference save toward the ball, and reaches with inverse kinematics."""
