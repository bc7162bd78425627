"""Practice with stopping rules, guardrail metrics and the size of an A/B test."""

import numpy as np

from evaltutor.checks import Option, Scenario, Worked, WrongNumber, practice
from evaltutor.worlds.pick import pick


@practice("This morning's dashboard")
def dashboard_decision(rng: np.random.Generator) -> Scenario:
    day, half = pick(rng, [8, 12, 16]), int(rng.integers(20_000, 60_000))
    state = pick(rng, ["stop", "early", "unplanned", "mismatch"])
    noise = np.sqrt(half / 2)  # the standard deviation of one group's size under a fair coin
    gap = round(noise * (rng.uniform(7, 10) if state == "mismatch" else rng.uniform(-1, 1)))
    p = int(rng.integers(22, 46) if state in ("early", "unplanned") else rng.integers(3, 11)) / 1000
    plan = (
        "The plan is one test at 0.05, on day 20, though the team looks every morning."
        if state == "unplanned"
        else "The plan is to look every fourth day for 20 days, and to stop at a p-value below 0.0158."
    )
    facts = {
        "stop": "This is a planned look, the p-value is below its level, and the groups' sizes are "
        "as close as a fair coin would make them. Expect the measured lift to be on the high side.",
        "early": f"With five looks, each needs the stricter level, and {p:g} is not below it.",
        "unplanned": "The level of 0.05 holds only for the one planned test. Stopping on any morning "
        "that looks good would give far more false positives.",
        "mismatch": f"The groups differ by {2 * gap:,} visitors, where a fair coin would seldom "
        f"give more than {4 * noise:.0f}. That is a sample ratio mismatch.",
    }[state]
    mismatch = "Look at the numbers of visitors before you trust anything else.", "ignores_mismatch"
    claims = [
        (
            "Stop the test, and name the new model as the winner.",
            state == "stop",
            *(
                mismatch
                if state == "mismatch"
                else ("Being below 0.05 today does not meet this plan.", "stops_at_first_crossing")
            ),
        ),
        (
            "Carry on with the test, and name no winner for now.",
            state in ("early", "unplanned"),
            *(
                mismatch
                if state == "mismatch"
                else ("The plan allows for this look, and its rule is met.", "never_stops_early")
            ),
        ),
        (
            "Distrust the lift, and look for a fault in the log.",
            state == "mismatch",
            "A fair coin easily gives groups that differ by this much.",
            "demands_equal_groups",
        ),
        (
            "Start again, since the early looks have spoiled the data.",
            False,
            "Looking changes no data. The harm comes from stopping at a look that the plan does "
            "not allow for.",
            "looking_spoils_data",
        ),
    ]
    return Scenario(
        question=f"An A/B test assigns visitors by a fair coin. {plan} On day {day}, the log holds "
        f"{half + gap:,} visitors for the old model and {half - gap:,} for the new one. The new "
        f"model is ahead, with a p-value of {p:g}.\n\nWhat should the team do?",
        options=[
            Option(text, facts) if holds else Option(text, why_not, belief)
            for text, holds, why_not, belief in claims
        ],
    )


@practice("Is the guardrail safe?")
def guardrail_verdict(rng: np.random.Generator) -> Scenario | None:
    # In tenths of a point, so that every comparison is exact.
    limit, low = pick(rng, [5, 10, 15]), int(rng.integers(-10, 19))
    high = low + int(rng.integers(5, 22))
    if min(abs(low - limit), abs(high - limit)) < 2 or high <= 0:
        return None
    place = "below" if high < limit else "above" if low > limit else "on both sides of"
    facts = (
        f"Compare the interval with the limit of {limit / 10:.1f}, and not with zero. It lies "
        f"{place} the limit, and the launch needs it to lie wholly below."
    )
    claims = [
        (
            "Launch, since any harm has been shown to be within the limit.",
            high < limit,
            "The interval includes harm beyond the limit, so that has not been ruled out.",
            "no_evidence_is_no_effect" if low <= 0 else "ignores_guardrail",
        ),
        (
            "Hold back, since the harm has been shown to exceed the limit.",
            low > limit,
            "The interval includes values within the limit.",
            "significant_is_large",
        ),
        (
            "Hold back, since the harm could be on either side of the limit.",
            low < limit < high,
            "The whole interval lies on one side of the limit.",
            "always_more_rows",
        ),
    ]
    return Scenario(
        question="A new model clearly raises sales in an A/B test. The guardrail metric is the share "
        "of visitors who ask for a refund, and the shop agreed beforehand to accept a rise of up to "
        f"{limit / 10:.1f} points. The 95% confidence interval for the rise runs from {low / 10:.1f} "
        f"to {high / 10:.1f} points.\n\nWhat should the shop do?",
        options=[
            Option(text, facts) if holds else Option(text, why_not, belief)
            for text, holds, why_not, belief in claims
        ],
    )


@practice("A smaller lift takes longer", tolerance=0.5)
def days_for_smaller_lift(rng: np.random.Generator) -> Worked:
    daily, days, factor = (
        pick(rng, [1000, 2000, 4000]),
        2 * int(rng.integers(1, 6)),
        pick(rng, [3, 4]),
    )
    each = daily * days // 2
    # The lift that gives this size a power of 80%, near a rate of a half.
    lift = factor * round(100 * 2.8 * np.sqrt(0.5 / each) / factor, 1)
    return Worked(
        question=f"A site's A/B test needs about {each:,} visitors in each group to find a lift of "
        f"{lift:.1f} points. The site now wants the same power for a lift of {lift / factor:.1f}. The "
        f"variance of a visitor's result stays about the same. In all, {daily:,} new visitors come "
        "each day, and are split equally.\n\nHow many days will the test take? Give a whole number.",
        value=days * factor**2,
        explanation=f"The size grows with 1 over the square of the lift, so each group needs "
        f"{factor**2} times as many visitors, or {each * factor**2:,}. Each gets {daily // 2:,} a day.",
        wrong=[
            WrongNumber(
                days * factor,
                f"That is {factor} times the visitors, but a standard error falls only with the "
                "square root of their number.",
                "size_in_proportion",
            ),
            WrongNumber(
                days * factor**2 / 2,
                "Each group gets only half of a day's visitors.",
                "fills_one_arm",
            ),
        ],
    )
