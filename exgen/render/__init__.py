"""Writers: a document as Markdown, LaTeX or PDF."""
