"""The numeric work, done once per draw."""
