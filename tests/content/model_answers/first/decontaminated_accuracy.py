"""Model-written answers to decontaminated_accuracy, from its statement alone."""

import re
from collections import defaultdict

import numpy as np


def _words(text):
    return re.findall(r"[a-z0-9]+", text.lower())


def _words_with_punctuation(text):
    return text.lower().split()


def _ngrams(words, n):
    return {tuple(words[i : i + n]) for i in range(len(words) - n + 1)}


def _found(questions, corpus, n, tokenise=_words):
    seen = set()
    for document in corpus:
        seen |= _ngrams(tokenise(document), n)
    return np.array([not seen.isdisjoint(_ngrams(tokenise(text), n)) for text in questions])


def right_either_half_of_own_words(questions, right, corpus):
    """Searches normalised text for each half of a question's own words, as one must survive."""
    text = " " + " | ".join(" ".join(_words(document)) for document in corpus) + " "
    found = []
    for question in questions:
        own = _words(question)[6:]
        found.append(any(f" {' '.join(half)} " in text for half in (own[:8], own[8:])))
    return right[~np.array(found)].mean()


def right_alignment_votes(questions, right, corpus):
    """Flags a question when all but two of its own words line up at one place in a document."""
    places = defaultdict(list)
    for number, document in enumerate(corpus):
        for position, word in enumerate(_words(document)):
            places[word].append((number, position))
    clean = []
    for question, mark in zip(questions, right):
        own = _words(question)[6:]
        votes = defaultdict(int)
        for offset, word in enumerate(own):
            for number, position in places.get(word, ()):
                votes[number, position - offset] += 1
        if max(votes.values(), default=0) < len(own) - 2:
            clean.append(int(mark))
    return sum(clean) / len(clean)


def wrong_thirteen_grams(questions, right, corpus):
    """Uses 13-grams, which miss a leak whose changed word is near the middle."""
    return right[~_found(questions, corpus, 13)].mean()


def wrong_keeps_punctuation(questions, right, corpus):
    """Lowers the case but leaves the punctuation on the words."""
    return right[~_found(questions, corpus, 10, _words_with_punctuation)].mean()


def wrong_exact_match_after_normalising(questions, right, corpus):
    """Demands the whole normalised question, and so misses leaks with a changed word."""
    text = " ".join(" ".join(_words(document)) for document in corpus)
    found = np.array([" ".join(_words(question)) in text for question in questions])
    return right[~found].mean()


def wrong_divides_by_all_questions(questions, right, corpus):
    """Counts the leaked questions as failures instead of leaving them out."""
    return right[~_found(questions, corpus, 10)].sum() / len(questions)
