"""The engine behind `BPETokenizer`: the same merges and ids as `jbpe.plain`, much sooner.

Most of it is NumPy, which cuts the text into chunks, counts, and chooses where to merge. A little
jitted JAX rewrites the tokens there, on the CPU even where there is a GPU.
Read it after lesson 11, from left to right. The last column adds speed but no idea about BPE.

              Start with         Then                      You can skip
    Training  trainer, rounds    records, linked, corpus   distinct, slabs, array_split
    Encoding  encoder, levels    merge_long, seams         short, lookup, awkward, decoder, handover
    Streams   characters         cuts                      heap
    All       markers            ragged                    threads, split_rules

A short text skips the arrays, and is merged in plain Python by `short`.
"""
