"""Time what a user waits for, beside its peers. Each section yields rows of one table."""

import io
import os
import platform
import subprocess
import sys
import threading
import tracemalloc
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

import ms_toollib
import numpy as np
import psutil
import pysnooper
from nbclient import NotebookClient
from PIL import Image

import mslib
from mslib import copy_grid, fast, new_board, random_mines, record, reveal_bfs, reveal_dfs
from mslib.board import Board, Cell
from mslib.exercises import check
from mslib.stack import stack_room
from mslib.views import animate, show
from mslib.views.pictures import Picture
from tools import peers
from tools.lab import jupyterlab, run_cell
from tools.refresh import NOTEBOOKS, read

Row = tuple[str, float, str, str, float | None]  # what, our figure, its unit, the peer, its figure
SIZES = [(9, 9), (16, 30), (50, 50)]


def best_ms(work: Callable[[], Any]) -> float:
    """The best of up to 1,000 runs in half a second; of two at least, unless one takes three seconds."""
    times: list[float] = []
    while len(times) < 1000 and sum(times) < (0.5 if times[1:] else 3):
        began = perf_counter()
        work()
        times.append(perf_counter() - began)
    return 1000 * min(times)


def versus(what: str, ours: Callable[[], Any], peer: str, theirs: Callable[[], Any]) -> Row:
    return what, best_ms(ours), "ms", peer, best_ms(theirs)


def peak_mb(work: Callable[[], Any]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def open_board(rows: int, cols: int) -> Board:
    """A board on which a click at (0, 0) opens most cells: 400 or more at 16×30."""
    for seed in range(1000):
        board = new_board(random_mines(rows, cols, rows * cols // 25, seed=seed, safe=(0, 0)), rows, cols)
        if sum(row.count("E") for row in reveal_bfs(copy_grid(board), (0, 0))) < rows * cols / 8:
            break
    return board


def clicked(reveal: Callable[[Board, Cell], Any], board: Board) -> Callable[[], Any]:
    return lambda: reveal(copy_grid(board), (0, 0))


def algorithms() -> Iterator[Row]:
    for rows, cols in SIZES:
        args, board = (random_mines(rows, cols, rows * cols // 5, seed=1), rows, cols), open_board(rows, cols)
        for build, usual in [(mslib.assign_then_count, peers.counting), (mslib.bomb_increment, peers.adding)]:
            yield versus(
                f"{build.__name__} {rows}×{cols}", partial(build, *args), "usual", partial(usual, *args)
            )
        for reveal, plain in [(reveal_dfs, peers.dfs), (reveal_bfs, peers.bfs)]:
            with stack_room(10_000):
                yield versus(
                    f"{reveal.__name__} {rows}×{cols}", clicked(reveal, board), "usual", clicked(plain, board)
                )


def random_mask(rows: int, cols: int, density: float) -> Any:
    mask = np.random.default_rng(1).random((rows, cols)) < density
    mask[:6, :6] = False
    return mask


def spiral(side: int) -> Any:
    """One corridor, three cells wide, that winds in to the middle."""
    mask = np.zeros((side, side), bool)
    for near in range(3, side // 2 - 4, 4):
        far = side - 1 - near
        mask[near, near - 3 : far + 1] = mask[near:far, far] = True
        mask[far, near : far + 1] = mask[near + 4 : far, near] = True
    return mask


def field_and_reveal(mask: Any) -> Any:
    return fast.reveal(fast.field(mask), (0, 0))


def arrays() -> Iterator[Row]:
    masks = {f"{r}×{c}, 3%": random_mask(r, c, 0.03) for r, c in [(9, 9), (16, 30), (3000, 3000)]}
    masks |= {f"1000×1000, {n}%": random_mask(1000, 1000, n / 100) for n in (0, 3, 8, 20)}
    masks["1000×1000, spiral"] = spiral(1000)
    for name, mask in masks.items():
        ours = partial(field_and_reveal, mask)
        for peer, theirs in [("SciPy recipe", peers.scipy_recipe), ("OpenCV", peers.opencv)]:
            assert np.array_equal(ours(), theirs(mask, (0, 0)))
            yield versus(f"fast field + reveal {name}", ours, peer, partial(theirs, mask, (0, 0)))
    for name in ("1000×1000, 3%", "3000×3000, 3%"):
        yield f"fast field + reveal {name}", peak_mb(partial(field_and_reveal, masks[name])), "MB", "", None
    mask = masks["1000×1000, 3%"]
    board, field = np.where(mask, "M", "E").tolist(), fast.field(mask).tolist()
    ours = partial(field_and_reveal, mask)
    yield versus("fast field + reveal 1000×1000, 3%", ours, "usual BFS", clicked(peers.bfs, board))
    for name in ("1000×1000, 3%", "1000×1000, 20%", "16×30, 3%"):
        field = fast.field(masks[name]).tolist()
        ours, theirs = partial(fast.min_clicks, masks[name]), partial(ms_toollib.cal_bbbv, field)
        usual_stack = threading.stack_size(1 << 29)  # cal_bbbv recurses once for each cell of an opening
        with ThreadPoolExecutor() as pool:
            assert ours() == pool.submit(theirs).result()
            yield pool.submit(versus, f"fast.min_clicks {name}", ours, "ms_toollib", theirs).result()
        threading.stack_size(usual_stack)


def pictures() -> Iterator[Row]:
    def png(view: Callable[[Any], Picture], subject: Any) -> bytes:
        return view(subject).rendered[0]

    for rows, cols in SIZES:
        board, size = open_board(rows, cols), f"{rows}×{cols}"
        snooped = pysnooper.snoop(io.StringIO().write, depth=2)(peers.bfs)
        recorded = clicked(partial(record, peers.bfs), board)
        yield versus(f"record {size}", recorded, "PySnooper", clicked(snooped, board))
        recording = record(reveal_bfs, board, (0, 0))
        width, height = Image.open(io.BytesIO(png(show, recording.grid))).size
        theirs = partial(peers.savefig, recording.grid, (width, height))
        yield versus(f"show {size}", partial(png, show, recording.grid), "savefig", theirs)
        ours, name = (
            partial(png, animate, recording),
            f"animate {size}, {len(animate(recording).frames)} frames",
        )
        if rows == 50:  # past 500 frames ours shows several cells in each, so it is not the same job
            yield name, best_ms(ours), "ms", "", None
            continue
        began = perf_counter()
        html = peers.jshtml(recording, Image.open(io.BytesIO(ours())).size)
        seconds = perf_counter() - began
        yield name, best_ms(ours), "ms", "to_jshtml", 1000 * seconds
        yield name, len(ours()) * 4 / 3 / 1000, "kB", "to_jshtml", len(html) / 1000  # both as base64
        yield name, peak_mb(ours), "MB", "", None


def checking() -> Iterator[Row]:
    def right(board: Board, click: Cell) -> Board:
        row, col = click
        if board[row][col] == "M":
            board[row][col] = "X"
        return peers.bfs(board, click)

    def wrong(board: Board, click: Cell) -> Board:
        return [[symbol.replace("3", "2") for symbol in row] for row in right(board, click)]

    def endless(board: Board, click: Cell) -> None:
        while board:
            print(board)

    for reveal in (right, wrong):
        theirs = partial(peers.property_test, reveal)
        yield versus(f"check, {reveal.__name__}", partial(check, "reveal", reveal), "Hypothesis", theirs)
    yield "check, endless", best_ms(partial(check, "reveal", endless)), "ms", "", None


def imports() -> Iterator[Row]:
    def python(code: str) -> Callable[[], Any]:
        return partial(subprocess.check_call, [sys.executable, "-c", code])

    yield "start Python, import mslib", best_ms(python("import mslib")), "ms", "", None
    ours, theirs = (
        python("import mslib.views, mslib.exercises"),
        python("import ipywidgets, matplotlib.pyplot"),
    )
    yield versus("start Python, import views and exercises", ours, "ipywidgets and pyplot", theirs)


def lessons() -> Iterator[Row]:
    for path in NOTEBOOKS:
        client, began, peak = NotebookClient(read(path), kernel_name="python3"), perf_counter(), 0
        with ThreadPoolExecutor() as pool:
            running = pool.submit(client.execute, stderr=subprocess.DEVNULL)
            while wait([running], 0.02).not_done:
                with suppress(psutil.Error):
                    peak = max([peak, *(child.memory_info().rss for child in psutil.Process().children())])
            running.result()
        yield f"lesson {path.name[:2]}, with kernel start", perf_counter() - began, "s", "", None
        yield f"lesson {path.name[:2]}, kernel", peak / 1e6, "MB", "", None


# Do something, wait for the page to show its result, and then wait for the paint.
TIMER = """async ([action, condition]) => {
    const area = () => document.querySelectorAll('.jp-OutputArea')[1];
    const all = selector => area().querySelectorAll(selector);
    const frame = () => new Promise(requestAnimationFrame);
    const run = () => { area().querySelectorAll('*').forEach(old => old.classList.add('old'));
                        jupyterapp.commands.execute('notebook:run-cell'); };
    const began = performance.now();
    eval(action);
    do await frame(); while (!eval(condition));
    await new Promise(setTimeout);
    return performance.now() - began;
}"""
SETUP = "import ipywidgets\nfrom mslib import *\nfrom mslib.board import *\nfrom mslib.views import *\n"


def browser() -> Iterator[Row]:
    with jupyterlab() as lab:

        def timed(board: Board, code: str, shown: str, click: str, painted: str) -> list[float]:
            """Medians for run to visible, and for click to painted."""
            page, times = lab.new(f"{SETUP}{peers.BUTTON_GRID}board = {board}", code), []
            run_cell(page, 0)
            run_cell(page, 1)
            for _ in range(15):
                for action, condition in [("run()", shown), (click, painted)]:
                    page.wait_for_timeout(400)
                    times.append(page.evaluate(TIMER, [action, condition]))
            page.close()
            return [median(times[0::2]), median(times[1::2])]

        one = "b = ipywidgets.Button()\nb.on_click(lambda b: setattr(b, 'description', 'x'))\nb"
        press = "all('button')[0].click()"
        floor = timed([], one, "all('button:not(.old)').length", press, "area().textContent.includes('x')")
        yield "one Button: run to visible", floor[0], "ms", "", None
        for rows, cols in [(9, 9), (16, 30), (100, 100)]:
            board, size = open_board(rows, cols), f"{rows}×{cols}"
            shown, tap = f"all('.ms-cell:not(.old)').length == {rows * cols}", "all('.ms-cell')[0].click()"
            ours = timed(
                board, "play(Game.from_board(board))", shown, tap, "all('[aria-label$=blank]').length"
            )
            theirs: list[Any] = [None, None]
            if rows < 100:  # 10,000 Buttons pass Jupyter's message limit and never appear
                opened = len(record(reveal_bfs, board, (0, 0)).order)
                count = f"all('button:not(.old)').length == {rows * cols}"
                done = f"[...all('button')].filter(b => b.textContent).length == {opened}"
                theirs = timed(board, "button_grid(copy_grid(board))", count, press, done)
                code, last = "step(record(reveal_bfs, board, (0, 0)))", "[...all('button')].at(-1).click()"
                stepper = timed(board, code, shown, last, "all('.ms-now')[0].textContent.includes('return')")
                yield f"record and step {size}: run to visible", stepper[0], "ms", "", None
                yield f"step {size}: jump to painted", stepper[1], "ms", "a click in play", ours[1]
            yield f"play {size}: run to visible", ours[0], "ms", "Buttons", theirs[0]
            yield f"play {size}: click to painted", ours[1], "ms", "Buttons", theirs[1]
            yield f"play {size}: click to painted", ours[1], "ms", "kernel round trip", floor[1]


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


if __name__ == "__main__":
    everything = algorithms, arrays, pictures, checking, imports, lessons, browser
    sections = {section.__name__: section for section in everything}
    if unknown := set(sys.argv[1:]) - set(sections):
        sys.exit(f"No section is called {unknown.pop()!r}; expected any of: {', '.join(sections)}.")
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}\n")
    print("| What | mslib | Peer | Its figure | Ratio |\n| :-- | --: | :-- | --: | --: |")
    for name in sys.argv[1:] or sections:
        for what, ours, unit, peer, theirs in sections[name]():
            against = f"{peer} | {figure(theirs)} {unit} | {figure(theirs / ours)}×" if theirs else " | | "
            print(f"| {what} | {figure(ours)} {unit} | {against} |", flush=True)
