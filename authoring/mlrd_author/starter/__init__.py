"""A small family to start from. `mlrd-author new` copies this folder."""
