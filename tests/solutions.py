"""Right answers in many styles, and functions that never end."""

import copy
import heapq
import time
from collections import deque
from queue import Queue

import numpy as np

STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)]


def near(grid, r, c):
    for dr, dc in STEPS:
        if 0 <= r + dr < len(grid) and 0 <= c + dc < len(grid[0]):
            yield r + dr, c + dc


def turn_over(board, r, c):
    """Open one cell, and say whether the flood goes on from it."""
    if board[r][c] == "M":
        board[r][c] = "X"
    elif board[r][c] == "E":
        count = sum(board[i][j] == "M" for i, j in near(board, r, c))
        board[r][c] = str(count) if count else "B"
        return not count
    return False


class Solution:
    def updateBoard(self, board, click):
        if turn_over(board, click[0], click[1]):
            for r, c in near(board, *click):
                self.updateBoard(board, [r, c])
        return board


class KeepsState:
    def reveal(self, board, click):
        self.board, self.todo = board, deque([click])
        while self.todo:
            self.work()

    def work(self):
        r, c = self.todo.popleft()
        if turn_over(self.board, r, c):
            self.todo.extend(near(self.board, r, c))


def sizes_first(board, click):
    def go(rows, cols, r, c):
        if 0 <= r < rows and 0 <= c < cols and turn_over(board, r, c):
            [go(rows, cols, r + dr, c + dc) for dr, dc in STEPS]

    go(len(board), len(board[0]), *click)


def on_a_copy(board, click):
    result = copy.deepcopy(board)
    todo = [list(click)]
    while todo:
        r, c = todo.pop(0)
        print("looking at", r, c, result)
        if turn_over(result, r, c):
            todo += [[i, j] for i, j in near(result, r, c)]
    return result


def with_a_stack(board, click):
    stack = [click]
    while stack:
        r, c = stack.pop()
        if turn_over(board, r, c):
            for cell in near(board, r, c):
                stack.append(cell)
    return board


def marks_when_queued(board, click):
    todo = Queue()
    if turn_over(board, *click):
        todo.put((click, 0))
    while not todo.empty():
        (r, c), distance = todo.get()
        for i, j in near(board, r, c):
            if turn_over(board, i, j):
                todo.put(((i, j), distance + 1))
    return board


def ring_by_ring(board, click):
    ring = {tuple(click)}
    while ring:
        blanks = []
        for r, c in ring:
            if turn_over(board, r, c):
                blanks.append((r, c))
        ring = {(i, j) for r, c in blanks for i, j in near(board, r, c) if board[i][j] == "E"}
    return board


def with_a_heap(board, click):
    heap = [(0, tuple(click))]
    while heap:
        distance, (r, c) = heapq.heappop(heap)
        if turn_over(board, r, c):
            for cell in near(board, r, c):
                heapq.heappush(heap, (distance + 1, cell))
    return tuple(map(tuple, board))


def sweeps(board, click):
    spreading = turn_over(board, *click)
    while spreading:
        spreading = False
        for r in range(len(board)):
            for c in range(len(board[0])):
                if board[r][c] == "E" and any(board[i][j] == "B" for i, j in near(board, r, c)):
                    spreading = turn_over(board, r, c) or spreading
    return board


def one_expression(mines, rows, cols):
    return [
        [-1 if (r, c) in mines else sum((r + dr, c + dc) in mines for dr, dc in STEPS) for c in range(cols)]
        for r in range(rows)
    ]


def appends_rows(mines, rows, cols):
    field = []
    for r in range(rows):
        field.append([])
        for c in range(cols):
            count = len([1 for i, j in mines if abs(i - r) <= 1 and abs(j - c) <= 1])
            field[-1].append(-1 if (r, c) in mines else count)
    return field


def counts_in_place(mines, rows, cols):
    field = [[-1 if (r, c) in mines else 0 for c in range(cols)] for r in range(rows)]
    for c in range(cols):
        for r in range(rows):
            for i, j in near(field, r, c):
                if field[r][c] != -1 and field[i][j] == -1:
                    field[r][c] += 1
    return field


def with_a_margin(mines, rows, cols):
    wide = [[0] * (cols + 2) for _ in range(rows + 2)]
    for r, c in mines:
        for dr, dc in STEPS:
            wide[r + 1 + dr][c + 1 + dc] += 1
    for r, c in mines:
        wide[r + 1][c + 1] = -1
    return [row[1:-1] for row in wide[1:-1]]


def with_numpy(mines, rows, cols):
    field = np.zeros((rows, cols), int)
    for r, c in mines:
        field[max(r - 1, 0) : r + 2, max(c - 1, 0) : c + 2] += 1
    for mine in mines:
        field[mine] = -1
    return field


HOLDERS = {
    Solution().updateBoard: "call stack",
    sizes_first: "call stack",
    KeepsState().reveal: "queue",
    on_a_copy: "queue",
    marks_when_queued: "queue",
    with_a_stack: "stack",
    ring_by_ring: "waiting list",
    with_a_heap: "waiting list",
    sweeps: None,
}
REVEALS = list(HOLDERS)
PER_CELL = [one_expression, appends_rows, counts_in_place]
PER_MINE = [with_a_margin, with_numpy]
BUILDERS = PER_CELL + PER_MINE


def spins(board, click):
    board[0][0] = "B"
    while True: pass  # fmt: skip  # noqa: E701


def growing_queue(board, click):
    board[0][0] = "B"
    queue = deque([click])
    while queue:
        queue.extend(near(board, *queue.popleft()))
        queue.append(click)


def doubling_list(board, click):
    board[0][0] = "B"
    todo = [click]
    while True:
        todo += todo


def swallowing_loop(board, click):
    while True:
        try:
            while True:
                board[0][0] = "B"
        except:  # noqa: E722
            pass


def swallowing_recursion(board, click):
    for dr, dc in STEPS:
        try:
            board[0][0] = "B"
            swallowing_recursion(board, (click[0] + dr, click[1] + dc))
        except:  # noqa: E722
            swallowing_recursion(board, click)


def recursion_through_c(board, click):
    board[0][0] = "B"
    return any(recursion_through_c(board, click) for _ in STEPS)


def chatty_loop(board, click):
    board[0][0] = "B"
    while True:
        print(board)


def sleepy_loop(board, click):
    board[0][0] = "B"
    while True:
        time.sleep(0.01)


def waits_on_a_queue(board, click):
    board[0][0] = "B"
    queue = Queue()
    queue.put(click)
    while queue:
        queue.get()


ENDLESS = [
    waits_on_a_queue,
    spins,
    growing_queue,
    doubling_list,
    swallowing_loop,
    swallowing_recursion,
    recursion_through_c,
    chatty_loop,
    sleepy_loop,
]
