"""Practice with promises about the coverage of prediction intervals."""

import numpy as np

from evaltutor import plots
from evaltutor.checks import Option, Scenario, practice
from evaltutor.worlds.pick import pick


@practice("Can the promise be signed?")
def promise_for_some_hours(rng: np.random.Generator) -> Scenario:
    busy, quiet = [pick(rng, [6, 7]), pick(rng, [16, 17])], [1, 2, 11, 12, 21]
    wobble = rng.integers(-2, 3, size=24)
    coverage = 96 + wobble - wobble.mean()
    for start in busy:
        coverage[start : start + 3] -= 24  # which leaves an average of 90
    kept = pick(rng, [True, False])
    first = pick(rng, quiet if kept else busy)
    theirs = coverage[first : first + 3].mean()

    def plot() -> plots.Picture:
        picture = plots.lines(
            np.arange(24),
            {"one margin\nfor all hours": coverage},
            roles=["model"],
            title="Coverage on many held-out days",
            xlabel="Hour of the day",
            ylabel="Coverage (%)",
            alt="For the hours from 0 to 23, the coverages in per cent are "
            f"{[round(each) for each in coverage]}.",
            ylim=(60, 100),
        )
        picture.figure.axes[0].set(xticks=np.arange(0, 24, 2))
        picture.figure.axes[0].grid(color="#dddddd")
        return picture

    facts = (
        f"The promise is about the hours from {first} to {first + 2} alone, and there the "
        f"coverage is about {theirs:.0f}%."
    )
    return Scenario(
        question="A city publishes estimates of hourly rentals, with one margin that covers 90% "
        f"of all hours. Its planners use only the hours from {first} to {first + 2}, both "
        "included. They want a promise that the coverage in their hours is at least "
        "85%.\n\nShould the city sign it, and why?",
        plot=plot,
        options=[
            Option(
                "Sign, because the coverage in their hours is high enough.",
                facts,
                None if kept else "misreads_coverage",
            ),
            Option(
                "Refuse, because the coverage in their hours is too low.",
                facts,
                "misreads_coverage" if kept else None,
            ),
            Option(
                "Sign, because 90% overall guarantees 85% in any hours.",
                "The guarantee is for all hours together. The plot shows hours that are far "
                "below 85%.",
                "marginal_for_conditional",
            ),
            Option(
                "Refuse, because one margin can never serve a slice.",
                "One margin guarantees nothing for a slice, but it may still cover it well. "
                "Measure the coverage there.",
                "never_trusts_one_margin",
            ),
        ],
    )


@practice("Which residuals set the margin?")
def residuals_for_the_margin(rng: np.random.Generator) -> Scenario:
    overall, for_planners = int(rng.integers(40, 70)), pick(rng, [True, False])
    planners = round(overall * rng.uniform(1.5, 1.9))
    trained = [round(0.35 * each) for each in (overall, planners)]
    right, other = (planners, overall) if for_planners else (overall, planners)
    hours = "the planners' hours" if for_planners else "all hours together"
    too_small = "The forest was fitted on those days, so its residuals there are too small."
    return Scenario(
        question="A forest estimates the hourly rentals of days whose records were lost. The "
        "table gives the 0.9 quantile of its absolute residuals, in "
        "rentals.\n\n                    all hours   planners' hours\n    training days   "
        f"{trained[0]:<12}{trained[1]}\n    held-out days   {overall:<12}{planners}\n\nWhich "
        f"margin will have a coverage close to 90% over {hours} on the lost days?",
        options=[
            Option(
                f"About {right} rentals.",
                "The lost days are new to the forest, as the held-out days are. Take the "
                f"residuals of {hours} on those.",
            ),
            Option(
                f"About {other} rentals.",
                "That suits all hours together. The planners' hours have larger residuals, so it "
                "covers too few of them.",
                "one_margin_for_all",
            )
            if for_planners
            else Option(
                f"About {other} rentals.",
                "That suits the planners' hours. Over all hours it is wider than 90% needs.",
                "needlessly_wide",
            ),
            *(
                Option(f"About {each} rentals.", too_small, "residuals_of_training_rows")
                for each in trained
            ),
        ],
    )
