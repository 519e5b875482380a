"""The exercises of lesson 9: a radix trie, base 94, and where longest match parts from BPE."""

from jbpe.course.exercise import Lesson
from jbpe.course.lessons.l09_longest_match.base94 import FROM_BASE94, TO_BASE94
from jbpe.course.lessons.l09_longest_match.disagreement import TRICKY_WORD
from jbpe.course.lessons.l09_longest_match.inserting import INSERT
from jbpe.course.lessons.l09_longest_match.searching import LONGEST_PREFIX

LESSON = Lesson(
    "09_longest_match",
    "Longest match",
    [TRICKY_WORD, LONGEST_PREFIX, INSERT, TO_BASE94, FROM_BASE94],
)
