"""Practice with the confusion matrix and the metrics made from it."""

import numpy as np

from evaltutor.checks import Option, Scenario, Worked, WrongNumber, practice
from evaltutor.worlds.pick import pick


@practice("A share of what?")
def metric_for_promise(rng: np.random.Generator) -> Scenario:
    rows, bad, good = pick(
        rng,
        [
            ("payments", "fraudulent", "honest"),
            ("welds", "faulty", "sound"),
            ("patients", "ill", "healthy"),
        ],
    )
    percent = int(rng.integers(90, 100))
    # Each metric, the rows that it is a share of, what it counts among them, and its formula.
    metrics = {
        "Precision": (f"{rows} that we flag", f"are {bad}", "TP / (TP + FP)"),
        "Recall": (f"{bad} {rows}", "get flagged", "TP / (TP + FN)"),
        "Specificity": (f"{good} {rows}", "are left alone", "TN / (TN + FP)"),
        "Negative predictive value": (
            f"{rows} that we leave alone",
            f"are {good}",
            "TN / (TN + FN)",
        ),
    }
    beliefs = {
        ("Precision", "Specificity"): "precision_for_false_positive_rate",
        ("Recall", "Specificity"): "recall_for_false_alarms",
        ("Recall", "Precision"): "recall_for_precision",
        ("Specificity", "Precision"): "specificity_for_precision",
        ("Precision", "Recall"): "computes_precision",
    }
    right = pick(rng, list(metrics))
    whole, part, formula = metrics[right]
    return Scenario(
        question=f"A supplier's model flags {rows} that look {bad}, and {bad} {rows} are the "
        f"positive class. The contract says: “At least {percent}% of the {whole} "
        f"{part}.”\n\nWhich metric tells you whether that promise is kept?",
        options=[
            Option(
                f"{name}.",
                f"The promise is a share of the {whole}, and counts those that {part}. That is "
                f"{formula}.",
            )
            if name == right
            else Option(
                f"{name}.",
                f"That is a share of the {other}. The promise is a share of the {whole}.",
                beliefs.get((name, right), "wrong_denominator"),
            )
            for name, (other, _, _) in metrics.items()
        ],
    )


@practice("Is that a good F1?")
def f1_beside_baseline(rng: np.random.Generator) -> Scenario | None:
    percent, lead = pick(rng, [40, 50, 60, 70, 80, 90]), pick(rng, [-0.1, 0, 0.1])
    baseline = 2 * percent / (100 + percent)
    if baseline + lead > 0.98:
        return None
    facts = (
        f"Flagging every part has a recall of 1 and a precision of {percent / 100}, the "
        f"prevalence. Their harmonic mean, its F1, is {baseline:.2f}."
    )
    claims = [
        ("clearly higher than", lead > 0),
        ("about the same as", lead == 0),
        ("clearly lower than", lead < 0),
    ]
    return Scenario(
        question=f"In a large test set of returned parts, {percent}% are faulty, which is the "
        f"positive class. A model has an F1 of {baseline + lead:.2f} there.\n\nHow does that "
        "compare with using no model, and flagging every part?",
        options=[
            Option(f"The model's F1 is {claim} that rule's.", facts)
            if holds
            else Option(
                f"The model's F1 is {claim} that rule's.",
                f"Compare an F1 with an F1. The rule's accuracy is {percent / 100}, but its F1 is "
                f"{baseline:.2f}.",
                "baseline_in_another_metric",
            )
            for claim, holds in claims
        ],
    )


@practice("Precision in a new place", tolerance=0.01)
def precision_after_move(rng: np.random.Generator) -> Worked:
    catches, alarms = 5 * int(rng.integers(14, 20)), pick(rng, [5, 10, 15, 20, 30])
    percent = pick(rng, [2, 4, 5, 10, 15, 20])
    ill = 100 * percent
    true, false = ill * catches // 100, (10_000 - ill) * alarms // 100
    return Worked(
        question=f"In a trial on 100 ill and 100 healthy people, a test flagged {catches} of the "
        f"ill and {alarms} of the healthy. It will now be used in a town where {percent}% are "
        "ill. Assume that it flags the same share of each class there.\n\nWhat will its "
        "precision be in the town? Give a number between 0 and 1, to two decimal places.",
        value=true / (true + false),
        explanation=f"Of 10,000 townspeople, {ill:,} are ill and {true:,} of them are flagged. So "
        f"are {false:,} of the {10_000 - ill:,} healthy. Precision is {true:,} out of "
        f"{true + false:,} flags.",
        wrong=[
            WrongNumber(
                catches / (catches + alarms),
                "That was the precision in the trial, where half were ill. It falls with the "
                "prevalence.",
                "ignores_prevalence",
            ),
            WrongNumber(
                catches / 100,
                "That is recall, a share of the ill. Precision is a share of the flagged.",
                "recall_for_precision",
            ),
        ],
    )
