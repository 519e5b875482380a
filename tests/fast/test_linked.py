import re

import numpy as np

from jbpe.fast import linked


def test_merging_copies_no_long_array():
    """One copy of the list in each block would make training quadratic, with no wrong result."""
    links = linked.LinkedText(np.array([1, 2]), np.array([2])).links
    block = np.zeros(linked.BLOCK, np.int32)
    program = linked._merge_block.lower(links, block, block).compile().as_text()
    long_results = re.findall(rf"= s32\[{len(links.token)}\]\S* ([\w-]+)\(", program)
    assert "parameter" in long_results
    assert "copy" not in long_results
    linked._merge_block(links, block, block)
    assert all(array.is_deleted() for array in links)


def test_looking_for_overlaps_leaves_the_list_free_to_change_in_place():
    text = linked.LinkedText(np.array([7, 7, 7, 7]), np.array([4]))
    text.merge(np.array([1]), np.array([8]))  # Until then, NumPy may own the memory.
    address = text.links.after.unsafe_buffer_pointer()
    assert text.skipped(np.array([1, 3])).tolist() == [False, True]
    text.merge(np.array([1]), np.array([9]))
    assert text.links.after.unsafe_buffer_pointer() == address
