"""Practice with sites, shortcuts and kinds of shift."""

import numpy as np

from evaltutor.checks import Option, Scenario, Worked, WrongNumber, practice
from evaltutor.worlds.pick import pick


@practice("Which AUC copies the use?")
def auc_for_this_use(rng: np.random.Generator) -> Scenario:
    sites, within = int(rng.integers(5, 10)), int(rng.integers(72, 82))
    aucs = {
        ("ordinary folds", "pooled"): within + int(rng.integers(8, 14)),
        ("ordinary folds", "within sites"): within,
        ("sites held out", "pooled"): within + pick(rng, [-4, -3, 3, 4]),
        ("sites held out", "within sites"): within - int(rng.integers(6, 12)),
    }
    use, split, metric = pick(
        rng,
        [
            ("A new factory will use it to rank its own parts", "sites held out", "within sites"),
            ("Each of these factories will rank its own parts", "ordinary folds", "within sites"),
            ("These factories will rank all their parts in one queue", "ordinary folds", "pooled"),
        ],
    )
    about_split = (
        "The model has never met the factory where it will be used, so hold out whole sites."
        if split == "sites held out"
        else "The model will meet only factories that it was trained on, as in ordinary folds."
    )
    about_metric = (
        "Parts from different factories will be compared, as they are in the pooled AUC."
        if metric == "pooled"
        else "Only parts from one factory will be compared, so measure within each site."
    )
    options = []
    for (its_split, its_metric), auc in aucs.items():
        text = f"{auc / 100:.2f} ({its_split}, {its_metric})"
        if its_metric != metric:
            pooling = "pools_sites" if its_split == "ordinary folds" else "pools_held_out_scores"
            belief = pooling if its_metric == "pooled" else "site_must_be_invisible"
            options.append(Option(text, about_metric, belief))
        elif its_split != split:
            belief = "trains_on_tested_hospital" if its_split == "ordinary folds" else "pessimistic"
            options.append(Option(text, about_split, belief))
        else:
            options.append(Option(text, f"{about_split} {about_metric}"))
    return Scenario(
        question=f"A model finds cracks in photographs of parts from {sites} factories, whose "
        "prevalences differ and are steady. You cross-validate it with ordinary folds, and again "
        "with each factory held out in turn. Each time you work out the pooled AUC and the "
        f"within-site AUC.\n\n{use}. Which AUC is the best guide to that use?",
        options=options,
    )


@practice("Which kind of shift?")
def shift_from_counts(rng: np.random.Generator) -> Scenario:
    # A line for each reading, low and high, and a column for each class, healthy and ill.
    before = 100 * rng.integers([[6, 1], [1, 4]], [[10, 3], [3, 7]])
    kind, factor = pick(rng, ["Covariate", "Label", "Concept"]), int(rng.integers(2, 5))
    after = {
        "Covariate": before * [[1], [factor]],
        "Label": before * [1, factor],
        "Concept": before + 50 * factor * np.array([[-1, 1], [1, -1]]),
    }[kind]
    table = "\n".join(
        f"    {name:<9}{old[0]:>7}{old[1]:>6}{new[0]:>12}{new[1]:>6}"
        for name, old, new in zip(["low", "high"], before, after, strict=True)
    )
    chance, look = (
        " and then ".join(f"{each[1, 1] / each.sum(axis=axis)[1]:.0%}" for each in (before, after))
        for axis in (1, 0)
    )
    meanings = {
        "Covariate": "each reading keeps its chance of illness",
        "Label": "each class keeps its mix of readings",
        "Concept": "neither the chances of illness nor the look of the classes stay the same",
    }
    facts = (
        f"The share of high readings that are ill is {chance}, and the share of the ill "
        f"who read high is {look}."
    )
    options = [
        Option(f"{name} shift.", f"{facts} Here {meaning}.")
        if name == kind
        else Option(f"{name} shift.", f"That is when {meaning}. Check both.", "confuses_shifts")
        for name, meaning in meanings.items()
    ]
    options.append(
        Option(
            "No shift.",
            "The mix of patients in the table has changed. To see how, look at the labels as well "
            "as the readings.",
            "stable_inputs_mean_stable_accuracy" if kind == "Concept" else "confuses_shifts",
        )
    )
    return Scenario(
        question="A model predicts an illness from one reading, which is low or high. Here are the "
        "counts of a clinic's patients in two years.\n\n                 last year         this year"
        f"\n    reading  healthy   ill     healthy   ill\n{table}\n\nWhat kind of shift is this?",
        options=options,
    )


@practice("The AUC of the site alone", tolerance=0.01)
def two_site_baseline(rng: np.random.Generator) -> Worked:
    ill, healthy = 10 * int(rng.integers(6, 10)), 10 * int(rng.integers(1, 5))
    wins = ill * (100 - healthy)
    ties = ill * healthy + (100 - ill) * (100 - healthy)
    return Worked(
        question=f"A study has 100 ill patients and 100 healthy ones. The city hospital supplied {ill} "
        f"of the ill and {healthy} of the healthy, and a village clinic supplied the rest. A baseline "
        "gives each patient the prevalence of their site as a score.\n\n"
        "What is its pooled AUC? Give two decimal places.",
        value=(wins + ties / 2) / 10_000,
        explanation=f"There are 10,000 pairs of an ill and a healthy patient. The baseline wins the "
        f"{wins:,} in which the ill one is from the city and the healthy one from the village. It "
        f"ties the {ties:,} from a single site, and each tie counts as half. A model can earn this "
        "much just by recognising the site.",
        wrong=[
            WrongNumber(
                0.5,
                "That is its AUC within a site. The pooled AUC compares patients across sites too.",
                "site_says_nothing",
            ),
            WrongNumber(
                wins / 10_000, "Two patients of one site tie, and a tie is half a win.", "ties_lose"
            ),
            WrongNumber(
                (wins + ties) / 10_000, "You counted a tie as won. It is half a win.", "ties_win"
            ),
        ],
    )
