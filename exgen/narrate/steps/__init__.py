"""The steps of a worked solution. They are data until `writer` prints them.

    plan    → outline                 which quantities each step works, and their formulas
    variant → calculations            the arithmetic of each entry, which the JSON reads too
            → chains                  every side that an entry's line could show
    both    → assemble.worked_steps   the lines that are shown, as the data of `lines`
            → writer.write_steps      the document's steps, with LaTeX and words

Gaps and find-the-error change the data between these stages (`traps/blanks.py`).
"""
