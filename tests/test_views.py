import io

import numpy as np
import pytest
import solutions
from matplotlib.animation import FuncAnimation
from matplotlib.figure import Figure
from PIL import Image, ImageColor, ImageSequence
from wrong_solutions import RECURSIVE, define

from mslib import Game, assign_then_count, new_board, parse_board, record, reveal_bfs, reveal_dfs
from mslib.views import animate, edit, play, predict, show, source, step, theme
from mslib.views.canvas import Canvas
from mslib.views.pictures import image_of


def labels(widget):
    view = widget.grid.view
    return [view["tiles"][ord(code) - 48][0] for code in view["cells"]]


def sentences(recording, by):
    stepper = step(recording, by=by)
    return [stepper.narrator.sentence(number) for number in stepper.stops]


@pytest.fixture
def race(example):
    return animate(record(reveal_dfs, example, (3, 0)), record(reveal_bfs, example, (3, 0)))


def test_every_frame_of_the_png_is_that_frame_painted_afresh(race):
    decoded = ImageSequence.Iterator(Image.open(io.BytesIO(race.rendered[0])))
    pictures = [np.asarray(frame.convert("RGB")) for frame in decoded]
    frames = [race.frames[-1], *race.frames]  # a viewer that does not animate shows the first of these
    assert len(pictures) == len(frames) == 21
    for picture, frame in zip(pictures, frames):
        assert np.array_equal(picture, image_of(Canvas(race.frames, race.key), frame).convert("RGB"))


def test_a_frame_marks_the_current_and_waiting_cells(race):
    depth_first, breadth_first = race.frames[3]
    assert (depth_first.caption, breadth_first.caption) == ("step 3   depth 3", "step 3   queue 3")
    assert breadth_first.tiles[2][1].label == "1, current"
    assert breadth_first.tiles[3][1].label == "hidden, waiting"
    assert not any("," in tile.label for row in race.frames[-1][0].tiles for tile in row)


def test_saving(race, tmp_path):
    race.save(tmp_path / "race.gif")
    race.save(tmp_path / "race.png")
    for name in ("race.gif", "race.png"):
        with Image.open(tmp_path / name) as image:
            assert image.n_frames >= 20
    with pytest.raises(ValueError, match=".png or .gif"):
        race.save(tmp_path / "race.mp4")
    assert not (tmp_path / "race.mp4").exists()


def test_matplotlib_objects(race, example, tmp_path):
    movie = race.to_matplotlib()
    movie.save(tmp_path / "race.gif", writer="pillow")
    assert isinstance(movie, FuncAnimation) and isinstance(show(example).to_matplotlib(), Figure)


def test_pictures_keep_the_themes_colors(example):
    image = Image.open(io.BytesIO(show(example, reveal_bfs(new_board([], 2, 2), (0, 0))).rendered[0]))
    colors = {color for _, color in image.convert("RGB").getcolors()}
    assert {ImageColor.getrgb(color) for color in (theme.COVER, theme.OPEN, theme.PAPER)} <= colors


@pytest.mark.parametrize(
    "grid",
    [[], [[]], [["$", None, [1], "a\nb", " ", "long words"]], np.arange(600).reshape(20, 30), [["E"] * 500]],
)
def test_odd_grids_can_be_shown(grid):
    assert show(grid, titles=["two\nlines"]).rendered[0].startswith(b"\x89PNG")


def test_the_text_of_an_animation_tells_orders_apart(example):
    def reveal(board, click, order):
        for row in order:
            board[row][0] = "B"

    assert repr(animate(record(reveal, example, 0, [0, 1]))) != repr(
        animate(record(reveal, example, 0, [1, 0]))
    )


@pytest.mark.parametrize(
    "make, words",
    [
        (lambda: show(), "nothing to draw"),
        (lambda: show([[1], [1, 2]]), "Row 1"),
        (lambda: show(np.zeros((101, 100))), "10,000 cells"),
        (lambda: show([[1]], titles=["a", "b"]), "2 titles"),
        (lambda: animate([["E"]]), "Expected a recording"),
        (lambda: step(reveal_bfs), "Expected a recording"),
        (lambda: play([["E"]]), "Game.from_board"),
        (lambda: play(Game(101, 100, 1)), "10,000 cells"),
        (lambda: predict([["E"]], (1, 0)), "off the board"),
        (lambda: source(len), "Cannot find"),
    ],
)
def test_bad_input(make, words):
    with pytest.raises(ValueError, match=words):
        make()


def test_source_is_the_plain_algorithm():
    assert repr(source(reveal_dfs)).startswith("def reveal_dfs") and "@" not in repr(source(reveal_dfs))
    assert "&lt;b&gt;" in source(define("def solve():\n    return '<b>'"))._repr_html_()


def test_hidden_mines_reach_the_browser_only_at_the_end(example, monkeypatch):
    table, films = play(Game.from_board(example)), []
    monkeypatch.setattr(table.grid, "send", films.append)
    table.act("click", (3, 0))
    table.replay()
    assert len(films[0]["views"]) == 20
    assert "mine" not in str([view["tiles"] for view in [table.grid.view, *films[0]["views"]]])
    assert "M" not in repr(table).split("\n", 1)[1]
    table.act("click", (0, 2))
    assert labels(table)[7] == "hidden mine" and "won" in table.grid.view["caption"]


def test_a_wrong_flag_is_not_drawn_as_a_mine():
    table = play(Game.from_board(parse_board("***.")))
    for action, col in [("flag", 0), ("flag", 3), ("click", 1)]:
        table.act(action, (0, col))
    assert labels(table) == ["flag", "exploded mine", "hidden mine", "wrong flag, no mine here"]


def test_new_game_and_levels(example):
    table = play(Game.from_board(example, reveal=solutions.with_a_stack))
    table.act("click", (3, 0))
    table.restart()
    assert table.game.board == example
    table.level.label = "Expert"
    assert (len(labels(table)), table.game.mines, table.game.reveal) == (480, 99, solutions.with_a_stack)


def test_edit_leaves_its_input_alone(example):
    editor = edit(example)
    editor.toggle("click", (0, 0))
    editor.toggle("click", (1, 2))
    assert editor.board == new_board([(0, 0)], 4, 5) != example
    assert labels(editor)[:3] == ["mine", "1", "0"]


def test_the_sentences(example):
    by_cell = sentences(record(reveal_bfs, example, (3, 0)), "cell")
    assert by_cell[1] == "(3, 0) touches no mine, so it is blank."
    assert by_cell[3] == "(2, 1) touches 1 mine, so the flood stops here."
    by_line = sentences(record(reveal_bfs, example, (3, 0)), "line")
    assert {"(2, 0) joins the queue.", "(2, 0) is taken from the queue.", "The condition holds."} <= set(
        by_line
    )
    assert sentences(record(assign_then_count, [(0, 0)], 1, 3), "cell")[1:4] == [
        "A mine goes on (0, 0).",
        "(0, 1) changes from 0 to 1.",
        "(0, 2) is set to 0, which it already was.",
    ]


def test_a_sentence_does_not_claim_what_a_bug_did_not_do(example):
    floods_on = record(define(RECURSIVE.replace("if n == 0:", "if True:")), example, (3, 0))
    assert not any("stops here" in sentence for sentence in sentences(floods_on, "cell"))
    miscounts = record(define(RECURSIVE.replace("n += 1", "n += 2")), example, (2, 2))
    assert sentences(miscounts, "cell")[1] == "(2, 2) changes from 'E' to '2'."


@pytest.mark.parametrize("function", [*solutions.REVEALS, *solutions.ENDLESS[:6]])
def test_every_style_can_be_stepped_by_line(function):
    recording = record(function, new_board([(0, 3)], 2, 4), (1, 0))
    stepper = step(recording, by="line")
    for position in [*range(min(150, stepper.slider.max)), stepper.slider.max]:
        stepper.go(position)
        assert stepper.grid.view["aside"].count("ms-now") == 1
    assert ("ends here" in stepper.grid.view["caption"]) == bool(recording.error)


def test_the_stepper_keeps_its_place_and_escapes_text(example):
    stepper = step(record(define(RECURSIVE.replace("n = 0", "n = 0; tag = '<img>'")), example, (3, 0)))
    stepper.jump("click", (2, 4))
    place = stepper.number
    for unit in ("line", "cell"):
        stepper.unit.value = unit
        assert stepper.number == stepper.stops[stepper.slider.value] == place
    assert "(2, 4)" in stepper.grid.view["caption"] and "<img>" not in stepper.grid.view["aside"]
