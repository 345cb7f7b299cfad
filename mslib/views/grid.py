"""The click grid, and the frame that every widget view shares."""

from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote

import ipywidgets as widgets
import traitlets
from anywidget import AnyWidget

from mslib.board import Cell, shape
from mslib.views.pictures import Picture
from mslib.views.theme import ICONS, Tile, Tiles

HERE = Path(__file__).parent
FIRST_CODE = 48  # as in grid.js


@cache
def css_for(tile: Tile) -> str:
    polygons = "".join(
        f"<polygon fill='{color}' points='{' '.join(f'{x:.2f},{y:.2f}' for x, y in polygon)}'/>"
        for icon in tile.icons
        for color, polygon in ICONS[icon]
    )
    svg = quote(f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'>{polygons}</svg>", safe=",./=:")
    image = f" url(data:image/svg+xml,{svg})" if polygons else ""
    size = f";font-size:{tile.text_size / Tile('').text_size:.2f}em" if len(tile.text) > 1 else ""
    return f"background:{tile.fill}{image};color:{tile.ink}{size}"


def view_of(tiles: Tiles, caption: str, aside: str = "", is_error: bool = False) -> dict[str, Any]:
    """For the browser: each kind of tile once, one character for each cell, and some HTML."""
    cells = list(chain.from_iterable(tiles))
    codes = {tile: chr(FIRST_CODE + n) for n, tile in enumerate(dict.fromkeys(cells))}
    rows, cols = shape(tiles)
    return {
        "rows": rows,
        "cols": cols,
        "cells": "".join(map(codes.__getitem__, cells)),
        "tiles": [[tile.label, tile.text, css_for(tile)] for tile in codes],
        "caption": caption,
        "aside": aside,
        "is_error": is_error,
    }


def key_html(key: Sequence[Tile]) -> str:
    entries = "".join(f'<span><i style="{css_for(tile)}"></i>{escape(tile.label)}</span>' for tile in key)
    return f'<div class="ms-key">{entries}</div>'


class ClickGrid(AnyWidget):
    """Shows a `view_of` some tiles, and calls on_action("click" or "flag", cell)."""

    _esm = (HERE / "grid.js").read_text(encoding="utf-8")
    _css = (HERE / "grid.css").read_text(encoding="utf-8")
    view = traitlets.Dict().tag(sync=True)
    help = traitlets.Unicode().tag(sync=True)
    max_numbered = traitlets.Int(30).tag(sync=True)  # past this many rows or columns, number every fifth

    def __init__(self, on_action: Callable[[str, Cell], None], **traits: Any) -> None:
        super().__init__(**traits)
        self.on_msg(lambda _, message, __: on_action(message["action"], tuple(message["cell"])))


def button(text: str, on_click: Callable[[], None], **traits: Any) -> widgets.Button:
    made = widgets.Button(description=text, **traits)
    made.on_click(lambda _: on_click())
    return made


class View(widgets.VBox):
    """A widget that carries a picture of itself, for whoever reads the notebook without running it."""

    def __init__(self, *children: widgets.Widget, **traits: Any) -> None:
        super().__init__(children, **{"_dom_classes": ["ms-widget"], **traits})

    def picture(self) -> Picture:
        raise NotImplementedError

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = self.picture()._repr_mimebundle_()
        live = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return data | {"application/vnd.jupyter.widget-view+json": live}, metadata

    def __repr__(self) -> str:
        return self.picture().text


class with_picture(View):
    """Any widget, with a picture to stand in for it."""

    def __init__(self, widget: widgets.Widget, picture: Picture) -> None:
        self.stand_in = picture
        super().__init__(widget, _dom_classes=[])

    def picture(self) -> Picture:
        return self.stand_in
