"""An exam file: its keys, its questions, and which of them each paper gets."""
