"""Reinforcement learning: planning in a grid world, and learning from one episode in it."""
