"""Practice with thresholds, costs and promises about recall."""

import numpy as np

from evaltutor import plots
from evaltutor.checks import Option, Scenario, Worked, WrongNumber, practice
from evaltutor.worlds.pick import pick


@practice("Which threshold, and which cost?")
def threshold_and_report(rng: np.random.Generator) -> Scenario:
    tenths, chosen = np.arange(1, 7), pick(rng, [2, 3])
    luckiest, lowest = chosen + pick(rng, [-1, 1]), 5 * int(rng.integers(4, 9))
    validation = lowest + 5 * np.abs(tenths - chosen)
    test = lowest + pick(rng, [10, 15]) + 5 * np.abs(tenths - luckiest)

    def plot() -> plots.Picture:
        picture = plots.lines(
            tenths / 10,
            {"validation set": validation, "test set": test},
            roles=["first", "second"],
            title="The cost of one model's mistakes on two sets of rows",
            xlabel="Threshold",
            ylabel="Cost a pump (euros)",
            alt="At thresholds from 0.1 to 0.6, in steps of 0.1, the costs are "
            f"{validation.tolist()} on the validation set and {test.tolist()} on the test set.",
        )
        picture.figure.axes[0].set(yticks=np.arange(lowest, test.max() + 1, 5))
        picture.figure.axes[0].grid(color="#dddddd")
        return picture

    def plan(tenth: int, costs: np.ndarray) -> str:
        return f"Use {tenth / 10}, and report {costs[tenth - 1]} euros a pump."

    return Scenario(
        question="A model flags pumps for repair, and a miss costs more than a false alarm. The "
        "model was fitted on neither of the two sets in the plot. You must set its threshold, "
        "and report what its mistakes will cost on new pumps.\n\nWhat should you do?",
        plot=plot,
        options=[
            Option(
                plan(chosen, test),
                f"The validation set chooses the threshold, and it is cheapest at {chosen / 10}. "
                "The test set played no part in that choice, so its cost there is a fair "
                "estimate.",
            ),
            Option(
                plan(chosen, validation),
                "That cost comes from the rows that chose the threshold, so it tends to be too "
                "low. A threshold is fitted to data just as a model is.",
                "threshold_is_not_fitting",
            ),
            Option(
                plan(luckiest, test),
                "That lets the test set choose the threshold, and leaves no untouched rows to "
                "judge it.",
                "chooses_on_test",
            ),
            Option(
                plan(5, test),
                "A threshold of 0.5 suits mistakes that cost the same. Both sets show that a "
                "lower one is cheaper, and the validation set is there to choose it.",
                "never_tune",
            ),
        ],
    )


@practice("From costs to a threshold", tolerance=0.005)
def threshold_from_prices(rng: np.random.Generator) -> Worked:
    alarm, miss = 10 * int(rng.integers(3, 20)), 50 * int(rng.integers(2, 13))
    return Worked(
        question="A model gives calibrated probabilities that a lift is about to break down. A "
        f"visit to a sound lift wastes {alarm} euros. A breakdown with no warning costs {miss} "
        "euros more than a visit made in time.\n\nFrom what probability should you send an "
        "engineer? Give three decimal places.",
        value=alarm / (alarm + miss),
        explanation=f"At a probability p, visiting has an expected cost of (1 - p) × {alarm}, and "
        f"leaving has p × {miss}. They are equal at {alarm} / ({alarm} + {miss}).",
        wrong=[
            WrongNumber(0.5, "That suits two mistakes that cost the same.", "cuts_at_half"),
            WrongNumber(
                miss / (alarm + miss),
                "You swapped the costs. The dearer a miss, the lower the threshold.",
                "inverts_formula",
            ),
            WrongNumber(
                alarm / miss,
                "That is the ratio of the costs. Divide by their sum, since a visit is wasted "
                "only when the lift is sound.",
                "ratio_of_costs",
            ),
            WrongNumber(
                alarm / (alarm + 2 * miss),
                "You charged for a miss and also credited each catch, which counts the same "
                "money twice.",
                "credits_catches",
            ),
        ],
    )


@practice("What can you promise?")
def recall_to_promise(rng: np.random.Generator) -> Scenario:
    cracked, sound = int(rng.integers(10, 46)), 100 * int(rng.integers(5, 20))
    supported, one_in = 0.05 ** (1 / cracked), pick(rng, [5, 100, 200, 1000])
    verdict = (
        "That is a safe promise, but the test supports a higher one."
        if one_in > 20
        else "Somewhat worse scanners do it at least one time in twenty, so they are not ruled out."
    )
    return Scenario(
        question=f"With its threshold fixed beforehand, a scanner is tested on {cracked} cracked "
        f"axles and {sound:,} sound ones, all picked at random. It catches every crack. By "
        "custom, we put a result down to luck if it would happen at least one time in "
        "twenty.\n\nWhat is the highest recall that this test lets you promise?",
        options=[
            Option(
                f"About {supported:.1%}.",
                f"A scanner with that recall catches {cracked} in a row one time in twenty, since "
                f"{supported:.3f} to the power {cracked} is about 0.05. So the test cannot rule "
                "it out, but it does rule out anything lower.",
            ),
            Option(
                f"About {one_in ** (-1 / cracked):.1%}.",
                f"A scanner with that recall catches {cracked} in a row one time in {one_in:,}. "
                f"{verdict}",
                "promises_too_little" if one_in > 20 else "promises_too_much",
            ),
            Option(
                "The full 100%.",
                f"That is the recall on these {cracked} cracks. A scanner that misses some can "
                "easily catch so few in a row.",
                "sample_is_truth",
            ),
            Option(
                f"About {0.05 ** (1 / (cracked + sound)):.1%}.",
                f"That counts the sound axles as evidence. Recall rests on the {cracked} cracked "
                "ones alone.",
                "negatives_help_recall",
            ),
            Option(
                "None, as it must be a leak.",
                f"A good scanner can catch {cracked} of {cracked} without any leak, and doing so "
                "does rule out a low recall.",
                "perfect_means_leak",
            ),
        ],
    )
