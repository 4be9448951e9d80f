"""Edges that wait in a depth-first search, with states that have no ids."""


class EdgeStack:
    """A space and an evaluator in one, for a search that stores nothing but its stack.

    The edges are numbered from the bottom. The successors of a state lie side by side, in the order of their action
    codes, which count from 0. An edge of infinite cost does not apply.
    """

    def put(self, edge: int, state: int) -> None:
        """Make `edge`, which is 0 or 1, the top one and lead to a stored state."""
        raise NotImplementedError

    def expand(self, edge: int, top: int) -> int:
        """Put the successors of the state at the end of `edge` at `top` and above. Returns the new top."""
        raise NotImplementedError

    def cost(self, edge: int) -> float:
        raise NotImplementedError

    def estimate(self, edge: int) -> float:
        raise NotImplementedError

    def is_goal(self, edge: int) -> bool:
        raise NotImplementedError

    def meet(self, edge: int, other: int) -> bool:
        """Whether both lead to one state."""
        raise NotImplementedError

    def intern(self, edge: int) -> int:
        """The id of the state at the end of `edge`, which is now stored."""
        raise NotImplementedError
