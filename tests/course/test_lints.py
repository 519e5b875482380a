"""What is said of an answer without trying any edit: lints, errors, claims and differences."""

from dataclasses import replace
from importlib import import_module

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jbpe._support.student.calls import Outcome
from jbpe._support.student.values import plain, same
from jbpe.course.catalog import lesson_names, load_lesson
from jbpe.course.differences import difference
from jbpe.course.locate.errors import ERRORS
from jbpe.course.locate.lints import lints
from jbpe.course.program import Program, functions_in, program_of
from jbpe.course.verdict import Verdict
from tests.course.needs import sources
from tests.course.student import Student


def answer(head, body):
    """`body` has a `;` at each line end."""
    return "\n    ".join([f"def {head}:", *body.split("; ")])


def look_at(body):
    return Student("03", answer("decode(tokens)", body)).unsearched("decode").look


@pytest.mark.parametrize(
    ("body", "line", "asks"),
    [
        ('t = "".join(tokens); t.strip(); return t', "t.strip()", "What becomes of it"),
        ('t = "".join(tokens); t == t[1:]; return t', "t == t[1:]", "What becomes of it"),
        ('print("".join(tokens))', 'print("".join(tokens))', "on the screen"),
        ('t = "".join(tokens)', "def decode(tokens):", "hand back"),
        ('if tokens:;     return ""', "if tokens:", "once it is past this"),
        ("t = []; t = t.append(tokens); return t", "t = t.append(tokens)", "What does it return"),
        ("n = 0; n =+ len(tokens); return n", "n =+ len(tokens)", "sign by sign"),
        ("a = b = []; return a + b + tokens", "a = b = []", "How many things"),
        ('for i in range(len(tokens)):;     i += 2; return ""', "i += 2", "next value"),
        ('for t in tokens:;     return t; return ""', "return t", "How many turns"),
        ('c = tokens[:]; for t in c:;     c.remove(t); return ""', "c.remove(t)", "going over it"),
        (
            's = ""; for t in tokens:;     for t in t:;         s += t; return s',
            "for t in t:",
            "too",
        ),
        ('same = tokens; same.append(""); return ""', 'same.append("")', "you were given"),
        ('return ""', "def decode(tokens):", "never uses `tokens`"),
        ('t = tokens[:].copy(); return "" * len(tokens)', "t = tokens[:].copy()", "reads `t`"),
        (
            's = ""; for t in tokens:;     s += t * (t != tokens[-1]); return s',
            "s += t * (t != tokens[-1])",
            "two are equal",
        ),
        (
            's = ""; n = 0; for t in tokens:;     if len(t) > n:;         s = t; return s',
            "if len(t) > n:",
            "last turn",
        ),
        ("return tokens[:]", "return tokens[:]", "What kind of result"),
    ],
)
def test_a_lint_names_its_line(body, line, asks):
    look = look_at(body)
    assert look.line == line and asks in look.question


def test_a_loop_over_one_item_may_return_at_once():
    assert look_at('for t in tokens[:1]:;     return t; return ""') is None


def test_a_position_that_an_outer_loop_moves_is_no_best_so_far():
    loops = "while i < len(tokens):;     for c in tokens[i]:;         if i > 0:;             s = c"
    assert look_at(f's = ""; i = 0; {loops};     i += 1; return s') is None


def test_with_no_evidence_no_line_is_named():
    assert look_at('return "-".join(tokens)') is None
    assert look_at("text = None; if not tokens[:]:;     text = ''; return text") is None
    assert look_at('raise RuntimeError(f"something of my own {tokens}")') is None


@pytest.mark.parametrize("lesson", lesson_names())
def test_no_sure_lint_fires_on_right_code(lesson):
    others = import_module(f"tests.course.other_answers.l{lesson}").ANSWERS
    written = [f for cell in sources("solutions", lesson) for f in functions_in(cell)]
    for exercise in load_lesson(lesson).exercises:
        programs = [program_of(exercise.name, other) for other in others.get(exercise.name, ())]
        for program in [*programs, Program(tuple(written))]:
            wrong = Verdict(exercise, "wrong", outcome=Outcome("flawed"), program=program)
            assert lints(wrong)[0] == []


PLAIN = [
    ("tokenz", "Nothing is called `tokenz`"),
    ("n + 1; n = 0", "its own variable"),
    ('{"a": 1}["b"]', "no key `'b'`"),
    ("tokens[9]", "no item at that index"),
    ("1 / 0", "divided by 0"),
    ("max([])", "largest or smallest of nothing"),
    ("{}.get(1) + 1", "A value here is `None`"),
    ("{tokens: 1}", "A `list` can change"),
    ("[a for a, b in [[1]]]", "as many values"),
    ("tokens(0)", "Parentheses call"),
    ('list("".split)', "only when it is called"),
    ("len(1, 2)", "other arguments"),
    ("tokens[1 / 1]", "A whole number is needed"),
    ('"".join([1])', "`join` puts together"),
    ("len(1)", "sequence of items"),
    ("data.nothing", "Python stopped at `data.nothing`"),
    ("tokens.split()", "has no `split`"),
    ("tokens + 1", "these two kinds"),
    ("decode(tokens)", "called itself"),
    (r'b"\xc3".decode()', "not valid UTF-8"),
    ('int("!")', "only the digits"),
    ("ord(1)", "another kind than it takes"),
    ('"a".split("")', 'Python stopped at `"a".split("")`'),
]
JAX = [
    ("1 if tokens[0] else 0", "cannot decide on it"),
    ("np.sort(tokens)", "needs values"),
    ("tokens[tokens > 0]", "know every length"),
    ("jnp.unique(tokens)", "know every length"),
    ("tokens[: tokens[0]]", "needs a known Python int"),
    ("[1, 2][tokens[0]]", "needs a known Python int"),
    ("tokens > 0 and tokens < 9", "a mask holds many"),
    ("tokens.__setitem__(0, 1)", "cannot be changed"),
    ("lax.scan(lambda c, x: (x, x), jnp.int32(0), tokens)", "must match the starting one"),
    ("lax.scan(lambda c, x: c, 0, tokens)", "exactly two things"),
    ("lax.scan(lambda c, x: (c, x), tokens, 0)", "argument of the wrong kind"),
    ("lax.cond(tokens[0] > 0, lambda: tokens, lambda: 0)", "Both functions"),
    ("tokens + tokens[1:]", "do not fit together"),
    ("tokens[:, 0]", "fewer dimensions"),
    ("jnp.max(tokens[0], 0)", "the second is the axis"),
    ("jnp.max(tokens[0], tokens[1])", "the second is the axis"),
    ("lax.associative_scan(lambda a, b: None, tokens)", "what your function returns"),
    ("jnp.zeros(-1)", "below 0"),
    ("jnp.sum([tokens])", "arrays and numbers"),
    ("tokens[tokens / 1]", "dtype"),
]


@pytest.mark.parametrize(
    ("lesson", "head", "failing", "meaning"),
    [("03", "decode(tokens)", *case) for case in PLAIN]
    + [("06", "largest_id(tokens)", *case) for case in JAX],
)
def test_an_error_is_explained_on_its_line(lesson, head, failing, meaning):
    student, name = Student(lesson, answer(head, f"return {failing}")), head.partition("(")[0]
    exercise = student.desk.lesson.exercise(name)
    few = replace(exercise, examples=exercise.examples[:1], cases=lambda rng: (), mistakes=())
    student.desk.lesson = replace(student.desk.lesson, exercises=[few])
    text = student.told(name)
    assert meaning in text and f"Look at: return {failing.partition(';')[0]}" in text


def test_no_question_lacks_its_mark():
    assert all(question.endswith("?") for _, question in ERRORS.values())


def test_an_error_shows_the_chain_of_calls_and_the_values_on_its_line():
    cell = """
    def last(word, back):
        return word[len(word) - back]
    def decode(tokens):
        return "".join(last(token, 0) for token in tokens)
    """
    assert (
        'Called from: return "".join(last(token, 0) for token in tokens)   (in decode)\n'
        "Look at: return word[len(word) - back]   (line 2 of last)\n"
        "Values: word = 't'  (str)\nback = 0  (int)\nError: IndexError"
    ) in Student("03", cell).told("decode")


@pytest.mark.parametrize(
    ("lesson", "head", "call"),
    [("09", "longest_prefix(t, x)", "edge_from(x, t)"), ("03", "decode(t)", "words_from(7)")],
)
def test_an_error_inside_what_was_handed_out_is_put_to_the_line_that_called_it(lesson, head, call):
    student, name = Student(lesson, answer(head, f"return {call}")), head.partition("(")[0]
    exercise = replace(student.desk.lesson.exercise(name), may_call=["jbpe.words"])
    student.desk.lesson = replace(student.desk.lesson, exercises=[exercise])
    look = student.check(name).look
    assert look.line == f"return {call}" and f"`{call.partition('(')[0]}` expect" in look.question


def test_showing_a_value_runs_none_of_the_students_code():
    cell = """
    class Loud:
        def __repr__(self):
            raise SystemExit
    def decode(tokens):
        loud = [Loud()]
        return loud[1]
    """
    assert "loud = [<Loud>]" in Student("03", cell).told("decode")


FROM_BASE94 = "n = 0; for d in digits:;     {}; return n"
CHOOSE_SIZE = "best = {}; return sorted(s for s in curve if curve[s] <= best * (1 + slack))[0]"


@pytest.mark.parametrize(
    ("lesson", "head", "body", "name"),
    [
        ("09", "from_base94(digits)", FROM_BASE94.format("n = n * 95 + ord(d) - 33"), "wrong base"),
        ("09", "from_base94(digits)", FROM_BASE94.format("n += n * 94 + ord(d) - 33"), None),
        (
            *("12", "choose_size(curve, slack)", CHOOSE_SIZE.format("max(curve.values())")),
            "the highest score taken for the best",
        ),
        ("12", "choose_size(curve, slack)", CHOOSE_SIZE.format("min(curve)"), None),
        ("01", "encode_chars(t, v)", "return [ord(c) for c in t]", "vocabulary not used"),
        (
            "01",
            "encode_chars(t, v)",
            'return list(memoryview(t.encode("utf-32")).cast("I"))[1:]',
            None,
        ),
        (
            "02",
            "count_pairs(t)",
            "return {t[i : i + 2]: 1 for i in range(len(t) - 1)}",
            "a list for a key, or get without its 0",
        ),
        ("02", "count_pairs(t)", "return {t[i] + i: 1 for i in range(len(t) - 1)}", None),
    ],
)
def test_a_cause_is_named_only_when_the_source_bears_it_out(lesson, head, body, name):
    """The answers come in pairs that give the same results, or the same kind of error."""
    result = Student(lesson, answer(head, body)).unsearched(head.partition("(")[0])
    assert result.is_wrong and (result.mistake and result.mistake.name) == name


def test_an_answer_that_stops_early_is_not_told_that_it_has_no_early_stop():
    """It ranks the pairs only once, and so may merge one that has become rare."""
    cell = """
    def merge_repeatedly(tokens, n_merges):
        counts, merges = count_pairs(tokens), []
        for pair in sorted(counts, key=counts.get, reverse=True)[:n_merges]:
            if counts[pair] < 2:
                break
            tokens = merge(tokens, pair)
            merges.append(pair)
        return tokens, merges
    """
    told = Student("02", cell).solves("count_pairs", "merge").told("merge_repeatedly")
    assert "is not right yet" in told and "no early stop" not in told


def test_types_show_when_they_are_the_difference():
    student = Student("01", answer("encode_chars(t, v)", "return [str(v[c]) for c in t]"))
    [note] = student.run('check("encode_chars")')
    assert "[&#x27;1&#x27;, &#x27;0&#x27;, &#x27;1&#x27;]" in note.html()
    assert "[1, 0, 1]" in note.html() and "a string, `'1'`, where" in note.text()


def test_a_difference_names_its_part():
    student = Student("12", answer("hold_out(d, n)", "return d[:-n], d[-n:] * 2"))
    assert "\n`held_out` differs.\n" in student.told("hold_out") + "\n"


VALUES = st.recursive(
    st.none() | st.integers(0, 2) | st.floats(0, 1) | st.text("a", max_size=1) | st.just(b"a"),
    lambda inner: (
        st.lists(inner, max_size=6) | st.dictionaries(st.integers(0, 2) | st.just("a"), inner)
    ),
    max_leaves=10,
).map(plain)


@given(VALUES, VALUES, st.sampled_from([(), ("a",), ("a", "b")]))
def test_any_two_values_can_be_told_apart(right, actual, parts):
    for a, b in [(right, actual), ((right, 0), (actual, 0)), ((), (actual,)), ({}, {0: actual})]:
        assert not (difference(a, b, parts) and same(a, b))
