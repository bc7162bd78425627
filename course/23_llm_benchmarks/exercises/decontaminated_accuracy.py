# %% [markdown]
# ## Find the leak and take it out
#
# A colleague has searched a model's training corpus for your benchmark, found nothing, and reported a fine accuracy. Mend `decontaminated_accuracy(questions, right, corpus)`, so that it returns the model's accuracy on the questions that did *not* leak.
#
# `questions` is a list of 80 texts. `right` is a numpy array with 1 for each question that the model got right, and 0 otherwise. `corpus` is a list of training documents. Every question is the same instruction of 6 words, followed by 16 made-up words of its own, like this one:
#
# > Answer this question with one word: bako timu rele sono, gapi duva kime lotu, nabe pori sula vegi, moda tiku bena rosi?
#
# A leaked question lies somewhere inside a document. Its capital letters and punctuation have been changed, and so has at most one of its own words. Innocent documents quote the instruction too, and share other words with a question only by chance. Some questions are always clean, so if you have none left, your search flags too much.
#
# The check runs many simulated benchmarks, some with no leak. Your results must be right on average, and close to the truth on each benchmark.
#
# For example, if 30 questions leaked and the model got 20 of the other 50 right, return 0.4.


# %% tags=["starter"]
def decontaminated_accuracy(questions, right, corpus):
    text = " ".join(corpus)
    found = np.array([question in text for question in questions])
    return right[~found].mean()


# %% tags=["solution"]
def decontaminated_accuracy(questions, right, corpus):
    def ngrams(text):
        words = re.findall(r"[a-z0-9]+", text.lower())
        return {tuple(words[i : i + 8]) for i in range(len(words) - 7)}

    seen = set().union(*map(ngrams, corpus))
    found = np.array([bool(ngrams(question) & seen) for question in questions])
    return right[~found].mean()


# %% [markdown] tags=["solution"]
# With n-grams of 6 words, the instruction would flag every question. With 13, the check would miss some copies, because the changed word can leave less than that on each side. Cutting the instruction off first works too. At work, read some flagged questions before you settle on a length, and report how many you removed. The rest stand for new questions only if the leak did not favour easy or hard ones.

# %% tags=["check"]
import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from evaltutor.checks import (
    EVIDENCE,
    Bound,
    Finding,
    NotPassed,
    Probe,
    Repair,
    Setting,
    Trial,
    score_measures,
)
from evaltutor.worlds import LeakedBenchmark
from evaltutor.worlds.leaked_benchmark import INSTRUCTION, N_WORDS

_WORDS = ["".join(letters) for letters in product("bdgklmnprstv", "aeiou", repeat=2)]
_FLAGS_INSTRUCTION = (
    "Your search takes the instruction, which all the questions share, for a leak. Cut its 6 words "
    "off before you search, or compare n-grams that are longer than it."
)


def _benchmark(rng: np.random.Generator, most_leaked: float) -> Trial:
    leaked = most_leaked * rng.uniform(0.6, 1)
    drawn = LeakedBenchmark(leaked, accuracy=rng.uniform(0.2, 0.7)).benchmark(80, rng)
    right = drawn.right & (rng.random(80) < 0.95)  # even a leaked question is sometimes missed
    truth = float(right[~drawn.leaked].mean())
    return Trial((drawn.questions, right.astype(int), drawn.corpus), truth)


def _clean_measures(returned: object, truth: float) -> dict[str, float]:
    """A nan breaks the bounds without ending the check, so that the probe can find its cause."""
    if isinstance(returned, float) and math.isnan(returned):
        return dict.fromkeys(("reported", "error", "distance"), math.nan) | {"truth": truth}
    measures = score_measures(returned, truth)
    if measures["reported"] == 0 and truth > 0.3:
        raise NotPassed(
            f"Your function returned 0 where the truth was {truth:.2f}. If no question was left to "
            "average, your search flags too much, probably the instruction that they all share.",
            "flags_everything",
        )
    return measures


def _planted(
    call: Callable[..., Any],
    rng: np.random.Generator,
    style: Callable[[str], str] = str,
    changed: Sequence[int] = (),
    padding: int = 0,
    quotes: bool = True,
    scattered: bool = False,
) -> float:
    """The answer's result where the last 32 questions leaked, and nothing matches by chance.

    The model got 28 of those right, and 12 of the other 48. The copies have a word replaced at each
    of the places `changed` in turn, and are then put through `style`. Without `quotes`, the
    instruction is nowhere in the corpus.
    """
    words = rng.permutation(_WORDS)
    own, spare = words[: 80 * N_WORDS].reshape(80, N_WORDS), words[80 * N_WORDS :]

    def filler(n_words: int | np.integer) -> str:
        return " ".join(rng.choice(spare, n_words))

    def text(body: Any) -> str:
        return f"{INSTRUCTION} {', '.join(map(' '.join, body.reshape(4, -1)))}?"

    copies = own[48:].copy()
    if changed:
        copies[np.arange(32), np.resize(changed, 32)] = rng.choice(spare, 32)
    bodies = [style(text(copy)) if quotes else " ".join(copy) for copy in copies]
    bodies += [text(rng.choice(spare, N_WORDS)) if quotes else filler(22) for _ in range(48)]
    if scattered:
        bodies[-N_WORDS:] = [" ".join(column) for column in own[12:36].T]
    corpus = [
        f"{filler(1 + rng.integers(padding + 1))}. {body} {filler(1 + rng.integers(padding + 1))}."
        for body in rng.permutation(bodies)
    ]
    right, order = np.repeat([1, 0, 1, 0], [12, 36, 28, 4]), rng.permutation(80)
    returned = call([text(row) for row in own[order]], right[order], corpus)
    return _clean_measures(returned, 0.25)["reported"]


def _is_near(reported: float, expected: float = 0.25) -> bool:
    return abs(reported - expected) < 0.006


def _evidence(kind: str, reported: float) -> str:
    return f"On a benchmark {kind}, you reported {reported:.2f} where the truth was 0.25."


_MEAN = " Return the mean of `right` over the clean questions alone."
_BY_RESULT = {
    40 / 80: (
        "finds_nothing",
        "That is the accuracy on all the questions, so even these copies were not left out. Clean "
        "the questions and the documents in the same way, and look inside every document.",
    ),
    12 / 80: (
        "divides_by_all",
        "That is what one gets by dividing by all the questions, which counts the leaked ones as "
        "wrong." + _MEAN,
    ),
    44 / 80: ("leaked_count_as_right", "That counts the leaked questions as right." + _MEAN),
    28 / 32: ("keeps_the_leaked", "That is the accuracy on the questions that leaked." + _MEAN),
    40 / 48: (
        "keeps_leaked_marks",
        "That is all the right answers, leaked ones too, divided by the number of clean questions."
        + _MEAN,
    ),
    8 / 48: ("assumes_leaked_are_right", "That assumes every leaked question was right." + _MEAN),
    8 / 80: ("subtracts_the_leak", "That is the accuracy minus the share that leaked." + _MEAN),
    32 / 80: ("share_leaked", "That is the share of the questions that leaked." + _MEAN),
    48 / 80: ("share_clean", "That is the share of the questions that are clean." + _MEAN),
    36 / 48: ("error_rate", "That is the share of the clean questions that were wrong." + _MEAN),
}


def _exact_copies(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    if _is_near(reported := _planted(call, rng)):
        return None
    evidence = _evidence("whose leaks were exact copies", reported)
    if _is_near(_planted(call, rng, quotes=False)):
        return Finding(evidence, "flags_everything", _FLAGS_INSTRUCTION)
    if math.isnan(reported):
        cause = (
            "The mean of no questions is nan, which is what one gets when the search flags them "
            "all. Flag a question only if a long run of its own words is in one document."
        )
        return Finding(evidence, "flags_everything", cause)
    for result, (name, cause) in _BY_RESULT.items():
        if _is_near(reported, result):
            return Finding(evidence, name, cause)
    return Finding(evidence, "wrong_on_exact_copies", usual_causes=_CAUSES)


def _one_change(kind: str, name: str, cause: str, **change: Any) -> Probe:
    """Exact copies were handled rightly before this runs, so only the change can be at fault."""

    def test(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
        reported = _planted(call, rng, **change)
        return None if _is_near(reported) else Finding(_evidence(kind, reported), name, cause)

    return Probe(f"a benchmark {kind}", test)


def _repunctuated(text: str) -> str:
    marks = [";", ".", "", "!"]
    return " ".join(word.strip(":,?") + marks[i % 4] for i, word in enumerate(text.split()))


def _changed_words(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    if _is_near(reported := _planted(call, rng, changed=range(N_WORDS))):
        return None
    evidence = _evidence("whose copies differed only in one word", reported)
    at_ends = [_is_near(_planted(call, rng, changed=[place])) for place in (0, N_WORDS - 1)]
    if _is_near(reported, 40 / 80):
        name, cause = "whole_question", "Your search needs every word of the question to match."
    elif all(at_ends):
        name = "run_too_long"
        cause = "Your search needs more unbroken words than a change near the middle leaves."
    else:
        name = "misses_one_end"
        cause = "Your search misses a copy whose changed word is at one end of the question."
    advice = " Flag a question if any one of its 8-grams is in the corpus, the first and last too."
    return Finding(evidence, name, cause + advice)


_CAUSES = (
    "The usual causes are a search that misses some copies or flags clean questions, and averaging "
    "over anything but the clean questions."
)
_BOUNDS = [
    Bound("error", "too_high", EVIDENCE, at_most=0.03, usual_causes=_CAUSES),
    Bound("error", "too_low", EVIDENCE, at_least=-0.03, usual_causes=_CAUSES),
    Bound(
        "distance",
        "does_not_follow_truth",
        "On {setting} you were about right on average, but typically {distance:.3f} from the truth.",
        at_most=0.04,
        usual_causes="The usual causes are removing many of the clean questions too, or an answer "
        "that hardly depends on the data.",
    ),
]

EXERCISE = Repair(
    points=5,
    measure=_clean_measures,
    settings=[
        Setting("benchmarks with many leaks", lambda rng: _benchmark(rng, 0.65), 24, _BOUNDS),
        Setting("benchmarks with no leak", lambda rng: _benchmark(rng, 0), 12, _BOUNDS),
    ],
    probes=[
        Probe("a benchmark whose leaks are exact copies", _exact_copies),
        _one_change(
            "whose copies differed only in their capitals",
            "keeps_capitals",
            "Capital letters hide a copy from your search. Put both the questions and the documents "
            "in lower case before you compare them.",
            style=str.title,
        ),
        _one_change(
            "whose copies differed only in their punctuation",
            "keeps_punctuation",
            "Punctuation hides a copy from your search. Take all of it out of both the questions "
            "and the documents, and compare only the words.",
            style=_repunctuated,
        ),
        Probe("a benchmark whose copies differ in one word", _changed_words),
        _one_change(
            "whose exact copies lay inside longer documents",
            "whole_documents",
            "The text around a copy hides it from your search. Look for the question's words "
            "anywhere in a document, whatever else it holds.",
            padding=40,
        ),
        _one_change(
            "where single words of clean questions turned up in many different documents",
            "ignores_word_order",
            "Your search flags a question because its words occur somewhere in the corpus, as "
            "nearly every word does in a large one. Look for runs of words within one document.",
            scattered=True,
        ),
    ],
    hints=[
        "A copy is never letter for letter. What does it still share with its question?",
        "Compare n-grams of normalised words. They must be longer than the instruction, or every "
        "question is flagged, and short enough to fit on one side of a changed word.",
        "Put every 8-gram of the corpus in one set. Average `right` over the questions that have "
        "no 8-gram in it.",
    ],
)

# %% tags=["answers"]
import re

import numpy as np


def words_of(text):
    return re.findall(r"\w+", text.lower())


def flagged(questions, corpus, n, skip=0, split=words_of):
    text = " ".join(split(" ".join(corpus)))
    own = [split(question)[skip:] for question in questions]
    return np.array(
        [any(" ".join(w[i : i + n]) in text for i in range(len(w) - n + 1)) for w in own]
    )


def search(n, **options):
    def answer(questions, right, corpus):
        return right[~flagged(questions, corpus, n, **options)].mean()

    answer.__name__ = f"runs_of_{n}_{'_'.join(options)}"
    return answer


def shared_words(questions, right, corpus):
    documents = [set(words_of(document)) for document in corpus]
    own = [set(words_of(question)) for question in questions]
    return right[[all(len(w & d) < 0.8 * len(w) for d in documents) for w in own]].mean()


def leaked_count_as_wrong(questions, right, corpus):
    return np.mean(right * ~flagged(questions, corpus, 8))


def words_anywhere(questions, right, corpus):
    seen = set(words_of(" ".join(corpus)))
    return right[[len(set(words_of(question)) - seen) > 1 for question in questions]].mean()


def first_words_of_documents(questions, right, corpus):
    return search(8)(questions, right, [" ".join(each.split()[:30]) for each in corpus])


def first_half(questions, right, corpus):
    return search(8, skip=6)([" ".join(each.split()[:14]) for each in questions], right, corpus)


RIGHT = [search(7), search(11), search(4, skip=6), shared_words]
CAUGHT = {
    "flags_everything": [search(5)],
    "keeps_capitals": [search(8, split=lambda text: re.findall(r"\w+", text))],
    "keeps_punctuation": [search(3, skip=6, split=lambda text: text.lower().split())],
    "whole_question": [search(22)],
    "run_too_long": [search(12), search(9, skip=6)],
    "misses_one_end": [first_half],
    "whole_documents": [first_words_of_documents],
    "ignores_word_order": [words_anywhere],
    "finds_nothing": [lambda questions, right, corpus: right.mean()],
    "divides_by_all": [leaked_count_as_wrong],
    "keeps_the_leaked": [lambda q, right, corpus: right[flagged(q, corpus, 8)].mean()],
}
