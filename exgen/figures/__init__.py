"""Plots and diagrams, laid out as drawings."""
