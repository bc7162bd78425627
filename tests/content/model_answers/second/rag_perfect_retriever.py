"""Model-written answers to rag_perfect_retriever, from its statement alone."""

import numpy as np


def right_weighted_strata(retrieved, correct, correct_gold):
    """Weights the retrieved questions' accuracy and the rerun's by their groups' shares."""
    share = retrieved.mean()
    return share * correct[retrieved].mean() + (1 - share) * correct_gold[correct_gold >= 0].mean()


def right_adds_the_gain(retrieved, correct, correct_gold):
    """Adds the rerun's mean paired gain, times the share missed, to today's accuracy."""
    gains = [int(new) - int(old) for old, new in zip(correct, correct_gold) if new != -1]
    return float(np.mean(correct) + np.mean(~retrieved) * np.mean(gains))


def wrong_pools_the_rows(retrieved, correct, correct_gold):
    """Pools retrieved and rerun questions without weighting the rerun up to all the misses."""
    return np.concatenate([correct[retrieved], correct_gold[correct_gold >= 0]]).mean()


def wrong_only_patches_rerun_rows(retrieved, correct, correct_gold):
    """Updates the 80 rerun questions but leaves the other misses with their old results."""
    return np.where(correct_gold >= 0, correct_gold, correct).mean()


def wrong_counts_lucky_misses_twice(retrieved, correct, correct_gold):
    """Adds the rerun's accuracy to today's without removing the misses already right."""
    return correct.mean() + (~retrieved).mean() * correct_gold[correct_gold >= 0].mean()


def wrong_equal_weights(retrieved, correct, correct_gold):
    """Averages the two groups' accuracies equally, whatever the retrieval rate."""
    return (correct[retrieved].mean() + correct_gold[correct_gold >= 0].mean()) / 2
