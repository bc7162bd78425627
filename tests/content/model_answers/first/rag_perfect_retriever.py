"""Model-written answers to rag_perfect_retriever, from its statement alone."""

import numpy as np


def right_weighted_groups(retrieved, correct, correct_gold):
    """Weights the accuracy on hits and the rerun accuracy on misses by the two groups' shares."""
    share = retrieved.mean()
    rerun = correct_gold[correct_gold >= 0].mean()
    return share * correct[retrieved].mean() + (1 - share) * rerun


def right_accuracy_plus_paired_gain(retrieved, correct, correct_gold):
    """Adds the rerun's mean paired gain, times the share of misses, to today's accuracy."""
    gains = [int(new) - int(old) for old, new in zip(correct, correct_gold) if new != -1]
    return float(np.mean(correct) + np.mean(~retrieved) * np.mean(gains))


def wrong_pools_hits_and_reruns(retrieved, correct, correct_gold):
    """Pools the hits with the 80 reruns, without weighting the reruns up to all the misses."""
    return np.concatenate([correct[retrieved], correct_gold[correct_gold >= 0]]).mean()


def wrong_patches_rerun_rows_only(retrieved, correct, correct_gold):
    """Keeps the old results for the misses that were not run again."""
    return np.where(correct_gold >= 0, correct_gold, correct).mean()


def wrong_gold_never_hurts(retrieved, correct, correct_gold):
    """Counts a rerun question as right if either run got it right."""
    rerun = np.maximum(correct, correct_gold)[correct_gold >= 0].mean()
    return np.where(retrieved, correct, rerun).mean()


def wrong_counts_lucky_misses_twice(retrieved, correct, correct_gold):
    """Adds the rerun accuracy to overall accuracy, which already holds the lucky misses."""
    return correct.mean() + np.mean(~retrieved) * correct_gold[correct_gold >= 0].mean()
