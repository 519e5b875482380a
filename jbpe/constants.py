"""The two numbers that every module agrees on."""

import numpy as np

BASE_VOCAB = 256
"""One id for each possible byte. The first merge takes the next id."""

PAD_ID = np.uint32(0xFFFFFFFF)
"""Fills the unused end of an array. It is the largest uint32, so it sorts last."""
