"""The search for an edit that repairs an answer, through a real check and a real process."""

import ast
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from jbpe._support.processes import Family
from jbpe._support.student import guards
from jbpe.course import Exercise
from jbpe.course.catalog import declarations, load_lesson
from jbpe.course.feedback import feedback
from jbpe.course.locate import process
from jbpe.course.program import Function
from jbpe_classroom.locate.pieces import Pieces
from jbpe_classroom.locate.search import Edit, Search
from jbpe_classroom.locate.variants import Editor
from tests.course.student import Student

trained = declarations("12_your_own_tokenizer", "exercises").trained

MERGE = """
def merge(tokens, pair):
    out = []
    i = 0
    while i < len(tokens):
        if tuple(tokens[i:i + 2]) == pair:
            out.append(pair[0] + pair[1])
            i += 2
        else:
            out.append(tokens[i])
            i += 1
    return out
"""
EXERCISE = load_lesson("02").exercise("merge")
BEYOND_REPAIR = {n: str(n) * n for n in range(20, 29)}


def search_in(source):
    """In this process, since these edits are known to be harmless."""
    failing = next(
        inputs
        for inputs in EXERCISE.inputs()
        if (search := Search(EXERCISE, [Function("merge", source)], {}, inputs))
        .result(search.unedited, [inputs])
        .manner
        != "right"
    )
    assert search.fails_as(search.result(search.unedited, [failing]).manner)
    return search.repair(float("inf"), None)


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("i < len", "i <= len", {4}),
        ("i = 0", "i = 1", {3}),
        ("pair[0] + pair[1]", "tokens[0] + tokens[1]", {6}),
        ("pair[0] + pair[1]", "pair[1] + pair[0]", {6}),
        ("append(tokens[i])", "append(pair[0])", {9}),
        ("out.append(pair", "out.extend(pair", {6}),
        ("tuple(tokens[i:i + 2])", "tokens[i:i + 2]", {5}),
        ("    return out", "        return out", {11}),
        ("            i += 1\n", "", {9}),
        ("i += 2", "i + 2", {7}),
        ("    while i", "    if i", {4}),
        ("tuple(tokens[i:i + 2]) == pair", "set(pair) <= {*tokens[i:]} and i % 2 == 0", {5}),
    ],
)
def test_one_slip_is_found_on_its_line(old, new, lines):
    look = search_in(MERGE.strip().replace(old, new)).look
    assert look.number in lines and look.question.endswith(("?", "."))


def test_every_variant_of_awkward_code_can_be_made_and_asked_about():
    source = '''@cache
def f(é, *rest: list[int], n=2) -> int:
    """A docstring, \\n over
    two lines."""
    print(f"{é!r:>{n}}"); x, *y = é[::2], {**é}, [a async for a in é]
    with é as z:
        match z:
            case [1, *_]: del z[:, 0]
    try: assert (w := lambda q=1: -q)(*rest, **é) if 1 < n < 3 else "`ü`"
    except E: global g; raise
    for _ in é: pass
    else: return
'''
    editor = Editor(source, Pieces.of(EXERCISE, []))
    variants = list(editor.variants())
    assert len(variants) > 500 and all("PART" not in editor.question(v) for v in variants)
    assert ast.dump(ast.parse(editor.source)) == ast.dump(ast.parse(source))


def test_a_jax_value_may_be_masked_by_a_test_from_another_line():
    source = "def f(x, n):\n    same = x == 7\n    n = jnp.abs(n) + same\n    return n"
    editor = Editor(source, Pieces.of(EXERCISE, []))
    assert any(
        "n = (jnp.where(x == 7, jnp.abs(n) + same, 1))" in editor.applied(variant)
        for variant in editor.variants()
    )


def test_a_check_names_the_line_and_a_smaller_input_but_never_the_repair():
    student = Student("02", MERGE.replace("i += 2", "i += 2 + i // 6"))
    before = dict(student.names)
    result = student.check("merge")
    assert (result.look.number, result.look.line) == (7, "i += 2 + i // 6")
    assert len(repr(result.inputs)) < len(repr(student.unsearched("merge").inputs))
    assert student.names["merge"](*result.inputs) != EXERCISE.reference(*result.inputs)
    assert "Look at: i += 2 + i // 6" in (text := feedback(result).text())
    assert "i += 2\n" not in text and result.points == 0 and student.names == before


def test_the_first_of_two_slips_is_found():
    source = MERGE.strip().replace("i = 0", "i = 1").replace("i += 2", "i += 3")
    exercise = replace(EXERCISE, hints=[])
    search = Search(exercise, [Function("merge", source)], {}, (["a"], ("a", "b")))
    assert search.fails_as("returned")
    assert search.repair(float("inf"), None).look.line == "i = 1"


def test_the_fault_that_the_input_shows_is_found_while_another_remains():
    source = """def split_by_kind(text):
    chunks, chunk = [], ""
    for character in text:
        if character == " " and chunk:
            chunks.append(chunk)
            chunk = ""
        chunk += character
    return chunks"""
    exercise = load_lesson("04").exercise("split_by_kind")
    search = Search(exercise, [Function(exercise.name, source)], {}, ("a",))
    assert search.fails_as("returned")
    edit = search.repair(float("inf"), None)
    assert edit.look.line == "chunks.append(chunk)"
    assert search.result(edit.sources, search.cases).manner != "right"


def test_the_input_changes_to_one_that_shows_the_fault_that_was_found(monkeypatch):
    """No small edit sees to 0, which is the first input to fail."""
    monkeypatch.setattr("jbpe.course.checker.with_mistake", lambda unnamed, *_: unnamed)
    answer = """
    def to_base94(number):
        digits = ""
        while number > 0:
            digits = digits + chr(number % 94 + 33)
            number = number // 94
        return digits
    """
    student = Student("09", answer)
    assert student.unsearched("to_base94").inputs == (0,)
    result = student.check("to_base94")
    assert result.look.number in (4, 6) and result.inputs[0] >= 94


@pytest.mark.parametrize(
    ("lesson", "name", "source", "failing"),
    [
        (
            "09",
            "from_base94",
            """def from_base94(digits):
    total = 0
    for d in digits:
        worth = (ord(d) - 33) * 94 ** (len(digits) - digits.index(d) - 1)
        total = total + worth
    return total""",
            ('""',),
        ),
        (
            "13",
            "wordpiece_cut",
            """def wordpiece_cut(word, vocab):
    out = []
    for i, letter in enumerate(word):
        piece = "##" + letter if i else letter
        if piece not in vocab:
            piece = "[UNK]"
        out.append(piece)
    return out""",
            ("ab", {"a": 0, "b": 1}),
        ),
    ],
)
def test_a_right_line_is_not_blamed_for_an_edit_that_throws_work_away(
    lesson, name, source, failing
):
    search = Search(load_lesson(lesson).exercise(name), [Function(name, source)], {}, failing)
    assert search.fails_as("returned")
    edit = search.repair(float("inf"), None)
    assert not edit or edit.look.line not in ("total = total + worth", "out = []")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lesson", "name", "source", "lines"),
    [
        (
            "03",
            "decode",
            """def decode(tokens):
    line = ""
    for token in tokens:
        if "</w>" in token:
            line = line + token.strip("</w>") + " "
        else:
            line = line + token
    return line.strip()""",
            (None, 5),
        ),
        (
            "05",
            "times_folded",
            """def times_folded(tokens, pair_id, vocab_size):
    left, right = tokens[:-1], tokens[1:]
    left_ok = left != PAD_ID
    is_real = left_ok | (right != PAD_ID)
    return jnp.sum(is_real & (left * vocab_size + right == pair_id))""",
            (4,),
        ),
        (
            "01",
            "build_vocab",
            """def build_vocab(tokens):
    vocab, place = {}, 0
    while place < len(tokens) - 1:
        if tokens[place] not in vocab:
            vocab[tokens[place]] = len(vocab) + 1
        place = place + 1
    return vocab""",
            (None, 3, 5),
        ),
        (
            "07",
            "breaking_text",
            """def breaking_text(k):
    text = ""
    for _ in range(k):
        text = text + "baaaaa"
    return text""",
            (None, 4),
        ),
    ],
)
def test_a_right_line_is_not_blamed_for_an_edit_that_gets_round_the_fault(
    lesson, name, source, lines
):
    result = Student(lesson, source).check(name)
    assert result.is_wrong and (result.look and result.look.number) in lines


def test_a_smaller_input_is_still_one_that_the_task_allows():
    answer = """
    def characters_spelled(byte_list):
        count, inside = 0, False
        for byte in byte_list:
            if byte < 128 or not inside:
                count += 1
            inside = byte >= 128
        return count
    """
    [byte_list] = Student("04", answer).check("characters_spelled").inputs
    assert len(bytes(byte_list).decode()) > 1


def test_a_needless_test_is_blamed_and_not_the_flag_that_it_reads():
    source = """def merge(tokens, pair):
    out, merged = [], []
    found = False
    for token in tokens:
        if out and (out[-1], token) == pair and not merged[-1]:
            out[-1], merged[-1], found = out[-1] + token, True, True
        else:
            out, merged = [*out, token], [*merged, False]
    if found:
        return out
    return []"""
    assert search_in(source).look.line == "if found:"


def test_a_flag_that_is_never_reset_is_found():
    source = """def merge(tokens, pair):
    out = []
    skip = False
    for i, token in enumerate(tokens):
        if skip:
            continue
        if tuple(tokens[i : i + 2]) == pair:
            skip, token = True, "".join(pair)
        out.append(token)
    return out"""
    assert search_in(source).look.line == "skip = False"


@pytest.mark.parametrize(
    ("mended", "others", "line", "is_found"),
    [
        (8, BEYOND_REPAIR, "return -n", True),
        (4, BEYOND_REPAIR, "return -n", True),
        (3, BEYOND_REPAIR, "return -n", False),
        (1, BEYOND_REPAIR, "return n + 1", True),
        (8, {20: 21}, "return n + 1", False),
    ],
)
def test_an_edit_counts_if_it_mends_enough_inputs_and_spoils_none(mended, others, line, is_found):
    right = {n: n for n in range(10, 10 + mended)} | others
    inputs = [(n,) for n in right]
    exercise = Exercise(name="f", points=1, reference=right.get, why="", hints=[], examples=inputs)
    search = Search(exercise, [Function("f", f"def f(n):\n    {line}")], {}, (10,))
    assert search.fails_as("returned")
    edit = search.repair(float("inf"), None)
    assert bool(edit) == is_found
    assert not edit or edit.look.is_tentative


def test_an_edit_that_keeps_the_rules_by_learning_nothing_is_no_repair():
    source = """def build_tokenizer(text, budget):
    kept = []
    for line in text.splitlines():
        if line not in kept:
            kept.append(line)
    return "gpt2", train("\\n".join(kept), 70)"""
    exercise = load_lesson("12").exercise("build_tokenizer")
    names = {"train": lambda text, n: trained(text, 256 + n, "gpt2")[1]}
    search = Search(exercise, [Function(exercise.name, source)], names, exercise.inputs()[0])
    assert search.fails_as("returned")
    look = Function(exercise.name, source).look(1, "")
    assert not search._holds(Edit(look, (source.replace("not in", "in"),)))
    assert search._holds(Edit(look, (source.replace("70", "budget - 256"),)))


@pytest.mark.parametrize(
    ("lesson", "name", "source", "line"),
    [
        (
            "04",
            "choose_pair",
            """def choose_pair(counts):
    tied = [p for p in counts if counts[p] == max(counts.values())]
    best = next(iter(tied))
    if not counts:
        return None
    return best""",
            "best = next(iter(tied))",
        ),
        (
            "11",
            "merge_round",
            """def merge_round(tokens, new_ids):
    out, i = [], 0
    while i < len(tokens) - 1:
        two = (tokens[i], tokens[i + 1])
        out.append(new_ids.get(two, tokens[i]))
        i += 1 + (two in new_ids)
    out.extend(tokens[-1:])
    return out""",
            "out.extend(tokens[-1:])",
        ),
        (
            "15",
            "count_followers",
            """def count_followers(tokens):
    rows = {}
    for a, b in zip(tokens, tokens[1:]):
        rows[a] = {b: rows.get(a, {}).get(b, 0) + 1}
    return rows""",
            "rows[a] = {b: rows.get(a, {}).get(b, 0) + 1}",
        ),
    ],
)
def test_the_line_is_the_one_at_fault(lesson, name, source, line):
    exercise, functions = load_lesson(lesson).exercise(name), [Function(name, source)]
    searches = (Search(exercise, functions, {}, inputs) for inputs in exercise.inputs())
    search = next(search for search in searches if search.fails_as("returned"))
    assert search.repair(float("inf"), None).look.line == line


def test_the_search_for_a_plain_answer_of_lesson_11_need_not_import_jax():
    code = "import sys, jbpe.course, jbpe_classroom.locate.worker"
    code += "; jbpe.course.catalog.load_lesson('11')"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'jax' not in sys.modules"], check=True)


REPEATEDLY = """
def merge_repeatedly(tokens, n_merges):
    merges = []
    while len(merges) < n_merges and max(count_pairs(tokens).values(), default=0) >= LEAST:
        merges.append(most_common_pair(count_pairs(tokens)))
        tokens = merge(tokens, merges[-1])
    return tokens, merges
LEAST = 2
"""


def test_a_slip_in_an_earlier_answer_is_found_there():
    student = Student("02").solves("count_pairs", "most_common_pair")
    student.run(MERGE.replace("i = 0", "i = 1") + REPEATEDLY)
    student.desk.last["merge"] = student.unsearched("merge")
    [note] = student.run('check("merge_repeatedly")')
    assert "Look at: i = 1   (line 3 of merge)" in note.text()
    assert "`merge`, which has not passed its own check" in note.text()
    assert [f.name for f in student.desk.last["merge_repeatedly"].program.functions] == [
        "merge_repeatedly",
        "merge",
    ]


def test_it_works_for_an_instructors_own_exercise(tmp_path, monkeypatch):
    (tmp_path / "course.toml").write_text('[02_counting_pairs.cubes]\nfile = "own.py"')
    (tmp_path / "own.py").write_text(
        "from jbpe.course import Exercise\n"
        "def cubes(n): return sum(k**3 % 1234 for k in range(n))\n"
        "E = Exercise(name='cubes', points=1, reference=cubes, why='', hints=[],"
        " cases=lambda rng: [(rng.randrange(20, 99),) for _ in range(9)])"
    )
    monkeypatch.chdir(tmp_path)
    answer = """
    def cubes(n):
        total = 0
        for k in range(n):
            total += k * k * k
        return total
    """
    assert Student("02", answer).check("cubes").look.line == "total += k * k * k"


@pytest.mark.slow
def test_edits_that_loop_fill_memory_or_write_files_leave_no_mark(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answer = f"""
    def bucket_size(n):
        size, text = 16, "x"
        for name in ("near.log", {str(tmp_path / "far.log")!r}):
            try:
                with open(name, "a") as log:
                    log.write("x")
            except OSError:
                pass
        while size < n:
            size, text = size * 2, text * 2
        return size * 1 - 7
    """
    student = Student("02", answer)
    exercise = load_lesson("06").exercise("bucket_size")
    student.desk.lesson = load_lesson("06")
    assert student.check("bucket_size").look.line == "return size * 1 - 7"
    calls = len(exercise.inputs())  # The check's own, and none of the search's.
    assert [path.stat().st_size for path in sorted(tmp_path.iterdir())] == [calls, calls]


def test_an_edit_that_asks_for_a_vast_power_does_not_end_the_search():
    """`94 ** total` is tried before the repair, and would take hours."""
    answer = """
    def from_base94(digits):
        total, power = 10**9, len(digits)
        for d in digits:
            power -= 1
            total += ord(d) * 94**power
        return total - 10**9
    """
    assert Student("09", answer).check("from_base94").look.line == "total += ord(d) * 94**power"


def test_an_answer_that_keeps_state_is_not_repaired_by_a_harmless_edit():
    answer = """
    def count_pairs(tokens, seen=[]):
        seen += zip(tokens, tokens[1:])
        return {pair: seen.count(pair) for pair in zip(tokens, tokens[1:])}
    """
    look = Student("02", answer).check("count_pairs").look
    assert look is None or "seen" in look.line


@pytest.mark.slow
def test_a_jax_answer_is_repaired_through_its_helper_and_under_jit():
    """Without jit the carry's dtype would not matter, and any edit of the step would pass."""
    answer = """
    def step(carry, x):
        previous, run = carry
        run = jnp.where(x == previous, run + 1, 1)
        return (x, run), run

    @jax.jit
    def run_lengths(ids):
        start = jnp.int32(0), jnp.int32(0)
        return lax.scan(step, start, ids)[1]
    """
    assert Student("06", answer).check("run_lengths").look.line.startswith("start = ")


@pytest.mark.slow
def test_a_missing_step_is_put_on_the_last_line_where_it_would_do():
    """To shift what goes into the scan would mend it too, but the scan is right."""
    answer = """
    def resolve_skip_mask(is_cand):
        out0, out1 = lax.associative_scan(pairs.combine, (is_cand, jnp.zeros_like(is_cand)))
        return out0
    """
    look = Student("07", answer).check("resolve_skip_mask").look
    assert look.line == "return out0" and "Is a step missing" in look.question


def test_a_fault_of_the_search_is_reported(monkeypatch):
    broken = "import jbpe_classroom.locate.worker as worker; worker.Search = None; worker.main()"
    monkeypatch.setattr(process, "WORKER", ["-c", broken])
    with pytest.raises(process.SearchFailed, match="'NoneType' object is not callable"):
        Student("02", MERGE.replace("i = 0", "i = 1")).check("merge")


def test_a_process_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr(process, "WORKER", ["-c", "while True: pass"])
    wait = Family.wait
    monkeypatch.setattr(Family, "wait", lambda family, seconds, *rest: wait(family, 0.3, *rest))
    result = Student("02", MERGE.replace("i = 0", "i = 1")).check("merge")
    assert (result.status, result.look) == ("wrong", None)


def test_with_no_threads_or_processes_all_but_the_search_works(monkeypatch):
    def refuse(*arguments, **named):
        raise AssertionError("Python in a browser cannot do this")

    for module in (guards, process):
        monkeypatch.setattr(module, "HAS_THREADS", False)
    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setattr(subprocess, "Popen", refuse)
    student = Student("02", MERGE.replace("i += 2", "i + 2"))
    student.desk.lesson = replace(student.desk.lesson, exercises=[replace(EXERCISE, seconds=0.1)])
    result = student.check("merge")
    assert (result.status, result.look.line) == ("timeout", "i + 2")
    assert "turn | out" in repr(student.run('trace("merge")')[0])
    student.run("from jbpe.plain import merge as m; merge = lambda t, p: m(t, p, ''.join(p))")
    assert student.check("merge").status == "borrowed"
    student.run(MERGE.replace("i < len", "i <= len"))
    assert "which item does `tokens[i]` ask for" in student.check("merge").look.question
