# %% [markdown]
# ## A dashboard that may be watched
#
# Your firm's dashboard ends an A/B test at the first look whose two-sided p-value is below that look's significance level. Too many of its winners have turned out to be worthless. Mend `ab_stopping_levels(n_looks, alpha)`, which returns a list or array of `n_looks` levels from 0 to 1, first look first. The looks are equally spaced, each uses all visitors so far, and a level of 0 never stops a test.
#
# The check works out how your levels would fare over many tests, with 5 to 20 looks and `alpha` from 0.01 to 0.05. Any rule passes that does these three things.
#
# 1. When the models are equal, the share of tests that ever find a difference is about `alpha`, or less.
# 2. With five looks and `alpha=0.05`, a lift that one final look would find 90% of the time is still found at least 72% of the time.
# 3. With ten looks and `alpha=0.05`, a very large lift must stop the test early: at look 6 or sooner, on average. That lift is six times the standard error at the last look.
#
# For example, with two looks and `alpha=0.05`, both `[0.029, 0.029]` and `[0.005, 0.048]` hold false positives to about 5%. Your function is called about 40 times, so if it simulates, keep each call well under a second.


# %% tags=["starter"]
def ab_stopping_levels(n_looks, alpha):
    return np.full(n_looks, alpha)


# %% tags=["solution"]
def ab_stopping_levels(n_looks, alpha):
    # In an A/A test, each stretch between looks adds an independent, normal piece of luck.
    luck = np.random.default_rng(0).normal(size=(20_000, n_looks))
    z = luck.cumsum(axis=1) / np.sqrt(np.arange(1, n_looks + 1))
    bar = np.quantile(np.abs(z).max(axis=1), 1 - alpha)
    return np.full(n_looks, 2 * norm.sf(bar))


# %% [markdown] tags=["solution"]
# This is Pocock's rule, found by simulation. O'Brien and Fleming's passes too, and so does the Bonferroni correction, `alpha / n_looks` at every look: the chance of any false positive is at most the sum of the levels. That last rule gives up some power, because it ignores how much the looks overlap. At work, the R package rpact computes such rules.

# %% tags=["check"]
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri, roots_legendre

from evaltutor.checks import (
    Array,
    Bound,
    Finding,
    Mistake,
    NotPassed,
    Probe,
    Repair,
    Setting,
    Trial,
    mistake,
    require_numbers,
    show,
)
from evaltutor.stats.sequential import pocock_level

Rule = Callable[[int, float], Array]
_NODES, _WEIGHTS = roots_legendre(100)


@lru_cache(maxsize=256)
def _still_running(levels: tuple[float, ...], true_z: float = 0) -> Array:
    """The chance that a test outlasts each look, if the lift is `true_z` final standard errors."""
    drift, places, mass, running = true_z / len(levels) ** 0.5, np.zeros(1), np.ones(1), []
    # The running sum is a random walk. Carry forward where the unstopped tests may be.
    for look, level in enumerate(levels, 1):
        edge = -ndtri(level / 2) * look**0.5
        low, high = np.clip(drift * look + np.array([-6, 6]) * look**0.5, -edge, edge)
        before, places = places, (low + high + (high - low) * _NODES) / 2
        density = np.exp(-((places[:, None] - before - drift) ** 2) / 2) / (2 * np.pi) ** 0.5
        mass = (high - low) / 2 * _WEIGHTS * (density @ mass)
        running.append(min(mass.sum(), 1))
    return np.array(running)


def _levels(returned: Any, n_looks: int) -> Array:
    what = f"{n_looks} levels from 0 to 1, one for each look"
    levels = require_numbers(returned, n_looks, what)
    if levels.min() < 0 or levels.max() > 1:
        advice = " If these are bars for z, `2 * norm.sf(bar)` turns each into a level."
        raise NotPassed(
            f"Your function should return {what}, but returned {show(returned, 8)}."
            + (advice if levels.min() > 1 else "")
        )
    return levels


def _stopping_measures(returned: Any, hidden: tuple[int, float]) -> dict[str, float]:
    n_looks, true_z = hidden
    running = _still_running(tuple(_levels(returned, n_looks)), true_z)
    return {"found": 1 - running[-1], "looks": 1 + running[:-1].sum()}


def _bars(returned: Any, _: Any) -> Array:
    """The levels as bars for z, on which scale a simulation's luck is small."""
    return np.minimum(-ndtri(np.asarray(returned, float) / 2), 4.5)


def _plan(kind: str, n_looks: int, alpha: float, true_z: float, bound: Bound) -> Setting:
    """The chances are exact, so the calls are repeated only for answers that simulate."""
    trial = Trial((n_looks, alpha), (n_looks, true_z))
    description = f"calls with {n_looks} looks and alpha={alpha}, applied to {kind}"
    return Setting(description, lambda _: trial, 6, [bound], n_compared=1)


def _equal_models(n_looks: int, alpha: float, at_most: float) -> Setting:
    bound = Bound(
        "found",
        "too_many_false_alarms",
        "On {setting}, your levels find a difference in {found:.1%} of tests. There is none, so "
        f"that should be about {alpha:.0%} at most.",
        at_most=at_most,
        promised=alpha,
        usual_causes="The usual causes are a correction too mild for this many looks, and a "
        "simulation whose looks do not each use all visitors so far.",
    )
    return _plan("equal models", n_looks, alpha, 0, bound)


def _follows_alpha(call: Callable[..., Any], _: np.random.Generator) -> Finding | None:
    usual, strict = (
        1 - _still_running(tuple(_levels(call(10, alpha), 10)))[-1] for alpha in (0.05, 0.01)
    )
    if strict < max(0.02, 0.8 * usual) or usual > 0.06:
        return None
    return Finding(
        f"With ten looks, your levels give {usual:.1%} false positives for alpha=0.05, and "
        f"{strict:.1%} for alpha=0.01.",
        "ignores_alpha",
        _IGNORES_ALPHA,
    )


def _times(n_looks: int) -> Array:
    return np.arange(1, n_looks + 1) / n_looks


def _pocock(n_looks: int, alpha: float) -> Array:
    return np.full(n_looks, pocock_level(n_looks, alpha))


def _bonferroni(n_looks: int, alpha: float) -> Array:
    return np.full(n_looks, alpha / n_looks)


def _falling_bars(n_looks: int, last_bar: float) -> Array:
    return np.asarray(2 * ndtr(-last_bar / np.sqrt(_times(n_looks))))


@cache
def _obrien_fleming(n_looks: int, alpha: float) -> Array:
    def excess(bar: float) -> float:
        return float(1 - _still_running(tuple(_falling_bars(n_looks, bar)))[-1] - alpha)

    return _falling_bars(n_looks, brentq(excess, 1.5, 3, xtol=1e-3))


def _for_five_percent(rule: Rule, n_looks: int, _: float) -> Array:
    return rule(n_looks, 0.05)


def _one_sided(rule: Rule, n_looks: int, alpha: float) -> Array:
    return rule(n_looks, 2 * alpha)


def _for_looks(rule: Rule, planned: int, n_looks: int, alpha: float) -> Array:
    return np.full(n_looks, rule(planned, alpha)[0])


_LIKE = "Your levels are what one gets by "
_SUM = " The chance of any false positive is at most the sum of the levels, so keep that to alpha."
_IGNORES_ALPHA = (
    "Your levels hardly change with `alpha`, so a stricter alpha is not kept. Work them out from "
    "the argument, and not from 0.05."
)
_ONE_SIDED = (
    "Your levels are those of a rule for twice this alpha. That is what one gets by counting only "
    "the upward crossings, or by doubling a level that is two-sided already. A test also stops when "
    "the new model looks worse, so both directions have to fit within alpha."
)
_IGNORES_LOOKS = (
    "Your level is the same however many looks there are. Each look is another chance of a false "
    "positive, so the level has to be worked out from `n_looks`."
)


@mistake("You use alpha at every look, but each look is another chance of a false positive." + _SUM)
def alpha_every_look(n_looks: int, alpha: float) -> Array:
    return np.full(n_looks, alpha)


@mistake(
    _LIKE + "using all the alpha spent so far as each look's level, which spends the earlier "
    "looks' share again. Give each look only what has been added since the one before."
)
def cumulative_spending(n_looks: int, alpha: float) -> Array:
    return alpha * _times(n_looks)


def _cumulative_pocock(n_looks: int, alpha: float) -> Array:
    return alpha * np.log(1 + (np.e - 1) * _times(n_looks))


@mistake(
    "Your levels have O'Brien and Fleming's shape, but rise to the whole of alpha at the last look, "
    "though the earlier looks have spent some. If this curve is the alpha spent so far, give each "
    "look only its increase. Otherwise raise all the bars until A/A tests stop in a share alpha."
)
def uncalibrated_curve(n_looks: int, alpha: float) -> Array:
    return _falling_bars(n_looks, -ndtri(alpha / 2))


@mistake(
    _LIKE + "dividing alpha by the number of looks so far. The first look then spends all of it, "
    "and the later ones add more." + _SUM
)
def divides_by_looks_so_far(n_looks: int, alpha: float) -> Array:
    return alpha / np.arange(1, n_looks + 1)


@mistake(
    _LIKE + "dividing alpha by the number of looks left. The last look then spends all of it, on "
    "top of the earlier ones." + _SUM
)
def divides_by_looks_left(n_looks: int, alpha: float) -> Array:
    return alpha / np.arange(n_looks, 0, -1)


@mistake(_LIKE + "dividing alpha by the square root of `n_looks`, which is too mild." + _SUM)
def divides_by_root(n_looks: int, alpha: float) -> Array:
    return np.full(n_looks, alpha / n_looks**0.5)


@mistake(
    _LIKE + "using 0.001 at the early looks and all of alpha at the last. With many looks or a "
    "small alpha, the early ones add too much. Make their levels depend on both arguments, and take "
    "what they spend off the last."
)
def early_looks_are_free(n_looks: int, alpha: float) -> Array:
    return np.append(np.full(n_looks - 1, 0.001), alpha)


@mistake(
    _LIKE + "correcting for the number of looks twice, which makes real lifts hard to find. "
    "Dividing alpha by `n_looks` once is already on the safe side."
)
def corrects_twice(n_looks: int, alpha: float) -> Array:
    return _bonferroni(n_looks, alpha / n_looks)


@mistake(
    _LIKE + "sharing only half of alpha among the looks. The p-values are two-sided already, so "
    "there is no need to halve it, and doing so misses real lifts."
)
def halves_alpha(n_looks: int, alpha: float) -> Array:
    return _bonferroni(n_looks, alpha / 2)


@mistake(
    "You spend most of alpha on the first looks, which have few visitors, and keep little for the "
    "last, where a real lift shows best. Share it evenly, or keep more for the end."
)
def spends_early(n_looks: int, alpha: float) -> Array:
    return alpha / 2.0 ** np.arange(1, n_looks + 1)


@mistake(
    "You keep all of alpha for the last look, so even a very large lift cannot end a test early. "
    "Give the earlier looks a share of it."
)
def last_look_only(n_looks: int, alpha: float) -> Array:
    return np.append(np.zeros(n_looks - 1), alpha)


_FINDS_LIFTS = Bound(
    "found",
    "misses_real_lifts",
    "On {setting}, your levels find the lift in only {found:.1%} of tests, and 72% is needed.",
    at_least=0.72,
    usual_causes="The usual causes are levels that use only a small part of alpha, or spending "
    "most of it on early looks, which have few visitors.",
)
_STOPS_EARLY = Bound(
    "looks",
    "does_not_stop_early",
    "On {setting}, your levels take {looks:.2f} looks on average, and 6 should be enough.",
    at_most=6,
    cause="Your early levels are so small that even this lift seldom meets them. Give the earlier "
    "looks more of alpha.",
)
_RULES = _pocock, _bonferroni, _obrien_fleming

EXERCISE = Repair(
    points=5,
    measure=_stopping_measures,
    signature=_bars,
    summary="On {setting}, your levels find a difference in {found:.1%} of tests, and a test takes "
    "{looks:.1f} looks on average.",
    settings=[
        _equal_models(20, 0.05, 0.06),
        _equal_models(5, 0.05, 0.06),
        _equal_models(8, 0.01, 0.0135),
        _equal_models(20, 0.01, 0.0135),
        _plan("a modest lift", 5, 0.05, ndtri(0.975) + ndtri(0.9), _FINDS_LIFTS),
        _plan("a very large lift", 10, 0.05, 6, _STOPS_EARLY),
    ],
    probes=[Probe("ten looks, with two values of alpha", _follows_alpha)],
    references=_RULES,
    mistakes=[
        *(Mistake(partial(_for_five_percent, r), _IGNORES_ALPHA, "ignores_alpha") for r in _RULES),
        *(Mistake(partial(_one_sided, rule), _ONE_SIDED, "one_sided") for rule in _RULES),
        *(
            Mistake(partial(_for_looks, rule, planned), _IGNORES_LOOKS, "ignores_looks")
            for rule in (_pocock, _bonferroni)
            for planned in (2, 5, 10)
        ),
        Mistake(_cumulative_pocock, cumulative_spending.explanation, cumulative_spending.name),
    ],
    hints=[
        "Each look is another chance of a false positive, and alpha has to cover them all.",
        "Share alpha out among the looks, or simulate A/A tests as the lesson did.",
        "The chance of a false positive is at most the sum of the levels. Make that sum alpha.",
    ],
)

# %% tags=["answers"]
from functools import cache

import numpy as np
from scipy import stats

from evaltutor.stats.sequential import pocock_level


def pocock(n_looks, alpha):
    return [pocock_level(n_looks, alpha)] * n_looks


def bonferroni(n_looks, alpha):
    return [alpha / n_looks] * n_looks


@cache
def obrien_fleming(n_looks, alpha):
    sums = np.random.default_rng(1).normal(size=(100_000, n_looks)).cumsum(axis=1)
    edge = np.quantile(abs(sums).max(axis=1), 1 - alpha)
    return 2 * stats.norm.sf(edge / np.sqrt(np.arange(1, n_looks + 1)))


def half_kept_for_the_end(n_looks, alpha):
    return [alpha / 2 / (n_looks - 1)] * (n_looks - 1) + [alpha / 2]


RIGHT = [pocock, bonferroni, obrien_fleming, half_kept_for_the_end]
CAUGHT = {
    "ignores_alpha": [lambda n, alpha: half_kept_for_the_end(n, 0.05)],
    "does_not_stop_early": [lambda n, alpha: [0] * (n - 3) + [alpha / 3] * 3],
}
