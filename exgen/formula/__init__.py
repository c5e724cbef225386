"""The formula language: its tree, shapes, arithmetic and typesetting."""
