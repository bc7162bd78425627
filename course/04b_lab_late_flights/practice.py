"""Practice with deciding whether a model is worth its fee."""

import numpy as np

from evaltutor.checks import Option, Scenario, practice
from evaltutor.worlds.pick import pick


@practice("Is the model worth its fee?")
def cheapest_of_three_plans(rng: np.random.Generator) -> Scenario | None:
    late, miss, fee = (
        pick(rng, [200, 250, 300]),
        pick(rng, [15, 20, 25, 50, 60, 80]),
        pick(rng, [1, 2, 3]),
    )
    misses, alarms = 10 * int(rng.integers(3, 10)), 10 * int(rng.integers(15, 35))
    mistakes = miss * misses + 10 * alarms
    model, everyone, nobody = mistakes + 1000 * fee, 10 * (1000 - late), miss * late
    best, second, _ = sorted([model, everyone, nobody])
    if second - best < 300 or mistakes >= min(everyone, nobody):
        return None
    facts = (
        f"For 1,000 flights, flagging none costs {nobody:,} dollars and flagging all costs "
        f"{everyone:,}. The model's mistakes cost {mistakes:,}, or {model:,} with the fee."
    )
    plans = [
        ("Pay for the model, and follow its flags.", model, "ignores_fee"),
        ("Use no model, and flag every flight.", everyone, "swaps_costs"),
        ("Use no model, and flag no flight.", nobody, "accuracy_ignores_costs"),
    ]
    return Scenario(
        question=f"Of every 1,000 flights, {late} are late. On held-out days, a model at its best "
        f"threshold misses {misses} of those and raises {alarms} false alarms. A miss costs "
        f"{miss} dollars, a false alarm costs 10, and a right prediction costs nothing. The "
        f"model's fee is {1000 * fee:,} dollars for 1,000 flights.\n\nWhich plan is cheapest?",
        options=[
            Option(plan, facts)
            if cost == best
            else Option(
                plan,
                f"All told, that costs {cost:,} dollars for 1,000 flights, and another plan costs "
                f"{best:,}.",
                "forgets_flagging_all" if best == everyone else belief,
            )
            for plan, cost, belief in plans
        ],
    )


@practice("Which AUC will the manager get?")
def auc_for_the_manager(rng: np.random.Generator) -> Scenario:
    column, in_time = pick(
        rng,
        [
            ("the minutes by which the flight left late", False),
            ("the minutes that the flight spent in the air", False),
            ("the scheduled hour of departure", True),
            ("the weather forecast issued two days before the flight", True),
        ],
    )
    without = int(rng.integers(58, 66)) / 100
    with_it, overfit = without + int(rng.integers(5, 9)) / 100, int(rng.integers(10, 15)) / 100
    usable, other = (with_it, without) if in_time else (without, with_it)
    timing = f"The column is {'already' if in_time else 'not yet'} known on the evening before."
    trained = "That was measured on the rows that the model was fitted on, so it is too high."
    return Scenario(
        question="A car service needs its warnings of late flights on the evening before. You "
        f"fit a model with and without one column, {column}, and measure the AUC. All the other "
        "columns are known in time.\n\n                  training days   held-out days\n    with "
        f"it       {with_it + overfit:.2f}            {with_it:.2f}\n    without it    "
        f"{without + overfit:.2f}            {without:.2f}\n\nWhat AUC should the service expect "
        "from the better model that it can really use?",
        options=[
            Option(
                f"About {usable:.2f}.",
                f"{timing} So take the model {'with' if in_time else 'without'} it, on the "
                "held-out days.",
            ),
            Option(
                f"About {other:.2f}.",
                f"{timing} "
                f"{'There is no reason to drop it.' if in_time else 'A model that needs it cannot run then.'}",
                "drops_usable_column" if in_time else "uses_leaking_column",
            ),
            Option(f"About {with_it + overfit:.2f}.", trained, "scores_training_rows"),
            Option(f"About {without + overfit:.2f}.", trained, "scores_training_rows"),
        ],
    )
