"""Practice with the parts of a RAG system, faithfulness and an imperfect judge."""

import numpy as np

from evaltutor import plots
from evaltutor.checks import Option, Scenario, Worked, WrongNumber, practice
from evaltutor.worlds.pick import pick


@practice("Which part loses more?")
def weak_part_from_ablations(rng: np.random.Generator) -> Scenario | None:
    recall, closed = int(rng.integers(55, 80)), int(rng.integers(12, 30))
    gold = pick(rng, [55, 65, 88, 90]) + int(rng.integers(6))
    # The questions that the retriever finds are a little easier than the rest.
    real = round((recall * (gold + 3) + (100 - recall) * 0.8 * closed) / 100)
    retrieval, rest = gold - real, 100 - gold
    if max(retrieval, rest) < 2 * min(retrieval, rest):
        return None
    accuracies = {"Closed-book run": closed, "End to end": real, "Gold-passage run": gold}
    listed = " ".join(f"{name}: {value}%." for name, value in accuracies.items())
    facts = (
        f"Perfect retrieval takes the accuracy from {real}% to {gold}%, which is {retrieval} points. "
        f"The other {rest} points are lost even with the gold passage."
    )
    claims = [
        (
            "In finding the right passage to give to the generator.",
            retrieval > rest,
            "Not every missed passage is a lost answer. The gold-passage run shows what finding "
            "them all would add, and how much would still be wrong.",
            "every_miss_is_a_lost_answer",
        ),
        (
            "In getting the right answer out of the right passage.",
            rest > retrieval,
            "The gold-passage run gets few answers wrong. Most of the loss comes before that step.",
            "blames_the_generator",
        ),
        (
            "In what the generator remembers from its training.",
            False,
            "The closed-book run is only a baseline. The system is meant to look its facts up.",
            "closed_book_is_a_target",
        ),
    ]
    return Scenario(
        question="A RAG system answers questions about a company's own rules. Its retriever has a "
        f"recall@3 of {recall}%. The chart shows three runs on the same answerable questions.\n\n"
        "Where does the system lose the most accuracy?",
        plot=lambda: plots.bars(
            {name: value / 100 for name, value in accuracies.items()},
            roles=["baseline", "model", "other_model"],
            title="Three runs on the same questions",
            xlabel="Accuracy",
            alt=f"A bar chart of accuracies. {listed}",
            number_format="{:.0%}",
        ),
        options=[
            Option(text, facts) if holds else Option(text, why_not, belief)
            for text, holds, why_not, belief in claims
        ],
    )


@practice("Faithful, or correct?", tolerance=0.005)
def faithfulness_from_counts(rng: np.random.Generator) -> Worked:
    good, stale, lucky, invented, declined = (
        int(each) for each in rng.integers([80, 5, 5, 15, 20], [160, 30, 30, 50, 70])
    )
    faithful, given = good + stale, good + stale + lucky + invented
    return Worked(
        question="Experts sort all the replies of a RAG system.\n\n"
        f"    supported by the passages, and correct   {good:>4}\n"
        f"    supported by the passages, but wrong     {stale:>4}\n"
        f"    not supported, but correct               {lucky:>4}\n"
        f"    not supported, and wrong                 {invented:>4}\n"
        f"    declined to answer                       {declined:>4}\n\n"
        "What is its faithfulness? Give a number between 0 and 1, to three decimal places.",
        value=faithful / given,
        explanation=f"An answer is faithful if the passages support it, whether or not it is correct. "
        f"That makes {faithful} of the {given} answers given. Report the abstentions beside it.",
        wrong=[
            WrongNumber(
                (good + lucky) / given,
                "That is the share of the answers that are correct. A lucky guess is not faithful, "
                "and an answer from an outdated passage is.",
                "correct_as_faithful",
            ),
            WrongNumber(
                (faithful + declined) / (given + declined),
                "You counted abstentions as faithful, so a system that never answered would be perfect.",
                "abstention_as_faithful",
            ),
            WrongNumber(
                faithful / (given + declined),
                "You divided by all the questions. Divide by the answers given.",
                "abstention_as_unfaithful",
            ),
        ],
    )


@practice("Behind the pass rate", tolerance=0.01)
def faithfulness_behind_pass_rate(rng: np.random.Generator) -> Worked:
    recall, specificity = pick(rng, [90, 92, 95, 98]), pick(rng, [55, 60, 65, 70, 75])
    floor = 100 - specificity
    passed = round(floor + (recall - floor) * rng.uniform(0.3, 0.8))
    return Worked(
        question=f"A judge passes {recall}% of faithful answers, and fails {specificity}% of "
        f"hallucinations. Suppose that both figures hold for a new system, of whose answers it passes "
        f"{passed}%.\n\nWhat is that system's faithfulness? Give a number between 0 and 1, to two "
        "decimal places.",
        value=(passed - floor) / (recall - floor),
        explanation=f"The judge would pass {floor}% if no answer were faithful, and {recall}% if all "
        f"were. The pass rate is {passed - floor} points along that range of {recall - floor}. "
        "Dividing one by the other is the Rogan-Gladen correction.",
        wrong=[
            WrongNumber(
                passed / 100,
                "That is the pass rate, which includes the hallucinations that the judge missed.",
                "trusts_the_judge",
            ),
            WrongNumber(
                (passed - floor) / 100,
                "That is how far the pass rate is above its lowest value. Divide by its whole range.",
                "forgets_to_divide",
            ),
            WrongNumber(
                (passed - specificity) / (recall - specificity),
                f"The judge fails {specificity}% of the hallucinations, so it passes {floor}%.",
                "specificity_as_false_positive_rate",
            ),
            WrongNumber(
                (recall - passed) / (recall - floor),
                "That is the share of the answers that are hallucinations.",
                "other_class",
            ),
        ],
    )
