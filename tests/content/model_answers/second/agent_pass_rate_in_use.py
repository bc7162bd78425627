"""Model-written answers to agent_pass_rate_in_use, from its statement alone."""

import numpy as np


def _mix(rates, needs_action, share):
    needs = np.asarray(needs_action, dtype=bool)
    return share * rates[needs].mean() + (1 - share) * rates[~needs].mean()


def right_weighted_kinds(passed, needs_action, share_in_use):
    """Counts stopped runs as failures and weights the two kinds by their shares in use."""
    return _mix(np.nan_to_num(passed), needs_action, share_in_use)


def right_regression_on_kind(passed, needs_action, share_in_use):
    """Regresses each task's success rate on its kind and predicts at the share in use."""
    rates = [sum(run == 1 for run in task) / len(task) for task in passed]
    line = np.polyfit(np.asarray(needs_action, dtype=float), rates, 1)
    return float(np.polyval(line, share_in_use))


def wrong_drops_stopped_runs(passed, needs_action, share_in_use):
    """Leaves stopped runs out instead of counting them as failures."""
    passed, needs = np.asarray(passed), np.asarray(needs_action)
    acting, refusing = np.nanmean(passed[needs]), np.nanmean(passed[~needs])
    return share_in_use * acting + (1 - share_in_use) * refusing


def wrong_weights_each_task_by_share(passed, needs_action, share_in_use):
    """Weights each task by its kind's share in use without dividing by the kind's count."""
    weights = np.where(needs_action, share_in_use, 1 - share_in_use)
    return np.average(np.nan_to_num(passed).mean(axis=1), weights=weights)


def wrong_any_try_passes(passed, needs_action, share_in_use):
    """Counts a task as passed if any try passes, though customers get one try."""
    return _mix(np.nan_to_num(passed).max(axis=1), needs_action, share_in_use)


def wrong_stopped_counts_as_refusal(passed, needs_action, share_in_use):
    """Counts a stopped run as a pass on the tasks that need no action."""
    fill = np.where(needs_action, 0, 1)[:, None]
    return _mix(np.where(np.isnan(passed), fill, passed), needs_action, share_in_use)
