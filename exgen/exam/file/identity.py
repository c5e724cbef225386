"""What tells one of an exam's questions from the others, and from an earlier edition of itself."""

from hashlib import sha256

from msgspec import Struct

_DIGEST_LENGTH = 16  # hexadecimal digits


def digest(*things: object) -> str:
    return text_digest(repr(things))


def text_digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:_DIGEST_LENGTH]


class QuestionIdentity(Struct, frozen=True):
    """Which of an exam's questions this is. Records store it, and with the seed it decides the numbers."""

    id: str
    cell: str | None
    occurrence: int
