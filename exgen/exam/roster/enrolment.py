"""Whether a roster says that a student has left the course. In doubt, the student gets a paper."""

import re

from exgen.exam.roster.headings import plain, plain_words

# Both match from the start of a word, in a status without case or accents.
_LEFT = re.compile(
    r"\b(drop|withdr[ae]w|(un|dis|not |no longer )enrol|(de|un|not )regist|inactiv|cancel|deleted|removed|suspend"
    r"|abgemeldet|exmatrikuliert|zuruckgetreten|storniert|inaktiv|desinscrit|abandon|demission|inactif"
    r"|baja(?! california)|retirad|anulad|trancad|desistente|inativ|ritirat|uitgeschreven|afgemeld|отчислен|退课|退选)"
)
_IN_DOUBT = re.compile(r"\b(pending|request|denied|risk|reinstat|re ?enrol|not (drop|withdr)|drop ?in)")
_YES = {"yes", "y", "true", "1", "x", "ja", "oui", "si", "sim"}
_NO = {"no", "n", "false", "0", "nein", "non", "nee", "nao"}
_DATE = re.compile(r"[1-9]\d{3}[-/.]\d\d?[-/.]\d|0?[1-9]\d?[-/. ]\w+[-/. ]\d\d")


def has_left(field: str, value: str) -> bool:
    """By one cell of the role, or of one of `STATUS_FIELDS`."""
    if field == "dropped" and (plain(value) in _YES or _DATE.match(value)):
        return True
    if field == "enrolled" and plain(value) in _NO:
        return True
    status = " ".join(plain_words(value))
    return bool(_LEFT.search(status)) and not _IN_DOUBT.search(status)
