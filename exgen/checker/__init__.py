"""Stress-testing questions: many variants of every cell, checked by routes of their own."""
