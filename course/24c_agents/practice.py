"""Practice with an agent's pass rate, reliability and cost."""

import numpy as np

from evaltutor import plots
from evaltutor.checks import Option, Scenario, Worked, WrongNumber, practice
from evaltutor.worlds.pick import pick


@practice("Right both times", tolerance=0.005)
def both_customers_served(rng: np.random.Generator) -> Worked:
    tasks, passes = rng.multinomial(45, [0.25, 0.15, 0.15, 0.2, 0.25]) + 1, np.arange(5)
    pairs = passes * (passes - 1) // 2
    rate = float(tasks @ passes) / 200
    counts = {f"{each} of 4 runs passed": float(tasks[each]) for each in passes}
    listed = " ".join(f"{name}: {count:.0f}." for name, count in counts.items())
    return Worked(
        question="An agent was run four times on each of 50 tasks. Now two customers come with the "
        "same task, which is drawn at random from those.\n\nEstimate, without bias, the chance that "
        "the agent gets it right for both. Give three decimal places.",
        plot=lambda: plots.bars(
            counts,
            roles=["model"] * 5,
            title="The 50 tasks, by how many of their runs passed",
            xlabel="Tasks",
            alt=f"A bar chart of the number of tasks. {listed}",
            number_format="{:.0f}",
        ),
        value=float(tasks @ pairs) / 300,
        explanation="This is pass^2. A task's four runs make six pairs. With two passes, one pair "
        "holds only passes; with three, three pairs do; and with four, all six. So it is "
        f"({tasks[2]} × 1 + {tasks[3]} × 3 + {tasks[4]} × 6) / (50 × 6).",
        wrong=[
            WrongNumber(
                rate**2,
                "You squared the overall pass rate, as if all tasks were equally hard.",
                "pools_the_tasks",
            ),
            WrongNumber(
                float(tasks @ (passes / 4) ** 2) / 50,
                "Squaring a task's pass rate lets one run be picked twice. Count pairs of "
                "different runs.",
                "draws_with_replacement",
            ),
            WrongNumber(
                1 - float(tasks @ pairs[::-1]) / 300,
                "That is pass@2, for which one pass in two is enough.",
                "at_least_one",
            ),
            WrongNumber(tasks[4] / 50, "That is pass^4. Only two runs have to pass.", "every_run"),
        ],
    )


@practice("The pass rate with your own customers", tolerance=0.01)
def pass_rate_for_your_mix(rng: np.random.Generator) -> Worked:
    passed, stopped = rng.integers([20, 70], [50, 90]), rng.integers([12, 0], [25, 5])
    percent = pick(rng, [75, 80, 90])
    shares = np.array([percent, 100 - percent]) / 100
    table = "\n".join(
        f"    {name:<16}{good:>6}{100 - good - cut:>9}{cut:>17}"
        for name, good, cut in zip(["needs action", "needs none"], passed, stopped, strict=True)
    )
    return Worked(
        question="An agent's benchmark has 100 runs on each of two kinds of task.\n\n"
        f"    task            passed   failed   hit step limit\n{table}\n\nOf your customers' "
        f"requests, {percent}% need action. Within each kind they are like the benchmark's, and the "
        "step limit is the same. What pass rate should you expect? Give a number between 0 and 1, to "
        "two decimal places.",
        value=shares @ passed / 100,
        explanation="A run that hits the limit has failed, and stays in the count. Weight each "
        f"slice by its share in use: {shares[0]:g} × {passed[0] / 100:g} + {shares[1]:g} × "
        f"{passed[1] / 100:g}.",
        wrong=[
            WrongNumber(
                passed.mean() / 100,
                "That is the benchmark's own pass rate. Half of its runs need no action, and far "
                "fewer of your requests are like that.",
                "benchmark_mix",
            ),
            WrongNumber(
                shares @ (passed / (100 - stopped)),
                "You left out the runs that hit the limit, which rewards the agent for getting stuck.",
                "forgives_stopped_runs",
            ),
        ],
    )


@practice("The cheapest agent")
def cheapest_agent_overall(rng: np.random.Generator) -> Scenario | None:
    names = ["small", "medium", "large"]
    cents, percents = (
        rng.integers([4, 20, 70], [10, 35, 110]),
        rng.integers([40, 65, 82], [52, 74, 92]),
    )
    repair = pick(rng, [20, 40, 150, 200, 800, 1200])
    totals = cents + repair * (100 - percents) / 100
    best, second, _ = np.argsort(totals)
    if totals[second] < 1.15 * totals[best]:
        return None
    table = "\n".join(
        f"    {name:<8}{percent:>8}%{cost:>16}{100 * cost / percent:>20.0f}"
        for name, percent, cost in zip(names, percents, cents, strict=True)
    )
    beliefs = ["failures_are_free", "splits_the_difference", "pass_rate_alone"]
    options = []
    for place, name in enumerate(names):
        facts = (
            f"A request costs {cents[place]} cents for the run, plus {100 - percents[place]}% of "
            f"{repair:,} for the failures, which is about {totals[place]:.0f} cents."
        )
        options.append(
            Option(f"The {name} agent.", f"{facts} The same sum is higher for both of the others.")
            if place == best
            else Option(f"The {name} agent.", f"{facts} Another agent costs less.", beliefs[place])
        )
    return Scenario(
        question="Each request gets one run of an agent. A run that fails costs a further "
        f"{repair:,} cents to put right.\n\n"
        f"    agent   pass rate   cents per run   cents per success\n{table}\n\n"
        "Which agent has the lowest expected cost for a request?",
        options=options,
    )
