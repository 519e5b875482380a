"""Wrong answers that are right on tidy inputs, and too rare to be named as known mistakes."""

import pytest

from jbpe.course.attempt import outcome_of
from jbpe.course.catalog import find_lesson, load_lesson
from jbpe.course.edits import edited
from jbpe.course.verdict import flaw_in
from tests.course.needs import prepare

UP_TO_THE_BEST = "[size, *(s for s in curve if size < s < min(curve, key=curve.get))]"
WITHOUT_CR = r'filter(None, {}.replace("\n", " ").replace("\t", " ").split(" "))'
EDITS = {
    "equal tokens stand in one run": (
        "02",
        "tokens_saved",
        ("return saved", "return (count_pairs(tokens).get(pair, 0) + 1) // 2"),
    ),
    "a pair competes only with the next": (
        "10",
        "merge_by_rank",
        (
            "min(known, key=ranks.get)",
            "next(p for p, q in zip(known, known[1:] + known[-1:]) if ranks[p] <= ranks[q])",
        ),
    ),
    "no text ends in a line end": ("10", "encode", ("split(text,", 'split(text.strip("\\n"),')),
    "every piece is used": ("13", "prune", ("len(piece) > 1", "len(piece) > 1 and uses[piece]")),
    "no score is above 1": ("12", "choose_size", ("min(curve", "min(1, *curve")),
    "no size is above 10,000": ("12", "choose_size", ("min([", "min([10_000] + [")),
    "a curve falls all the way to its best": (
        "12",
        "choose_size",
        ("curve[size] <=", f"max(map(curve.get, {UP_TO_THE_BEST})) <="),
    ),
    "no text has a tab": (
        "13",
        "t5_ids",
        ("text.split()", 'filter(None, text.replace("\\n", " ").split(" "))'),
    ),
    "no score is below -999": (
        "14",
        "pieces_by_score",
        ("token in scores", "scores.get(token, -999) > -999"),
    ),
    "a score that has risen never falls again": (
        "15",
        "best_size",
        {
            "in sizes": "in sorted(sizes)",
            "\n    best =": "\n        if scores[size] > min(scores.values()): break\n    best =",
        },
    ),
    "a token is at most one fork back": (
        "09",
        "longest_prefix",
        {
            "best = None": "best = parent = None",
            'if node["id"]': 'if node["id"] is parent is None: best = None\n'
            '        if (parent := node["id"])',
        },
    ),
    "words that have parted never agree again": (
        "09",
        "insert",
        ("shared_length(label, rest)", "sum(a == b for a, b in zip(label, rest))"),
    ),
    "only a header holds #version": (
        "10",
        "read_merges",
        ('text.startswith("#version")', '"#version" in text'),
    ),
    "a 0 follows the last token": ("11", "merge_round", ("tokens[i : i", "[*tokens, 0][i : i")),
    "a pair packs into base 256": (
        "11",
        "merge_round",
        (
            "if pair in new_ids",
            "packed = {256 * a + b: (a, b) for a, b in new_ids}\n"
            "        if pair[1:] and (pair := packed.get(256 * pair[0] + pair[1]))",
        ),
    ),
    "the later token has the higher level": (
        "11",
        "levels",
        ("in (left, right)", "== max(left, right)"),
    ),
    "no score but the best is on the limit": (
        "12",
        "choose_size",
        ("<= limit", "< limit or curve[size] == min(curve.values())"),
    ),
    "only characters are used once": (
        "13",
        "reestimate",
        ("in uses}", "in uses if uses[piece] > 1 or len(piece) == 1}"),
    ),
    "every character is a letter": ("13", "reestimate", ("== 1", "== 1 and piece.isalpha()")),
    "BERT meets no carriage return": (
        "13",
        "bert_ids",
        ("spaced.split()", WITHOUT_CR.format("spaced")),
    ),
    "T5 meets no carriage return": ("13", "t5_ids", ("text.split()", WITHOUT_CR.format("text"))),
    "unknown words never stand side by side": (
        "13",
        "bert_ids",
        ("ids.append(", 'if piece != "[UNK]" or ids[-1:] != [100]: ids.append('),
    ),
    "a word that is a piece is never cut": (
        "13",
        "t5_ids",
        ("in viterbi(", "in [SPACE + word] if SPACE + word in costs else viterbi("),
    ),
    "no byte costs 10 bits": ("15", "best_size", ("scores = {}", "scores = {0: 10}")),
    "if one part was seen, so was the other": (
        "15",
        "untrained_tokens",
        ("256 + k in needed", "256 + k in needed and merges[k][0] not in seen"),
    ),
    "a new part is the first new row": ("16", "add_rows", ("[right]", "[min(right, len(matrix))]")),
}


@pytest.mark.parametrize("assumption", EDITS)
def test_an_example_fails_an_answer_that_assumes(assumption):
    number, name, edit = EDITS[assumption]
    prepare(lesson := find_lesson(number))
    exercise = load_lesson(lesson).exercise(name)
    (answer,) = edited(exercise.solution or exercise.reference, edit)
    flaws = [flaw_in(exercise, one, outcome_of(exercise, answer, one)) for one in exercise.examples]
    assert any(flaws)
    assert not all(flaws), "the edit has a slip"
