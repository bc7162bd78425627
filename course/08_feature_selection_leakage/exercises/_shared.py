"""What the checks of both repairs have in common.

Each uses tables built so that the procedure scores much the same with any folds. One call then
shows a fault that would take dozens of random data sets.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from evaltutor.checks import Array, Finding, Probe, Setting, Trial, require_number

BEST_FOLD = (
    "Your results are what one gets by reporting the best fold. That fold was lucky, and new rows "
    "will not be. Return the average of the folds."
)
TRAINING_SCORE = (
    "Your results are what one gets by measuring the model on rows that it was fitted on. In each "
    "fold, fit on the training rows alone, and measure on the held-out rows."
)


@dataclass(frozen=True)
class Table:
    """A kind of table on which right answers lie from `low` to `high`, averaged over `n_tables`."""

    description: str
    build: Callable[[np.random.Generator], tuple[Any, ...]]
    low: float
    high: float
    expected: str
    usual_causes: str
    n_tables: int = 1

    @property
    def probe(self) -> Probe:
        return Probe(f"a table {self.description}", self._test)

    @property
    def setting(self) -> Setting:
        """The same tables, for comparing a wrong answer with the known mistakes."""
        return Setting(
            f"tables {self.description}",
            lambda rng: Trial(self.build(rng), (self.low + self.high) / 2),
            self.n_tables,
            [],
            n_compared=self.n_tables,
            compare_average=True,
        )

    def _test(self, call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
        reported = np.mean([require_number(call(*self.build(rng))) for _ in range(self.n_tables)])
        if self.low <= reported <= self.high:
            return None
        evidence = (
            f"The check built a table {self.description}. Cross-validating the procedure gives "
            f"{self.expected} there, whatever the folds. You reported {reported:.2f}."
        )
        return Finding(evidence, "another_procedure", usual_causes=self.usual_causes)


def stratified_folds(y: Array, n_folds: int) -> Array:
    """Each row's fold. As in `StratifiedKFold`, each class is cut into runs of rows."""
    fold = np.empty(len(y), int)
    for label in (0, 1):
        n_rows = np.sum(y == label)
        fold[y == label] = np.arange(n_rows) * n_folds // n_rows
    return fold


def score(y_true: Array, y_pred: Array, metric: str) -> float:
    is_right = y_true == y_pred
    if metric == "balanced":
        return float(np.mean([is_right[y_true == label].mean() for label in np.unique(y_true)]))
    if metric == "swapped":
        return score(y_pred, y_true, "balanced")
    if metric == "f1":
        return 2 * np.sum(y_true * y_pred) / (y_true.sum() + y_pred.sum())
    rows = {"accuracy": is_right, "error": ~is_right, "recall": is_right[y_true == 1]}
    return float(rows[metric].mean())
