"""Practice with following the rows through somebody else's code."""

import numpy as np

from evaltutor.checks import Option, Scenario, Worked, WrongNumber, practice
from evaltutor.worlds.pick import pick


@practice("A flaw, or only a slip?")
def follow_the_filter(rng: np.random.Generator) -> Scenario:
    state = pick(rng, ["flaw", "harmless", "filtered"])
    name, percent = pick(rng, ["clean", "kept", "unseen"]), int(rng.integers(30, 50))
    unseen = int(rng.integers(52, 68))
    seen = unseen if state == "harmless" else int(rng.integers(90, 98))
    source = name if state == "filtered" else "table"
    facts = {
        "flaw": f"The score comes from `table`, so `{name}` is only counted. The seen questions "
        f"stay in, and they score {seen - unseen} points higher.",
        "harmless": f"The score comes from `table`, so `{name}` is only counted. But the two kinds "
        "of question score alike, so this number is not biased. Mention the slip all the same.",
        "filtered": f"The score comes from `{name}`, so no seen question reaches it, however well "
        "the model does on those.",
    }[state]
    follow = "Follow the rows. Which table is `rows` taken from?"
    claims = [
        (
            "The seen questions are scored, and they inflate the result.",
            state == "flaw",
            follow if state == "filtered" else "Compare the scores of the two kinds of question.",
            "wrongly_charges_contamination" if state == "filtered" else "charges_without_evidence",
        ),
        (
            "The seen questions are scored, but they do no harm here.",
            state == "harmless",
            follow if state == "filtered" else "Compare the scores of the two kinds of question.",
            "misreads_the_code" if state == "filtered" else "misses_contamination",
        ),
        (
            "The seen questions are left out before the result is taken.",
            state == "filtered",
            f"A comment says only what its author meant to do. {follow}",
            "misses_contamination" if state == "flaw" else "trusts_the_comment",
        ),
    ]
    return Scenario(
        question="A colleague scores a language model that will meet only new questions. The column "
        "`seen` marks those that were in its training corpus.\n\n"
        f'    # Decontaminate\n    {name} = table[~table["seen"]]\n'
        f'    print(len({name}), "questions remain")\n'
        f'    rows = {source}[{source}["was_sent"]]\n    score = rows["right"].mean()\n\n'
        f"Of the 20,000 questions that were sent, {percent}% are seen. A model that had seen "
        f"neither kind would find them equally hard. This model gets {seen}% of the seen questions "
        f"right, and {unseen}% of the rest. What do you find?",
        options=[
            Option(text, facts) if holds else Option(text, why_not, belief)
            for text, holds, why_not, belief in claims
        ],
    )


@practice("Which failed calls count?", tolerance=0.005)
def score_with_failed_calls(rng: np.random.Generator) -> Worked:
    right, wrong, unsent, declined = (
        10 * int(each) for each in rng.integers([40, 10, 6, 6], [70, 25, 20, 20])
    )
    helped = rng.random() < 0.5
    fate = "goes to a person, who always answers it rightly" if helped else "gets no answer at all"
    served, sent = right + declined * helped, right + wrong + declined
    return Worked(
        question=f"In a test of an assistant, {right} questions were answered rightly and {wrong} "
        f"wrongly. The model declined {declined} more. Another {unsent}, a random lot, were never "
        f"sent because the test machine crashed. In use, a question that the model declines {fate}."
        "\n\nWhat share of the users' questions will get a right answer? Give a number between 0 and "
        "1, to three decimal places.",
        value=served / sent,
        explanation="The crash was an accident of the test, so leave those questions out. The model "
        f"will decline in use too, so those stay in, and count as {'right' if helped else 'wrong'}. "
        f"That makes {served} of {sent:,}.",
        wrong=[
            WrongNumber(
                right / (right + wrong),
                "You dropped the declined questions, but users will ask those too.",
                "drops_own_failures",
            ),
            WrongNumber(
                served / (sent + unsent),
                "You counted the unsent questions as wrong. They say nothing about the model.",
                "counts_accidents",
            ),
            WrongNumber(
                (right + declined * (not helped)) / sent,
                "Read again what happens in use to a question that the model declines.",
                "ignores_the_use",
            ),
        ],
    )
