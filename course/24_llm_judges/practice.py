"""Practice with a judge's biases, their correction, and leaderboards."""

import numpy as np
from scipy.special import expit, logit

from evaltutor import plots
from evaltutor.checks import Option, Scenario, Worked, WrongNumber, practice
from evaltutor.worlds.pick import pick


@practice("Correct the judge", tolerance=0.005)
def win_rate_after_audit(rng: np.random.Generator) -> Worked:
    others = int(rng.integers(52, 72))
    audited = others + pick(rng, [-4, -3, -2, 2, 3, 4])
    for_new, for_old = (int(each) for each in rng.permutation(np.arange(3, 17))[:2])
    bias = for_new - for_old
    return Worked(
        question="An LLM judge compares a new system with an old one. Blinded people also vote on "
        f"300 of the pairs, drawn at random, and agree with the judge on {100 - for_new - for_old}% "
        "of them. Here is the new system's win rate.\n\n"
        f"    judge, on the 8,000 other pairs    {others}%\n"
        f"    judge, on the 300 audited pairs    {audited}%\n"
        f"    people, on the 300 audited pairs   {audited - bias}%\n\n"
        "What win rate does prediction-powered inference estimate? Give a number between 0 and 1, "
        "to two decimal places.",
        value=(others - bias) / 100,
        explanation=f"On the same pairs, the judge gives {audited}% and people give "
        f"{audited - bias}%, so the judge reads too {'high' if bias > 0 else 'low'}. "
        f"{'Subtract' if bias > 0 else 'Add'} the difference to correct its {others}% on the other "
        "pairs. The agreement plays no part in the estimate, since mistakes in opposite "
        "directions cancel.",
        wrong=[
            WrongNumber(
                others / 100,
                "That is the judge's own figure. Many verdicts do not remove its bias.",
                "more_verdicts_mend_bias",
            ),
            WrongNumber(
                (audited - bias) / 100,
                "That uses the people alone. It has no bias, but it leaves out the 8,000 verdicts.",
                "people_alone",
            ),
            WrongNumber(
                (others - for_new - for_old) / 100,
                "You subtracted every disagreement, but some of them favour each system.",
                "disagreement_is_bias",
            ),
            WrongNumber(
                (others + bias) / 100,
                "You corrected in the wrong direction, which doubles the judge's error.",
                "correction_reversed",
            ),
        ],
    )


@practice("The win rate at equal length", tolerance=0.02)
def win_rate_at_equal_length(rng: np.random.Generator) -> Worked:
    level, usual = pick(rng, [0.3, 0.35, 0.4, 0.6, 0.65, 0.7]), pick(rng, [-75, -50, 50, 75])
    words = np.arange(-150, 151, 25)
    slope = rng.uniform(0.008, 0.013)
    rates, at_usual = (expit(logit(level) + slope * each) for each in (words, usual))
    points = ", ".join(f"({x}, {y:.2f})" for x, y in zip(words, rates, strict=True))

    def plot() -> plots.Picture:
        picture = plots.lines(
            words,
            {"the judge": rates},
            roles=["model"],
            title="The new system's win rate, over both orders",
            xlabel="Words in the new answer minus words in the old",
            ylabel="Win rate",
            alt=f"A rising curve through these points (extra words, win rate): {points}.",
            marks={"average pair": usual},
            ylim=(0, 1),
        )
        picture.figure.axes[0].set(xticks=words[::2], yticks=np.linspace(0, 1, 11))
        picture.figure.axes[0].grid(color="#dddddd")
        return picture

    return Worked(
        question=f"A new system's answers are {abs(usual)} words {'longer' if usual > 0 else 'shorter'} "
        "than the old one's on average. An LLM judge sees each pair in both orders, and you fit this "
        "curve to its verdicts.\n\nWhat is the new system's length-controlled win rate? Give a number "
        "between 0 and 1, to within 0.02.",
        plot=plot,
        value=level,
        explanation="Read the curve at 0, where the two answers are equally long and neither can "
        "profit from its length.",
        wrong=[
            WrongNumber(
                at_usual,
                "That is the win rate at the average difference in length. Judging in both orders "
                "does nothing about length.",
                "swap_cures_everything",
            ),
            WrongNumber(
                0.5,
                "Length need not explain the whole result. One system can be ahead at equal length.",
                "length_proves_bias",
            ),
        ],
    )


@practice("Can the rating be trusted?")
def published_variant_rating(rng: np.random.Generator) -> Scenario:
    variants, battles = int(rng.integers(12, 31)), 100 * int(rng.integers(2, 6))
    fresh = rng.random() < 0.5
    source = f"{battles} further battles" if fresh else f"those same {battles} battles"
    facts = (
        "The further battles played no part in the choice, so their luck is as likely to be bad as "
        "good. The rating still needs an error bar."
        if fresh
        else f"The highest of {variants} noisy ratings tends to be one that had good luck. This is "
        "the winner's curse, and the remedy is to rate the chosen variant on fresh battles."
    )
    claims = [
        (
            "It is about right on average, though it has luck in it.",
            fresh,
            "Honest votes make each rating fair by itself, but not the highest of many.",
            "fair_votes_fair_rating",
        ),
        (
            "It tends to be too high, and fresh battles would mend that.",
            not fresh,
            "It already comes from fresh battles. The luck that won the choice does not carry over.",
            "selection_taints_fresh_rows",
        ),
        (
            "It tends to be too high, and a bootstrap would mend that.",
            False,
            "A bootstrap reuses the same battles, so it cannot take any luck out of them.",
            "bootstrap_mends_selection",
        ),
        (
            "It tends to be too high, and the lowest rating would be fair.",
            False,
            "The lowest of many ratings picks out bad luck, and belongs to another variant.",
            "lowest_is_honest",
        ),
    ]
    return Scenario(
        question=f"A company enters {variants} similar variants of its model in an arena, where every "
        f"vote is blinded and honest. After {battles} battles each, it releases the variant with the "
        f"highest rating. The rating that it publishes comes from {source} alone.\n\n"
        "What should you think of that rating?",
        options=[
            Option(text, facts) if holds else Option(text, why_not, belief)
            for text, holds, why_not, belief in claims
        ],
    )
