"""Reading what an author types: Markdown prose and LaTeX maths."""
