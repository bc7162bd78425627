"""Practice with ROC curves, AUC and average precision."""

import numpy as np

from evaltutor import plots
from evaltutor.checks import Worked, WrongNumber, practice
from evaltutor.worlds.pick import pick


@practice("From a ROC curve to precision", tolerance=0.01)
def precision_from_roc(rng: np.random.Generator) -> Worked:
    rates = np.linspace(0, 1, 11)
    steps = sorted(rng.multinomial(10, [0.45, 0.25, 0.15, 0.1, 0.05]), reverse=True)
    recalls = np.cumsum([0, *steps, 0, 0, 0, 0, 0]) / 10
    place, percent = int(rng.integers(1, 4)), pick(rng, [5, 10, 15, 20, 25, 30])
    rate, recall, ill = rates[place], recalls[place], 10 * percent
    catches, alarms = ill * recall, (1000 - ill) * rate
    points = ", ".join(f"({x:.1f}, {y:.1f})" for x, y in zip(rates, recalls, strict=True))

    def plot() -> plots.Picture:
        picture = plots.lines(
            rates,
            {"the test": recalls},
            roles=["model"],
            title="The test's ROC curve",
            xlabel="False positive rate",
            ylabel="Recall",
            alt=f"A ROC curve through these points (false positive rate, recall): {points}.",
        )
        picture.figure.axes[0].set(xticks=rates, yticks=rates)
        picture.figure.axes[0].grid(color="#dddddd")
        return picture

    return Worked(
        question=f"A clinic sets this test's threshold for a false positive rate of {rate:.1f}. Of "
        f"its patients, {percent}% are ill.\n\nWhat will the precision be? Give a number between 0 "
        "and 1, to two decimal places.",
        plot=plot,
        value=catches / (catches + alarms),
        explanation=f"The curve gives a recall of {recall:.1f} there. Of 1,000 patients, {ill} are "
        f"ill and {catches:.0f} of them are flagged. So are {alarms:.0f} of the {1000 - ill} who "
        f"are well. Precision is {catches:.0f} out of {catches + alarms:.0f} flags.",
        wrong=[
            WrongNumber(
                recall,
                "That is recall, the share of the ill who are flagged. Precision is the share of "
                "the flagged who are ill.",
                "computes_recall",
            ),
            WrongNumber(
                recall / (recall + rate),
                "That would be the precision if half of the patients were ill. A ROC curve says "
                "nothing of the prevalence, so you have to bring it in.",
                "keeps_test_prevalence",
            ),
        ],
    )


@practice("AUC by counting pairs", tolerance=0.01)
def auc_from_pairs(rng: np.random.Generator) -> Worked:
    positives, negatives = rng.integers(3, 10, size=3) / 10, rng.integers(1, 8, size=4) / 10
    wins = int(np.sum(positives[:, None] > negatives))
    ties = int(np.sum(positives[:, None] == negatives))
    auc = (wins + ties / 2) / 12
    return Worked(
        question=f"A model scores seven rows.\n\n    positives: {positives.tolist()}\n"
        f"    negatives: {negatives.tolist()}\n\nWhat is its AUC? Give two decimal places.",
        value=auc,
        explanation="AUC is the share of positive-negative pairs in which the positive has the "
        f"higher score, with a tie counting as half. Of the 12 pairs, the positive wins {wins} "
        f"and ties {ties}, so it is {wins + ties / 2:g} out of 12.",
        wrong=[
            WrongNumber(wins / 12, "You counted a tie as lost. It is half a win.", "ties_lose"),
            WrongNumber(
                (wins + ties) / 12, "You counted a tie as won. It is half a win.", "ties_win"
            ),
            WrongNumber(1 - auc, "That is the share that the negative wins.", "counts_pairs_lost"),
        ],
    )


@practice("Average precision by hand", tolerance=0.01)
def ap_from_ranking(rng: np.random.Generator) -> Worked:
    labels = rng.permutation([1, 1, 1, 0, 0, 0, 0, 0])
    precisions = np.cumsum(labels) / np.arange(1, 9)
    places = np.flatnonzero(labels)
    fractions = ", ".join(f"{found}/{place + 1}" for found, place in enumerate(places, start=1))
    return Worked(
        question="Here are the labels of eight rows, from the highest score to the lowest. No two "
        f"scores are equal, and 1 is a positive.\n\n    {labels.tolist()}\n\n"
        "What is the average precision? Give two decimal places.",
        value=precisions[places].mean(),
        explanation="Put the threshold at each positive's score in turn. The three precisions are "
        f"{fractions}, and average precision is their mean.",
        wrong=[
            WrongNumber(
                precisions.mean(),
                "You averaged over all eight thresholds. Use only those at a positive.",
                "averages_all_thresholds",
            ),
        ],
    )
