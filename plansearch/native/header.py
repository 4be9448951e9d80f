"""The first words of a program's block of memory, through which the engine and compiled code talk.

The user's data follow them. Every compiled function gets the block's address, so none holds an address of its own,
and the same machine code serves every instance and every process.
"""

FAULT = 0  # why the code stopped
SITE = 1  # and where
FUEL = 2  # counts down to the next look at the limits
CHECK = 3  # the Python function that looks at them
STACK = 4  # where the machine's stack was when the call began
ROWS = 5  # where successors go, one after another
COSTS = 6  # and their costs
ROOM = 7  # how many fit there
COUNT = 8  # how many there were
SIZE = 9
