"""Model-written answers to agent_pass_rate_in_use, from its statement alone."""

import numpy as np


def _arrays(passed, needs_action):
    return np.asarray(passed, dtype=float), np.asarray(needs_action, dtype=bool)


def _mix(values, action, share):
    return share * np.nanmean(values[action]) + (1 - share) * np.nanmean(values[~action])


def right_stratified(passed, needs_action, share_in_use):
    """Counts stopped runs as failures and mixes the two kinds' pass rates by the share in use."""
    passed, action = _arrays(passed, needs_action)
    return _mix(np.nan_to_num(passed), action, share_in_use)


def right_regression_line(passed, needs_action, share_in_use):
    """Fits a line of each task's share of passes on its kind, and reads it at the real share."""
    rates = [sum(mark == 1 for mark in tries) / len(tries) for tries in passed]
    line = np.polyfit(np.asarray(needs_action, dtype=float), rates, 1)
    return float(np.polyval(line, share_in_use))


def wrong_drops_stopped_runs(passed, needs_action, share_in_use):
    """Leaves the stopped runs out instead of counting them as failures."""
    passed, action = _arrays(passed, needs_action)
    return _mix(passed, action, share_in_use)


def wrong_any_try_passes(passed, needs_action, share_in_use):
    """Counts a task as handled if any of its tries passed."""
    passed, action = _arrays(passed, needs_action)
    return _mix((passed == 1).any(axis=1), action, share_in_use)


def wrong_weights_ignore_benchmark_mix(passed, needs_action, share_in_use):
    """Weights tasks by the share in use without dividing by their share of the benchmark."""
    passed, action = _arrays(passed, needs_action)
    weights = np.where(action, share_in_use, 1 - share_in_use)
    return np.average((passed == 1).mean(axis=1), weights=weights)


def wrong_stopped_run_counts_as_refusal(passed, needs_action, share_in_use):
    """Counts a stopped run as a pass on the tasks that need no action."""
    passed, action = _arrays(passed, needs_action)
    return _mix(np.where(np.isnan(passed), ~action[:, None], passed), action, share_in_use)
