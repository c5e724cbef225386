"""A paper and its key: how they are laid out and printed."""
