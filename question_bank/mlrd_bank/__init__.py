"""The question bank: each folder that holds a `topic.toml` is a family of questions."""
