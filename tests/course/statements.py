"""Read the examples that an exercise's statement shows, from its tables and its drawings."""

import inspect
import re
from dataclasses import dataclass

from jbpe import plain as package
from jbpe._support.student.values import plain
from jbpe.course.catalog import declarations
from jbpe.course.lessons.traced import PAD
from tests.course.needs import answers, read

trie_of = declarations("09_longest_match", "exercises").trie_of
RESULT = re.compile(r"Result|[Oo]ne (right )?result|What it yields|Yields|The trie after")
CODE = re.compile(r"`([^`]+)`")
WORD = re.compile(r"PAD|\d+|[a-z_]+|[()]")


def pieces(*keys):
    return {key: i for i, key in enumerate(keys)}


def smollm2_ids(*tokens):
    smollm2 = declarations("14_todays_tokenizers", "exercises").smollm2
    ids = {token: i for i, token in smollm2().vocab.items()}
    return [ids[token] for token in tokens]


IN_WORDS = {
    r'`{0: b"\x00", ..., 104: b"h", ..., 255: b"\xff"}`': lambda: package.vocab_from([]),
    'the same, and also `256: b"hi"` and `257: b"hi!"`': lambda: (
        package.vocab_from([]) | {256: b"hi", 257: b"hi!"}
    ),
    "The root has two edges, `tea` to 1 and `pot` to 2": lambda: trie_of({"tea": 1, "pot": 2}),
    "`tea` leads to 1, and from there `pot` leads to 2": lambda: trie_of({"tea": 1, "teapot": 2}),
    "`te` leads to 2, and from there `a` leads to 1": lambda: trie_of({"tea": 1, "te": 2}),
    "`t` leads to a fork, and from there `ea` leads to 1 and `op` to 2": lambda: trie_of(
        {"tea": 1, "top": 2}
    ),
    "GPT-2's": lambda: declarations("10_gpt2", "exercises").ALL,
    "all three": lambda: [(1, 2), (1, 3), (4, 2)],
    "`a`, `##b`": lambda: pieces("a", "##b"),
    "`a`, `##b`, `##c`, `abc`": lambda: pieces("a", "##b", "##c", "abc"),
    r'`b"a \xf0\x9f"`': lambda: [b"a \xf0\x9f"],
    "`␣tea`, `␣for`, `␣two`": lambda: smollm2_ids(b" tea", b" for", b" two"),
    "`a`, `␣␣␣`, `␣b`": lambda: smollm2_ids(b"a", b"   ", b" b"),
}
"""What the cells that are not Python mean."""


@dataclass
class Row:
    arguments: dict
    """By their place. What the prose gives for a whole table is left out."""
    result: object
    is_drawn: bool = False
    """Then each value is only its numbers, in order."""
    places: int = 9

    def shows(self, inputs):
        return all(self.same(value, inputs[i]) for i, value in self.arguments.items())

    def same(self, shown, value):
        return cut(plain(shown), self.places) == (
            tuple(flat(plain(value))) if self.is_drawn else cut(plain(value), self.places)
        )


def flat(value):
    return [n for item in value for n in flat(item)] if isinstance(value, tuple) else [value]


def cut(value, places):
    if isinstance(value, dict):
        return {key: cut(item, places) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(cut(item, places) for item in value)
    return int(round(value, 12) * 10**places + 1e-3) / 10**places if type(value) is float else value


def statement_of(lesson, name):
    heading = re.compile(rf"## \d+\..*`{name}`")
    [text] = [c.source for c in read("solutions", lesson).cells if heading.match(c.source)]
    return text


def rows_of(lesson, name):
    text = statement_of(lesson, name)
    names = list(inspect.signature(answers("solutions", lesson)[name]).parameters)
    for drawing in re.findall(r"```text\n(.*?)```", text, re.S):
        yield from drawn(drawing, names)
    for table in re.findall(r"(?:^\|.*\n?)+", text, re.M):
        header, _, *body = [[c.strip() for c in r.split("|")[1:-1]] for r in table.splitlines()]
        if body[-1][0] != "Result":
            yield from listed(header, body, names)
        elif header[0]:
            header, *body = zip(header, *body, strict=True)
            yield from listed(header, body, names)
        else:
            lines = [" ".join([label, *re.findall(r"PAD|\d+", str(rest))]) for label, *rest in body]
            yield from drawn("\n".join(lines).replace("Result", "target"), names)


def listed(header, body, names):
    named = [next(iter(CODE.findall(title)), None) for title in header]
    given = {column: names.index(name) for column, name in enumerate(named) if name in names}
    others = [column for column in range(len(header)) if column not in given]
    results = [column for column in others if RESULT.match(header[column])] or others
    for cells in body if given else ():
        parts = [value_of(cells[column]) for column in results]
        arguments = {place: value_of(cells[column]) for column, place in given.items()}
        is_cut_short = re.search(r"\d(\.\.\.|…)", cells[-1])
        yield Row(arguments, parts if parts[1:] else parts[0], places=3 if is_cut_short else 9)


def value_of(cell):
    if cell in IN_WORDS:
        return IN_WORDS[cell]()
    values = [eval(re.sub(r"(?<=\d)(\.\.\.|…)", "", code)) for code in CODE.findall(cell) or [cell]]
    return values if values[1:] else values[0]


def drawn(drawing, names):
    """A number belongs to the nearest label on its left, in its own line or in one above."""
    first, rows, labels = WORD.search(drawing)[0], [], {}
    for line in drawing.splitlines() if first in names else ():
        for found in WORD.finditer(line):
            word, column = found[0], found.start()
            is_label = re.fullmatch(r"[a-z_]{2,}", word) or line[found.end() :].startswith(" =")
            if not is_label:
                if word.isdigit() or word == "PAD":
                    number = PAD if word == "PAD" else int(word)
                elif word in "()" and "," in line:
                    continue
                else:
                    number = ord(word)
                labels[max(start for start in labels if start <= column)].append(number)
                continue
            if word == first and column <= 1:
                rows.append(Row({}, [], is_drawn=True))
            labels = {start: numbers for start, numbers in labels.items() if start < column}
            if word in names and names.index(word) not in rows[-1].arguments:
                labels[column] = rows[-1].arguments[names.index(word)] = []
            else:
                labels[column] = rows[-1].result
    return rows
