"""A build: its stages, its output folder and its report."""
