"""Laying mines."""

from random import Random

from mslib.board import DIRECTIONS, Board, Cell, Mines
from mslib.validate import checked_mines, valid_cell, valid_count, valid_seed


def random_mines(
    rows: int, cols: int, count: int, *, seed: int | None = None, safe: Cell | None = None
) -> list[Cell]:
    """Distinct cells, all equally likely: none on `safe`, nor beside it where there is room."""
    rows, cols, count = valid_count("rows", rows), valid_count("cols", cols), valid_count("count", count)
    spared: set[Cell] = set()
    if safe is not None:
        row, col = valid_cell(safe, rows, cols)
        beside = {(row + dr, col + dc) for dr, dc in DIRECTIONS}
        beside = {(r, c) for r, c in beside if 0 <= r < rows and 0 <= c < cols}
        spared = {(row, col)} | (beside if count < rows * cols - len(beside) else set())
    room = rows * cols - len(spared)
    if count > room:
        raise ValueError(f"Too many mines: {count:,}. This {rows}×{cols} board has room for {room:,}.")
    # Draw a few extra, so that enough are left when the spared cells are thrown out.
    numbers = Random(valid_seed(seed)).sample(range(rows * cols), count + len(spared))
    drawn = (divmod(n, cols) for n in numbers)
    return [cell for cell in drawn if cell not in spared][:count]


@checked_mines
def new_board(mines: Mines, rows: int, cols: int) -> Board:
    """A board with every cell hidden: 'M' for a mine, else 'E'."""
    board = [["E"] * cols for _ in range(rows)]
    for row, col in mines:
        board[row][col] = "M"
    return board
