"""Run the notebooks again, clean them for readers, and redraw images/."""

import hashlib
import io
import sys
from base64 import b64decode
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image, ImageSequence

from mslib import new_board, random_mines, record, reveal_bfs, reveal_dfs
from mslib.views import animate
from tools.launch import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
WALL_CLOCK = "nbval-ignore-output"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def tags(cell: NotebookNode) -> list[str]:
    return list(cell.metadata.get("tags", []))


def appearance(png: str) -> list[tuple[object, ...]]:
    """What a reader sees of a stored picture: each frame's size, duration and pixels."""
    return [
        (frame.size, frame.info.get("duration"), hashlib.sha256(frame.convert("RGBA").tobytes()).digest())
        for frame in ImageSequence.Iterator(Image.open(io.BytesIO(b64decode(png))))
    ]


def keep_unchanged_pictures(cell: NotebookNode, old: NotebookNode) -> None:
    """Another installation may compress the same pixels into other bytes, which would make a diff."""
    for outputs in zip(cell.get("outputs", []), old.get("outputs", [])):
        new, stored = (output.get("data", {}).get("image/png") for output in outputs)
        if new and stored and new != stored and appearance(new) == appearance(stored):
            outputs[0].data["image/png"] = stored


def refresh(path: Path) -> None:
    """Rewrite one notebook's outputs. If a cell fails, the file is left as it was."""
    notebook, before = read(path), read(path)
    folder = {"metadata": {"path": path.parent}}
    NotebookClient(notebook, kernel_name="python3", resources=folder, coalesce_streams=True).execute()
    notebook.metadata = METADATA
    for cell, old in zip(notebook.cells, before.cells):
        cell.metadata = {key: cell.metadata[key] for key in ("tags", "alt", "timed") if key in cell.metadata}
        if WALL_CLOCK in tags(cell):
            # Timings never repeat, so they are kept until the cell's code changes.
            cell.metadata["timed"] = hashlib.sha256(cell.source.encode()).hexdigest()[:8]
            if old.outputs and old.metadata.get("timed") == cell.metadata["timed"]:
                cell.outputs = old.outputs
        keep_unchanged_pictures(cell, old)
        for output in cell.get("outputs", []):
            # A stored widget shows "model not found" even beside a picture.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
            if "image/png" in output.get("data", {}) and "alt" in cell.metadata:
                output.metadata.setdefault("image/png", {})["alt"] = cell.metadata["alt"]
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def draw_images() -> None:
    click = 4, 6
    board = new_board(random_mines(9, 13, 7, seed=4, safe=click), 9, 13)
    recordings = record(reveal_dfs, board, click), record(reveal_bfs, board, click)
    animate(*recordings, titles=["Depth first", "Breadth first"]).save(ROOT / "images" / "race.gif")


if __name__ == "__main__":
    for path in [Path(name) for name in sys.argv[1:]] or NOTEBOOKS:
        print(path.name, flush=True)
        refresh(path)
    draw_images()
