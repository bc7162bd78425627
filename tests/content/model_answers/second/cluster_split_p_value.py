"""Model-written answers to cluster_split_p_value, from its statement alone."""

import numpy as np


def _split_strength(X):
    centred = X - X.mean(axis=0)
    longest_direction = np.linalg.eigh(centred.T @ centred)[1][:, -1]
    side = centred @ longest_direction > 0
    between = np.sum((side @ centred) ** 2) / (side.sum() * (1 - side.mean()))
    return between / np.sum(centred**2)


def _p_value(X, references):
    strengths = np.array([_split_strength(reference) for reference in references])
    return (1 + np.sum(strengths >= _split_strength(X))) / (1 + len(strengths))


def right_fitted_normal(X):
    """Draw the references from a normal with the data's mean and full covariance."""
    rng = np.random.default_rng(0)
    return _p_value(X, rng.multivariate_normal(X.mean(axis=0), np.cov(X.T), (99, len(X))))


def right_rotation_test(X):
    """Run an exact rotation test whose references keep the sample covariance exactly."""
    rng = np.random.default_rng(0)
    lengths = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    references = []
    for _ in range(79):
        noise = rng.standard_normal(X.shape)
        references.append(np.linalg.qr(noise - noise.mean(axis=0))[0] * lengths)
    return float(_p_value(X, references))


def wrong_independent_columns(X):
    """Draws each column from its own normal, which loses the tilt of the cloud."""
    rng = np.random.default_rng(0)
    return _p_value(X, rng.normal(X.mean(axis=0), X.std(axis=0), (99, *X.shape)))


def wrong_variances_as_scales(X):
    """Uses the covariance's eigenvalues as standard deviations without a square root."""
    rng = np.random.default_rng(0)
    variances = np.linalg.eigvalsh(np.cov(X.T))
    return _p_value(X, rng.standard_normal((99, *X.shape)) * variances)


def wrong_uniform_box(X):
    """Draws references from a uniform box on the principal axes, not from a normal."""
    rng = np.random.default_rng(0)
    scores = X @ np.linalg.eigh(np.cov(X.T))[1]
    return _p_value(X, rng.uniform(scores.min(axis=0), scores.max(axis=0), (99, *X.shape)))


def wrong_reseeds_every_reference(X):
    """Reseeds inside the loop, so that all the reference sets are the same."""
    mean, cov = X.mean(axis=0), np.cov(X.T)
    references = [
        np.random.default_rng(0).multivariate_normal(mean, cov, len(X)) for _ in range(39)
    ]
    return _p_value(X, references)
