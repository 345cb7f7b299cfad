"""The notebooks as they are committed, their exercises, and the strictness of nbval."""

import json
import re
import shutil
import subprocess
import sys

import matplotlib
import pytest
from wrong_solutions import define

from tools.launch import ROOT
from tools.refresh import NOTEBOOKS, WALL_CLOCK, read, tags

matplotlib.use("agg")
every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@every_notebook
def test_a_notebook_reads_well_unrun(path):
    text, cells = path.read_text(encoding="utf-8"), read(path).cells
    assert path.stat().st_size < 500_000
    assert not re.search(r"widget-(view|state)|site-packages|ipykernel_|<script|https?://|NBVAL_", text)
    assert json.dumps(str(ROOT))[1:-1] not in text
    for link in re.findall(r"\]\(([\w.]+)\)", text):
        assert (path.parent / link).exists()
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        assert cell.execution_count, "nbval does not compare a cell that was never run"
        assert set(tags(cell)) <= {"exercise", WALL_CLOCK}
        assert (WALL_CLOCK in tags(cell)) == ("timeit(" in cell.source)
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            if "image/png" in output.get("data", {}):
                assert output.metadata["image/png"]["alt"]


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
@pytest.mark.parametrize("path", NOTEBOOKS[1:], ids=lambda path: path.stem)
def test_starters_fail_solutions_pass_and_any_cell_can_run_twice(path, capsys):
    namespace, kinds, starter_check = {}, [], ""

    def run(source):
        *body, last = source.rsplit("\n", 1)
        define(source, None, namespace)
        has_value = body and re.match(r"\w+\(.*\)$", last) and not last.startswith("print")
        return repr(eval(last, namespace)) if has_value else None, capsys.readouterr().out

    for cell in read(path).cells:
        kinds += [tag for tag in tags(cell) if tag in ("exercise", "hint", "solution", "homework")]
        if cell.cell_type == "code" and WALL_CLOCK not in tags(cell):
            first, second = run(cell.source), run(cell.source)
            assert first == second or "watch(" in cell.source
        if "exercise" in tags(cell):
            starter_check = cell.source.split("\n")[-1]
            assert not eval(starter_check, namespace)
        if "solution" in tags(cell):
            define(re.search(r"```python\n(.*?)```", cell.source, re.S)[1], None, namespace)
            verdict = eval(starter_check, namespace)
            assert verdict, verdict
    count = kinds.count("exercise")
    assert count >= 4 and kinds == ["exercise", "hint", "solution"] * count + ["homework"]


@pytest.mark.parametrize(
    "file, old, new",
    [
        ("fields.py", "", ""),
        ("fields.py", "count += 1", "count += 2"),
        ("fields.py", "for col in range(cols):", "for col in reversed(range(cols)):"),
        ("fields.py", "field[r][c] += 1", "field[r][c] = 1"),
        ("reveal.py", "for dr, dc in DIRECTIONS:", "for dr, dc in DIRECTIONS[::-1]:"),
        ("reveal.py", "queue.popleft()", "queue.pop()"),
    ],
)
def test_nbval_notices_another_answer_or_another_order(file, old, new, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))  # so that the kernel imports this copy of mslib
    shutil.copytree(ROOT / "mslib", tmp_path / "mslib", ignore=shutil.ignore_patterns("__pycache__"))
    source = (ROOT / "mslib" / file).read_text(encoding="utf-8")
    assert old in source
    (tmp_path / "mslib" / file).write_text(source.replace(old, new), encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-c", "pyproject.toml", shutil.copy(NOTEBOOKS[0], tmp_path)]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")
    assert (result.returncode, "Cell outputs differ" in result.stdout) == (bool(old), bool(old)), (
        result.stdout
    )
