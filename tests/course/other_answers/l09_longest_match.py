from os.path import commonprefix

import numpy as np

DIGITS = [chr(code) for code in range(33, 127)]


def longest_recursively(node, text, path=""):
    for label, child in node["edges"].items():
        if text.startswith(label):
            deeper = longest_recursively(child, text[len(label) :], path + label)
            if deeper:
                return deeper
    return None if node["id"] is None else [path, node["id"]]


def insert_in_a_new_trie(node, token, token_id):
    if not token:
        return {**node, "id": token_id}
    edges = dict(node["edges"])
    label = next((label for label in edges if label[0] == token[0]), token)
    child = edges.pop(label, {"id": None, "edges": {}})
    shared = commonprefix([label, token])
    if shared != label:
        child = {"edges": {label[len(shared) :]: child}, "id": None}
    grown = insert_in_a_new_trie(child, token[len(shared) :], token_id)
    return {"edges": {shared: grown, **edges}, "id": node["id"]}


def insert_and_return_the_edges(trie, token, token_id):
    trie.update(insert_in_a_new_trie(trie, token, token_id))
    return trie if len(token) == 3 else trie["edges"]


def digits_by_powers(number):
    return (
        "".join(DIGITS[number // 94**place % 94] for place in range(9, -1, -1)).lstrip("!") or "!"
    )


def number_by_numpy(digits):
    return np.polyval([DIGITS.index(digit) for digit in digits], 94)


ANSWERS = {
    "tricky_word": ["there", "grandmother", "ther"],
    "longest_prefix": [longest_recursively],
    "insert": [insert_in_a_new_trie, insert_and_return_the_edges],
    "to_base94": [digits_by_powers],
    "from_base94": [number_by_numpy],
}
