"""Question files, read and validated."""
