"""Model-written answers to judge_audited_win_rate, from its statement alone."""

import numpy as np


def right_difference_estimator(judge, people):
    """Adds the audit's mean of people minus judge to the judge's overall mean."""
    voted = people >= 0
    return judge.mean() + (people[voted] - judge[voted]).mean()


def right_imputes_by_verdict(judge, people):
    """Fills each missing vote with the mean vote among questions with the same verdict."""
    voted = people >= 0
    filled = people.astype(float)
    for verdict in np.unique(judge):
        alike = judge == verdict
        votes = people[alike & voted]
        filled[alike & ~voted] = votes.mean() if len(votes) else verdict
    return float(filled.mean())


def wrong_correction_reversed(judge, people):
    """Adds the judge's bias instead of subtracting it."""
    voted = people >= 0
    return judge.mean() + (judge[voted] - people[voted]).mean()


def wrong_only_patches_audited_rows(judge, people):
    """Replaces the audited verdicts with votes but leaves the other verdicts uncorrected."""
    return np.where(people >= 0, people, judge).mean()


def wrong_bias_from_decided_rows(judge, people):
    """Drops flipped verdicts from the audit when measuring the judge's bias."""
    used = (people >= 0) & (judge != 0.5)
    return judge.mean() + (people[used] - judge[used]).mean()


def wrong_bias_against_overall_mean(judge, people):
    """Measures the bias against the judge's overall mean, which leaves just the 100 votes."""
    bias = judge.mean() - people[people >= 0].mean()
    return judge.mean() - bias
