"""Words for a variant: its statement and worked solution, as a document."""
