"""Model-written answers to paired_challenger_verdict, from its statement alone."""

import numpy as np
from scipy import stats


def _disagreements(y_true, champion, challengers):
    right_a = (champion == y_true)[:, None]
    right_b = challengers == y_true[:, None]
    return np.sum(right_a & ~right_b, axis=0), np.sum(~right_a & right_b, axis=0)


def right_bonferroni_mcnemar(y_true, champion, challengers):
    """Run one-sided exact McNemar tests and hold the smallest p-value to Bonferroni's level."""
    only_a, only_b = _disagreements(y_true, champion, challengers)
    p_values = stats.binom.cdf(only_a, only_a + only_b, 0.5)
    best = np.argmin(p_values)
    return best if p_values[best] < 0.05 / len(p_values) else -1


def right_multiplier_max_statistic(y_true, champion, challengers):
    """Compare the largest paired z with a sign-flip multiplier bootstrap of the maximum."""
    rng = np.random.default_rng(0)
    gains = (challengers == y_true[:, None]).astype(float) - (champion == y_true)[:, None]
    scale = np.sqrt(np.maximum(np.sum(gains**2, axis=0), 1))
    scores = gains.sum(axis=0) / scale
    signs = rng.choice([-1.0, 1.0], size=(499, len(y_true)))
    maxima = np.max(signs @ (gains - gains.mean(axis=0)) / scale, axis=1)
    p_value = (1 + np.sum(maxima >= scores.max())) / (len(maxima) + 1)
    return int(scores.argmax()) if p_value <= 0.05 else -1


def wrong_level_one_percent(y_true, champion, challengers):
    """Tightens the level only to 1%, which is too little for 20 tests."""
    only_a, only_b = _disagreements(y_true, champion, challengers)
    p_values = stats.binom.cdf(only_a, only_a + only_b, 0.5)
    best = np.argmin(p_values)
    return best if p_values[best] < 0.01 else -1


def wrong_ignores_direction(y_true, champion, challengers):
    """Uses two-sided tests without checking who is ahead, so can name a worse challenger."""
    only_a, only_b = _disagreements(y_true, champion, challengers)
    p_values = 2 * stats.binom.cdf(np.minimum(only_a, only_b), only_a + only_b, 0.5)
    best = np.argmin(p_values)
    return best if p_values[best] < 0.05 / len(p_values) else -1


def wrong_unpaired_test(y_true, champion, challengers):
    """Treats the two accuracies as independent, so misses clear gains."""
    accuracy_a = np.mean(champion == y_true)
    accuracy_b = np.mean(challengers == y_true[:, None], axis=0)
    variance = (accuracy_a * (1 - accuracy_a) + accuracy_b * (1 - accuracy_b)) / len(y_true)
    p_values = stats.norm.sf((accuracy_b - accuracy_a) / np.sqrt(np.maximum(variance, 1e-12)))
    best = np.argmin(p_values)
    return best if p_values[best] < 0.05 / len(p_values) else -1


def wrong_confirms_on_used_rows(y_true, champion, challengers):
    """Confirms the winner on the second half of the rows after choosing it on all of them."""
    half = len(y_true) // 2
    best = np.argmax(np.sum(challengers == y_true[:, None], axis=0))
    only_a, only_b = _disagreements(y_true[half:], champion[half:], challengers[half:])
    p_value = stats.binom.cdf(only_a[best], only_a[best] + only_b[best], 0.5)
    return best if p_value < 0.05 else -1
