"""Practice with accuracy, baselines and rare positives."""

import numpy as np

from evaltutor.checks import Option, Scenario, Worked, WrongNumber, practice
from evaltutor.worlds.pick import pick


@practice("The score to beat", tolerance=0.001)
def majority_share(rng: np.random.Generator) -> Worked:
    counts = [int(each) for each in rng.integers(40, 900, size=3)]
    total, largest = sum(counts), max(counts)
    return Worked(
        question=f"A model sorts messages to a help desk into three classes. Its test set has "
        f"{counts[0]} about bills (label 0), {counts[1]} about faults (label 1) and {counts[2]} "
        "about deliveries (label 2).\n\nWhat is the accuracy of the majority baseline on this "
        "test set? Give a number between 0 and 1, to three decimal places.",
        value=largest / total,
        explanation=f"The majority baseline always gives the most common label, so it is right "
        f"about {largest} of the {total:,} messages. A useful model should improve on that.",
        wrong=[
            WrongNumber(1 / 3, "That is the accuracy of a random pick.", "one_over_classes"),
            WrongNumber(largest, "That is a count. Accuracy is a share.", "returns_count"),
            WrongNumber(
                1 - largest / total, "That is the share that the baseline gets wrong.", "error_rate"
            ),
        ],
    )


@practice("How many alerts?", tolerance=1)
def alerts_raised(rng: np.random.Generator) -> Worked:
    n, percent = 10_000 * int(rng.integers(1, 9)), int(rng.integers(1, 7))
    caught, false = 5 * int(rng.integers(12, 20)), int(rng.integers(2, 13))
    frauds = n * percent // 100
    catches, alarms = frauds * caught // 100, (n - frauds) * false // 100
    return Worked(
        question=f"A bank screens {n:,} payments, of which {percent}% are frauds. Its detector has "
        f"a true positive rate of {caught}% and a false positive rate of {false}%.\n\n"
        "How many payments will it flag, on average? Give a whole number.",
        value=catches + alarms,
        explanation=f"It flags {caught}% of the {frauds:,} frauds, which is {catches:,}, and "
        f"{false}% of the {n - frauds:,} honest payments, which is {alarms:,}. Add the two.",
        wrong=[
            WrongNumber(catches, "You left out the false alarms.", "checks_only_catches"),
            WrongNumber(alarms, "You left out the catches.", "checks_only_false_alarms"),
            WrongNumber(frauds + alarms, "A missed fraud raises no flag.", "checks_misses_too"),
            WrongNumber(
                catches + n * false // 100,
                "You applied the false positive rate to every payment. Only an honest one can be "
                "a false alarm.",
                "rate_of_all_rows",
            ),
        ],
    )


@practice("Accurate, or useful?")
def detector_or_nothing(rng: np.random.Generator) -> Scenario | None:
    faulty, price = int(rng.integers(60, 200)), pick(rng, [2, 3, 5, 10])
    catches, alarms = int(faulty * rng.uniform(0.5, 0.9)), int(rng.integers(20, 600))
    saving, lead = price * catches - alarms, catches - alarms
    if min(abs(saving), abs(lead)) < 15:
        return None
    facts = (
        f"Flagging nothing makes {faulty} mistakes, which cost {price * faulty:,}. The detector "
        f"makes {faulty - lead} mistakes: {faulty - catches} misses and {alarms} false alarms, "
        f"which cost {price * faulty - saving:,}."
    )
    # Each claim, whether it holds, and the belief of someone who picks it when it does not.
    claims = [
        ("more accurate, and it costs less", lead > 0, "ignores_prevalence"),
        ("less accurate, but it costs less", lead < 0 < saving, "miscounts_mistakes"),
        (
            "less accurate, and it costs more",
            saving < 0,
            "must_beat_majority_accuracy" if lead < 0 else "miscounts_mistakes",
        ),
    ]
    return Scenario(
        question=f"Of 10,000 parts, {faulty} are faulty. A detector flags {catches} of those, and "
        f"{alarms} sound parts too. A missed fault costs {price}, a false alarm costs 1, and a "
        "right answer costs nothing.\n\nHow does the detector compare with flagging nothing?",
        options=[
            Option(f"It is {claim}.", facts)
            if holds
            else Option(f"It is {claim}.", "Count each side's mistakes, then price them.", belief)
            for claim, holds, belief in claims
        ],
    )
