"""The first words of a program's block of memory, through which the engine and compiled code talk.

The user's data follow them. The code gets the block's address and holds none of its own, so the same machine code
serves every instance and every process.
"""

FAULT = 0  # why the code stopped
SITE = 1  # and where
ROWS = 2  # where successors go, one after another
COSTS = 3  # and their costs
ROOM = 4  # how many fit there
LENGTH = 5  # the words of a row
COUNT = 6  # how many successors there were; or the words that one of them needs
ARENA = 7  # memory for what one call makes
ARENA_END = 8
ORDER = 9  # in which to go through sets: 0 for Python's, BACKWARDS, or past that, rotated by as many items
OBJECTS = 10  # the address of the address of the objects' table
CHECK = 11  # the Python function that looks at the limits
ASK = 12  # the Python function that answers a question
QUESTION = 13  # its address; then the answer's
QUESTION_LENGTH = 14
QUESTION_HASH = 15
ANSWERS = 16  # a hash table of the questions so far
ANSWERS_MASK = 17
IS_FULL = 18  # whether those take too much memory
SIZE = 19

BACKWARDS = 1
