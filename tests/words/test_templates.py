"""Filling a template, and reading a user's words.toml."""

import pickle

import pytest

import exgen
from exgen.document import Math
from exgen.errors import ExgenError
from exgen.render.speech import to_speech
from exgen.words import BUILT_IN_WORDS, Sentence, Words, listed, load_words
from tests.words.pseudo import write_words

LOW, HIGH = Math("1"), Math("2")


def loaded(folder, text):
    (folder / "words.toml").write_text(text, encoding="utf-8")
    return load_words(folder)


def test_a_string_joins_the_words_around_it_and_a_text_keeps_its_spans():
    assert BUILT_IN_WORDS.text("accept.range", low="a", high=2) == ("Accept a to 2.",)
    assert BUILT_IN_WORDS.text("accept.range", low=("a",), high=HIGH) == ("Accept ", "a", " to ", HIGH, ".")


def test_a_template_that_is_a_list_keeps_its_strings_apart():
    assert BUILT_IN_WORDS.text("feedback.positive", gradient=LOW) == (LOW, " is positive", ".")


@pytest.mark.parametrize(("count", "said"), [(1, "to 1 decimal place"), (3, "to 3 decimal places")])
def test_the_count_chooses_the_form(count, said):
    assert BUILT_IN_WORDS.plain("precision.places", count=count) == said


@pytest.mark.parametrize(
    ("items", "said"), [("", ""), ("a", "a"), ("ab", "a and b"), ("abcd", "a, b, c and d")]
)
def test_lists(items, said):
    assert "".join(BUILT_IN_WORDS.spans(listed(items))) == said


def test_a_sentence_is_data_until_it_is_worded(tmp_path):
    sentence = Sentence("statement.each_answer", precision=Sentence("precision.places", count=1))
    assert len({sentence, pickle.loads(pickle.dumps(sentence))}) == 1
    words = loaded(
        tmp_path, 'statement.each_answer = "{precision}, bitte."\nprecision.places.one = "Eine Stelle"'
    )
    assert sentence.plain(pickle.loads(pickle.dumps(words))) == "Eine Stelle, bitte."
    assert sentence.plain(BUILT_IN_WORDS) == "Give each answer to 1 decimal place."


def test_a_template_may_be_reordered_and_hold_maths_braces_and_dollars(tmp_path):
    words = loaded(tmp_path, r"accept.range = '{high} $\frac{a}{b}$ {{x}} \${low}'")
    assert words.text("accept.range", low=LOW, high=HIGH) == (HIGH, " ", Math(r"\frac{a}{b}"), " {x} $", LOW)


def test_the_template_chooses_the_case_of_a_first_letter(tmp_path):
    id = "title.iteration.named_value"
    assert BUILT_IN_WORDS.plain("title.named_value", subject="new ReLU") == "New ReLU"
    assert BUILT_IN_WORDS.plain(id, number=2, subject="Neue Rate") == "Iteration 2: neue Rate"
    german = loaded(tmp_path, f'{id} = "{{subject}} in Schritt {{number}}"')
    assert german.plain(id, number=2, subject="Rate") == "Rate in Schritt 2"


def test_a_fixed_word_is_plain_text_and_reaches_the_phrases_built_on_it(tmp_path):
    words = loaded(tmp_path, 'page = "$ {Seite}"\nof = "von"\ndivide = "$ / {factor}"')
    assert words.plain("labelled.page_number", number=2, last=6) == "$ {Seite} 2 von 6"
    assert words.text("divide", factor=10) == ("$ / 10",)
    assert not words.changed_sentences


def test_no_fixed_word_is_hidden_from_layouts_by_a_method():
    assert not set(BUILT_IN_WORDS) & set(dir(Words))


def test_displayed_formulas_may_stand_anywhere_in_their_sentence(tmp_path):
    question = tmp_path / "q.toml"
    question.write_text('given = { x = 2 }\nmodel = { y = "3*x" }\nask = [{ find = "y" }]')
    write_words(tmp_path, {"statement.model_with_values": "Mit {values} sei {formulas} gegeben."})
    before, formula, after = exgen.solve(question, layouts=tmp_path).page.body[0].problem.statement
    assert (before.text, formula.left, after.text) == (("Mit ", Math("x = 2"), " sei"), "y", ("gegeben.",))


def test_spoken_maths_may_swap_its_numbers(tmp_path):
    assert (
        to_speech(r"\frac{1.5}{20}", loaded(tmp_path, 'speech.fraction = "{y} under {x}"')) == "20 under 1.5"
    )


@pytest.mark.parametrize(
    ("format", "printed"), [("md", r"\*\<b\>"), ("html", "*&lt;b&gt;"), ("tex", r"\#x \%")]
)
def test_a_users_text_stays_text(tmp_path, format, printed):
    write_words(tmp_path, {"statement.keep_figures": "*<b> #x % {figures}"})
    result = exgen.solve("logistic-step", layouts=tmp_path)
    assert printed in result.text(format)


@pytest.mark.parametrize(
    ("key", "value", "cause", "remedy"),
    [
        ("accept.rnage", '"x"', "unknown word", "Did you mean 'accept.range'"),
        ("accept.range", '"{low} {hihg}"', "no placeholder {hihg}", "Accept {low} to {high}."),
        ("accept.range", '"{low}"', "{high} is missing", "Accept {low} to {high}."),
        ("accept.range", '"$({low}, {high})$"', "{low} is missing", "outside any maths"),
        ("accept.range", '"{low} { high }"', "not part of a placeholder", "no spaces"),
        ("accept.range", '"{low} {high.tex}"', "not part of a placeholder", "{name}"),
        ("accept.range", '"{low} {high} $5"', "no partner", r"\$"),
        ("accept.range", r"'{low} {high} $\input{x}$'", r"\input", ""),
        ("accept.range", r'"{low} {high} $\frac{1}{2}$"', "control character", "single quotes"),
        ("accept.range", '"{low} {@pgae} {high}"', "no fixed word", "Did you mean 'page'"),
        ("accept.range", "3", "not text", "quotes"),
        ("list.and", '"{earlier} {earlier} {item}"', "repeated", "once"),
        ("precision.places", '"{count}"', "a table", "precision.places.one"),
        ("divide", '"{fcator}"', "no placeholder {fcator}", "{factor}"),
    ],
)
def test_a_bad_template_is_refused_with_its_file_and_key(tmp_path, key, value, cause, remedy):
    with pytest.raises(ExgenError) as refused:
        loaded(tmp_path, f"{key} = {value}")
    error = refused.value
    assert (error.file, error.field) == (str(tmp_path / "words.toml"), key)
    assert cause in error.cause and remedy in error.remedy


def test_a_bad_template_stops_a_build_before_anything_is_written(tmp_path):
    (exam := tmp_path / "exam.toml").write_text('[[question]]\nuse = "logistic-step"')
    write_words(tmp_path, {"by_hand.key_was": "{old}"})
    with pytest.raises(ExgenError, match="key_was"):
        exgen.build(exam, out=tmp_path / "out", layouts=tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["exam.toml", "words.toml"]
