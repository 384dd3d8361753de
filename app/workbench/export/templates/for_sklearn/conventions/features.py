"""Encoding, powers, scaling and selection."""

from itertools import groupby

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import make_column_transformer
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from ..data import CATEGORIES, TEXT


def frame(cells, index=None):
    """Rows to predict, with the types of data.csv. Given an index, one value can fill a column."""
    return pd.DataFrame(cells, index).astype({n: object if n in TEXT else float for n in cells})


def encoder(features, drop):
    """Fill gaps from the training rows, and turn categories into 0/1 columns."""
    steps = []
    for is_category, names in groupby(features, key=lambda name: name in CATEGORIES):
        step = SimpleImputer(strategy="mean")
        if is_category:
            one_hot = OneHotEncoder(
                drop=drop,
                handle_unknown="ignore",
                sparse_output=False,
                feature_name_combiner=lambda column, value: f"{column} = {value}",
            )
            step = make_pipeline(SimpleImputer(strategy="most_frequent"), one_hot)
        steps.append((step, list(names)))
    return make_column_transformer(*steps)


class Powers(TransformerMixin, BaseEstimator):
    """Powers 1 to `degree` of each input with more than two values. PolynomialFeatures adds products too.

    `stable` uses Chebyshev polynomials instead, which give the same unpenalised fit more accurately.
    """

    def __init__(self, degree, stable=False):
        self.degree, self.stable = degree, stable

    def fit(self, X, y=None):
        self.low_, self.high_ = X.min(axis=0), X.max(axis=0)
        self.varied_ = ((self.low_ < X) & (self.high_ > X)).any(axis=0)
        return self

    def transform(self, X):
        if self.degree == 0:
            return np.zeros((len(X), 1))
        columns = []
        for x, low, high, varied in zip(X.T, self.low_, self.high_, self.varied_, strict=True):
            if varied and self.stable:
                t = (2 * x - low - high) / (high - low)
                columns.append(np.polynomial.chebyshev.chebvander(t, self.degree)[:, 1:])
            else:
                columns.append(x[:, None] ** np.arange(1, (self.degree if varied else 1) + 1))
        return np.hstack(columns)


class NormScaler(TransformerMixin, BaseEstimator):
    """Divide each column by its 2-norm, about its mean if `from_mean`. Subtract the mean if `center`."""

    def __init__(self, from_mean, center):
        self.from_mean, self.center = from_mean, center

    def fit(self, X, y=None):
        self.mean_ = X.mean(axis=0)
        norm = np.linalg.norm(X - self.from_mean * self.mean_, axis=0)
        self.scale_ = np.where((norm == 0) | (self.from_mean & (np.ptp(X, axis=0) == 0)), np.inf, norm)
        return self

    def transform(self, X):
        return (X - self.center * self.mean_) / self.scale_


def independent(H):
    """The positions of the columns that are not combinations of earlier ones."""
    R, kept = np.linalg.qr(H / np.maximum(np.linalg.norm(H, axis=0), 1e-300), mode="r"), []
    for j in range(R.shape[1]):
        if np.linalg.matrix_rank(R[:, [*kept, j]], tol=1e-11) > len(kept):
            kept.append(j)
    return kept


class Independent(TransformerMixin, BaseEstimator):
    """Gives no weight to a feature that earlier ones make up, as R does, rather than a share of theirs."""

    def __init__(self, intercept):
        self.intercept = intercept

    def fit(self, X, y=None):
        kept = independent(np.column_stack([np.full(len(X), float(self.intercept)), X]))
        self.support_ = np.isin(np.arange(X.shape[1]) + 1, kept)
        return self

    def transform(self, X):
        return X * self.support_


class Stepwise(TransformerMixin, BaseEstimator):
    """SequentialFeatureSelector, scored by training error. It can also keep no feature, or all of them."""

    def __init__(self, n_features_to_select, direction):
        self.n_features_to_select, self.direction = n_features_to_select, direction

    def fit(self, X, y):
        self.support_ = np.full(X.shape[1], self.n_features_to_select > 0)
        if 0 < self.n_features_to_select < X.shape[1]:
            rows = np.arange(len(X))
            line = LinearRegression(tol=1e-13)
            selector = SequentialFeatureSelector(line, cv=[(rows, rows)], **self.get_params())
            self.support_ = selector.fit(X, y).get_support()
        return self

    def transform(self, X):
        return X * self.support_
