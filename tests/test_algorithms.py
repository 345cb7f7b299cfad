import subprocess
import sys
from collections import Counter
from itertools import product

import numpy as np
import pytest

from mslib import (
    assign_then_count,
    bomb_increment,
    copy_grid,
    new_board,
    parse_board,
    random_mines,
    record,
    reveal_bfs,
    reveal_dfs,
)

builders = pytest.mark.parametrize("build", [assign_then_count, bomb_increment])
reveals = pytest.mark.parametrize("reveal", [reveal_dfs, reveal_bfs])


def touch(a, b):
    return max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1


@builders
def test_field_examples(build):
    assert build([[0, 0], [0, 1]], 4, 4) == [[-1, -1, 1, 0], [2, 2, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0]]
    assert build(iter([(0, 0), (0, 0)]), 1, 2) == [[-1, 1]]
    assert build([], 0, 3) == []
    assert build([], 2, 0) == [[], []]


@builders
def test_fields_follow_the_definition(build, random_games):
    for mines, rows, cols, _ in random_games:
        field = build(mines + mines[:2], rows, cols)
        for row, col in product(range(rows), range(cols)):
            count = sum(touch(mine, (row, col)) for mine in mines)
            assert field[row][col] == (-1 if (row, col) in mines else count)


@builders
@pytest.mark.parametrize(
    "args, words",
    [
        (([(-1, 0)], 2, 2), r"\(-1, 0\) is off"),
        (([(0, 2)], 2, 2), "columns 0 to 1"),
        (([(0.5, 0)], 2, 2), "not a cell"),
        (((0, 1), 2, 2), "not a cell"),
        ((3, 2, 2), "mines is 3"),
        (([], -1, 2), "rows is -1"),
        (([], 2, "2"), "cols is '2'"),
    ],
)
def test_builders_refuse_bad_input(build, args, words):
    with pytest.raises(ValueError, match=words):
        build(*args)


@reveals
def test_reveal_examples(reveal, example):
    assert reveal(example, [3, 0]) is example
    assert example == parse_board("B1E1B\nB1M1B\nB111B\nBBBBB")
    assert reveal(copy_grid(example), (3, 0)) == example
    assert reveal(example, (1, 2))[1][2] == "X"
    assert reveal(example, (0, 2))[0][2] == "1"  # X still counts


@reveals
def test_a_flood_is_the_smallest_set_closed_under_the_rules(reveal, random_games):
    for mines, rows, cols, click in random_games:
        field, cells = bomb_increment(mines, rows, cols), list(product(range(rows), range(cols)))
        opened = [click]
        for row, col in opened:
            if field[row][col] == 0:
                opened += [cell for cell in cells if touch(cell, (row, col)) and cell not in opened]
        expected = new_board(mines, rows, cols)
        for row, col in opened:
            expected[row][col] = {-1: "X", 0: "B"}.get(field[row][col], str(field[row][col]))
        assert reveal(new_board(mines, rows, cols), click) == expected


@reveals
@pytest.mark.parametrize(
    "board, click, words",
    [
        ([["E", "E"], ["E"]], (0, 0), "Row 1 has 1 cell"),
        ([["E", "?"]], (0, 0), r"\(0, 1\) holds '\?'"),
        ([["E", []]], (0, 0), r"holds \[\]"),
        ([["E", "E"]], (0, -1), "off the board"),
        ([["E"]] * 2, (0, 0), "same list"),
        (["EE"], (0, 0), "expected a list"),
        ([], (0, 0), "no cells"),
    ],
)
def test_reveals_refuse_bad_input_and_change_nothing(reveal, board, click, words):
    before = repr(board)
    with pytest.raises(ValueError, match=words):
        reveal(board, click)
    assert repr(board) == before


def test_dfs_goes_deep_and_puts_the_limit_back():
    limit = sys.getrecursionlimit()
    assert reveal_dfs(new_board([], 500, 500), (0, 0)) == [["B"] * 500] * 500
    assert sys.getrecursionlimit() == limit
    with pytest.raises(ValueError, match="1,000,000 cells.*reveal_bfs"):
        reveal_dfs(new_board([], 1001, 1000), (0, 0))


def test_each_algorithm_keeps_its_own_order():
    board = new_board([], 2, 3)
    assert record(reveal_dfs, board, (0, 0)).order == [(0, 0), (0, 1), (0, 2), (1, 1), (1, 0), (1, 2)]
    assert record(reveal_bfs, board, (0, 0)).order == [(0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (1, 2)]
    assert record(assign_then_count, [(0, 4), (0, 0)], 1, 5).order == [(0, 4), (0, 0), (0, 1), (0, 3)]
    assert record(bomb_increment, [(0, 4), (0, 0)], 1, 5).order == [(0, 4), (0, 3), (0, 0), (0, 1)]


def test_bfs_queues_each_cell_once():
    lengths = [len(step.waiting) for step in record(reveal_bfs, new_board([], 8, 9), (3, 3)).steps]
    assert sum(after > before for before, after in zip(lengths, lengths[1:])) == 72


def test_random_mines_are_distinct_and_spare_the_click():
    for count in range(20):
        mines = random_mines(4, 5, count, seed=count, safe=(1, 1))
        assert len(set(mines)) == count and (1, 1) not in mines
        assert any(touch(mine, (1, 1)) for mine in mines) == (count > 11)
    assert random_mines(9, 9, 10, seed=1) == random_mines(9, 9, 10, seed=1) != random_mines(9, 9, 10, seed=2)
    with pytest.raises(ValueError, match="room for 19"):
        random_mines(4, 5, 20, safe=(0, 0))


def test_random_mines_are_uniform():
    counts = Counter(mine for seed in range(4000) for mine in random_mines(3, 4, 2, seed=seed, safe=(0, 0)))
    assert len(counts) == 8 and all(900 < count < 1100 for count in counts.values())


def test_the_core_loads_only_the_standard_library():
    code = "import sys, mslib; print({'numpy', 'scipy', 'matplotlib', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_seed_may_be_any_whole_number_and_a_cell_may_not_be_a_set(example):
    assert random_mines(4, 4, 5, seed=np.int64(1)) == random_mines(4, 4, 5, seed=1)
    with pytest.raises(ValueError, match="seed is"):
        random_mines(4, 4, 5, seed=[1])
    with pytest.raises(ValueError, match="not a cell"):
        reveal_bfs(example, {0, 1})
