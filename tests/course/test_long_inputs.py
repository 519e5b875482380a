"""An answer that is right only up to some length fails, and a slow or recursive one does not."""

import inspect
from dataclasses import replace

import pytest

from jbpe.course.catalog import find_lesson, load_lesson
from jbpe.course.checker import grade
from tests.course.needs import answers, prepare, run_cell

LOOK_BACK = """
def resolve_skip_mask(is_cand):
    skip = jnp.zeros_like(is_cand)
    for _ in range(22):
        skip = jnp.pad(is_cand & ~skip, (1, 0))[:-1]
    return skip
"""
TEN_DOUBLINGS = """
def resolve_skip_mask(is_cand):
    tables = is_cand, jnp.zeros_like(is_cand)
    for step in [2**k for k in range(10)]:
        n = len(is_cand)
        earlier = [jnp.pad(t, (step, 0), constant_values=i)[:n] for i, t in enumerate(tables)]
        tables = combine(earlier, tables)
    return jnp.pad(tables[0], (1, 0))[:-1]
"""
RECURSIVE = """
def merge(tokens, pair):
    if tuple(tokens[:2]) == pair:
        return [pair[0] + pair[1], *merge(tokens[2:], pair)]
    return tokens and [tokens[0], *merge(tokens[1:], pair)]
"""


def graded(number, name, source):
    prepare(lesson := find_lesson(number))
    names = run_cell(source, dict(answers("solutions", lesson)))
    return grade(load_lesson(lesson).exercise(name), names[name])


@pytest.mark.slow
@pytest.mark.parametrize("source", [LOOK_BACK, TEN_DOUBLINGS], ids=["places", "doublings"])
def test_a_fixed_look_back_fails_and_is_named(source):
    result = graded("07", "resolve_skip_mask", source)
    assert (result.points, result.mistake.name) == (0, "right only on short runs")


@pytest.mark.parametrize("line_end", ["len(kept) > 0", "any(kept)", "bool(kept and line)"])
def test_no_way_of_adding_up_the_lines_counts_fits_a_prompt(line_end):
    source = f"""
def fit_prompt(lines, budget, encode_ordinary):
    kept = []
    for line in reversed(lines):
        budget -= len(encode_ordinary(line)) + ({line_end})
        if budget < 0:
            break
        kept.insert(0, line)
    return "\\n".join(kept)
"""
    assert graded("10", "fit_prompt", source).status == "wrong"


@pytest.mark.parametrize(
    ("number", "name", "right", "capped"),
    [
        ("02", "merge_repeatedly", "range(n_merges)", "range(min(n_merges, 100))"),
        ("03", "train", "range(n_merges)", "range(min(n_merges, 100))"),
        ("04", "train_bytes", "range(n_merges)", "range(min(n_merges, 100))"),
        ("10", "merge_by_rank", "while True", "for _ in range(100)"),
    ],
)
def test_a_cap_on_the_rounds_fails(number, name, right, capped):
    prepare(lesson := find_lesson(number))
    source = inspect.getsource(answers("solutions", lesson)[name])
    assert graded(number, name, source.replace(right, capped)).status == "wrong"


@pytest.mark.slow
def test_running_out_of_stack_or_time_is_excused_on_the_long_input_alone():
    names = run_cell(RECURSIVE, {"__name__": "__main__"})
    merge = load_lesson("02").exercise("merge")
    merge = replace(merge, seconds=0.3, long=[(["a"] * 9999, ("b", "c"))])
    assert grade(merge, names["merge"]).status == "right"
    run_cell(RECURSIVE.replace("tokens[1:]", "tokens"), names)
    assert grade(merge, names["merge"]).status == "raised"
    for length, status in [(9000, "right"), (5, "timeout")]:
        stuck = f"pair):\n    while len(tokens) > {length}: pass\n"
        run_cell(RECURSIVE.replace("pair):\n", stuck), names)
        assert grade(merge, names["merge"]).status == status
