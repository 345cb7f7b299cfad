import numpy as np
import pytest

from mslib import bomb_increment, fast, label, new_board, random_mines, reveal_bfs


def mask_of(mines, rows, cols):
    return np.array(new_board(mines, rows, cols)) == "M"


def opened_by(mines, rows, cols, click):
    return ~np.isin(reveal_bfs(new_board(mines, rows, cols), click), ["M", "E"])


def clicks_by_playing(mines, rows, cols):
    board, clicks = new_board(mines, rows, cols), 0
    for row, col in np.ndindex(rows, cols):
        if board[row][col] == "E" and label(board, (row, col)) == "B":
            reveal_bfs(board, (row, col))
            clicks += 1
    return clicks + sum(row.count("E") for row in board)


def test_the_same_answers_as_the_plain_functions(random_games):
    clicks = [(0, 0), (75, 60), (149, 119), (50, 110)]
    large = [
        (random_mines(150, 120, n, seed=n, safe=at), 150, 120, at) for n in (900, 1700, 3000) for at in clicks
    ]
    for mines, rows, cols, click in random_games + large:
        mask = mask_of(mines, rows, cols)
        field = fast.field(mask)
        assert field.tolist() == bomb_increment(mines, rows, cols)
        assert np.array_equal(fast.reveal(field, click), opened_by(mines, rows, cols, click))
        assert fast.min_clicks(mask) == clicks_by_playing(mines, rows, cols)


def test_any_array_like_and_no_input_changed():
    mask = mask_of(random_mines(12, 14, 12, seed=1), 12, 14)[::-2, 1::2].T
    mask.flags.writeable = False
    field = fast.field(mask.tolist())
    field.flags.writeable = False
    for form in (mask, mask.astype(float), mask.astype(np.uint8)):
        assert np.array_equal(fast.field(form), field)
    assert np.array_equal(fast.reveal(field.T, (0, 0)), fast.reveal(field.tolist(), (0, 0)).T)
    assert fast.field([]).size == fast.field([[]]).size == fast.min_clicks([]) == 0


@pytest.mark.parametrize(
    "mask, words",
    [([[0], [0, 1]], "differ"), ([0, 1], "1-D"), ([["M"]], "numbers"), ([[2]], "holds 2"), ([[0.5]], "0.5")],
)
def test_bad_masks(mask, words):
    with pytest.raises(ValueError, match=words):
        fast.field(mask)


def test_bad_clicks_and_fields():
    with pytest.raises(ValueError, match="off the board"):
        fast.reveal([[0, 0]], (0, -1))
    with pytest.raises(ValueError, match="holds 9"):
        fast.reveal([[9]], (0, 0))
    with pytest.raises(ValueError, match="mask"):
        fast.reveal([[True, False]], (0, 1))
