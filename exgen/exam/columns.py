"""Work out which column of a roster holds what."""

import re
import unicodedata

import msgspec

from exgen.errors import ExgenError
from exgen.exam.table import Row, Table, tidy

MAX_TITLE_ROWS = 30
ADD_HEADINGS = "Start the table with a row of headings such as: First name, Last name, Student ID, Email."

# Where a file has two headings for one field, the earlier one here wins.
HEADINGS = {
    "first_name": """first name, first names, given name, given names, forename, forenames, first, fname,
        student first name, preferred first name, preferred name, vorname, prénom, prénoms, voornaam, förnamn,
        fornavn, etunimi, imię, nome próprio, primeiro nome, ad, adı, 名, 名字""",
    "last_name": """last name, surname, family name, last, lname, student last name, nachname, familienname,
        nom de famille, apellidos, apellido, cognome, cognoms, sobrenome, apelido, achternaam, efternamn,
        etternavn, efternavn, sukunimi, nazwisko, příjmení, soyad, soyadı, фамилия, прізвище, 姓, 姓氏, 성""",
    "full_name": """full name, student name, student full name, name of student, candidate name, display name,
        sortable name, last name first name, first name last name, name vorname, vollständiger name,
        nom complet, nom prénom, nom et prénom, nombre completo, nombre y apellidos, apellidos y nombre,
        nome completo, imię i nazwisko, ad soyad, adı soyadı, фио, 姓名, 氏名, 성명""",
    # The whole name when alone, else its other half: `Name, Vorname` but `Nombre, Apellidos`.
    "name": """name, names, nom, nombre, nombres, nome, naam, namn, navn, nimi, jméno, имя, 名前, 이름,
        الاسم""",
    "student": """student, students, candidate, participant, participants, learner, roster, class list,
        teilnehmer, studierende, étudiant, estudiante, alumno, aluno, studente, студент, 学生""",
    "student_id": """sis user id, student id, student ids, student number, student no, student nr,
        student num, student id number, id number, sid, org defined id, sis id, matriculation number,
        matric no, matric number, registration number, reg no, roll number, roll no, candidate number,
        enrolment number, enrollment number, university id, campus id, emplid, matrikelnummer, matrikelnr,
        matrikel, id nummer, numéro étudiant, numéro d'étudiant, n° étudiant, nº étudiant,
        numéro d'identification, matricule, matrícula, número de matrícula, número de id,
        número de identificação, número de estudiante, matricola, codice identificativo, studentnummer,
        opiskelijanumero, numer albumu, nr albumu, numer indeksu, öğrenci no, öğrenci numarası,
        индивидуальный номер, номер студента, 学号, 學號, 学籍番号, 学生番号, 학번, الرقم الجامعي,
        id, ids, id no, uid, user id""",
    "username": """sis login id, username, login id, login, netid, benutzername, anmeldename,
        nom d'utilisateur, identifiant, nombre de usuario, usuario, gebruikersnaam, логин, 用户名""",
    "email": """email, email address, emails, student email, mail, email adresse, emailadres, courriel,
        adresse de courriel, adresse email, adresse mail, correo, correo electrónico, dirección de correo,
        endereço de email, indirizzo email, epost, адрес электронной почты, почта, 邮箱, 电子邮件,
        メールアドレス, 이메일""",
    "role": "role, roles, course role, rolle, rollen, rol, ruolo, papel, роль",
}


def plain(text: str) -> str:
    """Text without case, accents, spaces or punctuation: `E-Mail` and `email` compare equal."""
    # Turkish ı is lost in capitals, so it counts as i.
    letters = unicodedata.normalize("NFKD", text.replace("#", "no")).casefold().replace("ı", "i")
    return "".join(filter(str.isalnum, letters))


_KNOWN = {
    plain(heading): (field, rank)
    for field, headings in HEADINGS.items()
    for rank, heading in enumerate(headings.split(","))
}


class Layout(msgspec.Struct, frozen=True):
    table: Table
    columns: dict[str, int]  # a field's place in each row
    header: Row | None = None


def find_layout(tables: list[Table]) -> Layout:
    """Pick the reading of a file that has the most known headings, or else read it as a bare list."""
    headed = [(table, header) for table in tables if (header := _header(table))]
    candidates = [table for table, _ in headed] or [table for table in tables if table.rows]
    if len(sheets := [f"'{table.sheet}'" for table in candidates if table.sheet]) > 1:
        raise ExgenError(
            f"more than one sheet could be the roster: {', '.join(sheets)}",
            "Put all the students on one sheet, and hide or delete the others.",
        )
    if not headed:
        return _bare_list(candidates or tables)
    table, header = max(headed, key=lambda pair: (_score(pair[1]), len(pair[1].cells)))
    if table.fault:
        raise table.fault
    return Layout(table, _columns(header), header)


def _known(cell: str) -> tuple[str, int] | None:
    """The field that a heading names. Notes are ignored, as in `Name (required)`."""
    return _KNOWN.get(plain(re.sub(r"\(.*\)", "", cell[:100]).strip().removeprefix("#")))


def _score(row: Row) -> int:
    # Sid is a student, and SID a heading.
    fields = {known[0] for cell in row.cells if cell.strip() != "Sid" and (known := _known(cell))}
    if fields == {"role"} or any(_kind(tidy(cell)) == "email" for cell in row.cells):
        return 0
    if fields == {"student"} and any(cell.isdigit() for cell in row.cells):
        return 0  # a role, as in `Ann Lee,20481937,Student`
    # `Students` alone may be a title, so it gives way to any other heading.
    return sum(1 if field == "student" else 2 for field in fields)


def _header(table: Table) -> Row | None:
    scores = [_score(row) for row in table.rows[: MAX_TITLE_ROWS + 1]]
    if not any(scores):
        return None
    best = scores.index(max(scores))
    if scores[best + 1 : best + 2] == [scores[best]]:
        best += 1  # the title `Class list` above the heading `Student`
    return table.rows[best]


def _columns(header: Row) -> dict[str, int]:
    columns: dict[str, int] = {}
    headings = [_known(cell) for cell in header.cells]
    for known, place in sorted((known, place) for place, known in enumerate(headings) if known):
        if columns.setdefault(known[0], place) != place and headings[columns[known[0]]] == known:
            raise ExgenError(
                f"two columns are headed '{tidy(header.cells[place])}'",
                "Rename or delete one of them.",
                field=f"row {header.number}",
            )
    words = [plain(cell) for cell in header.cells]
    if "id" in words and {"sisloginid", "sisuserid"} & set(words):
        # Canvas's own row number, which students have never seen.
        columns["canvas_id"] = words.index("id")
        if columns["student_id"] == columns["canvas_id"]:
            del columns["student_id"]
    if "name" in columns and ("first_name" in columns) != ("last_name" in columns):
        columns["last_name" if "first_name" in columns else "first_name"] = columns.pop("name")
    return columns


def _kind(cell: str) -> str:
    """The field that a value looks like, if any."""
    if re.fullmatch(r"[^\s@,;|]+@[^\s@,;|]+", cell):
        return "email"
    # `Lee, Ann` is one name, but `Ann,Lee` is two columns in an unknown order.
    if not re.search(r"[\d@:;|]|,(?!\s)", cell):
        return "full_name" if re.search(r"\w", cell) else ""
    return "student_id" if re.fullmatch(r"""[\w#'="./+-]+|\d,\d+[Ee]\+\d+""", cell) else ""


def _refuse_title(rows: list[Row]) -> None:
    """A line or two set apart at the top of a bare list may be a title, which must not get a paper."""
    gaps = [at for at in range(1, len(rows)) if rows[at].number > rows[at - 1].number + 1]
    if len(gaps) == 1 and gaps[0] <= 2 and gaps[0] < len(rows) / 2:
        raise ExgenError(
            f"'{tidy(' '.join(rows[0].cells))[:80]}' could be a title or a student",
            "Put a heading such as Name directly above the first student.",
            field=f"row {rows[0].number}",
        )


def _bare_list(tables: list[Table]) -> Layout:
    """With no headings, each column must be all names, all IDs or all email addresses."""
    whole = [table for table in tables if not table.fault]
    if tables and not whole:
        raise next(table.fault for table in tables if table.fault)
    if not any(table.rows for table in whole):
        return Layout(Table([]), {})
    for table in sorted(whole, key=lambda table: -min((len(row.cells) for row in table.rows), default=0)):
        found = {(_kind(tidy(c)), i) for row in table.rows for i, c in enumerate(row.cells) if tidy(c)}
        columns = dict(found)
        if columns and "" not in columns and len(found) == len(columns) == len(set(columns.values())):
            _refuse_title(table.rows)
            return Layout(table, columns)
    first = next(table.rows[0] for table in whole if table.rows)
    raise ExgenError(
        f"no known headings in '{tidy(' '.join(first.cells))[:80]}' or below it, "
        "and the rows are not a plain list of names or IDs",
        ADD_HEADINGS,
        field=f"row {first.number}",
    )
