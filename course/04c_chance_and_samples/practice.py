"""Practice with samples, luck and the standard error."""

import numpy as np

from evaltutor import plots
from evaltutor.checks import Option, Scenario, Worked, WrongNumber, practice
from evaltutor.worlds.pick import pick


@practice("A bad week, or bad luck?")
def dip_or_luck(rng: np.random.Generator) -> Scenario | None:
    usual, dip = pick(rng, [70, 75, 80, 85]), int(rng.integers(2, 6))
    n = pick(rng, [100, 200, 400, 2500, 4000, 10_000])
    error = np.sqrt(usual * (100 - usual) / n)
    if 1.3 < dip / error < 3.5:
        return None
    luck = dip / error < 2
    facts = (
        f"At a true accuracy of {usual}%, the standard error on {n:,} rows is {error:.2f} points, "
        f"so the dip is {dip / error:.1f} standard errors. About 95% of estimates land within two."
    )
    return Scenario(
        question=f"Over a long time, a model's accuracy has been {usual}%. This week you check "
        f"{n:,} independent cases, picked at random from millions, and it gets {usual - dip}% "
        "right.\n\nWhat can you conclude?",
        options=[
            Option(
                "The dip is too large for luck, so the accuracy has fallen.",
                facts,
                "noise_read_as_change" if luck else None,
            ),
            Option(
                "Luck could easily explain the dip, so this check cannot tell.",
                facts,
                None if luck else "change_read_as_noise",
            ),
            Option(
                "Luck explains the dip, which shows that nothing has changed.",
                "A sample can never show that nothing has changed. A true accuracy of "
                f"{usual - dip}% would fit this result very well.",
                "no_evidence_read_as_proof",
            ),
            Option(
                "Nothing, since you checked so small a share of all the cases.",
                "The standard error depends on how many cases you checked. The size of the "
                "population is not in its formula.",
                "share_of_population",
            ),
        ],
    )


@practice("Read the pile")
def pile_with_more_rows(rng: np.random.Generator) -> Scenario:
    n, truth, factor = pick(rng, [100, 200, 400]), pick(rng, [0.6, 0.7, 0.8]), pick(rng, [4, 5])
    estimates = 100 * rng.binomial(n, truth, size=5000) / n
    error, (low, high) = estimates.std(), np.quantile(estimates, [0.025, 0.975])

    def plot() -> plots.Picture:
        return plots.histograms(
            {f"{n} rows each": estimates},
            roles=["honest"],
            title="One model's accuracy on 5,000 simulated test sets",
            xlabel="Measured accuracy (%)",
            ylabel="Test sets",
            alt=f"A bell-shaped pile centred on {truth:.0%}. About 95% of it lies from {low:.1f}% "
            f"to {high:.1f}%.",
            # Edges fall between the accuracies that can occur, so that each bin holds as many.
            bins=np.arange(np.floor(estimates.min()), estimates.max() + 2) - 50 / n,
        )

    return Scenario(
        question=f"Each test set in the plot has {n} independent rows. Suppose that each had "
        f"{factor**2} times as many.\n\nWhat would the standard error of the accuracy be then?",
        plot=plot,
        options=[
            Option(
                f"About {error / factor:.2f} points.",
                f"About 95% of the pile lies within {2 * error:.1f} points of its centre, so the "
                f"standard error is now about {error:.1f}. With {factor**2} times the rows it is "
                f"divided by {factor}, the square root of {factor**2}.",
            ),
            Option(
                f"About {error / factor**2:.2f} points.",
                f"That divides by {factor**2}. The standard error falls only with the square root "
                "of the number of rows.",
                "forgets_square",
            ),
            Option(
                f"About {error:.2f} points.",
                "That is the standard error now. More rows in each test set make the pile "
                "narrower.",
                "ignores_sample_size",
            ),
            Option(
                f"About {3 * error / factor:.2f} points.",
                "That is about how far the new pile would reach from its centre. The standard "
                "error is a typical distance, about a third of that.",
                "range_for_standard_error",
            ),
        ],
    )


@practice("A test set with copies", tolerance=0.001)
def error_despite_copies(rng: np.random.Generator) -> Worked:
    n, copies = 20 * int(rng.integers(5, 30)), int(rng.integers(2, 6))
    accuracy = pick(rng, [0.6, 0.7, 0.75, 0.8, 0.9])
    spread = np.sqrt(accuracy * (1 - accuracy))
    return Worked(
        question=f"A model gets {accuracy:.0%} right on a test set of {n * copies:,} rows. You "
        f"then find that a slip in the code entered every recording {copies} times. The "
        "recordings themselves are independent.\n\nWhat is the standard error of the accuracy? "
        "Give a number between 0 and 1, to three decimal places.",
        value=spread / np.sqrt(n),
        explanation=f"A copy brings no new evidence, so n is {n}. The standard error is the "
        f"square root of {accuracy} × {1 - accuracy:.2g} / {n}.",
        wrong=[
            WrongNumber(
                spread / np.sqrt(n * copies),
                "You counted each copy as an independent row.",
                "counts_copies",
            ),
            WrongNumber(
                spread,
                "That is the standard deviation of single rows. Divide it by the square root of n.",
                "spread_of_rows",
            ),
            WrongNumber(spread**2 / n, "That is the variance. Take its square root.", "skips_root"),
        ],
    )
