"""Practice with deciding from an interval when the rows come from a few speakers."""

import numpy as np

from evaltutor import plots
from evaltutor.checks import Option, Scenario, Worked, WrongNumber, practice
from evaltutor.plots.charts import WIDTH
from evaltutor.plots.style import BASELINE, MODEL, course_style, new_figure
from evaltutor.worlds.pick import pick


@practice("Launch, drop or record more?")
def decision_from_intervals(rng: np.random.Generator) -> Scenario:
    centre, reach, by_row = (
        int(rng.integers(64, 77)),
        int(rng.integers(6, 10)),
        int(rng.integers(94, 98)),
    )
    low, high = centre - reach, centre + reach
    right = pick(rng, ["launch", "drop", "record"])
    required = {"launch": low - 4, "drop": high + 4, "record": centre + pick(rng, [-3, 3])}[right]

    @course_style()
    def plot() -> plots.Picture:
        figure = new_figure((WIDTH, 2.8), "Two estimates, with 95% confidence intervals")
        axes = figure.subplots()
        axes.errorbar(
            [centre, by_row],
            ["split by speaker", "split by row"],
            xerr=[reach, 2],
            fmt=MODEL.marker,
            color=MODEL.colour,
            capsize=6,
        )
        axes.axvline(required, color=BASELINE.ink, linestyle=BASELINE.dashes)
        axes.text(required - 0.5, 0.5, "required", color=BASELINE.ink, ha="right", va="center")
        axes.set(xlabel="Accuracy (%)", xlim=(40, 100), ylim=(-0.5, 1.5))
        return plots.Picture(
            figure,
            f"Split by row, the interval runs from {by_row - 2}% to {by_row + 2}%. Split by "
            f"speaker, it runs from {low}% to {high}%. A line marks the required {required}%.",
        )

    place = {
        "launch": "lies wholly above",
        "drop": "lies wholly below",
        "record": "holds values on both sides of",
    }[right]
    facts = (
        f"The callers will be strangers, so read the split by speaker. Its interval, from {low}% "
        f"to {high}%, {place} the required {required}%."
    )
    decisions = {
        "launch": ("Launch it: it is clearly good enough.", "splits_rows"),
        "drop": ("Drop it: it clearly falls short.", "misreads_interval"),
        "record": ("Record more speakers: you cannot tell yet.", "misreads_interval"),
    }
    return Scenario(
        question=f"A telephone menu for the public must understand at least {required}% of "
        "commands. You have many recordings from each of a dozen speakers, and cross-validate in "
        "two ways. The manager will launch it or drop it only if a 95% interval settles the "
        "matter.\n\nWhat do you advise?",
        plot=plot,
        options=[
            Option(text, facts, None if name == right else belief)
            for name, (text, belief) in decisions.items()
        ],
    )


@practice("An error bar from a few speakers", tolerance=0.002)
def error_from_speakers(rng: np.random.Generator) -> Worked:
    speakers, each = int(rng.integers(8, 26)), 10 * int(rng.integers(3, 8))
    spread, rows = int(rng.integers(10, 19)) / 100, speakers * each
    return Worked(
        question=f"You have {each} recordings from each of {speakers} speakers. You hold out one "
        f"speaker at a time, which gives {speakers} accuracies. Their mean is 0.70 and their "
        f"standard deviation is {spread:.2f}.\n\nRoughly what is the standard error of that mean, "
        "as an estimate for new speakers? Give three decimal places.",
        value=spread / speakers**0.5,
        explanation=f"The separate pieces of evidence are the {speakers} speakers, so divide "
        f"{spread:.2f} by the square root of {speakers}.",
        wrong=[
            WrongNumber(
                spread,
                "That says how much single speakers differ. Their mean is steadier.",
                "spread_for_standard_error",
            ),
            WrongNumber(
                (0.7 * 0.3 / rows) ** 0.5,
                f"That treats the {rows:,} recordings as independent, although one speaker's are "
                "alike.",
                "splits_rows",
            ),
        ],
    )
