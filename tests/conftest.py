import random

import pytest

from mslib import new_board, random_mines


@pytest.fixture
def example():
    """The 4×5 board of the lessons."""
    return new_board([(1, 2)], 4, 5)


@pytest.fixture
def random_games():
    """Seeded (mines, rows, cols, click), of many shapes and densities."""
    rng = random.Random(0)
    games = []
    for seed in range(200):
        rows, cols = rng.randint(1, 9), rng.randint(1, 9)
        count = round(rows * cols * rng.choice([0, 0.05, 0.1, 0.2, 0.6, 1]))
        click = rng.randrange(rows), rng.randrange(cols)
        games.append((random_mines(rows, cols, count, seed=seed), rows, cols, click))
    return games
