"""`check`, `hint` and `progress`, as a learner calls them."""

import subprocess
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell

from evaltutor.checks import Bound, Estimate, Setting, Trial, notebook, score_measures
from evaltutor.checks.answer import local_answer

PRECISION_AT_K = "def precision_at_k(y, s, k):\n    return y[np.argsort(-s)[:k]].mean()\n"
SLIP = """def total_cost(y, s, t, fp, fn):
    return fn * np.sum((s >= t) > y) + fp * np.sum((s >= t) < y)
def best_threshold(y, s, fp, fn):
    return min([*s, np.inf], key=lambda t: total_cost(y, s, t, fp, fn))
"""


@pytest.fixture
def run(monkeypatch):
    """Runs cells in one namespace, and returns what the last one displayed."""
    shown, namespace = [], {"__name__": "__main__"}
    monkeypatch.setattr(notebook, "display", shown.append)
    monkeypatch.setattr("evaltutor.checks.waiting.QUIET_SECONDS", float("inf"))
    monkeypatch.setattr(notebook, "_last_checked", None)
    notebook._hints_shown.clear()
    exec("import numpy as np\nfrom evaltutor import check, hint, progress", namespace)

    def run_cell(source):
        shown.clear()
        exec(source, namespace)
        return shown

    return run_cell


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (PRECISION_AT_K + "check(precision_at_k)", "precision_at_k: passed"),
        (PRECISION_AT_K + "check('precision_at_k')", "precision_at_k: passed"),
        ("precision_at_k = lambda y, s, k: y[:k].mean()\ncheck(precision_at_k)", "as they come"),
        ("def precision_at_k(y, s, k): return 7\ncheck(precision_at_k)", "y_true = [0, 1, 1]"),
        ("def precision_at_k(y, s, k): print(1)\ncheck(precision_at_k)", "printing it is not"),
        ("def precision_at_k(y, s, k): return nope\ncheck(precision_at_k)", "raised NameError"),
        ("def precision_at_k(y): return 1\ncheck(precision_at_k)", "raised TypeError"),
        ("def precision_at_k(*_): raise SystemExit\ncheck(precision_at_k)", "raised SystemExit"),
        ("def precision_at_k(*_): raise KeyboardInterrupt\ncheck(precision_at_k)", "You stopped"),
        ("precision_at_k = 0.5\ncheck(precision_at_k)", "has been reused"),
        ("precision_at_k = 0.5\ncheck('precision_at_k')", "now holds a value"),
        ("check('equal_costs_choice')", "not attempted"),
        ("equal_costs_choice = 'c'\ncheck(equal_costs_choice)", "name in quotes"),
        ("freezer_threshold = 10\ncheck('freezer_threshold')", "looks like a percentage"),
        ("def brier_score(y, p): return 0\ncheck(brier_score)", "is wrong on"),
        ("check('best_treshold')", "Did you mean `best_threshold`?"),
        (SLIP + "check(best_threshold)", "because it calls your `total_cost`"),
        ("progress()", "still in its cells"),
        (PRECISION_AT_K + "progress()", "Some answers have not been run"),
        ("hint()", '`hint("exercise_name")`'),
        ("check()", '`check("exercise_name")`'),
    ],
)
def test_feedback(run, source, words):
    (note,) = run(source)
    assert words in repr(note)
    assert "evaltutor/" not in repr(note)


@pytest.mark.parametrize(
    "source",
    [
        "from sklearn.metrics import roc_auc_score as auc\ndef roc_auc(y, s): return auc(y, s)",
        "from sklearn import metrics\ndef roc_auc(y, s): return metrics.roc_auc_score(y, s)",
        "def roc_auc(y, s):\n from sklearn.metrics import roc_auc_score as f\n return f(y, s)",
        "from sklearn.metrics import roc_auc_score as roc_auc",
        "import sklearn.metrics as m\ndef f(*a): return m.roc_auc_score(*a)\nroc_auc = lambda *a: f(*a)",
    ],
)
def test_a_forbidden_function_is_explained(run, source):
    (note,) = run(f"{source}\ncheck(roc_auc)")
    assert "uses `roc_auc_score`" in repr(note)


def test_comparing_with_the_library_elsewhere_is_welcome(run):
    (note,) = run(
        "from sklearn.metrics import roc_auc_score\n"
        "def roc_auc(y, s):\n"
        "    '''The same as roc_auc_score.'''\n"
        "    return np.mean(np.sign(s[y == 1][:, None] - s[y == 0]) + 1) / 2\n"
        "roc_auc_score([0, 1], [0, 1])\ncheck(roc_auc)"
    )
    assert "passed" in repr(note)


@pytest.mark.parametrize("places", range(5))
def test_a_function_that_rounds_is_told_not_to(run, places):
    (note,) = run(f"def accuracy(y, p): return round(np.mean(y == p), {places})\ncheck(accuracy)")
    assert "Do not round" in repr(note)


def test_one_stray_whole_number_is_not_taken_for_rounding(run):
    (note,) = run(
        "def accuracy(y, p): return 1 if len(y) == 100 else np.mean(y == p)\ncheck(accuracy)"
    )
    assert "wrong on 1 of" in repr(note)


@pytest.mark.parametrize(
    ("number", "words"),
    [(0.0136, "needs more decimals"), (0.01364, "passed"), (0.0137, "It is not"), (0, "It is not")],
)
def test_a_coarse_number_needs_more_decimals(run, number, words):
    (note,) = run(f"affordable_false_alarm_rate = {number}\ncheck('affordable_false_alarm_rate')")
    assert words in repr(note)


@pytest.mark.parametrize(
    ("name", "body", "is_said"),
    [("accuracy", "a[0].index(1)", True), ("accuracy", "7", False), ("alert_hours", "1/0", False)],
)
def test_an_error_says_that_lists_are_arrays(run, name, body, is_said):
    (note,) = run(f"def {name}(*a): return {body}\ncheck({name})")
    assert ("as numpy arrays" in repr(note)) == is_said


def test_a_measure_in_words_is_printed_bare(run):
    (note,) = run("def threshold_for_recall(*_): return 9\ncheck(threshold_for_recall)")
    assert "yours: 9 (recall is under the floor)" in repr(note)


def test_hints_go_one_step_further_and_stop_at_the_last(run):
    assert [len(run("hint('total_cost')")) for _ in range(4)] == [1, 2, 3, 3]


def test_a_bare_hint_is_for_the_exercise_checked_last(run):
    run("check('total_cost'); check('equal_costs_choice'); hint('equal_costs_choice')")
    assert run("hint()")[-1].heading == "Hint 2 of 3 for equal_costs_choice."
    assert run("unanswered = None; hint(unanswered)")[0].heading == "Which exercise?"


def test_one_stop_ends_all_of_progress(run):
    (note,) = run(
        "calls = []\n"
        "def total_cost(*_): calls.append(1); raise KeyboardInterrupt\n"
        "best_threshold = precision_at_k = total_cost\n"
        "progress()\nassert calls == [1]"
    )
    assert "You stopped the checks at `total_cost`" in repr(note)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("print('n', len(y)); return np.mean(y == p) + (len(y) == 100)", "printed:\n\n    n 100\n"),
        ("print('before'); 1 / 0", "printed:\n\n    before\n"),
        ("print('a look'); raise NotImplementedError", "printed:\n\n    a look\n"),
        ("print('x' * 10**6); return 7", f" {'x' * 1000}\n    (and more)"),
        ("print(y); return np.mean(y == p)", "shown only when a check fails"),
    ],
    ids=range(5),
)
def test_what_was_printed_on_the_failing_input_is_shown_once(run, capsys, body, words):
    (note,) = run(f"def accuracy(y, p): {body}\ncheck(accuracy)")
    assert repr(note).count(words) == 1
    assert capsys.readouterr().out == ""


def test_printed_text_stays_one_block_of_text(run):
    (note,) = run("def accuracy(y, p): print('<b>\\n\\n`a` \\ud800'); return 7\ncheck(accuracy)")
    assert "<pre>&lt;b&gt;\n\n`a` ?</pre>" in note._repr_html_()


def test_display_is_shown_as_print_is(run, monkeypatch):
    published, shell = [], InteractiveShell()
    monkeypatch.setattr(InteractiveShell, "_instance", shell)
    monkeypatch.setattr(shell.display_pub, "publish", lambda data, **_: published.append(data))
    (note,) = run(
        "from IPython.display import display\n"
        "def accuracy(y, p): display({'seen': 1}); return 7\ncheck(accuracy)\ndisplay(2)"
    )
    assert repr(note).count("{'seen': 1}") == 1
    assert published == [{"text/plain": "2"}]


def test_a_whole_evaluation_shows_what_it_printed_once():
    setting = Setting(
        "coins", lambda rng: Trial((rng.random(),), 0), 5, [Bound("error", "", "Far.", 9)]
    )
    exercise = Estimate(points=1, settings=[setting], measure=score_measures)
    verdict = exercise.judge(local_answer(lambda x: print("seen") or x))
    assert (
        verdict.message == "Far.\n\nOn the last data set tried, your function printed:\n\n    seen"
    )


def test_progress_counts_this_lesson_only(run):
    (note,) = run(f"{PRECISION_AT_K}equal_costs_choice = 'C'\nrecall = 0.4\nprogress()")
    assert "3 of 17 points" in repr(note)
    assert "\n    recall " not in repr(note)


def test_a_learners_text_stays_text(run):
    (note,) = run("equal_costs_choice = '<img src=x>'\ncheck('equal_costs_choice')")
    assert "&lt;img src=x&gt;" in note._repr_html_()
    assert "<img" not in note._repr_html_()


def test_importing_the_package_does_not_load_scikit_learn():
    code = (
        "from evaltutor import check, hint, progress, datasets, plots, widgets, worlds; import sys"
    )
    code += "; print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
