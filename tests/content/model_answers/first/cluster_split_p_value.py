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


def _normal_references(X, covariance, n_rows):
    rng = np.random.default_rng(0)
    return rng.multivariate_normal(X.mean(axis=0), covariance, size=(99, n_rows))


def right_fitted_normal(X):
    """Draws 99 reference sets from a normal with the data's mean and full covariance."""
    return _p_value(X, _normal_references(X, np.cov(X, rowvar=False), len(X)))


def right_rotation_test(X):
    """Uses random orthonormal scores, so each reference has exactly the data's covariance."""
    rng = np.random.default_rng(1)
    singular_values = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    references = []
    for _ in range(99):
        noise = rng.normal(size=X.shape)
        scores = np.linalg.qr(noise - noise.mean(axis=0))[0]
        references.append(scores * singular_values)
    return float(_p_value(X, references))


def wrong_diagonal_covariance(X):
    """Draws independent normal columns, which loses the tilt of the cloud."""
    return _p_value(X, _normal_references(X, np.diag(X.var(axis=0, ddof=1)), len(X)))


def wrong_shuffles_principal_components(X):
    """Shuffles the principal components, which keeps any two groups in the references."""
    rng = np.random.default_rng(0)
    centred = X - X.mean(axis=0)
    scores = centred @ np.linalg.eigh(centred.T @ centred)[1]
    return _p_value(X, [rng.permuted(scores, axis=0) for _ in range(99)])


def wrong_correlation_for_covariance(X):
    """Draws references from the correlation matrix, which loses the columns' scales."""
    return _p_value(X, _normal_references(X, np.corrcoef(X, rowvar=False), len(X)))


def wrong_same_seed_for_every_reference(X):
    """Reseeds inside the loop, so that all the reference sets are identical."""
    mean, covariance = X.mean(axis=0), np.cov(X, rowvar=False)
    references = [
        np.random.default_rng(0).multivariate_normal(mean, covariance, size=len(X))
        for _ in range(39)
    ]
    return _p_value(X, references)
