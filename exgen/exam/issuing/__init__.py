"""Giving each paper its numbers, and keeping them when a question is corrected."""
