"""Practice with p-values, power and multiple comparisons."""

import numpy as np
from scipy.stats import binom

from evaltutor import plots
from evaltutor.checks import Option, Scenario, Worked, WrongNumber, practice
from evaltutor.worlds.pick import pick


@practice("Has the promise been shown?")
def best_supplier_verdict(rng: np.random.Generator) -> Scenario | None:
    promise, n, tried = pick(rng, [80, 85, 90]), pick(rng, [200, 500]), pick(rng, [4, 5, 10])
    right = n * promise // 100 + int(rng.integers(4, n // 13))
    p, level = binom.sf(right - 1, n, promise / 100), 0.05 / tried
    if not 0.0001 < p < 0.1 or level / 1.5 < p < level * 1.5:
        return None
    shown = p < level
    facts = (
        f"With {tried} tests, the Bonferroni correction gives each a level of 0.05 / {tried}, "
        f"which is {level:g}. The p-value of {p:.2g} is {'below' if shown else 'above'} that."
    )
    claims = [
        (
            f"The test is good evidence that this model is above {promise}%.",
            shown,
            f"Luck had {tried} tries, so this p-value is not small enough."
            if p < 0.05
            else "This p-value is above 0.05, so it would not be enough even in a single test.",
            "no_correction" if p < 0.05 else "no_test",
        ),
        (
            f"These rows cannot tell whether this model is above {promise}%.",
            not shown,
            f"The p-value is small enough even when all {tried} tests are allowed for.",
            "overcorrects",
        ),
        (
            f"The test is good evidence that this model is not above {promise}%.",
            False,
            "This test can find evidence against the null hypothesis, but never for it.",
            "no_evidence_is_no_effect",
        ),
        (
            f"The chance that this model is not above {promise}% is {p:.2g}.",
            False,
            "A p-value supposes that the null hypothesis is true, and gives the chance of such "
            "data. It is not the chance that the null hypothesis is true.",
            "chance_of_null",
        ),
    ]
    return Scenario(
        question=f"You test the models of {tried} suppliers, each promised to have an accuracy above "
        f"{promise}%. You have decided to keep the chance of any false positive within 5%. The best "
        f"model gets {right} of {n} random rows right, for a one-sided p-value of {p:.2g}.\n\n"
        "What should you conclude?",
        options=[
            Option(text, facts) if holds else Option(text, why_not, belief)
            for text, holds, why_not, belief in claims
        ],
    )


@practice("Read off a p-value", tolerance=0.005)
def p_value_from_bars(rng: np.random.Generator) -> Worked:
    n, promise = int(rng.integers(15, 26)), pick(rng, [70, 75, 80])
    right, null = n - int(rng.integers(2, 5)), binom(n, promise / 100)
    chances = {f"{n - 7} or fewer": null.cdf(n - 7)}
    chances |= {str(count): null.pmf(count) for count in range(n - 6, n + 1)}
    listed = ", ".join(f"{count}: {chance:.3f}" for count, chance in chances.items())
    return Worked(
        question=f"A model is promised to have an accuracy above {promise}%. It gets {right} of {n} "
        f"random rows right. The chart shows the chance of each count if the true accuracy is "
        f"exactly {promise}%.\n\nWhat is the p-value of a one-sided test of the promise? Give three "
        "decimal places.",
        plot=lambda: plots.bars(
            chances,
            roles=["baseline"] * len(chances),
            title=f"Right answers out of {n}, under the null hypothesis",
            xlabel="Chance of that many right answers",
            alt=f"A bar chart of the chance of each count of right answers. {listed}.",
            number_format="{:.3f}",
        ),
        value=null.sf(right - 1),
        explanation="The p-value is the chance, under the null hypothesis, of a result at least as "
        f"good as the one that was seen. Add the bars from {right} to {n}.",
        wrong=[
            WrongNumber(
                null.sf(right),
                f"You left out {right} itself. The tail includes the count that was seen.",
                "leaves_out_observed",
            ),
            WrongNumber(
                null.pmf(right),
                f"That is the chance of exactly {right}. Add every higher count too.",
                "exact_count_only",
            ),
            WrongNumber(
                null.cdf(right),
                "That is the lower tail. It is high counts that speak for the promise.",
                "lower_tail",
            ),
        ],
    )


@practice("Of those that pass", tolerance=0.01)
def weak_among_passed(rng: np.random.Generator) -> Worked:
    good, power = pick(rng, [100, 200, 300, 400]), 10 * int(rng.integers(3, 10))
    weak = 2000 - good
    real, false = good * power // 100, weak // 20
    return Worked(
        question=f"Over the years you test 2,000 models against a promised accuracy. In truth {good} "
        f"of them beat it, and your test has a power of {power}% for those. Each of the others "
        "passes with a chance of 5%.\n\nWhat share of the models that pass do not beat the promise? "
        "Give a number between 0 and 1, to two decimal places.",
        value=false / (real + false),
        explanation=f"On average {real} of the {good} good models pass, and so do {false} of the "
        f"other {weak:,}. So {false} of the {real + false} passes are false positives.",
        wrong=[
            WrongNumber(
                0.05,
                "That is the share of the weak models that pass. The question asks for the share "
                "of the passes that are weak.",
                "gives_false_positive_rate",
            ),
            WrongNumber(
                real / (real + false), "That is the share that do beat it.", "gives_real_share"
            ),
            WrongNumber(
                false / (good + false),
                "You counted every good model as passing. The power says how many do.",
                "ignores_power",
            ),
            WrongNumber(
                5 / (5 + power),
                "That would be right if half of the models were good. Count how many are.",
                "ignores_prevalence",
            ),
        ],
    )
