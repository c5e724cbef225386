"""The question bank, topics, conventions and layouts that ship with exgen."""
