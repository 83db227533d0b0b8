"""A small family of questions on screening tests."""
