"""Grammar for the sentences that exgen writes itself."""


def counted(count: float, noun: str) -> str:
    """1 paper, 1,200 papers, 0.5 points."""
    return f"{count:,.10g} {noun}{'s' * (count != 1)}"
