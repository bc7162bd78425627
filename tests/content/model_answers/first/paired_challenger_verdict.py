"""Model-written answers to paired_challenger_verdict, from its statement alone."""

import numpy as np
from scipy import stats


def _differences(y_true, champion, challengers):
    return (challengers == y_true[:, None]).astype(int) - (champion == y_true)[:, None]


def _one_sided(differences):
    wins, losses = (differences > 0).sum(axis=0), (differences < 0).sum(axis=0)
    return stats.binom.cdf(losses, wins + losses, 0.5)


def right_bonferroni(y_true, champion, challengers):
    """Runs exact one-sided McNemar tests and applies Bonferroni to the smallest p-value."""
    p_values = _one_sided(_differences(y_true, champion, challengers))
    return int(np.argmin(p_values)) if p_values.min() < 0.05 / len(p_values) else -1


def right_sign_flip_maximum(y_true, champion, challengers):
    """Compares the largest paired z with its distribution under random row-wise sign flips."""
    differences = _differences(y_true, champion, challengers)
    scaled = differences / np.sqrt(np.maximum((differences**2).sum(axis=0), 1))
    z = scaled.sum(axis=0)
    signs = np.random.default_rng(0).choice([-1.0, 1.0], size=(499, len(y_true)))
    p_value = (1 + np.sum((signs @ scaled).max(axis=1) >= z.max() - 1e-9)) / 500
    return np.argmax(z) if p_value <= 0.05 else -1


def wrong_level_one_percent(y_true, champion, challengers):
    """Tightens the one-sided level to 0.01, which does not pay for twenty comparisons."""
    p_values = _one_sided(_differences(y_true, champion, challengers))
    return int(np.argmin(p_values)) if p_values.min() < 0.01 else -1


def wrong_either_direction(y_true, champion, challengers):
    """Uses a two-sided test without checking direction, so it can name a worse model."""
    differences = _differences(y_true, champion, challengers)
    p_values = 2 * np.minimum(_one_sided(differences), _one_sided(-differences))
    return int(np.argmin(p_values)) if p_values.min() < 0.05 / len(p_values) else -1


def wrong_selects_on_test_half_too(y_true, champion, challengers):
    """Tests on half the rows, but picks the winner on all of them, that half included."""
    differences = _differences(y_true, champion, challengers)
    best = int(np.argmax(differences.sum(axis=0)))
    return best if _one_sided(differences[len(y_true) // 2 :, best]) < 0.05 else -1


def wrong_unpaired_test(y_true, champion, challengers):
    """Treats the two accuracies as independent, which loses the power to find a clear gain."""
    a, b = np.mean(champion == y_true), np.mean(challengers == y_true[:, None], axis=0)
    z = (b - a) / np.sqrt((a * (1 - a) + b * (1 - b)) / len(y_true) + 1e-12)
    return int(np.argmax(z)) if stats.norm.sf(z.max()) < 0.05 / len(z) else -1
