import random

import pytest
import solutions

from mslib import Game, Stopped, copy_grid, mines_of, new_board, parse_board, reveal_dfs


def test_the_first_click_opens_an_area_and_undo_does_not_reshuffle():
    for _ in range(20):
        game = Game(9, 9, 30)
        game.click((4, 4))
        first = game.board
        assert first[4][4] == "B" and len(mines_of(first)) == 30
        game.undo()
        game.click((4, 4))
        assert game.board == first


def test_a_flag_ignores_clicks_and_stays_covered():
    game = Game.from_board(parse_board(".....*"))
    game.flag((0, 2))
    game.click((0, 2))
    assert game.board == parse_board(".....*")
    game.click((0, 0))
    game.flag((0, 0))
    assert (game.board, game.flags, game.status) == (parse_board("BBEB1M"), {(0, 2)}, "playing")
    game.flag((0, 2))
    game.click((0, 2))
    assert game.status == "won"


@pytest.mark.parametrize(
    "flags, status", [([], "playing"), ([(0, 0)], "won"), ([(0, 1)], "lost"), ([(0, 0), (0, 1)], "playing")]
)
def test_chording(flags, status):
    game = Game.from_board(parse_board("MEE\nE1E\nEEE"))
    for cell in flags:
        game.flag(cell)
    game.chord((1, 1))
    assert game.status == status


def test_nothing_but_undo_after_the_end(example):
    game = Game.from_board(example)
    game.click((1, 2))
    lost = copy_grid(game.board)
    game.click((3, 0))
    game.flag((0, 0))
    assert (game.status, game.board, game.flags) == ("lost", lost, set())
    game.undo()
    game.undo()
    assert (game.status, game.board) == ("playing", new_board([(1, 2)], 4, 5))


@pytest.mark.parametrize(
    "reveal", [reveal_dfs, solutions.sizes_first, solutions.on_a_copy, solutions.with_a_heap]
)
def test_random_play_is_the_same_with_any_reveal(reveal):
    rng = random.Random(0)
    for seed in range(15):
        games = Game(5, 6, 4, seed=seed), Game(5, 6, 4, seed=seed, reveal=reveal)
        for _ in range(25):
            move, cell = rng.choice(["click", "click", "flag", "chord"]), (rng.randrange(5), rng.randrange(6))
            for game in games:
                game.undo() if game.status == "lost" else getattr(game, move)(cell)
            assert games[0].board == games[1].board
            assert all(games[0].board[r][c] in "ME" for r, c in games[0].flags)


def erases_mines(board, click):
    return [["B"] * 5 for _ in range(4)]


def writes_ints(board, click):
    board[0][0] = 0


@pytest.mark.parametrize(
    "reveal, error",
    [(solutions.swallowing_loop, Stopped), (erases_mines, ValueError), (writes_ints, ValueError)],
)
def test_a_broken_reveal_changes_nothing(reveal, error, example):
    game = Game.from_board(example, reveal=reveal)
    with pytest.raises(error):
        game.click((0, 0))
    assert game.board == example


def test_bad_input():
    with pytest.raises(ValueError, match="room for 8"):
        Game(3, 3, 9)
    with pytest.raises(ValueError, match="no cells"):
        Game(0, 3, 0)
    with pytest.raises(ValueError, match="off the board"):
        Game(3, 3, 1).flag((-1, 0))
