"""What each kind of edit costs. The cheapest undo the likeliest slips, and go first."""

ONE_SIGN = 1.0
"""`<` for `<=`, a number that is off by one, or a result that was not kept."""
SIBLING = 1.2
"""Another operator, function or argument of the same family."""
REORDERED = 1.4
OTHER_NAME = 1.5
MOVED = 1.5
OTHER_STATEMENT = 1.6
OTHER_CONSTANT = 1.8
RESHAPED = 2.0
"""A part added to an expression, or taken out of it."""
REPEATED_SLIP = 2.2
MASKED = 2.3
PIECE_OF_THE_ANSWER = 2.5
NEW_LINE = 2.6
WHOLE_OF_THE_ANSWER = 2.7
GENERAL_PIECE = 3.0
LONG_SHOT = 3.4
LAST_RESORT = 4.5

# What is added to those, or taken off.
PER_GUESSED_NAME = 0.4
PER_LINE_PASSED = 0.25
FOR_A_BLOCK = 0.6
FOR_A_COPY = 1.0
AROUND_A_CONSTANT = 1.5
IN_A_HELPER = 0.3
FOR_A_CLUE = 0.7
"""Taken off for a name that is set more often than read, and for a line under suspicion."""
