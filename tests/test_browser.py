"""Click, flag and type in a real JupyterLab."""

import os

import pytest
from playwright.sync_api import expect

from tools.lab import CHROMIUM, jupyterlab, run_cell

SETUP = """
from mslib import *
from mslib.views import *
from mslib.exercises import check
board = new_board([(1, 2)], 4, 5)
"""
expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def lab():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("MSLIB_NEEDS_BROWSER") else pytest.skip)(
            "there is no chromium on PATH"
        )
    with jupyterlab() as running:
        yield running


@pytest.fixture(scope="module")
def page(lab):
    page = lab.new(SETUP, "", "")
    run_cell(page, 0)
    return page


def run(page, code, number=1):
    page.evaluate(
        "([n, code]) => jupyterapp.shell.currentWidget.content.widgets[n].model.sharedModel.setSource(code)",
        [number, code],
    )
    return run_cell(page, number)


def cell(output, row, col):
    return output.locator(f'[aria-label^="row {row}, column {col}:"]')


def shows(output, row, col, label):
    expect(cell(output, row, col)).to_have_attribute("aria-label", f"row {row}, column {col}: {label}")


def says(output, words):
    expect(output.locator(".ms-caption")).to_contain_text(words)


def press(output, name):
    output.get_by_role("button", name=name, exact=True).click()


def test_a_game_with_the_mouse(page):
    game = run(page, "play(Game.from_board(board))")
    cell(game, 3, 0).click()
    shows(game, 2, 2, "1")
    press(game, "Replay my last click")
    says(game, "Replaying reveal_bfs")
    cell(game, 1, 2).click()
    says(game, "That was a mine")
    press(game, "Undo")
    cell(game, 1, 2).click(button="right")
    shows(game, 1, 2, "flag")
    says(game, "0 mines left")
    expect(page.locator(".lm-Menu")).to_have_count(0)
    cell(game, 1, 1).click()  # a chord
    says(game, "You won")
    press(game, "New game")
    press(game, "Flag mode")
    cell(game, 0, 0).click()
    shows(game, 0, 0, "flag")


def test_a_game_with_the_keyboard(page):
    game = run(page, "play(Game.from_board(board))")
    game.get_by_role("grid").focus()
    for key in ["ArrowUp", "ArrowDown", "ArrowRight", "ArrowRight", "f", "ArrowDown", "Space"]:
        page.keyboard.press(key)
    shows(game, 1, 2, "flag")
    shows(game, 2, 2, "1")
    assert page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex") == 1


def test_fast_clicks_all_count_and_two_games_stay_apart(page):
    first, second = run(page, "play(Game(9, 9, 10))"), run(page, "play(Game(9, 9, 10))", 2)
    shows(first, 8, 8, "hidden")
    first.locator(".ms-cell").evaluate_all(
        "cells => cells.forEach(cell => cell.dispatchEvent(new Event('contextmenu', {bubbles: true})))"
    )
    says(first, "-71 mines left")
    says(second, "10 mines left")


def test_an_endless_reveal_is_reported_in_the_widget(page):
    game = run(
        page, "def spin(board, click):\n    while True: pass\nplay(Game.from_board(board, reveal=spin))"
    )
    cell(game, 0, 0).click()
    says(game, "endless loop")
    shows(game, 0, 0, "hidden")


def test_edit_and_predict(page):
    editor = run(page, "edit(board)")
    cell(editor, 1, 0).click()
    shows(editor, 1, 1, "2")
    quiz = run(page, "predict(board, (3, 0))")
    cell(quiz, 2, 2).click()
    cell(quiz, 0, 2).click()
    press(quiz, "Show the answer")
    says(quiz, "1 right, 17 missed, 1 extra")
    shows(quiz, 2, 2, "1, right")
    shows(quiz, 0, 2, "hidden, extra: it does not open")


def test_the_stepper(page):
    stepper = run(page, "step(record(reveal_dfs, board, (3, 0)))")
    says(stepper, "about to start")
    boxes = stepper.locator(".ms-stepper, .ms-grid, .ms-panes > div")
    layout = "boxes => boxes.map(box => [box.offsetTop, box.offsetLeft, box.offsetWidth, box.offsetHeight])"
    before = boxes.evaluate_all(layout)
    press(stepper, "Next")
    says(stepper, "(3, 0) touches no mine")
    cell(stepper, 2, 2).click()
    says(stepper, "(2, 2) touches 1 mine, so the flood stops here")
    expect(stepper.locator(".ms-now")).to_contain_text("label(board")
    stepper.locator("select").first.select_option("By line")
    press(stepper, "Back")
    expect(stepper.locator(".ms-now")).to_contain_text("return str(count)")
    assert boxes.evaluate_all(layout) == before
    assert before[0][3] < page.locator(".jp-WindowedPanel-outer").bounding_box()["height"] - 40
    stepper.locator("select").first.select_option("By cell")
    press(stepper, "Last")
    says(stepper, "is done")
    press(stepper, "First")
    says(stepper, "about to start")
    stepper.locator("select").last.select_option("Fast")
    stepper.locator(".widget-play button").first.click()
    says(stepper, "is done")


def test_from_a_bug_to_a_game(page):
    buggy = """def mine(board, click):
    row, col = click
    if click[0] < len(board) and click[1] < len(board[0]) and board[row][col] in "ME":
        board[row][col] = label(board, click)
        if board[row][col] == "B":
            for dr, dc in DIRECTIONS:
                mine(board, (row + dr, col + dc))
check("reveal_recursive", mine)"""
    verdict = run(page, buggy)
    expect(verdict).to_contain_text("uses the index -1")
    stepper = run(page, verdict.locator("pre").last.inner_text(), 2)
    press(stepper, "Last")
    expect(stepper.locator(".ms-panes")).to_contain_text("-1")
    fixed = buggy.replace("click[0] < len(board) and click[1] < len(board[0])", "on_board(board, click)")
    expect(run(page, fixed)).to_contain_text("Passed")
    game = run(page, "play(Game.from_board(board, reveal=mine))", 2)
    cell(game, 3, 0).click()
    cell(game, 0, 2).click()
    says(game, "You won")
