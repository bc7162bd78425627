"""Stopping early saves most of the data sets, and keeps the error rates of the full check."""

import numpy as np
import pytest

from evaltutor.checks import Bound, Setting
from evaltutor.checks.sequential import chance_of_holding, is_clear, looks, note_on_promise

# Each draws values with a mean and a standard deviation that are known.
WORLDS = {
    "bell": (lambda rng, n: rng.normal(size=n), 0, 1, 60),
    "skewed": (lambda rng, n: rng.exponential(size=n), 1, 1, 100),
    "share": (lambda rng, n: 1.0 * (rng.random(n) < 0.1), 0.1, 0.3, 400),
}


def runs(world, side, margin, n_runs):
    """For each run, whether it passed and the share of the data sets that it used."""
    draw, mean, spread, n_trials = WORLDS[world]
    cut = mean + (1 if side == "at_most" else -1) * margin * spread / np.sqrt(n_trials)
    bound, rng = Bound("x", "", "", **{side: cut}), np.random.default_rng(0)
    setting = Setting("", None, n_trials, [bound])
    for _ in range(n_runs):
        values = draw(rng, n_trials)
        n = next(n for n in looks(setting) if is_clear(setting, {"x": values[:n]}))
        yield bound.room(values[:n].mean()) >= 0, bound.room(values.mean()) >= 0, n / n_trials


@pytest.mark.parametrize("world", WORLDS)
def test_a_clear_verdict_takes_under_a_third_of_the_data(world):
    passed, _, used = np.array(list(runs(world, "at_most", 10, 40))).T
    assert passed.all() and used.mean() < 1 / 3


@pytest.mark.slow
@pytest.mark.parametrize("margin", [-4, 0, 4])
@pytest.mark.parametrize("side", ["at_most", "at_least"])
@pytest.mark.parametrize("world", WORLDS)
def test_stopping_hardly_ever_changes_the_verdict(world, side, margin):
    early, full, _ = np.array(list(runs(world, side, margin, 2000 if margin else 200))).T
    assert np.mean(early != full) <= (0.001 if margin else 0.02)


def test_a_run_of_equal_values_is_not_taken_for_certainty():
    rare = Bound("x", "", "", at_most=0.08)
    assert chance_of_holding(rare, np.zeros(20), 1000) < 0.9
    assert chance_of_holding(rare, np.zeros(120), 1000) > 0.9995
    assert chance_of_holding(Bound("x", "", "", at_most=5), np.full(20, 3.0), 1000) == 0.5


def test_a_passing_figure_beyond_the_promise_is_explained():
    bound = Bound("x", "", "", at_least=0.88, promised=0.95)
    assert note_on_promise(bound, np.arange(100) < 96) == ""
    assert "within luck of the 95%" in note_on_promise(bound, np.arange(100) < 92)
    assert "not quite the 95%" in note_on_promise(bound, np.arange(2000) < 1840)
