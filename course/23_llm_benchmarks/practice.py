"""Practice with contamination and pass@k."""

from math import comb

import numpy as np

from evaltutor import plots
from evaltutor.checks import Option, Scenario, Worked, WrongNumber, practice
from evaltutor.worlds.pick import pick


@practice("A leak, or harder questions?")
def leak_or_harder_questions(rng: np.random.Generator) -> Scenario:
    vendor, older, drop = (int(each) for each in rng.integers([72, 58, 10], [86, 68, 18]))
    cause = pick(rng, ["leak", "harder", "neither"])
    vendor_fresh = vendor - drop * (cause != "neither") + int(rng.integers(-1, 2))
    older_fresh = older - drop * (cause == "harder") + int(rng.integers(-1, 2))
    accuracies = {
        "Vendor's model, benchmark": vendor / 100,
        "Vendor's model, fresh": vendor_fresh / 100,
        "Older model, benchmark": older / 100,
        "Older model, fresh": older_fresh / 100,
    }
    listed = " ".join(f"{name}: {value:.0%}." for name, value in accuracies.items())
    facts = {
        "leak": "Only the vendor's model drops. Harder questions would have lowered the older "
        "model too, so this points to contamination.",
        "harder": "Both models drop by about as much. The older one cannot have seen the "
        "benchmark, so harder questions are enough to explain it.",
        "neither": "Neither model moves by more than luck would explain, so the vendor's result "
        "holds up on questions that it cannot have seen.",
    }[cause]
    claims = [
        (
            "Contamination has raised the vendor's result on the benchmark.",
            cause == "leak",
            "That would show as a clearly larger drop for the vendor than for the older model.",
            "drop_proves_leak" if cause == "harder" else "public_means_leaked",
        ),
        (
            "The fresh questions are harder, and there is no sign of a leak.",
            cause == "harder",
            "Harder questions would lower the older model's accuracy, and it has held.",
            "drop_means_harder",
        ),
        (
            "The two sets are about as hard, and there is no sign of a leak.",
            cause == "neither",
            "The vendor's model drops by far more than luck would explain. Something caused that.",
            "drop_is_luck",
        ),
        (
            "The vendor's search rules out a leak, whatever the chart shows.",
            False,
            "An overlap check finds close copies only. A reworded copy slips through.",
            "no_overlap_no_leak",
        ),
    ]
    return Scenario(
        question="A vendor found no 13-gram of a public benchmark in its training corpus. You write "
        "fresh questions in the same style. You put both sets to the vendor's model, and to an older "
        "one that was trained before the benchmark's questions were written. Each accuracy has a "
        "margin of error of about 2 points.\n\nWhich reading fits the results best?",
        plot=lambda: plots.bars(
            accuracies,
            roles=["model", "model", "other_model", "other_model"],
            title="Two models on two sets of questions",
            xlabel="Accuracy",
            alt=f"A bar chart of accuracies. {listed}",
            number_format="{:.0%}",
        ),
        options=[
            Option(text, facts) if holds else Option(text, why_not, belief)
            for text, holds, why_not, belief in claims
        ],
    )


@practice("One try, or ten?")
def tries_for_the_product(rng: np.random.Generator) -> Scenario:
    varied, steady = pick(rng, [("A", "B"), ("B", "A")])
    one, ten = int(rng.integers(32, 45)), int(rng.integers(78, 90))
    results = {varied: (one, ten), steady: (one + int(rng.integers(10, 18)), ten - 14)}
    table = "\n".join(f"    {name}{a:>12}%{b:>9}%" for name, (a, b) in sorted(results.items()))
    checked = rng.random() < 0.5
    use = (
        "Your product samples ten answers, runs tests that tell right code from wrong, and shows an "
        "answer that passes if there is one."
        if checked
        else "Your product can sample ten answers, but nothing in it can tell right code from "
        "wrong, and it shows just one."
    )
    facts = (
        "The tests pick out a right try whenever there is one, so the user gets pass@10."
        if checked
        else "Pass@10 needs something that recognises the right try. An unchecked answer gets pass@1."
    )
    claims = [
        (
            f"Model {varied}, since its pass@10 is the higher.",
            checked,
            "A right answer among ten is no help if nothing can pick it out.",
            "assumes_a_checker",
        ),
        (
            f"Model {steady}, since its pass@1 is the higher.",
            not checked,
            "This product is not limited to one try, because its tests find the right one.",
            "one_try_only",
        ),
        (
            f"Model {varied}, since a random one of its ten will do.",
            False,
            "A try that is picked at random is right just as often as a single try.",
            "random_pick_helps",
        ),
        (
            f"Model {steady}, since the other's leap suggests a leak.",
            False,
            "Varied tries are enough to raise pass@k. A leap is no evidence of contamination.",
            "leap_means_leak",
        ),
    ]
    return Scenario(
        question="Two models write code for thousands of your own requests.\n\n"
        f"    model   pass@1   pass@10\n{table}\n\n{use} Which model will show users right code more "
        "often, and why?",
        options=[
            Option(text, facts) if holds else Option(text, why_not, belief)
            for text, holds, why_not, belief in claims
        ],
    )


@practice("Pass@k by hand", tolerance=0.005)
def pass_at_two(rng: np.random.Generator) -> Worked:
    n = int(rng.integers(4, 7))
    right = rng.integers(0, n + 1, size=3)
    passing = [comb(n, 2) - comb(n - count, 2) for count in right]
    return Worked(
        question=f"You sample {n} answers to each of three questions. The numbers of right answers "
        f"are {right[0]}, {right[1]} and {right[2]}.\n\nEstimate pass@2 from these answers, without "
        "bias. Give a number between 0 and 1, to three decimal places.",
        value=sum(passing) / (3 * comb(n, 2)),
        explanation=f"Each question has {comb(n, 2)} pairs of answers. The numbers of pairs that hold "
        f"a right one are {passing[0]}, {passing[1]} and {passing[2]}. Average the three shares.",
        wrong=[
            WrongNumber(
                float(np.mean(1 - (1 - right / n) ** 2)),
                "That lets the same sampled answer be picked twice. Count pairs of different ones.",
                "draws_with_replacement",
            ),
            WrongNumber(
                1 - (1 - right.mean() / n) ** 2,
                "That treats all questions as equally hard. Work out each one, and then average.",
                "pools_the_questions",
            ),
            WrongNumber(right.mean() / n, "That is pass@1.", "one_try_only"),
            WrongNumber(
                float(np.mean(right > 0)),
                f"That allows all {n} tries, and pass@2 allows two.",
                "uses_every_sample",
            ),
        ],
    )
