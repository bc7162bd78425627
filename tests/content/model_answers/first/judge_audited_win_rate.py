"""Model-written answers to judge_audited_win_rate, from its statement alone."""

import numpy as np


def right_difference_estimator(judge, people):
    """Adds the audit's mean gap between people and judge to the judge's overall mean."""
    audited = people >= 0
    return judge.mean() + np.mean(people[audited] - judge[audited])


def right_post_stratified(judge, people):
    """Weights people's win rate within each verdict by that verdict's share of all questions."""
    estimate = 0.0
    for verdict in np.unique(judge):
        group = judge == verdict
        votes = people[group & (people >= 0)]
        estimate += group.mean() * (votes.mean() if len(votes) else verdict)
    return float(estimate)


def wrong_correction_reversed(judge, people):
    """Adds the judge's bias instead of subtracting it."""
    audited = people >= 0
    return judge.mean() + np.mean(judge[audited] - people[audited])


def wrong_patches_audited_rows_only(judge, people):
    """Replaces the verdicts on the audited rows and leaves the judge's bias on the rest."""
    return np.where(people >= 0, people, judge).mean()


def wrong_audit_skips_flipped_verdicts(judge, people):
    """Measures the bias only on the audited questions whose verdict did not flip."""
    audited = (people >= 0) & (judge != 0.5)
    return judge.mean() + np.mean(people[audited] - judge[audited])


def wrong_bias_against_overall_mean(judge, people):
    """Measures the bias against the judge's overall mean, which leaves just the 100 votes."""
    bias = judge.mean() - people[people >= 0].mean()
    return judge.mean() - bias
