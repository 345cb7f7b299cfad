"""Write student copies of the notebooks, and HTML pages that work offline."""

import re
import sys
from pathlib import Path

from jinja2 import DictLoader
from nbconvert import HTMLExporter, NotebookExporter
from nbconvert.preprocessors import ClearOutputPreprocessor, TagRemovePreprocessor

from tools.refresh import NOTEBOOKS, read

# The lab template, without the scripts that it would fetch, and with the alt text that it would drop.
TEMPLATE = """
{% extends "lab/index.html.j2" %}
{% block html_head_js %}{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block jupyter_widgets %}{% endblock %}
{% block data_png scoped %}
{% set about = output.metadata["image/png"] %}
<div class="jp-RenderedImage jp-OutputArea-output"><img alt="{{ about.alt | escape_html }}"
{% if about.width %}width="{{ about.width | int }}"{% endif %}
src="data:image/png;base64,{{ output.data["image/png"] | escape_html }}"></div>
{% endblock %}
{% block extra_css %}<style>main { max-width: 960px; margin: auto; }</style>{% endblock %}
"""


def student_copy(path: Path) -> str:
    exporter = NotebookExporter()
    exporter.register_preprocessor(
        TagRemovePreprocessor(remove_cell_tags={"solution", "answer"}), enabled=True
    )
    exporter.register_preprocessor(ClearOutputPreprocessor(), enabled=True)
    return str(exporter.from_notebook_node(read(path))[0])


def page(path: Path) -> str:
    notebook = read(path)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = re.sub(r"(\]\([\w-]+)\.ipynb", r"\1.html", cell.source)
    exporter = HTMLExporter(
        extra_loaders=[DictLoader({"page.html.j2": TEMPLATE})],
        template_file="page.html.j2",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    exporter.register_preprocessor(TagRemovePreprocessor(remove_cell_tags={"homework"}), enabled=True)
    title = notebook.cells[0].source.split("\n")[0].lstrip("# ")
    return str(exporter.from_notebook_node(notebook, {"metadata": {"name": title}})[0])


def export(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FileExistsError(f"{folder} is in use, and may hold someone's work. Name a new or empty folder.")
    files = {f"notebooks/{path.name}": student_copy(path) for path in NOTEBOOKS}
    files |= {f"pages/{path.stem}.html": page(path) for path in NOTEBOOKS}
    files["pages/index.html"] = files[f"pages/{NOTEBOOKS[0].stem}.html"]
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with open(folder / name, "x", encoding="utf-8") as file:
            file.write(text)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit("Usage: python run.py export FOLDER")
    target = Path(sys.argv[1])
    try:
        export(target)
    except OSError as error:
        sys.exit(str(error))
    print(f"Student copies: {target / 'notebooks'}\nPages to read:  {target / 'pages' / 'index.html'}")
