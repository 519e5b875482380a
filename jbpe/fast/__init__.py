"""The engine behind `BPETokenizer`: the same merges and ids as `jbpe.plain`, much sooner.

NumPy cuts the text into chunks and finds the distinct ones. Jitted JAX does all the merging.
Lesson 11 teaches the ideas. The names in here are not public, and may change.
"""
