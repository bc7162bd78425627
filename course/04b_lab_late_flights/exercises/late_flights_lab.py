# %% [markdown]
# ## Should the car service buy the warnings?
#
# > We meet passengers when they land. If we are warned that a flight will be late, we put a standby driver on it. A warning for a flight that is on time costs us `COST_FP` dollars, and a late flight with no warning costs `COST_FN`. We must choose at the scheduled time of departure, before we hear whether the plane has left. Running your model would cost `FEE` dollars for every flight, flagged or not. Is it worth that, compared with the best that we can do with no model?
#
# The next two cells hold these amounts, your table `flights`, and `make_model()`, which returns a new, unfitted model. Use that model as it is. The label is `late`, and the possible features are listed in `columns`. Use all those that are known when the car service must choose. The rest is up to you, so add as many cells as you need.
#
# Draw the ROC curve, and the cost against the threshold. Then hand in this dictionary:
#
# | Key | What to give |
# |---|---|
# | `"auc"` | The AUC that the model will have on new days |
# | `"threshold"` | The threshold to use. A flight is flagged when its score from `predict_proba` is at least this. |
# | `"cost"` | What mistakes will cost at that threshold on new days, in dollars a flight, without the fee |
# | `"baseline_cost"` | The same for the cheaper of the two rules that need no model: flag every flight, or flag none |
# | `"decision"` | `"buy"` if the model saves more than its fee, and otherwise `"decline"` |
#
# Right predictions cost nothing. For example, 30 false positives at 10 dollars and 5 false negatives at 40 dollars, among 100 flights, cost 5 dollars a flight.
#
# The check fits the model on your whole table, and tries it on the days that were held back, which you should leave alone. Each entry earns a fifth of the points. Your AUC must be within 0.055 of the check's, and each cost within 13%. Your threshold may cost up to 12% more than the best one. Fit on about half of your table or more, and test on at least a quarter, both spread over the whole year, or chance alone may take you further off than that.

# %%
table = datasets.flights()
flights = table.frame.dropna(subset="arr_delay")  # only the flights that arrived
flights = flights[flights["day"] % 4 != HELD_BACK]  # every fourth day is held back
flights = flights.assign(late=(flights["arr_delay"] > 15).astype(int))

weather = ["temp", "dewp", "humid", "wind_speed", "precip", "pressure", "visib"]
columns = ["month", "weekday", "hour", "distance", "dep_delay", *weather]


def make_model():
    return HistGradientBoostingClassifier(max_iter=40, early_stopping=False)


# %% [markdown] tags=["solution"]
# First ask when each column becomes known. `dep_delay` is known only once the plane has left, which is too late, so it would be target leakage.
#
# We need three sets of rows: one to fit on, a validation set to choose the threshold on, and a test set to report from. Flights of one day share their weather, so we divide the days and not the rows.

# %% tags=["solution"]
features = [name for name in columns if name != "dep_delay"]

other_days, test_days = train_test_split(flights["day"].unique(), test_size=0.3, random_state=0)
train_days, validation_days = train_test_split(other_days, test_size=0.3, random_state=0)
train = flights[flights["day"].isin(train_days)]
validation = flights[flights["day"].isin(validation_days)]
test = flights[flights["day"].isin(test_days)]

model = make_model().fit(train[features], train["late"])
validation_scores = model.predict_proba(validation[features])[:, 1]
test_scores = model.predict_proba(test[features])[:, 1]

# %% tags=["solution"]
auc = roc_auc_score(test["late"], test_scores)
roc = RocCurveDisplay.from_predictions(test["late"], test_scores, plot_chance_level=True)

# %% [markdown] tags=["solution"]
# The curve is above the diagonal, but far from the corner. An AUC cannot say whether so modest a model is worth its fee. For that we count dollars.


# %% tags=["solution"]
def cost_per_flight(late, flagged):
    false_positives = np.sum((late == 0) & flagged)
    false_negatives = np.sum((late == 1) & ~flagged)
    return (COST_FP * false_positives + COST_FN * false_negatives) / len(late)


thresholds = np.linspace(0, 1, 101)
costs = [cost_per_flight(validation["late"], validation_scores >= t) for t in thresholds]
threshold = thresholds[np.argmin(costs)]

fig, ax = plt.subplots()
ax.plot(thresholds, costs)
ax.axvline(threshold, linestyle="--")
labels = ax.set(xlabel="Threshold", ylabel="Dollars a flight, on the validation set")

# %% [markdown] tags=["solution"]
# The two ends of this curve are the two baselines: on the left every flight is flagged, and on the right none. The left end is the lower, so that is the one to beat. The default threshold of 0.5 does not even do that. The bottom of the curve flatters us, because we picked it, so we report from the test set.

# %% tags=["solution"]
cost = cost_per_flight(test["late"], test_scores >= threshold)
flag_all = cost_per_flight(test["late"], np.full(len(test), True))
flag_none = cost_per_flight(test["late"], np.full(len(test), False))
baseline_cost = min(flag_all, flag_none)
print(f"The model saves {baseline_cost - cost:.2f} dollars a flight, and its fee is {FEE:.2f}.")

# %%
### BEGIN SOLUTION
late_flights_lab = {
    "auc": auc,
    "threshold": threshold,
    "cost": cost,
    "baseline_cost": baseline_cost,
    "decision": "buy" if baseline_cost - cost > FEE else "decline",
}
### END SOLUTION

# %% tags=["check"]
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score

from evaltutor import datasets
from evaltutor.checks import Fault, Lab, Values

WEATHER = ["temp", "dewp", "humid", "wind_speed", "precip", "pressure", "visib"]
FEATURES = ["month", "weekday", "hour", "distance", *WEATHER]
THRESHOLDS = np.linspace(0, 1, 101)
# Scoring the training rows gives an AUC of 0.79 to 0.86, and `dep_delay` gives 0.9 or more.
LEAKING_AUC = 0.88


@cache
def held_back_scores(held_back: int) -> tuple[Any, ...]:
    rows = datasets.flights().frame.dropna(subset="arr_delay")
    X, late = rows[FEATURES], (rows["arr_delay"] > 15).to_numpy()
    held = (rows["day"] % 4 == held_back).to_numpy()
    model = HistGradientBoostingClassifier(max_iter=40, early_stopping=False)
    return late[held], model.fit(X[~held], late[~held]).predict_proba(X[held])[:, 1]


def find_facts(held_back: int, cost_fp: float, cost_fn: float, fee: float) -> Values:
    late, scores = held_back_scores(held_back)
    flagged = scores >= THRESHOLDS[:, None]
    costs = (cost_fp * (flagged & ~late) + cost_fn * (~flagged & late)).mean(axis=1)
    auc, baseline = float(roc_auc_score(late, scores)), min(costs[0], costs[-1])
    return {
        "auc": auc,
        "fee": fee,
        "costs": costs.round(4).tolist(),
        "decision": "buy" if baseline - costs.min() > fee else "decline",
        "summary": f"On the days held back the AUC is {auc:.2f}. The best threshold is "
        f"{THRESHOLDS[costs.argmin()]:.2f}, where mistakes cost {costs.min():.2f} dollars a flight, "
        f"against {baseline:.2f} with no model. The fee is {fee:.2f}.",
    }


def draw(rng: np.random.Generator) -> Values | None:
    """The model saves about a sixth of the baseline's cost. The fee is far to one side of that."""
    cost_fp = round(float(np.exp(rng.uniform(np.log(4), np.log(150)))))
    fee = rng.uniform(0.01, 0.025) if rng.random() < 0.5 else rng.uniform(0.26, 0.3)
    return {
        "held_back": int(rng.integers(4)),
        "cost_fp": cost_fp,
        "cost_fn": round(cost_fp * rng.uniform(4.2, 5.2)),
        "fee": round(cost_fp * fee, 2),
    }


def auc_faults(auc: float, true_auc: float) -> Iterator[Fault]:
    if auc > LEAKING_AUC:
        message = "That is far too good. One of your features is not yet known when the car service must choose."
        yield Fault("auc", message, "uses_leaking_column")
    elif auc > true_auc + 0.055:
        message = "It is lower on new days. Yours is what the model gets on rows that it was fitted on, or on other flights of the same days."
        yield Fault("auc", message, "scores_training_rows")
    elif auc < true_auc - 0.055:
        message = "It is higher on new days. Give `roc_auc_score` the scores, not the 0s and 1s of `predict`, and use every feature that is known in time. If you did both, fit on more days, spread over the year."
        yield Fault("auc", message)


def find_faults(given: Values, facts: Values) -> Iterator[Fault]:
    costs = np.array(facts["costs"])
    if "auc" in given:
        yield from auc_faults(given["auc"], facts["auc"])

    # The cost is judged at the student's own threshold, so that a poor one is charged once.
    threshold = given.get("threshold", THRESHOLDS[costs.argmin()])
    true_cost = np.interp(threshold, THRESHOLDS, costs)
    if threshold == 0.5:
        message = "0.5 suits two mistakes that cost the same. Here a miss costs far more than a false alarm."
        yield Fault("threshold", message, "keeps_default_threshold")
    elif threshold > 0.7:
        message = "That flags hardly any flight. Have you swapped the two costs? The dearer a miss, the lower the threshold."
        yield Fault("threshold", message, "swaps_costs")
    elif true_cost > 1.12 * costs.min():
        side = "lower" if threshold > THRESHOLDS[costs.argmin()] else "higher"
        yield Fault(
            "threshold",
            f"A {side} one is clearly cheaper on new days. Draw the cost against the threshold.",
        )

    if "cost" in given and abs(given["cost"] / true_cost - 1) > 0.13:
        if given["cost"] > 50 * true_cost:
            yield Fault(
                "cost", "That looks like a total. Divide by the number of flights.", "gives_total"
            )
        elif abs((given["cost"] - facts.get("fee", 0)) / true_cost - 1) <= 0.13:
            message = "That is about the cost of the mistakes plus the fee. Leave the fee out here, and use it only for the decision."
            yield Fault("cost", message, "includes_fee")
        else:
            side = "more" if given["cost"] < true_cost else "less"
            yield Fault("cost", f"At your threshold, mistakes cost {side} than that on new days.")

    baseline = given.get("baseline_cost")
    if baseline is not None and abs(baseline / min(costs[0], costs[-1]) - 1) > 0.13:
        if abs(baseline / costs[-1] - 1) < 0.25 and baseline > costs[0]:
            message = "That is about the cost of flagging no flight. What would flagging every flight cost?"
            yield Fault("baseline_cost", message, "forgets_flagging_all")
        else:
            yield Fault(
                "baseline_cost",
                "Work out the cost of both rules, in dollars a flight, and give the lower.",
            )

    if given.get("decision", facts["decision"]) != facts["decision"]:
        yield Fault(
            "decision",
            "The days held back say otherwise. Compare the fee with the baseline's cost minus the model's.",
        )


EXERCISE = Lab(
    points=10,
    entries={
        "auc": "share",
        "threshold": "share",
        "cost": "number",
        "baseline_cost": "number",
        "decision": "buy|decline",
    },
    terms={"held_back": 0, "cost_fp": 10, "cost_fn": 45, "fee": 2.8},
    draw=draw,
    find_facts=find_facts,
    find_faults=find_faults,
    hints=[
        "Before you fit anything, read `table.card`, and ask of each column when it becomes known.",
        "Divide the days into three sets. Fit on one, choose the threshold on the second, and measure on the third.",
        'Leave out `dep_delay`. Split `flights["day"].unique()` with `train_test_split`, and pick rows with `flights["day"].isin(days)`. Try each of `np.linspace(0, 1, 101)` as the threshold: its two ends are the two baselines.',
    ],
)
