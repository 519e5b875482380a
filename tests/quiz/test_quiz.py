"""Papers are sat from their printed pages, by code that shares nothing with the project."""

import os
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from itertools import combinations
from random import Random

import pytest

from jbpe._support.student.values import plain
from jbpe.course.exercise import Untraced
from jbpe_classroom.cli.root import run
from jbpe_classroom.handout.shipping import package_files
from jbpe_classroom.quiz.loops import EDITS
from jbpe_classroom.quiz.pages import pages
from jbpe_classroom.quiz.questions import questions_for
from jbpe_classroom.quiz.topics import lessons_with_a_quiz, topics_of
from tests import browser
from tests.quiz.sitter import PAD, read_key, read_paper, text_of

LESSONS = lessons_with_a_quiz()
SEEDS = range(int(os.environ.get("JBPE_QUIZ_SEEDS", 6)))
VERSIONS = 6


@cache
def made(lesson, seed):
    return pages(questions_for([lesson], VERSIONS, seed), [lesson], seed)


def papers_of(files):
    return [read_paper(page) for name, page in files.items() if name != "key.html"]


def sat(question):
    if not question.choices:
        wrong = [(f, i) for f, i in question.filled() if question.run(i) != question.right(i)]
        assert 0 < len(wrong) <= 0.4 * len(list(question.filled()))
        return {filling for filling, _ in wrong}
    result = question.right(question.inputs)
    if question.code:
        assert question.run(question.inputs) != result
        result = question.run(question.inputs)
    assert len(set(map(repr, question.choices.values()))) == 4
    [letter] = [letter for letter, choice in question.choices.items() if choice == result]
    return letter


def test_the_lessons_that_have_a_quiz():
    assert [int(name[:2]) for name in LESSONS] == [1, 2, 3, 4, 5, 6, 7, 8, 10, 13]


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS)
def test_the_key_has_every_right_answer_and_no_other(lesson):
    for seed in SEEDS:
        files = made(lesson, seed)
        answers = [[sat(question) for question in paper] for paper in papers_of(files)]
        assert answers == read_key(files["key.html"])
        assert [len(paper) for paper in answers] == [6] * VERSIONS


def loop_lines_run(question):
    lines, count = question.code.splitlines(), Counter()

    def watch(frame, event, _):
        if frame.f_code.co_filename == "<paper>" and frame.f_code.co_name == question.name:
            count[lines[frame.f_lineno - 1].split()[0]] += event == "line"
            return watch

    before = sys.gettrace()
    sys.settrace(watch)
    try:
        question.run(question.inputs)
    finally:
        sys.settrace(before)
    return count["for"] + count["while"]


def size(value):
    if isinstance(value, tuple):
        return [size(part) for part in value]
    return len(value) if isinstance(value, str | list | dict) else 1


def hardness(question):
    facts = [question.name, question.rule, question.code, list(map(size, question.inputs))]
    if not question.choices:
        return [*facts, len(question.items), len(sat(question))]
    facts += [size(question.right(question.inputs)), question.joins]
    return [*facts, loop_lines_run(question)] if question.code else facts


@pytest.mark.parametrize("lesson", LESSONS)
def test_versions_are_equally_hard_and_share_no_question(lesson):
    for seed in SEEDS:
        for forms in zip(*papers_of(made(lesson, seed)), strict=True):
            first, *others = map(hardness, forms)
            assert others == [first] * (VERSIONS - 1)
            assert len({repr((form.inputs, form.items)) for form in forms}) == VERSIONS
            assert all(len(repr(c)) < 160 for form in forms for c in form.choices.values())
            assert len(forms[0].code.splitlines()) <= 15
            assert not re.search(r"jnp|lax|lambda|if True|if False", forms[0].code)


def results_of(exercise, mistake, inputs):
    """What the mistake returns as the exercise declares it, which may be in JAX."""
    import jax.numpy as jnp

    for answer in mistake.answers:
        given = eval(repr(inputs))
        if exercise.jit and not isinstance(answer, Untraced):
            given = [jnp.asarray(one, jnp.uint32) for one in given]
        try:
            yield plain(getattr(answer, "function", answer)(*given))
        except (LookupError, TypeError, ValueError):
            continue


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS)
def test_the_key_names_the_mistake_that_gives_each_wrong_choice(lesson):
    files = made(lesson, 0)
    exercises = {topic.name: topic.exercise for topic in topics_of(lesson)}
    checked = 0
    for number, section in enumerate(files["key.html"].split("<section")[1:]):
        for where, what in re.findall(r'"papers">(.*?)</td>\s*<td><b>(.*?)\.</b>', section, re.S):
            for paper, place in zip(papers_of(files), text_of(where).split(), strict=True):
                question = paper[number]
                choice, checked = question.choices[place[-1]], checked + 1
                if what == "the fault overlooked":
                    assert choice == question.right(question.inputs)
                    continue
                exercise = exercises[question.name]
                [mistake] = [one for one in exercise.mistakes if one.name == text_of(what)]
                assert plain(choice) in results_of(exercise, mistake, question.inputs)
    assert checked == 5 * 3 * VERSIONS


@pytest.mark.slow
@pytest.mark.parametrize("loop", EDITS, ids=lambda loop: loop.__name__)
def test_a_loop_and_its_edits_do_what_the_jax_exercise_declares(loop):
    [topic] = [t for lesson in LESSONS for t in topics_of(lesson) if t.name == loop.__name__]
    printable = [fault for fault in topic.faults if fault.code]
    assert {fault.mistake.name for fault in printable} == set(EDITS[loop])
    for seed in range(20):
        inputs = topic.draw(Random(seed))
        assert plain(loop(*inputs)) == plain(topic.exercise.reference(*inputs))
        for fault in printable:
            declared = list(results_of(topic.exercise, fault.mistake, inputs))
            assert plain(fault.run(inputs).value) in declared, fault.mistake.name


def test_a_paper_is_as_long_for_ten_lessons_as_for_one(tmp_path, capsys):
    assert run(["quiz", *LESSONS, "--versions", "1", "--seed", "1", "--out", str(tmp_path)]) == 0
    assert len(read_paper((tmp_path / "paper-1.html").read_text("utf-8"))) == 6
    asked = set(re.findall(r"lesson (\d+), <code>", (tmp_path / "key.html").read_text("utf-8")))
    left_out = re.findall(r"(\d\d)_", capsys.readouterr().out.splitlines()[-1])
    assert sorted(map(int, [*asked, *left_out])) == [int(name[:2]) for name in LESSONS]
    assert len(asked) == 6


def test_a_large_class_gets_papers_that_differ():
    lessons = ["02_counting_pairs", "07_the_parallel_merge"]
    papers = papers_of(pages(questions_for(lessons, 60, 3), lessons, 3))
    for one, other in combinations(papers, 2):
        assert sum(a.inputs == b.inputs for a, b in zip(one, other, strict=True)) <= 2


@pytest.mark.slow
def test_a_seed_gives_the_same_papers_in_any_process_and_no_paper_tells_it(tmp_path):
    arguments = ["quiz", "3", "1", "--seed", "8675309", "--out"]
    subprocess.run([sys.executable, "-m", "jbpe", *arguments, tmp_path / "a"], check=True)
    run([*arguments, str(tmp_path / "b"), "--versions", "5"])
    run(["quiz", "3", "1", "--out", str(tmp_path / "c")])
    a, b, c = ([p.read_text("utf-8") for p in sorted(tmp_path.glob(f"{n}/paper*"))] for n in "abc")
    assert (len(a), len(b)) == (4, 5)
    assert a == b[:4] != c
    assert "8675309" not in "".join(a)
    assert "--seed 8675309" in (tmp_path / "a" / "key.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["9"], "09_longest_match has no quiz. These lessons have one: 1, 2,"),
        (["99"], "there is no lesson '99'"),
        (["2", "--versions", "0"], "--versions"),
    ],
)
def test_what_cannot_be_done_is_said_and_writes_nothing(arguments, words, tmp_path, capsys):
    assert run(["quiz", *arguments, "--seed", "0", "--out", str(tmp_path / "out")]) != 0
    assert words in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_more_versions_than_can_differ_are_refused(monkeypatch):
    for topic in topics_of("05_arrays"):
        few = [topic.draw(Random(seed)) for seed in range(200 if topic.name[0] == "c" else 12)]
        monkeypatch.setattr(topic, "draw", lambda rng, few=few: rng.choice(few))
    with pytest.raises(ValueError, match=r"give only \d+ papers that differ"):
        questions_for(["05_arrays"], 13, 0)


@pytest.mark.parametrize("command", [["quiz", "2"], ["sample"]])
@pytest.mark.parametrize("out", [".", "key.html"])
def test_nothing_is_replaced(command, out, tmp_path, capsys):
    (tmp_path / "key.html").write_text("mine")
    assert run([*command, "--out", str(tmp_path / out)]) == 1
    assert "name a new or an empty folder" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_no_hand_out_has_the_quiz_or_the_sample():
    assert [name for name in package_files() if re.search("quiz|sample|teaching", name)] == []


def test_spaces_line_ends_and_padding_are_printed_as_signs():
    everything = "".join(made(lesson, 0)["paper-1.html"] for lesson in LESSONS)
    strings = list(map(text_of, re.findall(r'class="string">(.*?)</span>', everything, re.S)))
    assert not any(re.search(r"\s", string) for string in strings)
    assert all(any(sign in string[1:] for string in strings) for sign in "␣↵")
    assert str(PAD) not in everything


@pytest.mark.slow
def test_a_paper_prints_on_one_sheet():
    browser.require_browser()
    with browser.browser_page(900, 900, 1) as (page, errors):
        for lesson in ("04_bytes", "08_one_jitted_tokenizer", "13_wordpiece_and_unigram"):
            page.set_content(made(lesson, 0)["paper-1.html"])
            for paper in ("A4", "Letter"):
                assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 2, lesson
    assert errors == []
