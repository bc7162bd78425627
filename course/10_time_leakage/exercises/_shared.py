"""What the checks of several exercises here have in common."""

from collections.abc import Callable
from typing import Any

import numpy as np

from evaltutor.checks import Array, Bound, NotPassed, Trial, score_measures
from evaltutor.worlds import DriftingSales


def series(rng: np.random.Generator) -> Array:
    values = rng.integers(-5, 40, rng.integers(3, 16))
    return values if rng.random() < 0.5 else values / 4


N_DAYS, N_NEIGHBOURS = 240, 3
EVIDENCE = (
    "On {setting} you reported an MAE of {reported:.1f} on average. The truth is {truth:.1f}."
)


def growing(rng: np.random.Generator) -> DriftingSales:
    # A steady climb makes the error depend on the distance forecast, and hardly at all on luck.
    return DriftingSales(drift=0.7, noise=1.5, trend=rng.uniform(2, 5), level=2000)


def steady(rng: np.random.Generator) -> DriftingSales:
    return DriftingSales(drift=0, noise=rng.uniform(3, 8), level=2000)


def shops(
    make_world: Callable[[np.random.Generator], DriftingSales], horizon: int, gap: int | None = None
) -> Callable[[np.random.Generator], Trial]:
    """The exercise that has a gap also gets its rows out of order."""

    def draw(rng: np.random.Generator) -> Trial:
        world = make_world(rng)
        rows = world.sample(N_DAYS, rng)
        X, truth = rows.X + N_DAYS, world.true_mae(N_NEIGHBOURS, horizon, gap or 0)
        if gap is None:
            return Trial((X, rows.y, horizon), truth)
        order = rng.permutation(N_DAYS)
        return Trial((X[order], rows.y[order], gap, horizon), truth)

    return draw


def against_truth(returned: Any, truth: float) -> dict[str, float]:
    measures = score_measures(returned, truth)
    if measures["reported"] < 0:
        raise NotPassed(
            f"Your function returned {measures['reported']:.1f}, but an MAE is never negative. "
            'If you used "neg_mean_absolute_error", turn the sign back. If you '
            "work out the errors yourself, take their absolute values.",
            "negative_error",
        )
    return {**measures, "ratio": measures["reported"] / truth}


GROWING_BOUNDS = [
    Bound(
        "ratio",
        "too_optimistic",
        EVIDENCE,
        at_least=0.82,
        usual_causes="The usual causes are fitting on days later than those tested, and testing "
        "on days nearer to the training days than the real forecasts will be.",
    ),
    Bound(
        "ratio",
        "too_pessimistic",
        EVIDENCE,
        at_most=1.2,
        usual_causes="The usual causes are test blocks longer than `horizon` days, and using one "
        "fit for several blocks.",
    ),
]
STEADY_BOUNDS = [
    Bound(
        "ratio",
        "wrong_when_steady",
        f"{EVIDENCE} Nothing drifts in these shops, so any held-out days would give about the truth.",
        at_least=0.85,
        at_most=1.14,
        usual_causes="The usual causes are reporting the best or the worst fold instead of the "
        "mean, and adjusting the error after measuring it.",
    )
]
