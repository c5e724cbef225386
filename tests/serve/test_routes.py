"""The routes, through Flask's test client, which opens no socket."""

import io
import socket
import time
import zipfile

import pytest

from exgen.errors import ExgenError
from exgen.serve import Server
from exgen.serve.access_guard import Guard
from exgen.serve.course_folder import Course
from exgen.serve.routes import make_app
from tests.serve.samples import EXAM, ROSTER, SQUARE


@pytest.fixture
def guard():
    return Guard()


@pytest.fixture
def client(folder, guard):
    client = make_app(Course(folder), guard).test_client()
    client.environ_base["HTTP_X_TOKEN"] = guard.token
    return client


def opened(client, name):
    return client.get("/api/file", query_string={"name": name})


def build(client, cancel=False):
    order = {"name": "quiz.toml", "stamp": opened(client, "quiz.toml").json["stamp"], "formats": ["md"]}
    job = f"/api/jobs/{client.post('/api/build', json=order).json['job']}"
    while "stage" in (state := client.open(job, method="DELETE" if cancel else "GET").json):
        time.sleep(0.05)
    return state


@pytest.mark.parametrize("token", ["", "wrong", "é"])
def test_without_the_token_there_is_only_a_signpost(client, guard, token):
    del client.environ_base["HTTP_X_TOKEN"]
    with client.get("/", query_string={"token": token, "ticket": token}) as home:
        assert home.status_code == 200
        assert "terminal" in home.text
        assert guard.token not in home.text
    routes = [rule for rule in client.application.url_map.iter_rules() if rule.rule.startswith("/api")]
    assert len(routes) > 10
    for rule in routes:
        path = rule.build(dict.fromkeys(rule.arguments, 0))[1]
        for method in rule.methods:
            assert client.open(path, method=method, query_string={"token": token}).status_code == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8000", "Origin": "http://127.0.0.1:8000"}, 200),
        ({"Host": "localhost:9"}, 200),
        ({"Host": "example.invalid"}, 403),
        ({"Host": "localhost.example.invalid:8000"}, 403),
        ({"Origin": "http://example.invalid"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8001"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused_even_with_the_token(client, headers, status):
    for path in ("/", "/static/app.js", "/api/file?name=quiz.toml"):
        with client.get(path, headers=headers) as response:
            assert response.status_code == status


def test_the_ticket_works_once(client, guard):
    del client.environ_base["HTTP_X_TOKEN"]
    link = f"/?ticket={guard.ticket}"
    assert client.get(link).location == f"/?token={guard.token}"
    with client.get(link) as again:
        assert again.location is None


def test_a_port_in_use_is_explained(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(ExgenError, match="cannot listen"):
        Server(folder, taken.getsockname()[1])


@pytest.mark.parametrize(
    "name",
    ["../out.toml", "{outside}/out.toml", "link.toml", "up/out.toml", "up/new.toml", "dangling.toml",
     "..\\out.toml", "notes.txt", "notes.toml", ".git/a.toml", "a\0.toml", "a" * 300 + ".toml", ""],
)  # fmt: skip
def test_nothing_but_the_folders_own_toml_files_is_touched(client, folder, name):
    outside = folder.parent
    (outside / "out.toml").write_text(SQUARE)
    (folder / "notes.txt").write_text(SQUARE)
    links = {
        "link.toml": "../out.toml",
        "up": "..",
        "dangling.toml": "../new.toml",
        "notes.toml": "notes.txt",
    }
    for link, target in links.items():
        (folder / link).symlink_to(target)
    name, stamp = name.format(outside=outside), opened(client, "square.toml").json["stamp"]
    for response in (
        opened(client, name),
        client.post("/api/show", json={"use": name}),
        client.post("/api/save", json={"name": name, "text": "", "stamp": stamp}),
        client.post("/api/new", json={"name": name, "kind": "exam"}),
        client.post("/api/new", json={"name": "copy.toml", "kind": "question", "copy": name or "."}),
        client.post("/api/pages", json={"name": name, "text": EXAM}),
    ):
        assert response.status_code == 400
    assert sorted(path.name for path in outside.iterdir()) == ["course", "out.toml"]
    assert (outside / "out.toml").read_text() == (folder / "notes.txt").read_text() == SQUARE
    assert Course(folder).files() == {"question": ["square.toml"], "exam": ["quiz.toml"], "roster": []}


@pytest.mark.parametrize("link", ["output", "quiz.record"])
def test_a_build_follows_no_link_out_of_the_folder(client, folder, link):
    (elsewhere := folder.parent / "elsewhere").mkdir()
    (folder / link).symlink_to(elsewhere)
    assert "outside the course folder" in build(client)["trouble"]["cause"]
    assert not list(elsewhere.iterdir())


def test_saving_never_replaces_what_has_not_been_seen(client, folder):
    file = opened(client, "quiz.toml").json
    (folder / "quiz.toml").write_text("# theirs\n")
    for response in (
        client.post("/api/save", json=file | {"text": "# mine\n"}),
        client.post("/api/save", json={"name": "quiz.toml", "text": "# mine\n"}),
        client.post("/api/new", json={"name": "quiz.toml", "kind": "exam"}),
        client.post("/api/build", json=file | {"formats": ["md"]}),
    ):
        assert response.status_code == 409
    assert (folder / "quiz.toml").read_text() == "# theirs\n"


def test_saving_keeps_line_endings_and_permissions(client, folder):
    (path := folder / "quiz.toml").write_bytes(b"# one\r\n")
    path.chmod(0o600)
    saved = client.post("/api/save", json=opened(client, "quiz.toml").json | {"text": "# one\n# two\n"}).json
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"# one\r\n# two\r\n", 0o600)
    assert saved == opened(client, "quiz.toml").json


@pytest.mark.parametrize("body", [b"", b"[]", b'{"use": "\xff"}', b'{"use": "x", "form": "essay"}'])
def test_a_bad_request_is_explained(client, body):
    response = client.post("/api/show", data=body)
    assert response.status_code == 400
    assert "cannot be read" in response.json["trouble"]["cause"]


def test_text_past_the_limit_is_refused(client):
    file = opened(client, "quiz.toml").json | {"text": "#" * 200_001, "use": "square.toml"}
    for route in ("save", "show", "pages", "check"):
        assert "200 kB" in client.post(f"/api/{route}", json=file).json["trouble"]["cause"]


def test_a_roster_is_read_before_it_is_kept_and_replaces_nothing(client, folder):
    def upload(name, text):
        return client.post("/api/roster", query_string={"exam": "quiz.toml", "name": name}, data=text).json

    assert upload("class.csv", ROSTER) == upload("class.csv", ROSTER) == {"roster": "class.csv"}
    assert upload("class.csv", f"{ROSTER}Bo Chen,103\n") == {"roster": "class-2.csv"}
    assert upload("twice.csv", f"{ROSTER}Bo Chen,101\n")["trouble"]["file"] == "twice.csv"
    assert "trouble" in upload("../class.csv", ROSTER)
    assert "trouble" in upload("class.py", ROSTER)
    assert (folder / "class.csv").read_text() == ROSTER
    names = {path.name for path in folder.parent.rglob("*")}
    assert names == {"course", "quiz.toml", "square.toml", "class.csv", "class-2.csv"}


def test_an_exam_in_a_subfolder_names_its_questions_from_there(client, folder):
    client.post("/api/new", json={"name": "week 1/q.toml", "kind": "question", "copy": "square.toml"})
    exam = client.post("/api/new", json={"name": "week 1/pop-quiz.toml", "kind": "exam"}).json
    answer = client.post("/api/exam", json=exam | {"edits": [{"do": "add", "use": "week 1/q.toml"}]}).json
    assert answer["text"] == 'title = "Pop quiz"\n\n[[question]]\nuse = "q.toml"\n'
    assert answer["outline"]["points"] == "1"


def test_an_exams_fault_names_its_line_and_row(client):
    text = EXAM.replace('"squared-error"', '"squared-eror"')
    outline = client.post("/api/exam", json={"name": "quiz.toml", "text": text}).json["outline"]
    assert outline["trouble"]["line"] == 11
    assert [row["at_fault"] for row in outline["runs"][0][1]] == [False, True]


def test_a_cancelled_build_leaves_no_papers(client):
    assert build(client, cancel=True) == {"cancelled": True}
    assert client.get("/api/built?exam=quiz.toml").json == {"student": [], "staff": []}


def test_a_link_cannot_put_a_key_among_the_students_files(client, folder):
    assert build(client)["result"]["headline"].startswith("Built 1 paper ")
    (folder / "output/quiz/student/key.json").symlink_to("../staff/exam.json")
    names = zipfile.ZipFile(io.BytesIO(client.get("/api/built/student?exam=quiz.toml").data)).namelist()
    assert [name[-3:] for name in names] == [".md"]
    for file in ("key.json", "../staff/exam.json"):
        assert client.get(f"/api/built/student?exam=quiz.toml&file={file}").status_code == 404
