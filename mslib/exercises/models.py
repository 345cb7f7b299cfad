"""Builders and reveals with one part swapped for a wrong one, to compare a student's answers with."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from typing import Any

from mslib.board import DIRECTIONS, HIDDEN, MINE, Board, Cell, Field, Grid, copy_grid, neighbors, shape

Reach = Callable[..., list[Cell]]  # which cells count as neighbors

SIDES = [(-1, 0), (0, -1), (0, 1), (1, 0)]


def near(
    grid: Grid, cell: Cell, low: Cell = (0, 0), high: Cell = (0, 0), steps: Sequence[Cell] = DIRECTIONS
) -> list[Cell]:
    """Neighbors, with the first row and column moved by `low` and the last by `high`."""
    rows, cols = shape(grid)
    around = [(cell[0] + dr, cell[1] + dc) for dr, dc in steps]
    return [(r, c) for r, c in around if low[0] <= r < rows + high[0] and low[1] <= c < cols + high[1]]


def on_either_axis(shift: int) -> list[Cell]:
    return [(shift, shift), (shift, 0), (0, shift)]


four_ways: Reach = partial(near, steps=SIDES)
SEVEN_WAYS: list[Reach] = [partial(near, steps=steps) for steps in combinations(DIRECTIONS, 7)]
WRAPPING: list[Reach] = [partial(near, low=low) for low in on_either_axis(-1)]
LATE_START: list[Reach] = [partial(near, low=low) for low in on_either_axis(1)]
EARLY_END: list[Reach] = [partial(near, high=high) for high in on_either_axis(-1)]
OVERRUNNING: list[Reach] = [
    partial(near, low=low, high=high) for high in on_either_axis(1) for low in [(0, 0), (-high[0], -high[1])]
]


def per_cell(
    mines: list[Cell], rows: int, cols: int, reach: Reach = neighbors, short: Cell = (0, 0)
) -> Field:
    """Assign, then count. `short` shortens the two loops."""
    field = [[MINE if (r, c) in mines else 0 for c in range(cols)] for r in range(rows)]
    for row in range(rows + short[0]):
        for col in range(cols + short[1]):
            if field[row][col] != MINE:
                field[row][col] = sum(field[r][c] == MINE for r, c in reach(field, (row, col)))
    return field


def per_mine(mines: list[Cell], rows: int, cols: int, reach: Reach = neighbors) -> Field:
    """Bomb-increment as it is often printed: a repeated mine is counted twice."""
    field = [[0] * cols for _ in range(rows)]
    for row, col in mines:
        field[row][col] = MINE
        for r, c in reach(field, (row, col)):
            field[r][c] += field[r][c] != MINE
    return field


def flood(
    board: Board,
    click: Cell,
    count: Reach = neighbors,
    spread: Reach = neighbors,
    show: Callable[[int], Any] = lambda count: str(count or "B"),
    goes_on: Callable[[int], bool] = lambda count: count == 0,
    explodes: bool = False,
    checks_click: bool = False,
    shows_border: bool = True,
) -> Board:
    """A reveal. With `explodes` the flood sets off mines; with `checks_click` the click obeys `spread`."""
    start = copy_grid(board)
    allowed = start[click[0]][click[1]] == "M" or not checks_click or spread(board, click, steps=[(0, 0)])
    todo = [click] if allowed else []
    for row, col in todo:
        if board[row][col] == "M" and ((row, col) == click or explodes):
            board[row][col] = "X"
        elif board[row][col] == "E":
            mines = sum(start[r][c] == "M" for r, c in count(board, (row, col)))
            if shows_border or not mines or (row, col) == click:
                board[row][col] = show(mines)
            if goes_on(mines):
                todo += [(r, c) for r, c in spread(board, (row, col)) if board[r][c] in HIDDEN]
    return board


class Fenced(list[Any]):
    """A grid or a row where a negative index, or with `both` any index outside, meets a harmless wall."""

    def __init__(self, items: Sequence[Any], both: bool, wall: Any = "#") -> None:
        super().__init__(items)
        self.both, self.wall = both, wall

    def is_outside(self, index: Any) -> bool:
        return isinstance(index, int) and (index < 0 or (self.both and index >= len(self)))

    def __getitem__(self, index: Any) -> Any:
        return self.wall if self.is_outside(index) else super().__getitem__(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        if not self.is_outside(index):
            super().__setitem__(index, value)


def fenced(grid: Grid, both: bool) -> Fenced:
    return Fenced([Fenced(row, both) for row in grid], both, wall=Fenced([], both=True))
