"""A lab passes any sound method and names each mistake, whatever version a student draws."""

import json
from functools import cache
from itertools import permutations
from types import SimpleNamespace

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, KFold, LeaveOneGroupOut, cross_val_predict

from evaltutor.checks import registry
from evaltutor.checks.homework import homework_exercises
from evaltutor.checks.lab import Lab
from evaltutor.grading.assignments.assignment import read_assignment
from evaltutor.grading.assignments.tickets import Matcher
from evaltutor.grading.work import Work
from evaltutor.grading.worker import grade_work
from tests.course import each_exercise, judge
from tests.grading.classroom import run

N_STUDENTS = 3


def run_cells(cells):
    names = {}
    for cell in cells:
        if cell.is_code and not cell.source.startswith("check("):
            exec(cell.source, names)
    plt.close("all")
    return SimpleNamespace(**names)


def notebook_of(lab, solved=False):
    return run_cells([*lab.opening, *lab.notebook_cells(1, solved)])


def some_days(rows, share, rng):
    days = rows["day"].unique()
    return rows["day"].isin(rng.choice(days, round(share * len(days)), replace=False)).to_numpy()


def late_flights(n, rng, split="days", tuned=False, leak=False, threshold=None, flag_all=True):
    X = n.flights[[name for name in n.columns if leak or name != "dep_delay"]]
    y = n.flights["late"].to_numpy() == 1
    if split == "folds":
        options = {"groups": n.flights["day"], "cv": GroupKFold(3), "method": "predict_proba"}
        scores = cross_val_predict(n.make_model(), X, y, **options)[:, 1]
    else:
        test = some_days(n.flights, 0.3, rng)
        test = (n.flights["day"] % 3 == 2).to_numpy() if split == "every third day" else test
        model = n.make_model().fit(X[~test], y[~test])
        test = ~test if split == "none" else test
        scores, y = model.predict_proba(X[test])[:, 1], y[test]

    def cost(cut):
        return np.mean(np.where(scores >= cut, n.COST_FP * ~y, n.COST_FN * y))

    if threshold is None:
        by_formula = n.COST_FP / (n.COST_FP + n.COST_FN)
        threshold = min(np.linspace(0, 1, 101), key=cost) if tuned else by_formula
    baseline = min(cost(0), cost(2)) if flag_all else cost(2)
    return {
        "auc": roc_auc_score(y, scores),
        "threshold": threshold,
        "cost": cost(threshold),
        "baseline_cost": baseline,
        "decision": "buy" if baseline - cost(threshold) > n.FEE else "decline",
    }


def new_voices(n, rng, cv=None, bar="t"):
    rows, cv = n.recordings, cv or LeaveOneGroupOut()
    groups = None if isinstance(cv, KFold) else rows["speaker"]
    guesses = cross_val_predict(
        n.make_recogniser(), rows[n.features], rows["vowel"], groups=groups, cv=cv
    )
    right = rows["vowel"] == guesses
    each, mean = right.groupby(rows["speaker"]).mean().to_numpy(), right.mean()
    half = {
        "t": stats.t.ppf(0.975, len(each) - 1) * stats.sem(each),
        "normal": 1.96 * each.std() / np.sqrt(len(each)),
        "bootstrap": np.ptp(np.quantile(rng.choice(each, (999, 10)).mean(1), [0.025, 0.975])) / 2,
        "rows": 1.96 * stats.sem(right),
        "spread": 1.96 * each.std(),
    }[bar]
    clear = "launch" if mean > n.REQUIRED else "drop"
    return {
        "accuracy": mean,
        "interval": (mean - half, min(mean + half, 1)),
        "decision": clear if abs(mean - n.REQUIRED) > half else "record more",
    }


def missing_counts(n, rng, split=0.3, times=1, assumes=False, reuses=False, level=None):
    rows, X, y = n.hours, n.hours[n.inputs], n.hours[n.TARGET]
    if split == "folds":
        errors = y - cross_val_predict(n.make_forest(), X, y, groups=rows["day"], cv=GroupKFold(3))
    else:
        test = some_days(rows, 0.3 if split == "none" else split, rng)
        forest = n.make_forest().fit(X[~test], y[~test])
        test = ~test if split == "none" else test
        errors = y[test] - forest.predict(X[test])
    errors = errors.abs()
    theirs = errors[rows["hour"].between(n.FIRST_HOUR, n.LAST_HOUR)]
    margin = errors.quantile(level or n.LEVEL)
    coverage = n.LEVEL if assumes else np.mean(theirs <= margin)
    return {
        "margin": times * margin,
        "planners_coverage": coverage,
        "planners_margin": margin if reuses else times * theirs.quantile(level or n.LEVEL),
        "decision": "sign" if coverage >= n.LEVEL - 0.05 else "refuse",
    }


# For each lab: a student's method, its sound variants, and those with a mistake.
METHODS = {
    "late_flights_lab": (
        late_flights,
        [{}, {"split": "every third day", "tuned": True}, {"split": "folds", "tuned": True}],
        {
            "uses_leaking_column": {"leak": True},
            "scores_training_rows": {"split": "none"},
            "keeps_default_threshold": {"threshold": 0.5},
            "swaps_costs": {"threshold": 0.82},
            "forgets_flagging_all": {"split": "every third day", "flag_all": False},
        },
    ),
    "new_voices_lab": (
        new_voices,
        [{}, {"bar": "bootstrap"}, {"cv": GroupKFold(5), "bar": "normal"}],
        {
            "splits_rows": {"cv": KFold(5, shuffle=True, random_state=0)},
            "rows_as_independent": {"bar": "rows"},
            "spread_for_standard_error": {"bar": "spread"},
        },
    ),
    "missing_counts_lab": (
        missing_counts,
        [{}, {"split": 0.5}, {"split": "folds"}],
        {
            "residuals_of_training_rows": {"split": "none"},
            "gives_whole_width": {"times": 2},
            "marginal_for_conditional": {"assumes": True},
            "one_margin_for_all": {"reuses": True},
        },
    ),
}


@cache
def versions_of(name):
    usual, rng = registry.find(name), np.random.default_rng(0)
    return [usual, *(usual.for_student(rng, None) for _ in range(N_STUDENTS))]


@cache
def solved(version):
    return getattr(notebook_of(version, solved=True), version.name)


def as_stored(version):
    return registry.find(version.name).with_key(json.loads(json.dumps(version.key())))


@each_exercise(Lab)
def test_sound_methods_pass(exercise):
    method, sound, _ = METHODS[exercise.name]
    rng = np.random.default_rng(0)
    for version in versions_of(exercise.name):
        names = notebook_of(version)
        for answer in [solved(version), *(method(names, rng, **options) for options in sound)]:
            verdict = judge(as_stored(version), answer)
            assert verdict.status == "passed", (version.terms, answer, verdict.message)


@each_exercise(Lab)
def test_each_mistake_is_named(exercise):
    method, _, mistakes = METHODS[exercise.name]
    rng = np.random.default_rng(0)
    for version in versions_of(exercise.name):
        names = notebook_of(version)
        for mistake, options in mistakes.items():
            verdict = judge(as_stored(version), method(names, rng, **options))
            assert (verdict.status, verdict.mistake) == ("failed", mistake), version.terms


@pytest.mark.parametrize("split", [0.3, 0.5, "folds"])
def test_a_margin_for_90_percent_fails_where_85_was_asked(split):
    lab = registry.find("missing_counts_lab")
    answer = missing_counts(notebook_of(lab), np.random.default_rng(0), split, level=0.9)
    verdict = judge(as_stored(lab), answer)
    assert (verdict.status, verdict.mistake) == ("failed", "level_too_high")


def test_a_cost_that_includes_the_fee_is_named():
    lab = registry.find("late_flights_lab")
    right, fee = solved(lab), lab.terms["fee"]
    assert judge(as_stored(lab), right | {"cost": right["cost"] + fee}).mistake == "includes_fee"
    verdict = judge(as_stored(lab), right | {"cost": right["cost"] + 3 * fee})
    assert (verdict.status, verdict.mistake) == ("failed", None)


@each_exercise(Lab)
def test_a_classmates_answer_mostly_fails(exercise):
    pairs = permutations(versions_of(exercise.name), 2)
    assert np.mean([judge(mine, solved(other)).status == "passed" for mine, other in pairs]) < 0.4


@each_exercise(Lab)
def test_an_entry_that_cannot_be_read_costs_only_its_own_share(exercise):
    (form,) = homework_exercises([(exercise.name, exercise.form)])
    right, share = solved(exercise), 1 - 1 / len(exercise.entries)
    for entry in exercise.entries:
        for nonsense in (None, "perhaps", np.nan, -1, [0.9, 0.1], {}):
            verdict = judge(exercise, right | {entry: nonsense})
            assert verdict.points == pytest.approx(share * exercise.points)
            assert verdict.message.startswith(f"`{entry}`")
            assert judge(form, right | {entry: nonsense}).status == "failed"
    for nonsense in (0.5, "buy", [1], {"other": 1}, len):
        assert judge(exercise, nonsense).points == 0


def test_a_handout_checks_only_the_form():
    lab = registry.find("new_voices_lab")
    (form,) = homework_exercises([(lab.name, lab.form)])
    wrong = {"accuracy": 0.99, "interval": (0.98, 1), "decision": " Record more"}
    assert judge(form, wrong).status == "passed"
    assert "percentage" in judge(form, wrong | {"accuracy": 99}).message
    assert judge(form, dict.fromkeys(wrong)).status == "not_attempted"


def test_a_students_own_lab_is_graded_in_the_sandbox(tmp_path):
    path, roster = tmp_path / "lab.toml", tmp_path / "roster.csv"
    path.write_text(
        'format = 1\ntitle = "Lab"\nsecret = "known only to the instructor"\nlessons = ["04b"]\n',
        encoding="utf-8",
    )
    roster.write_text("student\nann\nbo\n", encoding="utf-8")
    run("assign", path, "--out", tmp_path / "out", "--roster", roster)

    def code_of(student):
        cells = nbformat.read(tmp_path / "out" / f"{student}.ipynb", as_version=4).cells
        return [cell.source for cell in cells if cell.cell_type == "code"]

    anns, bos = code_of("ann"), code_of("bo")
    assert anns[1:] != bos[1:] and "cost_per_flight" not in "".join(anns)

    lab, assignment = registry.find("late_flights_lab"), read_assignment(path)
    working = [cell.source for cell in lab.cells if cell.is_code and "solution" in cell.tags]
    place = anns.index(lab.answer_code(solved=False))
    anns[place : place + 1] = [*working, lab.answer_code(solved=True)]
    work = Work(dict(enumerate(anns, start=1)), {})
    keys = Matcher(assignment).match("ann", work).keys
    assert keys[lab.name]["terms"] != lab.terms
    (marked,) = grade_work(assignment, work, keys, [], fork=False)["exercises"]
    assert (marked["status"], marked["points"]) == ("passed", lab.points), marked["message"]
