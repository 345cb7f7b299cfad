"""Did a right answer come by the method that was asked for? Each function returns a complaint, or None."""

from itertools import groupby

from mslib import guard
from mslib.board import shape
from mslib.exercises.exercise import Function
from mslib.mines import new_board
from mslib.recording import record, watch

SOLVERS = {"assign_then_count", "bomb_increment", "reveal_dfs", "reveal_bfs"}


def by_recursion(function: Function) -> str | None:
    trace, _ = watch(function, (new_board([], 1, 12), (0, 0)))
    calls = dict.fromkeys(step.call for step in trace.steps)
    depths = {None: 0} | dict.fromkeys(calls, 0)
    for call in calls:
        depths[call] = depths[call.caller] + 1
    # No chain of helpers is as long as this corridor; only recursion follows it to the end.
    return None if max(depths.values()) >= 10 else "this exercise asks for a function that calls itself."


def by_queue(function: Function) -> str | None:
    recording = record(function, new_board([], 7, 7), (3, 3))
    rings = [max(abs(row - 3), abs(col - 3)) for row, col in recording.order]
    if recording.holder == "queue" or (rings == sorted(rings) and by_recursion(function)):
        return None
    return "this exercise asks for a queue, so that the nearest cells open first."


def per_cell(function: Function) -> str | None:
    if returns_to_cells(function) or lines_per_cell(function) < 0.9:
        return "it works mine by mine, and this exercise asks each cell to count the mines around it."
    return None


def per_mine(function: Function) -> str | None:
    if returns_to_cells(function) or lines_per_cell(function) < 2.5:
        return None
    return "it works cell by cell, and this exercise asks each mine to add 1 to the cells around it."


def returns_to_cells(function: Function) -> bool:
    """When mines share neighbors, does it raise a count, go elsewhere, and come back to it?"""
    trace, _ = watch(function, ([(1, 1), (1, 2), (2, 2)], 4, 5))
    for log in trace.grids.values():
        writes = [write for changes in log.changes.values() for write in changes.items()]
        raised = [cell for cell, value in writes if value in range(1, 9)]
        visits = [cell for cell, _ in groupby(raised)]
        if min(shape(log.copy)) >= 4 and len(visits) > len(set(visits)):
            return True
    return False


def lines_per_cell(function: Function) -> float:
    """How many lines it runs for each cell that is far from any mine."""
    narrow, wide = (guard.run(function, ([(1, 1)], 4, cols), 4 * cols).lines for cols in (4, 14))
    return (wide - narrow) / 40
