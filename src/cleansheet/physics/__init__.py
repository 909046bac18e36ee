"""Simulated bodies, their servos, and the optimiser that finds their controls."""
