# %% [markdown]
# ## Can the city sign the promise?
#
# > Our records for some days, scattered through the year, are lost. For each hour of those days we will publish your model's estimate of the column `TARGET`, plus or minus one margin that is the same for all hours. The share `LEVEL` of these intervals should hold the true count. How big must the margin be?
# >
# > The planners will use only the hours from `FIRST_HOUR` to `LAST_HOUR`, both included. They want me to sign a promise that, with this same margin, the coverage in their hours is at least `LEVEL` minus 0.05. Can I? And what margin would suit their hours alone?
#
# The next two cells hold these constants, your table `hours`, the names of the `inputs` that are known for the lost days, and `make_forest()`, which returns a new, unfitted model. Use that model as it is. The rest is up to you, so add as many cells as you need.
#
# Draw the coverage against the hour of the day. Then hand in this dictionary:
#
# | Key | What to give |
# |---|---|
# | `"margin"` | The margin for all hours, in rentals |
# | `"planners_coverage"` | The coverage that this margin will have in the planners' hours, from 0 to 1 |
# | `"planners_margin"` | The margin that would have the coverage `LEVEL` in the planners' hours |
# | `"decision"` | `"sign"` or `"refuse"`, for the promise about the margin for all hours |
#
# The margin is what lesson 15 called the half-width. For example, an estimate of 100 with a margin of 30 gives the interval from 70 to 130.
#
# The check fits the model on your whole table, and tries it on the lost days, which you should leave alone. Each entry earns a quarter of the points. Each margin must be from 0.7 to 1.5 times what those days need, and the coverage within 0.12 of theirs. The margin for all hours also fails if it is over 1.15 times what they need and your coverage is over 0.07 too high, since together these point to a level above `LEVEL`. Fit on at least half of your table and measure on at least a quarter, or chance alone may take you further off than that.

# %%
hours = datasets.bikeshare().frame
hours = hours[hours["day"] % 5 != LOST]  # every fifth day is lost
inputs = ["day", "hour", "weekday", "workingday", "temp", "humidity", "windspeed"]


def make_forest():
    return RandomForestRegressor(n_estimators=20, random_state=0)


# %% [markdown] tags=["solution"]
# Whole days are lost, so we hold out whole days. They lie among the days that we have, so we may pick ours at random. To forecast next year we would have to split by time.
#
# One set of days fits the model. The margin comes from the residuals of the others.

# %% tags=["solution"]
from sklearn.model_selection import train_test_split

train_days, other_days = train_test_split(hours["day"].unique(), test_size=0.4, random_state=0)
train = hours[hours["day"].isin(train_days)]
other = hours[hours["day"].isin(other_days)]

forest = make_forest().fit(train[inputs], train[TARGET])
errors = (other[TARGET] - forest.predict(other[inputs])).abs()


def conformal_margin(errors):
    rank = int(np.ceil((len(errors) + 1) * LEVEL))
    return np.sort(errors)[rank - 1]


margin = conformal_margin(errors)

# %% [markdown] tags=["solution"]
# Over all these rows the coverage is `LEVEL`, because we chose the margin so. That says nothing about any one hour of the day, so we look.

# %% tags=["solution"]
is_covered = errors <= margin

fig, ax = plt.subplots()
ax.plot(is_covered.groupby(other["hour"]).mean(), "o-")
ax.axhline(LEVEL, color="black", linestyle="--", label="promised")
ax.axvspan(FIRST_HOUR, LAST_HOUR, alpha=0.2, label="the planners' hours")
ax.set(xlabel="Hour of the day", ylabel="Coverage")
legend = ax.legend()

# %% [markdown] tags=["solution"]
# The one margin is too wide at night, when there are few rentals to be wrong about, and too narrow in the busy hours. The planners need the conditional coverage, and a margin from their own hours' residuals.

# %% tags=["solution"]
is_planners = other["hour"].between(FIRST_HOUR, LAST_HOUR)
planners_coverage = is_covered[is_planners].mean()
planners_margin = conformal_margin(errors[is_planners])
print(f"A margin of {margin:.0f} covers {planners_coverage:.0%} of the planners' hours.")
print(f"They need a margin of {planners_margin:.0f}.")

# %%
### BEGIN SOLUTION
missing_counts_lab = {
    "margin": margin,
    "planners_coverage": planners_coverage,
    "planners_margin": planners_margin,
    "decision": "sign" if planners_coverage >= LEVEL - 0.05 else "refuse",
}
### END SOLUTION

# %% tags=["check"]
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from evaltutor import datasets
from evaltutor.checks import Array, Fault, Lab, Values

INPUTS = ["day", "hour", "weekday", "workingday", "temp", "humidity", "windspeed"]
SMALLEST, LARGEST, TOLERANCE = 0.7, 1.5, 0.12


@cache
def residuals(target: str, lost: int) -> Array:
    """The hour and residual of each lost row, from a forest fitted on the rest."""
    rows = datasets.bikeshare().frame
    train, test = rows[rows["day"] % 5 != lost], rows[rows["day"] % 5 == lost]
    forest = RandomForestRegressor(n_estimators=20, random_state=0).fit(
        train[INPUTS], train[target]
    )
    return np.array([test["hour"], test[target] - forest.predict(test[INPUTS])])


def measure(rows: Array, level: float, first_hour: int, last_hour: int) -> tuple[float, ...]:
    hour, residual = rows
    errors = np.abs(residual)
    theirs = errors[(first_hour <= hour) & (hour <= last_hour)]
    margin = float(np.quantile(errors, level))
    return margin, float(np.mean(theirs <= margin)), float(np.quantile(theirs, level))


def find_facts(lost: int, target: str, level: float, first_hour: int, last_hour: int) -> Values:
    margin, coverage, theirs = measure(residuals(target, lost), level, first_hour, last_hour)
    return {
        "level": level,
        "margin": margin,
        "planners_coverage": coverage,
        "planners_margin": theirs,
        "decision": "sign" if coverage >= level - 0.05 else "refuse",
        "summary": f"The lost days need a margin of {margin:.1f}. It covers {coverage:.0%} of the "
        f"planners' hours, which need a margin of {theirs:.1f}.",
    }


def draw(rng: np.random.Generator) -> Values | None:
    lost, target = int(rng.integers(5)), str(rng.choice(["casual", "registered", "rentals"]))
    first_hour = int(rng.integers(19))
    request: Values = {
        "level": float(rng.choice([0.75, 0.8, 0.85, 0.9])),
        "first_hour": first_hour,
        "last_hour": first_hour + int(rng.integers(3, 6)),
    }
    margin, coverage, theirs = measure(residuals(target, lost), **request)
    # The decision must be clear. Most hours are easy to cover, so most of those are passed over.
    is_refused = coverage < request["level"] - 0.17
    if not (is_refused or (coverage > request["level"] + 0.13 and rng.random() < 0.4)):
        return None
    # The lost days can be unlike the rest, and a sound method must not be blamed for that.
    given = np.hstack([residuals(target, other) for other in range(5) if other != lost])
    seen = measure(given, **request)
    ratios = seen[0] / margin, seen[2] / theirs
    if abs(seen[1] - coverage) > 0.025 or not all(0.87 < ratio < 1.05 for ratio in ratios):
        return None
    return {"lost": lost, "target": target, **request}


def margin_faults(entry: str, margin: float, needed: Any) -> Iterator[Fault]:
    if margin < 0.48 * needed:
        message = "That is far too small, as when the residuals come from rows that the model was fitted on."
        yield Fault(entry, message, "residuals_of_training_rows")
    elif margin < SMALLEST * needed:
        message = "That is too small. Take the residuals without their signs, from whole days that the model has not seen."
        yield Fault(entry, message)
    elif margin > LARGEST * needed:
        message = "That is larger than needed. The margin is half the width of the interval."
        yield Fault(entry, message, "gives_whole_width" if 1.7 < margin / needed < 2.7 else None)


def aims_too_high(margin: float, coverage: float, facts: Values) -> bool:
    """Whether the margin was made for a higher level than the one asked for.

    A model fitted on fewer days can need as large a margin, but that does not raise its coverage.
    A coverage near the level itself comes from another mistake, and says nothing of the margin.
    """
    is_raised = facts["planners_coverage"] + 0.07 < coverage < facts["level"] - 0.03
    return bool(is_raised and 1.15 < margin / facts["margin"] <= 1.7)


def find_faults(given: Values, facts: Values) -> Iterator[Fault]:
    coverage = (facts | given)["planners_coverage"]
    if "margin" in given and aims_too_high(given["margin"], coverage, facts):
        message = f"That is larger than needed, and your coverage is too high as well, as when the margin is made for a higher level. Take the quantile of the absolute residuals at `LEVEL`, which is {facts['level']:g}."
        yield Fault("margin", message, "level_too_high")
    elif "margin" in given:
        yield from margin_faults("margin", given["margin"], facts["margin"])

    if abs(coverage - facts["planners_coverage"]) > TOLERANCE:
        if abs(coverage - facts["level"]) < 0.03:
            message = "That is the coverage over all hours, and it need not hold in each. Count in the planners' hours alone, with the margin for all hours."
            yield Fault("planners_coverage", message, "marginal_for_conditional")
        else:
            side = "lower" if coverage > facts["planners_coverage"] else "higher"
            yield Fault("planners_coverage", f"It is {side} on the lost days.")

    if (theirs := given.get("planners_margin")) is not None:
        for fault in margin_faults("planners_margin", theirs, facts["planners_margin"]):
            message = "That is your margin for all hours. Work out another, from the residuals of the planners' hours alone."
            is_reused = theirs == given.get("margin")
            yield Fault(fault.entry, message, "one_margin_for_all") if is_reused else fault

    if given.get("decision", facts["decision"]) != facts["decision"]:
        yield Fault(
            "decision",
            "The lost days say otherwise. Compare the coverage in the planners' hours with `LEVEL - 0.05`.",
        )


EXERCISE = Lab(
    points=10,
    entries={
        "margin": "number",
        "planners_coverage": "share",
        "planners_margin": "number",
        "decision": "sign|refuse",
    },
    terms={"lost": 4, "target": "registered", "level": 0.85, "first_hour": 17, "last_hour": 20},
    draw=draw,
    find_facts=find_facts,
    find_faults=find_faults,
    hints=[
        "The model has seen no hour of a lost day. Which of your rows can stand in for those?",
        "Fit on some days, and take the absolute residuals of the others. Then look at those of the planners' hours separately.",
        'The margin is about `np.quantile(errors, LEVEL)`. Pick the planners\' rows with `rows["hour"].between(FIRST_HOUR, LAST_HOUR)`. Count how many of their errors are within the margin, and take their own quantile.',
    ],
)
