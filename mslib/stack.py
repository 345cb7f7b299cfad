"""Room on the call stack, lent for a while and then given back."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from threading import RLock

from mslib.board import Board, Cell, shape
from mslib.validate import check_size

MAX_DFS_CELLS = 1_000_000
LIMIT_LOCK = RLock()  # all threads share one recursion limit


@contextmanager
def stack_room(calls: int) -> Iterator[None]:
    """Raise Python's recursion limit by this many calls, and put it back afterward."""
    with LIMIT_LOCK:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + calls)
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)


def with_room_to_recurse(reveal: Callable[[Board, Cell], Board]) -> Callable[[Board, Cell], Board]:
    """Let a recursive reveal go one call deep for each cell of the board."""

    @wraps(reveal)
    def roomy(board: Board, click: Cell) -> Board:
        rows, cols = shape(board)
        check_size(rows * cols, MAX_DFS_CELLS, reveal.__name__, "Use reveal_bfs, which does not recurse.")
        with stack_room(rows * cols + 10):
            return reveal(board, click)

    return roomy
