import sys

import pytest
import solutions
from wrong_solutions import RECURSIVE, define

from mslib import (
    Stopped,
    assign_then_count,
    bomb_increment,
    copy_grid,
    label,
    neighbors,
    new_board,
    record,
    reveal_bfs,
    reveal_dfs,
)

HOLDERS = {reveal_dfs: "call stack", reveal_bfs: "queue", define(RECURSIVE): "call stack"} | solutions.HOLDERS


def replayed(recording):
    grid = copy_grid(recording.start)
    for step in recording.steps:
        for (row, col), value in step.changes.items():
            grid[row][col] = value
    return grid


@pytest.mark.parametrize("reveal", HOLDERS)
def test_every_style_of_reveal_is_understood(reveal, example):
    recording = record(reveal, example, (3, 0))
    assert example == recording.start == new_board([(1, 2)], 4, 5)
    assert (recording.error, recording.holder) == (None, HOLDERS[reveal])
    assert len(recording.order) == 18 and recording.order[0] == (3, 0)
    writes = [step for step in recording.steps if step.changes]
    assert len(writes) == 18
    if reveal is not solutions.marks_when_queued:
        assert [step.current for step in writes] == recording.order


@pytest.mark.parametrize("reveal", HOLDERS)
def test_replaying_a_reveal_gives_its_answer(reveal, random_games):
    for mines, rows, cols, click in random_games[:30]:
        recording = record(reveal, new_board(mines, rows, cols), click)
        assert replayed(recording) == recording.grid == reveal_bfs(new_board(mines, rows, cols), click)


@pytest.mark.parametrize("build", [assign_then_count, bomb_increment, *solutions.BUILDERS])
def test_replaying_a_builder_gives_its_answer(build, random_games):
    for mines, rows, cols, _ in random_games[:30]:
        recording = record(build, mines, rows, cols)
        assert replayed(recording) == recording.grid == bomb_increment(mines, rows, cols)
        assert recording.peak == 0


def test_mines_as_lists_or_a_generator_are_not_taken_for_the_grid():
    for mines in ([[0, 0], [0, 1]], ((0, col) for col in range(2))):
        assert record(bomb_increment, mines, 2, 2).grid == [[-1, -1], [2, 2]]


def test_a_zero_written_over_a_zero_is_still_a_step():
    recording = record(assign_then_count, [(0, 0)], 2, 4)
    assert len([step for step in recording.steps if step.written]) == 8


def test_what_is_waiting(example):
    def at(reveal, cell):
        return next(
            list(step.waiting) for step in record(reveal, example, (3, 0)).steps if cell in step.changes
        )

    assert at(reveal_bfs, (2, 1)) == [(3, 1), (1, 0), (1, 1)]
    assert at(reveal_dfs, (1, 0)) == [(3, 0), (2, 0), (1, 0)]


def test_an_error_ends_the_recording_at_its_line(example):
    recording = record(define(RECURSIVE.replace("c >= cols", "c > cols")), example, (3, 0))
    assert isinstance(recording.error, IndexError)
    assert (recording.steps[-1].event, recording.steps[-1].line) == ("error", 9)
    assert recording.grid[3][0] == "B" and replayed(recording) == recording.grid


def test_a_builder_that_fails_keeps_its_field():
    def build(mines, rows, cols):
        field = [[0] * cols for _ in range(rows)]
        field[0][1] = -1
        sys.exit()

    recording = record(build, [[0, 1]], 1, 2)
    assert recording.grid == [[0, -1]] and isinstance(recording.error, SystemExit)


@pytest.mark.parametrize("function", solutions.ENDLESS)
def test_endless_functions_are_stopped(function, example, capsys):
    limit, tracer = sys.getrecursionlimit(), sys.gettrace()
    recording = record(function, example, (3, 0))
    assert isinstance(recording.error, Stopped | RecursionError)
    assert recording.order == [(0, 0)]
    assert (sys.getrecursionlimit(), sys.gettrace()) == (limit, tracer)
    assert len(capsys.readouterr().out) < 2_100


def test_an_earlier_tracer_is_put_back(example):
    def tracer(*_): ...

    previous = sys.gettrace()
    sys.settrace(tracer)
    try:
        record(solutions.swallowing_loop, example, (0, 0))
        assert sys.gettrace() is tracer
    finally:
        sys.settrace(previous)


def test_an_interrupt_gets_through(example):
    def interrupted(board, click):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        record(interrupted, example, (0, 0))


def test_limits():
    recording = record(define(RECURSIVE), new_board([], 50, 50), (0, 0))
    assert recording.error is None and recording.peak >= 2_500
    with pytest.raises(ValueError, match="2,500 cells"):
        record(reveal_bfs, new_board([], 51, 50), (0, 0))
    with pytest.raises(ValueError, match="2,500 cells"):
        record(bomb_increment, [], 10**6, 10**6)


def test_a_call_that_cannot_start_raises(example):
    with pytest.raises(ValueError, match="off the board"):
        record(reveal_bfs, example, (9, 9))
    with pytest.raises(ValueError, match=r"Leave the \(\) off"):
        record(reveal_bfs(example, (0, 0)))


def test_an_import_is_never_stopped_halfway(example, tmp_path, monkeypatch):
    (tmp_path / "slow_start.py").write_text("exec('for n in range(100_000): total = n')")
    monkeypatch.syspath_prepend(tmp_path)
    recording = record(
        define("def solve(board):\n    from slow_start import total\n    return total"), example
    )
    assert (recording.error, recording.result) == (None, 99_999)


def test_cells_counted_from_a_padded_border_are_not_shown(example):
    def padded(board, click):
        copy = [["B"] * 7, *(["B", *row, "B"] for row in board), ["B"] * 7]
        reveal_bfs(copy, (click[0] + 1, click[1] + 1))
        return [row[1:-1] for row in copy[1:-1]]

    recording = record(padded, example, (3, 0))
    assert recording.grid == reveal_bfs(example, (3, 0))
    assert not recording.holder and not any(step.current or step.waiting for step in recording.steps)


def test_rings_that_hold_repeats_are_still_waiting_cells(example):
    def rings(board, click):
        ring = [click]
        while ring:
            following = []
            for row, col in ring:
                if board[row][col] == "E":
                    board[row][col] = label(board, (row, col))
                    following += neighbors(board, (row, col)) * (board[row][col] == "B")
            ring = following

    assert record(rings, example, (3, 0)).holder == "waiting list"
