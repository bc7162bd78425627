"""Model-written answers to decontaminated_accuracy, from its statement alone."""

import re

import numpy as np


def _words(text):
    return re.findall(r"[a-z0-9]+", text.lower())


def _grams(words, n):
    return {tuple(words[i : i + n]) for i in range(len(words) - n + 1)}


def _flags(questions, corpus, n, split=_words):
    known = set().union(*(_grams(split(document), n) for document in corpus))
    return np.array([bool(_grams(split(question)[6:], n) & known) for question in questions])


def right_own_eight_grams(questions, right, corpus):
    """Drop questions that share eight consecutive normalised own words with a document."""
    return right[~_flags(questions, corpus, 8)].mean()


def right_hamming_windows(questions, right, corpus):
    """Drop questions whose own words match some corpus window in all places but one."""
    ids, stream = {}, [-1] * 16
    for document in corpus:
        stream += [ids.setdefault(word, len(ids)) for word in _words(document)] + [-1, -1]
    stream = np.array(stream)
    size = len(stream) - 15
    clean = []
    for question, mark in zip(questions, right):
        matches = np.zeros(size, dtype=np.int8)
        for i, word in enumerate(_words(question)[-16:]):
            matches += stream[i : i + size] == ids.get(word, -2)
        if matches.max() < 15:
            clean.append(int(mark))
    return sum(clean) / len(clean)


def wrong_needs_every_word(questions, right, corpus):
    """Demands all 16 own words, so it misses every leak with a changed word."""
    return right[~_flags(questions, corpus, 16)].mean()


def wrong_ten_grams(questions, right, corpus):
    """Demands ten own words in a row, so it misses leaks changed near the middle."""
    return right[~_flags(questions, corpus, 10)].mean()


def wrong_keeps_punctuation(questions, right, corpus):
    """Lowers the case but leaves the punctuation attached to the words."""
    return right[~_flags(questions, corpus, 8, lambda text: text.lower().split())].mean()


def wrong_divides_by_all_questions(questions, right, corpus):
    """Divides the clean right answers by the number of all questions, leaked or not."""
    return right[~_flags(questions, corpus, 8)].sum() / len(questions)
