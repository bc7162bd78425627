"""What the other answers to several exercises here have in common."""

from sklearn.model_selection import KFold, RepeatedStratifiedKFold, StratifiedKFold

FIVE = StratifiedKFold(5)


def named(name, function):
    function.__name__ = name
    return function


SPLITTERS = [
    KFold(10, shuffle=True, random_state=1),
    StratifiedKFold(10),
    RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=2),
]
