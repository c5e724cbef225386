"""Pages of worked examples that cover a topic."""
