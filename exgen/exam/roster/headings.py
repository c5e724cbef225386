"""What the headings of a roster mean, in many languages and on many platforms."""

import re
import unicodedata
from typing import NamedTuple

# Where a file has two headings for one field, the earlier one here wins.
HEADINGS = {
    "first_name": """first name, first names, given name, given names, forename, forenames, first, fname,
        student first name, vorname, prénom, prénoms, voornaam, förnamn, fornavn, etunimi, imię, nome próprio,
        primeiro nome, ad, adı, 名, 名字, name (first), vornamen, voornamen, voorletters, nombre de pila,
        primer nombre, etunimet, eesnimi, imiona, křestní jméno, krstné meno, keresztnév, utónév, prenume, vardas,
        vārds, nama depan, שם פרטי, الاسم الأول""",
    "last_name": """last name, surname, family name, last, lname, student last name, nachname, familienname,
        nom de famille, apellidos, apellido, cognome, cognoms, sobrenome, apelido, achternaam, efternamn,
        etternavn, efternavn, sukunimi, nazwisko, příjmení, soyad, soyadı, фамилия, прізвище, 姓, 姓氏, 성,
        name (last), last names, surnames, first surname, surname 1, last name 1, primer apellido, apellido 1,
        1er apellido, apellido paterno, primer cognom, cognom 1, apelidos, último nome, nom de naissance,
        nom patronymique, zuname, familienaam, perekonnanimi, priezvisko, priimek, prezime, vezetéknév,
        családnév, nume de familie, pavardė, uzvārds, soyisim, επώνυμο, презиме, nama belakang, họ, họ đệm,
        họ và tên đệm, họ lót, 苗字, שם משפחה, اسم العائلة, الاسم الأخير, نام خانوادگی, นามสกุล""",
    "particle": "tussenvoegsel, tussenvoegsels, voorvoegsel, voorvoegsels, namenszusatz, surname prefix, particule",
    "second_last_name": """second surname, second last name, second family name, surname 2, last name 2,
        segundo apellido, apellido 2, 2º apellido, 2do apellido, apellido materno, segon cognom, cognom 2,
        segundo apelido""",
    "preferred_name": """preferred first name, preferred given name, chosen first name, lived first name,
        preferred name, preferred full name, name (preferred), first name (preferred), pref name, pref first name,
        preferred first, preferred, chosen name, lived name, known as, goes by, rufname, roepnaam, tilltalsnamn,
        kutsumanimi, prénom d'usage, prénom usuel, prénom choisi, nombre preferido, nombre social, nome social""",
    "preferred_last_name": """preferred last name, preferred surname, preferred family name, chosen last name,
        lived last name, last name (preferred), nom d'usage""",
    "full_name": """full name, student name, student full name, name of student, candidate name, display name,
        sortable name, last name first name, first name last name, name vorname, vollständiger name,
        nom complet, nom prénom, nom et prénom, nombre completo, nombre y apellidos, apellidos y nombre,
        nome completo, imię i nazwisko, ad soyad, adı soyadı, фио, 姓名, 氏名, 성명, first name surname,
        name and surname, apellidos y nombres, nombres y apellidos, cognome e nome, nome e cognome,
        volledige naam, nazwisko i imię, jméno a příjmení, příjmení a jméno, ime i prezime, teljes név,
        ονοματεπώνυμο, піб, họ và tên, họ tên, nama lengkap, שם מלא, الاسم الكامل""",
    # The whole name when alone, else its other half: `Name, Vorname` but `Nombre, Apellidos`.
    "name": """name, names, nom, nombre, nombres, nome, naam, namn, navn, nimi, jméno, имя, 名前, 이름,
        الاسم, meno, ime, név, nume, isim, όνομα, ім'я, име, tên, nama, שם, نام, ชื่อ""",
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
        id, ids, id no, uid, user id, uin, puid, nuid, ruid, buid, suid, ufid, gtid, umid, huid, cwid, pid, zid,
        banner id, penn id, perm number, perm no, university number, institution id, school id, student code,
        admission number, admission no, enrolment no, enrollment no, exam number, mtknr, matr nr, studienummer,
        studentennummer, code étudiant, code permanent, numéro de matricule, nia, niu, número de alumno,
        código de estudiante, número de aluno, numero di matricola, nr indeksu, učo, osobní číslo, neptun kód,
        număr matricol, αριθμός μητρώου, номер зачётной книжки, nim, mssv, mã sinh viên, מספר סטודנט""",
    "username": """sis login id, username, login id, login, netid, benutzername, anmeldename,
        nom d'utilisateur, identifiant, nombre de usuario, usuario, gebruikersnaam, логин, 用户名,
        eid, uni, utorid, uniqname, sunet id, andrew id, pennkey, crsid, unikey""",
    "email": """email, email address, emails, student email, mail, email adresse, emailadres, courriel,
        adresse de courriel, adresse email, adresse mail, correo, correo electrónico, dirección de correo,
        endereço de email, indirizzo email, epost, адрес электронной почты, почта, 邮箱, 电子邮件,
        メールアドレス, 이메일, epostadress, epostadresse, sähköposti, sähköpostiosoite, adres email, eposta""",
    "role": "role, roles, course role, rolle, rollen, rol, ruolo, papel, роль",
    "status": """status, enrollment status, enrolment status, registration status, reg status, enrollment state,
        enrollment, enrolment, course status, status note, anmeldestatus, statut, état, estado, situación,
        situação, stato, durum, статус, 状态""",
    # Two ways to say the same with yes and no, or with a date.
    "dropped": "dropped, withdrawn, suspended, drop date, date dropped, withdrawal date, abgemeldet",
    "enrolled": "enrolled, active, availability",
}
NAME_FIELDS = frozenset(
    {"first_name", "last_name", "particle", "second_last_name", "preferred_name", "preferred_last_name"}
    | {"full_name", "name", "student"}
)
ID_FIELDS = frozenset({"student_id", "username", "email"})
STATUS_FIELDS = frozenset({"status", "dropped", "enrolled"})
# Words that add nothing to the heading after them: `Student's legal surname`.
_QUALIFIERS = re.compile(
    r"\A((students?|student['’]s|candidate|learner|legal|official|primary)[\s_.-]+)+", re.I
)
_MAX_LENGTH = 100


class ColumnHeading(NamedTuple):
    field: str
    qualified: bool  # such a heading gives way to any that is in the list as it stands
    rank: int


def plain(text: str) -> str:
    """Text without case, accents, spaces or punctuation: `E-Mail` and `email` compare equal."""
    # Turkish ı is lost in capitals, so it counts as i.
    letters = unicodedata.normalize("NFKD", text.replace("#", "no")).casefold().replace("ı", "i")
    return "".join(filter(str.isalnum, letters))


def plain_words(text: str) -> list[str]:
    return [plain(word) for word in re.findall(r"[^\W_]+", text)]


_KNOWN = {
    plain(heading): ColumnHeading(field, False, rank)
    for field, headings in HEADINGS.items()
    for rank, heading in enumerate(headings.split(","))
}


def known_heading(cell: str) -> ColumnHeading | None:
    """The field that a heading names. Notes are ignored, as in `Name (required)`."""
    text = cell[:_MAX_LENGTH].strip().removeprefix("#")
    without_note = re.sub(r"\(.*\)", "", text)
    if found := _KNOWN.get(plain(text)) or _KNOWN.get(plain(without_note)):
        return found
    found = _KNOWN.get(plain(_QUALIFIERS.sub("", without_note)))
    return found._replace(qualified=True) if found else None
