"""Autograded reinforcement-learning homework."""
