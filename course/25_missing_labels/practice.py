"""Practice with selective labels, audits and labels that come late."""

import numpy as np

from evaltutor import plots
from evaltutor.checks import Option, Scenario, Worked, WrongNumber, practice
from evaltutor.worlds.pick import pick


@practice("Recall from a selective log", tolerance=0.01)
def recall_from_two_sources(rng: np.random.Generator) -> Worked:
    percent, by_rule, by_audit = (
        pick(rng, [2, 4, 5, 10]),
        100 * int(rng.integers(2, 7)),
        int(rng.integers(15, 41)),
    )
    rule_hits = round(by_rule * rng.uniform(0.75, 0.95))
    audit_hits, weight = round(by_audit * rng.uniform(0.15, 0.5)), 100 // percent
    caught, total = rule_hits + weight * audit_hits, by_rule + weight * by_audit
    return Worked(
        question=f"Customs officers open every parcel that an old rule flags, and a random {percent}% "
        f"of the others. They find {by_rule} illegal parcels through the rule, of which a new model "
        f"flags {rule_hits}. They find {by_audit} through the random audit, of which it flags "
        f"{audit_hits}.\n\nWhat is your estimate of the new model's recall on all parcels? Give a "
        "number between 0 and 1, to two decimal places.",
        value=caught / total,
        explanation=f"Each audited parcel had a propensity of {percent / 100:g}, so it stands for "
        f"{weight}. That makes {rule_hits} + {weight} × {audit_hits} = {caught:,} true positives, "
        f"among {by_rule} + {weight} × {by_audit} = {total:,} positives.",
        wrong=[
            WrongNumber(
                (rule_hits + audit_hits) / (by_rule + by_audit),
                "You counted each parcel once, so the rule's finds swamp the audit's. Weight "
                "each by 1 / propensity.",
                "ignores_weights",
            ),
            WrongNumber(
                audit_hits / by_audit,
                "That is the recall only on the parcels that the old rule passes over.",
                "unopened_only",
            ),
        ],
    )


@practice("What can the weights do?")
def what_the_log_can_tell(rng: np.random.Generator) -> Scenario:
    known, audit = 1000 * int(rng.integers(3, 9)), pick(rng, ["none", "tiny", "large"])
    few, many = int(rng.integers(3, 7)), int(rng.integers(400, 900))
    story, facts = {
        "none": (
            "No other return is ever checked.",
            "The unflagged returns have a propensity of zero, so overlap fails. No weight can make "
            "the checked rows speak for them.",
        ),
        "tiny": (
            f"It also checks one in 1,000 of the others at random, which has found {few} more.",
            f"Those {few} frauds count 1,000 times each, and speak for all that the rule missed. "
            "Their luck is multiplied too.",
        ),
        "large": (
            f"It also checks one in 10 of the others at random, which has found {many} more.",
            f"Every return had a known chance of a check, and the audit found {many} frauds, so no "
            "handful of rows decides the result.",
        ),
    }[audit]
    claims = [
        (
            "Weighting the checked rows gives it to within a few points.",
            audit == "large",
            "Ask how many of the frauds that the rule misses have been found. The rule's own finds "
            "cannot stand in for them.",
            "weights_without_overlap" if audit == "none" else "counts_rows_not_weights",
        ),
        (
            "Weighting the checked rows gives it, but only very roughly.",
            audit == "tiny",
            "Weights cannot speak for rows that had no chance of a check."
            if audit == "none"
            else "This audit found hundreds of frauds, each with a modest weight.",
            "weights_without_overlap" if audit == "none" else "weights_always_noisy",
        ),
        (
            "No weighting of the checked rows can give an estimate of it.",
            audit == "none",
            "Every return had a known chance of being checked, which is what weighting needs.",
            "needs_every_label",
        ),
        (
            "A random split of the checked rows gives it, without weights.",
            False,
            "A split can draw only from the rows that have labels, so it keeps their bias.",
            "random_split_mends_selection",
        ),
    ]
    return Scenario(
        question="A tax office checks every return that an old rule flags, and has found "
        f"{known:,} frauds that way. {story}\n\nYou want a new model's recall on all returns. What "
        "can these records give you?",
        options=[
            Option(text, facts) if holds else Option(text, why_not, belief)
            for text, holds, why_not, belief in claims
        ],
    )


@practice("Has precision really changed?")
def young_flags_against_old(rng: np.random.Generator) -> Scenario:
    final, wait, age = pick(rng, [40, 50, 60]), pick(rng, [30, 40]), pick(rng, [20, 30])
    days = np.arange(0, 181, 10)
    reported = final * (1 - np.exp(-days / wait))
    usual, change = round(reported[age // 10]), pick(rng, [-1, 0, 1])
    latest = usual + change * int(rng.integers(8, 12))
    points = ", ".join(f"({x}, {y:.0f}%)" for x, y in zip(days, reported, strict=True))

    def plot() -> plots.Picture:
        picture = plots.lines(
            days,
            {"older flags": reported},
            roles=["model"],
            title="How the reports came in for last year's flagged claims",
            xlabel="Days since the claim",
            ylabel="Reported as fraud so far (%)",
            alt="A curve for last year's flagged claims, through these points (days, share "
            f"reported as fraud): {points}.",
        )
        picture.figure.axes[0].set(xticks=days[::2], yticks=np.arange(0, 61, 10))
        picture.figure.axes[0].grid(color="#dddddd")
        return picture

    facts = (
        f"Compare claims of the same age. After {age} days, last year's flags stood at about "
        f"{usual}%, and the recent ones stand at {latest}%."
    )
    hint = f"Many reports are still to come. Read what the older flags showed after {age} days."
    claims = [
        ("It seems to have fallen.", change < 0, "pending_taken_for_negative"),
        ("It seems about the same.", change == 0, "delay_explains_everything"),
        ("It seems to have risen.", change > 0, "misreads_the_delay"),
    ]
    return Scenario(
        question="A model flags insurance claims, and each fraud is reported sooner or later. The "
        f"delays have not changed since last year. Several thousand flagged claims are now {age} days "
        f"old, and {latest}% of them have been reported as frauds. The plot shows last year's "
        "flagged claims.\n\n"
        "How does the model's precision compare with last year's?",
        plot=plot,
        options=[
            Option(text, facts) if holds else Option(text, hint, belief)
            for text, holds, belief in claims
        ],
    )
