"""Practice with ranking metrics, and with comparing two rankers."""

import numpy as np

from evaltutor.checks import Option, Scenario, Worked, WrongNumber, practice
from evaltutor.worlds.pick import pick


@practice("Which metric suits the list?")
def metric_for_the_list(rng: np.random.Generator) -> Scenario:
    k = pick(rng, [5, 10, 20])
    # Each metric, a use that calls for it, what it measures, and the belief behind misusing it.
    metrics = [
        (
            "MRR",
            "A mechanic reads the results from the top, and stops at the first relevant one",
            "looks only at the rank of the first relevant item",
            "first_hit_is_enough",
        ),
        (
            f"Recall@{k}",
            f"A slower model reads the top {k}, in any order. It should see as large a share of "
            "each query's relevant pages as possible",
            "is the share of the relevant items that make the cutoff, in any order",
            "ignores_order",
        ),
        (
            f"NDCG@{k}",
            f"Readers skim one screen of {k} results. Some relevant pages are much better than "
            "others, and the best should come first",
            "rewards better items more, and most of all near the top, down to the cutoff",
            "richest_metric",
        ),
        (
            "MAP",
            "An inspector needs every relevant page, each as much as the next. She reads down the "
            "list until she has them all, and wants them early",
            "rewards putting all of the relevant items early, however far down the list they are",
            "avoids_cutoff",
        ),
    ]
    right, use, *_ = pick(rng, metrics)
    return Scenario(
        question=f"A search engine ranks the pages of some repair manuals. {use}.\n\n"
        "Which metric is closest to that use?",
        options=[
            Option(f"{name}.", f"{name} {meaning}. That suits this use.")
            if name == right
            else Option(f"{name}.", f"{name} {meaning}. This list is used in another way.", belief)
            for name, _, meaning, belief in metrics
        ],
    )


def _dcg(gains: np.ndarray) -> float:
    return float(np.sum(gains / np.log2(np.arange(len(gains)) + 2)))


@practice("NDCG by hand", tolerance=0.01)
def ndcg_of_six(rng: np.random.Generator) -> Worked:
    grades = rng.permutation([0, 0, 1, *rng.integers(1, 4, size=2), 3])
    top, ideal = grades[:3], np.sort(grades)[::-1]
    earned, most = _dcg(top), _dcg(ideal[:3])
    return Worked(
        question="A query has six items. Here are their relevance grades, in the order in which a "
        f"ranker lists them.\n\n    {grades.tolist()}\n\nThe gain is the grade, and the discounts at "
        "ranks 1, 2 and 3 are 1, 0.63 and 0.5. What is the NDCG@3? Give two decimal places.",
        value=earned / most,
        explanation=f"The top three, {top.tolist()}, have a DCG of {earned:.2f}. The ideal order of "
        f"all six begins {ideal[:3].tolist()}, which has {most:.2f}. Divide the first by the second.",
        wrong=[
            WrongNumber(
                earned / _dcg(np.sort(top)[::-1]),
                "You sorted only the top three, which forgives the ranker for the good items that "
                "it left out. The ideal order sorts all six.",
                "ideal_from_top",
            ),
            WrongNumber(
                earned / _dcg(ideal), "Cut the ideal order at rank 3 as well.", "ideal_not_cut"
            ),
            WrongNumber(
                earned, "That is the DCG. Divide it by that of the ideal order.", "not_normalised"
            ),
        ],
    )


@practice("The margin of error of a lead", tolerance=0.001)
def margin_over_queries(rng: np.random.Generator) -> Worked:
    queries, items = pick(rng, [25, 36, 64, 100]), pick(rng, [25, 50, 100])
    spread, paired = int(rng.integers(18, 26)) / 100, int(rng.integers(6, 15)) / 100
    return Worked(
        question=f"Two rankers answer the same {queries} queries, each with {items} graded items. "
        f"From query to query, each ranker's NDCG has a standard deviation of {spread:.2f}, and the "
        f"difference between the two has one of {paired:.2f}.\n\nWhat is the margin of error, at 1.96 "
        "standard errors, of one ranker's lead in mean NDCG? Give three decimal places.",
        value=1.96 * paired / np.sqrt(queries),
        explanation=f"Each query gives one difference, so the sample size is {queries}. The margin "
        f"is 1.96 × {paired:.2f}, divided by the square root of {queries}.",
        wrong=[
            WrongNumber(
                1.96 * paired / np.sqrt(queries * items),
                "You counted every grade as a piece of evidence. The grades of one query make a "
                "single NDCG, so the sample size is the number of queries.",
                "counts_items",
            ),
            WrongNumber(
                1.96 * spread * np.sqrt(2 / queries),
                "That treats the rankers as if they had answered different queries. Use the "
                "differences, in which their shared luck cancels.",
                "unpaired",
            ),
            WrongNumber(
                1.96 * spread / np.sqrt(queries),
                "That is the margin of one ranker's own NDCG. Use the differences.",
                "needlessly_wide",
            ),
            WrongNumber(
                paired / np.sqrt(queries),
                "That is the standard error. Multiply it by 1.96.",
                "one_standard_error",
            ),
        ],
    )
