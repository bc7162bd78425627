"""The course's oracles, formulas and quoted results, against libraries and reference values."""

import ast
import contextlib
import io
import re
import textwrap
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import pytrec_eval
import sacrebleu
from fairlearn.metrics import MetricFrame, false_positive_rate
from mlxtend.evaluate import paired_ttest_5x2cv
from pytest import approx
from rouge_score.rouge_scorer import RougeScorer
from scipy import stats
from scipy.optimize import minimize
from scipy.special import log_expit
from scipy.stats import binom, binomtest
from sklearn import metrics
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import (
    confusion_matrix,
    f1_score,
    ndcg_score,
    precision_score,
    recall_score,
    roc_auc_score,
)
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    StratifiedKFold,
    TimeSeriesSplit,
    cross_val_predict,
    cross_val_score,
    train_test_split,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import NormalIndPower
from statsmodels.stats.proportion import proportion_effectsize, proportions_ztest

from evaltutor import datasets, worlds
from evaltutor.checks.registry import find
from evaltutor.stats import Counts
from evaltutor.syllabus import lessons
from evaltutor.worlds import Arena, LeakedBenchmark, ManyFeatures
from evaltutor.worlds.arena import win_chance
from evaltutor.worlds.searches import Searches
from tests.course import judge, names_in_cell, solution
from tests.stats.test_ranking import all_five, trec

Y_TRUE, Y_PRED = np.array([1, 1, 0, 1, 0, 0, 0, 0]), np.array([1, 1, 1, 0, 1, 0, 0, 0])
EIGHT_ROWS = [1, 1, 0, 1, 0, 0, 0, 0], [0.9, 0.7, 0.6, 0.45, 0.55, 0.3, 0.2, 0.1]
TIED = [0, 1, 0, 1], [0.2, 0.5, 0.5, 0.8]


def mistaken(exercise, name):
    return next(each.function for each in find(exercise).mistakes if each.name == name)


def lesson_source(number):
    return (lessons()[number].path / "lesson.py").read_text(encoding="utf-8")


def lesson_names(number, *starts, **names):
    """A lesson's functions, and what its statements that begin with one of `starts` define."""
    names["np"] = np
    for node in ast.parse(lesson_source(number)).body:
        if isinstance(node, ast.FunctionDef) or ast.unparse(node).startswith(starts):
            exec(ast.unparse(node), names)
    return names


def rows_with(tn, fp, fn, tp):
    return np.repeat([0, 0, 1, 1], [tn, fp, fn, tp]), np.repeat([0, 1, 0, 1], [tn, fp, fn, tp])


@pytest.mark.parametrize(("beta", "share"), [(1, 0.5), (2, 0.8), (3, 0.9), (5, 0.96)])
def test_recalls_share_of_the_weight_in_f_beta(beta, share):
    value = find("f_beta").oracle(*rows_with(60, 1, 21, 9), beta)
    assert (1 / value - 1 / 0.9) / (1 / 0.3 - 1 / 0.9) == approx(share, abs=0.002)


def test_confusion_worked_arithmetic():
    assert find("precision").oracle(*rows_with(0, 5, 0, 15)) == 0.75
    assert find("recall").oracle(*rows_with(0, 0, 4, 16)) == 0.8
    assert find("f_beta").oracle(*rows_with(0, 9, 4, 36), 1) == approx(0.8471, abs=5e-5)
    assert find("precision_from_rates").oracle(0.01, 0.9, 0.05) == approx(0.1538, abs=5e-5)
    assert find("precision_from_rates").oracle(0.1, 0.9, 0.05) == approx(2 / 3)
    assert find("precision_from_rates").oracle(0.00172, 0.95, 0.01) == approx(0.140, abs=1e-3)
    assert find("precision_from_rates").oracle(0.5, 0.95, 0.01) == approx(0.9896, abs=5e-5)


def test_confusion_numbers_in_the_statements_and_options():
    assert find("confusion_counts").oracle(Y_TRUE, Y_PRED).tolist() == [3, 2, 1, 2]
    assert find("f_beta").oracle(Y_TRUE, Y_PRED, 2) == approx(0.625)
    welds = Counts(tn=170, fp=30, fn=80, tp=720)
    assert (welds.precision, welds.recall, welds.false_positive_rate) == (0.96, 0.9, 0.15)
    assert find("f_beta").oracle(*rows_with(0, 5, 0, 95), 1) == approx(0.97, abs=0.005)


def test_f1_averaged_over_batches():
    batches = [([1, 1, 1, 0], [1, 1, 1, 0]), ([1, 0, 0, 0], [0, 1, 0, 0])]
    matrices = np.array([confusion_matrix(*batch) for batch in batches])
    assert matrices.tolist() == [[[1, 0], [0, 3]], [[2, 1], [1, 0]]]
    assert mistaken("f1_over_batches", "averages_batches")(matrices) == 0.5
    assert find("f1_over_batches").oracle(matrices) == 0.75


def f_beta_unsquared(y_true, y_pred, beta):
    p, r = precision_score(y_true, y_pred), recall_score(y_true, y_pred)
    return (1 + beta) * p * r / (beta * p + r) if p + r else 0


def precision_without_labels(y_true, y_pred):
    _, fp, _, tp = confusion_matrix(y_true, y_pred).ravel()
    return tp / (tp + fp)


def recall_unpacked_backwards(y_true, y_pred):
    tp, fn, _, _ = confusion_matrix(y_true, y_pred, labels=[0, 1]).ravel()
    return tp / (tp + fn)


@pytest.mark.parametrize(
    ("exercise", "answer", "name"),
    [
        ("precision", lambda y, p: precision_score(p, y), "computes_recall"),
        ("precision", precision_score, "zero_for_undefined"),
        ("precision", lambda y, p: y @ p / (p.sum() + 1e-9), "zero_for_undefined"),
        ("precision", lambda y, p: int(y @ p) / int(p.sum()), "divides_by_zero"),
        ("precision", precision_without_labels, "one_cell_matrix"),
        ("recall", recall_unpacked_backwards, "unpacks_in_reverse"),
        ("f_beta", f_beta_unsquared, "beta_not_squared"),
    ],
)
def test_mistakes_are_named_as_people_write_them(exercise, answer, name):
    assert judge(find(exercise), answer).mistake == name


@pytest.mark.parametrize(
    ("exercise", "mistake", "rows", "wrong"),
    [
        ("roc_auc", "auc_of_hard_labels", EIGHT_ROWS, 0.6333),
        ("roc_auc", "ties_lose", TIED, 0.75),
        ("roc_auc", "ties_win", TIED, 1),
        ("average_precision", "walks_ties_in_row_order", TIED, 1),
        ("average_precision", "uses_trapezoid", ([1] + [0] * 9, [0.3] * 10), 0.55),
    ],
)
def test_known_wrong_areas(exercise, mistake, rows, wrong):
    assert mistaken(exercise, mistake)(*map(np.array, rows)) == approx(wrong, abs=5e-5)


def test_known_wrong_aucs_from_a_models_raw_output():
    y_true, scores = map(np.array, EIGHT_ROWS)
    probs = np.round(np.column_stack([scores, 1 - scores]), 2)
    output = np.where(y_true, "fraud", "ok"), probs, np.array(["fraud", "ok"]), "fraud"
    assert find("areas_for_class").oracle(*output)[0] == approx(0.8667, abs=5e-5)
    assert mistaken("areas_for_class", "scores_larger_probability")(*output)[0] == approx(0.5)
    assert mistaken("areas_for_class", "auc_takes_last_label")(*output)[0] == approx(
        0.1333, abs=5e-5
    )


@pytest.mark.parametrize(
    ("model", "by_row", "by_speaker"),
    [
        (RandomForestClassifier(50, random_state=0), 0.96, 0.61),
        (LogisticRegression(solver="newton-cg"), 0.65, 0.51),
    ],
)
def test_vowels_by_row_and_by_speaker(model, by_row, by_speaker):
    table = datasets.vowels()
    X, y, speakers = table.frame[table.features], table.frame["vowel"], table.frame["speaker"]
    mixed = cross_val_predict(model, X, y, cv=KFold(5, shuffle=True, random_state=0))
    apart = cross_val_predict(model, X, y, cv=GroupKFold(5), groups=speakers)
    assert np.mean(mixed == y) == approx(by_row, abs=0.025)
    # Which three speakers share a fold moves the result by several points.
    assert np.mean(apart == y) == approx(by_speaker, abs=0.05)


def test_bikeshare_shuffled_and_forward():
    table = datasets.bikeshare()
    X, y = table.frame[table.features], table.frame["rentals"]
    model, scoring = HistGradientBoostingRegressor(), "neg_mean_absolute_error"
    maes = [
        -cross_val_score(model, X, y, cv=folds, scoring=scoring).mean()
        for folds in (KFold(5, shuffle=True, random_state=0), TimeSeriesSplit(5))
    ]
    assert maes == approx([20, 35], abs=1.5)


def test_log_loss_of_one_ill_patient():
    losses = [
        find("log_loss").oracle(np.array([1]), np.array([p])) for p in (0.9, 0.55, 0.1, 0.01, 0.001)
    ]
    assert losses == approx([0.105, 0.598, 2.303, 4.605, 6.908], abs=5e-4)


def test_brier_scores():
    assert find("brier_score").oracle([1, 0, 0], [0.9, 0.6, 0.2]) == approx(0.13667, abs=5e-6)
    assert find("brier_score").oracle([0, 1], [0.5, 0.5]) == approx(0.25)
    assert find("brier_score").oracle([0, 1], [0.3, 0.7]) == approx(0.09)


def test_certain_forecasts():
    assert find("log_loss").oracle([1, 0], [1, 0.5]) == approx(0.3466, abs=5e-5)
    assert find("log_loss").oracle([1, 0], [0, 0.5]) == np.inf
    assert metrics.log_loss([1, 0], [0, 0.5]) == approx(18.368, abs=5e-4)


@pytest.mark.parametrize("eps", [1e-15, 1e-12, 1e-9, 1e-7])
def test_any_small_clip_is_called_another_definition(eps):
    verdict = judge(
        find("log_loss"), lambda y, p: find("log_loss").oracle(y, np.clip(p, eps, 1 - eps))
    )
    assert verdict.mistake == "clips"
    assert "another definition" in verdict.message


def test_scikit_learns_log_loss_is_recognised():
    assert judge(find("log_loss"), metrics.log_loss).mistake == "clips_and_needs_both_classes"


def test_regression_known_wrong_answers():
    y, p = np.array([1, 2, 3, 4]), np.array([2, 2, 3, 3])
    assert find("r_squared").oracle(y, p) == approx(0.6)
    assert mistaken("r_squared", "swaps_arguments")(y, p) == approx(-1)
    assert mistaken("r_squared", "squared_correlation")(y, p) == approx(0.8)
    y, p = np.array([0, 10]), np.array([1, 11])
    assert np.isnan(find("mape_or_nan").oracle(y, p))
    assert mistaken("mape_or_nan", "tiny_divisor")(y, p) == approx(2.25e15, rel=1e-3)
    y, p = pd.Series([30, 10, 20], index=[7, 1, 9]), pd.Series([33, 10, 26])
    assert (
        mistaken("mae_by_position", "aligns_by_index")(y, p),
        find("mean_absolute_error").oracle(y, p),
    ) == (0, 3)
    y = np.array([1, 2, 3])
    assert mistaken("mean_absolute_error", "returns_mse")(y[:, None], y) == approx(4 / 3)


@pytest.mark.parametrize(("only_a", "only_b", "p"), [(0, 9, 0.0039), (45, 54, 0.4215), (3, 3, 1)])
def test_mcnemar_agrees_with_statsmodels(only_a, only_b, p):
    counts = [852 - only_a, only_a, only_b, 148 - only_b]
    a, b = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
    ours = find("mcnemar_p_value").oracle(np.ones(1000), a, b)
    assert ours == approx(p, abs=1e-4)
    assert ours == approx(mcnemar(np.reshape(counts, (2, 2))).pvalue)


def test_the_numbers_in_the_scenarios_on_hypothesis_tests():
    dip = binomtest(46, 50, 0.95, alternative="less")
    assert round(dip.pvalue, 2) == 0.24
    assert np.round(binomtest(46, 50).proportion_ci(), 2).tolist() == [0.81, 0.98]
    # A test for fewer right answers is a test for more wrong ones.
    assert 1 - find("promise_power").oracle(50, 0.05, 0.08, 0.05) == approx(0.8, abs=0.02)
    assert stats.binom.sf(0, 10, 0.03) == approx(0.25, abs=0.02)


def test_a_gain_far_below_the_fold_spread_can_be_significant():
    t_test_p = lesson_names("16", stats=stats)["t_test_p"]
    gains = [0.010, 0.012, 0.008, 0.011, 0.009]
    assert t_test_p(gains) == approx(stats.ttest_1samp(gains, 0).pvalue)
    assert round(t_test_p(gains, 1 / 4), 4) == 0.0007


def test_the_lessons_5x2cv_agrees_with_mlxtend():
    sample = ManyFeatures(6, 3).sample(120, np.random.default_rng(0))
    models = LogisticRegression(), DecisionTreeClassifier(max_depth=2, random_state=0)
    _, expected = paired_ttest_5x2cv(*models, sample.X, sample.y, random_seed=0)

    def gain(train, test):
        first, second = (
            model.fit(sample.X[train], sample.y[train]).score(sample.X[test], sample.y[test])
            for model in models
        )
        return second - first

    # mlxtend draws one seed a halving from this generator.
    seeds = np.random.RandomState(0).randint(0, 32767, size=5)
    halvings = [train_test_split(np.arange(120), test_size=0.5, random_state=s) for s in seeds]
    gains = [[gain(a, b), gain(b, a)] for a, b in halvings]
    assert lesson_names("16", stats=stats)["five_by_two_p"](gains) == approx(expected)


def test_penguin_correlations():
    birds = datasets.penguins().frame
    found = [
        rows.bill_length_mm.corr(rows.bill_depth_mm)
        for _, rows in [("all", birds), *birds.groupby("species")]
    ]
    assert found == approx([-0.235, 0.391, 0.654, 0.643], abs=1e-3)


def test_rates_by_group_agree_with_fairlearn():
    y, flags, slices = np.random.default_rng(0).integers([[2], [2], [3]], size=(3, 300))
    metrics = {"recall": recall_score, "precision": precision_score, "fpr": false_positive_rate}
    table = MetricFrame(metrics=metrics, y_true=y, y_pred=flags, sensitive_features=slices).by_group
    assert solution(find("slice_recalls"))(y, flags, slices) == approx(table.recall.tolist())
    for i, row in table.iterrows():
        forced = find("fairness_forced_fpr").oracle(
            y[slices == i].mean(), row.precision, row.recall
        )
        assert forced == approx(row.fpr)


def test_the_search_for_weak_slices_agrees_with_statsmodels():
    search = solution(find("slices_below_floor"))
    for number in range(5):
        is_right, slices, floor = find("slices_below_floor").trial(0, 2, number).arguments
        counts = zip(np.bincount(slices[is_right == 1]), np.bincount(slices), strict=True)
        p_values = [binomtest(k, n, floor, alternative="less").pvalue for k, n in counts]
        named = multipletests(p_values, method="bonferroni")[0]
        assert search(is_right, slices, floor) == np.flatnonzero(named).tolist()


def test_slice_numbers_in_the_exercises():
    assert binom.cdf(420, 600, 0.8) < 0.05 / 30 < 0.05 < binom.cdf(29, 40, 0.8)
    assert tuple(binomtest(39, 50).proportion_ci(method="wilson")) == approx((0.65, 0.87), abs=5e-3)
    assert 0.4 < 1 - binom.sf(39, 50, 0.9) ** 60 < 0.5
    assert approx([90, 77]) == [0.9 * 93 + 0.1 * 63, 0.2 * 97 + 0.8 * 72]
    forced = [find("fairness_forced_fpr").oracle(p, 0.6, 0.6) for p in (0.3, 0.1)]
    assert forced == approx([0.17, 0.04], abs=5e-3) and 3.7 < forced[0] / forced[1] < 4


def test_within_site_auc_agrees_with_scikit_learn():
    rows = worlds.Hospitals().sample(400, np.random.default_rng(0))
    y, scores, sites = rows.y, rows.X[:, 0].round(), rows.groups
    expected = np.mean([roc_auc_score(y[sites == s], scores[sites == s]) for s in range(4)])
    assert find("shortcut_within_auc").oracle(y, scores, sites) == approx(expected)


def test_kappa_of_the_votes_agrees_with_statsmodels():
    votes = (datasets.answer_votes().frame.filter(like="vote_") == "A").to_numpy(int)
    agreement = np.mean([votes[:, i] == votes[:, j] for i in range(5) for j in range(i)])
    chance = votes.mean() ** 2 + (1 - votes.mean()) ** 2
    kappa = fleiss_kappa(aggregate_raters(votes)[0])
    assert (agreement - chance) / (1 - chance) == approx(kappa)
    assert round(kappa, 2) == 0.17


def test_a_disguised_constant_or_a_tuned_fudge_fails_the_audit():
    exercise = find("label_audit_accuracy")
    for answer in (lambda y, *_: 0.725 + y[0] / 1000, lambda y, p, _: np.mean(y == p) - 0.118):
        assert judge(exercise, answer).status == "failed"


def test_the_two_definitions_of_macro_f1():
    y, p = np.array([[0, 0, 0, 0, 1, 1], [0, 1, 1, 1, 1, 1]])
    assert find("macro_f1").oracle(y, p) == approx(0.4857, abs=5e-5)
    assert mistaken("macro_f1", "f1_of_averages")(y, p) == approx(0.6604, abs=5e-5)


def test_averages_on_the_whole_wine_table():
    table = datasets.white_wine()
    X, y = table.frame[table.features], table.frame["quality"]
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    guess = cross_val_predict(model, X, y, cv=StratifiedKFold(5, shuffle=True, random_state=0))
    found = [f1_score(y, guess, average=name) for name in ("micro", "weighted", "macro")]
    assert found == approx([0.54, 0.50, 0.23], abs=0.015)


def test_multiclass_numbers_in_the_statements():
    y, p = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], [81, 9, 1, 9], axis=1)
    assert round(find("macro_f1").oracle(y, p), 2) == 0.79
    assert find("macro_f1").oracle([3, 3, 5, 5], [3, 3, 5, 8]) == approx(5 / 9)
    assert f1_score([1, 1, 1], [1, 0, 0]) / 5 == approx(0.1)


def test_rescaling_the_predicted_classes_fails_the_repair():
    # It errs in either direction, so it has no single name among the caught answers.
    f1s, cells = map(names_in_cell("multiclass_f1_in_use", "answers").get, ("f1s", "cells"))

    def by_columns(y, p, shares):
        return f1s(cells(y, p) * shares / np.bincount(p)).mean()

    assert judge(find("multiclass_f1_in_use"), by_columns).status == "failed"


def test_twenty_random_clusters_have_a_rand_index_of_0_905():
    topics = np.arange(10_000) % 20
    dealt = np.random.default_rng(0).permutation(topics)
    assert find("cluster_rand_index").oracle(topics, dealt) == approx(0.905, abs=5e-4)


def test_reference_values_for_the_two_gains():
    assert round(find("ndcg_at_k").oracle(np.array([1, 0, 3, 2]), 4), 4) == 0.7059
    assert round(mistaken("ndcg_at_k", "exponential_gain")(np.array([1, 0, 3, 2]), 4), 4) == 0.6166
    assert round(trec("ndcg", [1, 0, 7, 3]), 4) == 0.6166


def test_ranking_worked_examples():
    assert find("reciprocal_rank").oracle(np.array([0, 1, 0, 3])) == 0.5
    assert round(find("ndcg_at_k").oracle(np.array([1, 0, 3, 2]), 2), 4) == 0.2346
    assert round(find("ranking_average_precision").oracle(np.array([2, 0, 1]), 4), 4) == 0.4167
    tied = find("ranking_tied_precision").oracle(np.array([2, 1, 0, 0]), np.array([9, 5, 5, 5]), 2)
    assert round(tied, 4) == 0.6667


def assert_both_agree(exercise, reference):
    ours = solution(exercise)
    for arguments, _ in exercise.cases(0):
        expected = approx(reference(*arguments))
        assert (exercise.oracle(*arguments), ours(*arguments)) == (expected, expected)


def test_oracles_and_solutions_agree_with_trec_eval():
    assert_both_agree(find("reciprocal_rank"), lambda r: trec("recip_rank", r))
    assert_both_agree(find("ndcg_at_k"), lambda r, k: trec(f"ndcg_cut.{k}", r))
    assert_both_agree(
        find("ranking_average_precision"),
        lambda r, n: trec("map", r, unseen=n - np.count_nonzero(r)),
    )


def test_tied_precision_is_trec_evals_averaged_over_the_orders():
    def by_rotation(grades, scores, k):
        # Turning each tie through all its places averages precision as every order would.
        tie = np.flatnonzero(scores == np.sort(scores)[-k])
        values = []
        for turn in range(len(tie)):
            turned = grades.copy()
            turned[tie] = np.roll(grades[tie], turn)
            values.append(trec(f"P.{k}", turned, scores))
        return np.mean(values)

    assert_both_agree(find("ranking_tied_precision"), by_rotation)


def test_lead_interval_is_built_on_trec_evals_ndcg():
    world = Searches(0.3, 0.5, 20, 0.4)
    grades, old, new = world.queries(50, np.random.default_rng(0))
    leads = [
        trec("ndcg_cut.5", g, b) - trec("ndcg_cut.5", g, a)
        for g, a, b in zip(grades, old, new, strict=True)
    ]
    expected = np.mean(leads), np.std(leads)
    assert world.true_lead(5, np.random.default_rng(0), 50) == approx(expected)
    assert ndcg_score(grades, new, k=5) - ndcg_score(grades, old, k=5) == approx(expected[0])
    low, high = solution(find("ranking_lead_interval"))(grades, old, new)
    assert ((low + high) / 2, (high - low) / 2 / 1.96 * 7) == approx(expected)


def test_the_trec_eval_call_that_the_lesson_shows():
    (block,) = re.findall(r"# ```python\n(.*?)# ```", lesson_source("22"), re.DOTALL)
    names = {}
    exec(re.sub(r"(?m)^# ?", "", block), names)
    assert names["per_query"]["kettle"] == approx(
        {"P_3": 2 / 3, "recall_3": 2 / 3, "recip_rank": 1, "map": 29 / 36, "ndcg_cut_10": 0.7059},
        abs=5e-5,
    )
    evaluator = pytrec_eval.RelevanceEvaluator(names["judged"] | {"mug": {"a": 1}}, {"map"})
    assert list(evaluator.evaluate(names["run"])) == ["kettle"]


def test_the_lessons_own_code_agrees_with_trec_eval():
    names, printed = lesson_names("22", "discounts ="), io.StringIO()
    cells = [cell.partition("\n")[2] for cell in lesson_source("22").split("# %%")]
    with contextlib.redirect_stdout(printed):
        for start in ("example = ", "ranks = ", "ideal = "):
            exec(next(cell for cell in cells if cell.startswith(start)), names)
    shown = re.findall(r"\d\.\d\d$", printed.getvalue(), re.MULTILINE)
    assert shown == [f"{value:.2f}" for value in all_five(names["example"], 5)]

    grades, scores, _ = Searches().queries(20, np.random.default_rng(0))
    expected = [trec("ndcg_cut.10", *query) for query in zip(grades, scores, strict=True)]
    assert names["ndcg_at_10"](grades, scores) == approx(expected)


@pytest.fixture(scope="module")
def benchmarks():
    """The lesson's own functions and example texts."""
    return lesson_names("23", "reference =", "candidates =", re=re, Counter=Counter)


def library_bleu(answers, references):
    plain = {"tokenize": "none", "smooth_method": "none"}
    return sacrebleu.corpus_bleu(list(answers), [list(references)], **plain).score / 100


def test_the_lessons_bleu_and_rouge_agree_with_the_libraries(benchmarks):
    rng, scorer = np.random.default_rng(0), RougeScorer(["rouge1", "rouge2"])
    pairs = [(text, benchmarks["reference"]) for text in benchmarks["candidates"].values()]
    for _ in range(200):
        pairs.append([" ".join(rng.choice(["up", "on"], rng.integers(12))) for _ in range(2)])
    for answer, reference in pairs:
        assert benchmarks["bleu"](answer, reference) == approx(library_bleu([answer], [reference]))
        for n, expected in enumerate(scorer.score(reference, answer).values(), 1):
            assert benchmarks["rouge"](answer, reference, n) == approx(expected.fmeasure)


def test_the_library_calls_shown_give_the_lessons_numbers(benchmarks):
    (block,) = re.findall(r"# ```python\n(.*?)# ```", lesson_source("23"), re.DOTALL)
    names = dict(benchmarks)
    exec(textwrap.dedent(re.sub("(?m)^#", "", block)), names)
    pair = names["answer"], names["reference"]
    assert (names["b"], names["r"]) == approx(
        (benchmarks["bleu"](*pair), benchmarks["rouge"](*pair))
    )


def test_pooled_bleu_agrees_with_sacrebleu():
    for arguments, expected in find("pooled_bleu").cases(0):
        assert expected.value == approx(library_bleu(*arguments))
    worked = (6 / 8 * 4 / 6 * 2 / 4 * 1 / 2) ** 0.25 * np.exp(1 - 9 / 8)
    assert find("pooled_bleu").oracle(*find("pooled_bleu").examples[0]) == approx(worked)
    assert round(worked, 3) == 0.525


@pytest.mark.parametrize("chance", [0.05, 0.3, 0.8])
def test_pass_at_k_is_right_on_average_and_the_plug_in_is_low(chance):
    counts = np.arange(11)
    weights, truth = binom.pmf(counts, 10, chance), 1 - (1 - chance) ** 5
    assert weights @ [find("benchmark_pass_at_k").oracle(10, c, 5) for c in counts] == approx(truth)
    assert weights @ (1 - (1 - counts / 10) ** 5) < truth


def test_exact_accuracies_agree_with_a_real_overlap_check(benchmarks):
    rng = np.random.default_rng(0)
    for _ in range(3):
        world = LeakedBenchmark(*rng.uniform(0.1, 0.7, 3))
        drawn = world.benchmark(4000, rng)
        found = benchmarks["overlapping"](drawn.questions, drawn.corpus)
        assert drawn.right.mean() == approx(world.measured_accuracy(), abs=0.03)
        assert drawn.right[~found].mean() == approx(world.measured_accuracy(True), abs=0.03)
        assert world.true_score(lambda X: X[:, 0], rng) == approx(world.accuracy, abs=0.015)


def test_flagging_every_question_is_explained():
    verdict = judge(find("decontaminated_accuracy"), lambda *_: float("nan"))
    assert verdict.mistake == "flags_everything"


def table_of_wins(battles, n_models):
    wins = np.zeros((n_models, n_models))
    np.add.at(wins, tuple(np.where(battles.y[:, None], battles.X, battles.X[:, ::-1]).T), 1)
    return wins


@pytest.mark.parametrize("n_models", [2, 3, 5, 8])
def test_bradley_terry_agrees_with_statsmodels_and_scipy(n_models):
    rng = np.random.default_rng(n_models)
    battles = Arena(tuple(rng.normal(1000, 100, n_models)), 0.3).sample(1000, rng)
    ours = find("bradley_terry_ratings").oracle(table_of_wins(battles, n_models))
    X = np.eye(n_models)[battles.X[:, 0]] - np.eye(n_models)[battles.X[:, 1]]
    against_first = GLM(battles.y.astype(float), X[:, 1:], family=Binomial()).fit().params
    fit = minimize(lambda s: -log_expit((2 * battles.y - 1) * (X @ s)).sum(), np.zeros(n_models))
    for strengths in (np.append(0, against_first), fit.x):
        assert ours == approx(1000 + 400 / np.log(10) * (strengths - strengths.mean()), abs=0.01)


def test_ratings_recover_the_arenas_truth():
    battles = Arena().sample(400_000, np.random.default_rng(0))
    assert find("bradley_terry_ratings").oracle(table_of_wins(battles, 4)) == approx(
        Arena().ratings, abs=4
    )
    assert win_chance(np.array([0, 100, 400])) == approx([0.5, 0.64, 10 / 11], abs=1e-3)


def test_people_prefer_the_longer_answer_55_times_in_100():
    pairs = datasets.answer_votes().frame.query("words_a != words_b")
    for_a = (pairs.filter(like="vote_") == "A").mean(axis=1)
    assert for_a.where(pairs.words_a > pairs.words_b, 1 - for_a).mean() == approx(0.55, abs=0.005)


def test_ab_p_value_and_size_agree_with_statsmodels():
    assert find("ab_p_value").oracle(90, 900, 16, 100) == approx(
        proportions_ztest([90, 16], [900, 100])[1]
    )
    assert round(find("ab_p_value").oracle(90, 900, 16, 100), 4) == 0.0644
    size = NormalIndPower().solve_power(proportion_effectsize(0.11, 0.1), alpha=0.05, power=0.8)
    assert find("ab_days_needed").oracle(0.1, 0.01, 2, 0.05, 0.8) == approx(size, rel=0.001)
    assert find("ab_days_needed").oracle(0.1, 0.01, 1500, 0.05, 0.8) == 20
