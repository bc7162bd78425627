"""Practice with counting mistakes, and with what a test set is for."""

import numpy as np

from evaltutor.checks import Option, Scenario, Worked, WrongNumber, practice
from evaltutor.worlds.pick import pick


@practice("Count the mistakes", tolerance=0.01)
def mistakes_in_two_lists(rng: np.random.Generator) -> Worked:
    y_true, y_pred = rng.integers(2, size=(2, 12))
    misses, alarms = int(np.sum(y_true > y_pred)), int(np.sum(y_true < y_pred))
    places = ", ".join(str(place + 1) for place in np.flatnonzero(y_true != y_pred))
    cancels = "Mistakes in the two directions do not cancel. Each of them counts."
    return Worked(
        question="Here are the facts about twelve patients, and a model's answers. 1 is ill and 0 "
        f"is well.\n\n    y_true = {y_true.tolist()}\n    y_pred = {y_pred.tolist()}\n\n"
        "How many patients did the model get wrong? Give a whole number.",
        value=misses + alarms,
        explanation=f"Counting from 1, the two lists differ at places {places}.",
        wrong=[
            WrongNumber(
                12 - misses - alarms, "That is how many it got right.", "counts_right_answers"
            ),
            WrongNumber(
                misses, "Calling a well patient ill is a mistake too.", "counts_only_misses"
            ),
            WrongNumber(
                alarms, "Calling an ill patient well is a mistake too.", "counts_only_false_alarms"
            ),
            WrongNumber(misses - alarms, cancels, "mistakes_cancel"),
            WrongNumber(alarms - misses, cancels, "mistakes_cancel_reversed"),
        ],
    )


@practice("Which tree for the clinic?")
def tree_for_new_patients(rng: np.random.Generator) -> Scenario:
    depths = [pick(rng, [1, 2]), pick(rng, [4, 5, 6]), pick(rng, [9, 10, 12])]
    training = [int(rng.integers(low, low + 5)) for low in (74, 82, 92)]
    best = int(rng.integers(3))
    tested = [training[0] - int(rng.integers(6, 10)) for _ in depths]
    tested[best] = training[0] + int(rng.integers(3, 6))
    tested[0] = training[0] - 1  # the smallest tree does about as well on new rows as on its own
    rows = "".join(
        f"\n    {depth:>9}  {own:>11}%  {new:>7}%"
        for depth, own, new in zip(depths, training, tested, strict=True)
    )
    beliefs = [
        ("A simple tree cannot memorise, but it can miss a real pattern.", "simplest_is_best"),
        ("A middle size is often best, but only the test set can say.", "middle_is_best"),
        ("Its result on the training set partly measures its memory.", "trusts_training_score"),
    ]
    right = (
        f"It is right about {tested[best]}% of the test set, more than either of the others. Only "
        "the test set stands in for new patients, since no tree has seen it."
    )
    return Scenario(
        question="A clinic fits three decision trees to the same training set, and tries them on "
        "the same large test set. The table gives the share of patients that each gets right."
        f"\n\n    max_depth  training set  test set{rows}\n\n"
        "Which tree should you expect to do best on new patients?",
        options=[
            Option(f"The tree with `max_depth={depth}`.", *([right] if i == best else beliefs[i]))
            for i, depth in enumerate(depths)
        ],
    )
