"""The fixed parts of the scikit-learn program. A helper is included only if the program names it."""

IMPORTS = {
    "sklearn.base": ("BaseEstimator", "TransformerMixin"),
    "sklearn.compose": ("TransformedTargetRegressor", "make_column_transformer"),
    "sklearn.dummy": ("DummyClassifier", "DummyRegressor"),
    "sklearn.feature_selection": ("SequentialFeatureSelector",),
    "sklearn.impute": ("SimpleImputer",),
    "sklearn.linear_model": ("Lasso", "LinearRegression", "LogisticRegression", "QuantileRegressor", "Ridge"),
    "sklearn.metrics": ("log_loss",),
    "sklearn.neighbors": ("KDTree",),
    "sklearn.pipeline": ("make_pipeline",),
    "sklearn.preprocessing": (
        "FunctionTransformer",
        "OneHotEncoder",
        "PolynomialFeatures",
        "StandardScaler",
        "add_dummy_feature",
    ),
}

HELPERS = {
    "encoder": '''
def encoder(features, drop):
    """Fill gaps from the training rows, and turn categories into 0/1 columns."""
    def step(is_category):
        if not is_category:
            return SimpleImputer(strategy="mean")
        one_hot = OneHotEncoder(drop=drop, handle_unknown="ignore", sparse_output=False,
                                feature_name_combiner=lambda column, value: f"{column} = {value}")
        return make_pipeline(SimpleImputer(strategy="most_frequent"), one_hot)
    runs = groupby(features, key=lambda name: name in CATEGORIES)
    return make_column_transformer(*[(step(is_category), list(names)) for is_category, names in runs])
''',
    "Powers": '''
class Powers(TransformerMixin, BaseEstimator):
    """Powers 1 to `degree` of each input with more than two values.

    `stable` uses Chebyshev polynomials instead, which give the same unpenalised fit more accurately.
    """
    def __init__(self, degree, stable=False):
        self.degree, self.stable = degree, stable

    def fit(self, X, y=None):
        self.low_, self.high_ = X.min(axis=0), X.max(axis=0)
        self.varied_ = ((self.low_ < X) & (X < self.high_)).any(axis=0)
        return self

    def transform(self, X):
        if self.degree == 0:
            return np.zeros((len(X), 1))
        columns = []
        for x, low, high, varied in zip(X.T, self.low_, self.high_, self.varied_):
            if varied and self.stable:
                t = (2 * x - low - high) / (high - low)
                columns.append(np.polynomial.chebyshev.chebvander(t, self.degree)[:, 1:])
            else:
                columns.append(x[:, None] ** np.arange(1, (self.degree if varied else 1) + 1))
        return np.hstack(columns)
''',
    "NormScaler": '''
class NormScaler(TransformerMixin, BaseEstimator):
    """Divide each column by its 2-norm, about its mean if `from_mean`. Subtract the mean if `center`."""
    def __init__(self, from_mean, center):
        self.from_mean, self.center = from_mean, center

    def fit(self, X, y=None):
        self.mean_ = X.mean(axis=0)
        norm = np.linalg.norm(X - self.from_mean * self.mean_, axis=0)
        self.norm_ = np.where((norm == 0) | (self.from_mean & (np.ptp(X, axis=0) == 0)), np.inf, norm)
        return self

    def transform(self, X):
        return (X - self.center * self.mean_) / self.norm_
''',
    "stepwise": '''
def stepwise(size, direction, rows, width):
    """Choose features one at a time, by training error."""
    if not 0 < size < width:
        return FunctionTransformer(None if size else np.zeros_like)
    everything = [(np.arange(rows), np.arange(rows))]
    return SequentialFeatureSelector(LinearRegression(), n_features_to_select=size,
                                     direction=direction, cv=everything)
''',
    "Neighbours": '''
class Neighbours(BaseEstimator):
    """k-NN with Fitlab's rule for ties. KNeighborsRegressor picks among tied rows arbitrarily."""
    def __init__(self, k, distance, feature_weights, weights, kernel, bandwidth, ties, classes):
        self.k, self.distance, self.feature_weights, self.weights = k, distance, feature_weights, weights
        self.kernel, self.bandwidth, self.ties, self.classes = kernel, bandwidth, ties, classes

    def fit(self, X, y):
        power = 0.5 if self.distance == "euclidean" else 1
        self.stretch_ = np.array(self.feature_weights or 1.0) ** power * (np.ptp(X, axis=0) > 0)
        self.tree_, self.y_ = KDTree(X * self.stretch_, metric=self.distance), np.asarray(y)
        return self

    def means(self, X):
        X = X * self.stretch_
        edges = self.tree_.query(X, self.k)[0][:, -1]
        rounding = 1e-14 * (np.abs(X).sum(axis=1) + edges)
        found = self.tree_.query_radius(X, edges + rounding, return_distance=True)
        for rows, distances, edge, slack in zip(*found, edges, rounding):
            tied = distances >= edge - slack
            places = self.k - (~tied).sum()
            if self.ties == "share":
                share = np.where(tied, places / tied.sum(), 1)
            else:
                share = 1.0 * (~tied | (rows <= np.sort(rows[tied])[places - 1]))
            if self.weights == "distance":
                share = share * (distances == 0) if (distances == 0).any() else share / distances
            elif self.weights == "kernel":
                share = share * kernel_weights(distances / self.bandwidth, self.kernel)
            yield share @ self.y_[rows] / share.sum() if share.any() else np.nan

    def predict_proba(self, X):
        p = np.fromiter(self.means(X), float)
        return np.column_stack([1 - p, p])

    def predict(self, X):
        means = np.fromiter(self.means(X), float)
        return np.where(np.isnan(means), np.nan, means > 0.5 + 1e-12) if self.classes else means
''',
    "Local": '''
class Local(BaseEstimator):
    """One weighted least-squares fit for each query. Degree 0 is kernel regression."""
    def __init__(self, bandwidth, kernel, degree):
        self.bandwidth, self.kernel, self.degree = bandwidth, kernel, degree

    def fit(self, X, y):
        self.varied_ = np.ptp(X, axis=0) > 0
        self.X_, self.y_ = X[:, self.varied_], np.asarray(y)
        return self

    def predict(self, X):
        return np.array([self.at(query) for query in X[:, self.varied_]])

    def at(self, query):
        offsets = (self.X_ - query) / self.bandwidth
        root = np.sqrt(kernel_weights(np.linalg.norm(offsets, axis=1), self.kernel))
        if not root.any():
            return np.nan
        for degree in range(self.degree, 0, -1):  # Where the rows don't settle the fit, lower its degree.
            H = root[:, None] * PolynomialFeatures(degree).fit_transform(offsets)
            size = np.linalg.norm(H, axis=0)
            H = H / np.where(size > 0, size, 1)
            weights, _, rank, _ = np.linalg.lstsq(H, root * self.y_, rcond=None)
            if rank > np.linalg.matrix_rank(H[:, 1:]):
                return weights[0] / size[0]
        return np.average(self.y_, weights=root**2)
''',
    "kernel_weights": """
def kernel_weights(u, kernel):
    if kernel == "gaussian":
        return np.exp((u.min() ** 2 - u**2) / 2)  # relative to the nearest row, so that they can't all be 0
    inside = {"uniform": 1, "triangular": 1 - u, "epanechnikov": 1 - u**2, "tricube": (1 - u**3) ** 3}
    return np.where(u <= 1 + 1e-12, np.maximum(inside[kernel], 0), 0)
""",
}

VALIDATION = '''
def make_folds(rows, count):
    """The page's folds, as (training, held-out) rows."""
    n = len(rows)
    order = np.random.default_rng(SEED).permutation(n) if SHUFFLE else np.arange(n)
    fold_of = np.empty(n, dtype=int)
    if count == "loo":
        count, fold_of = n, np.arange(n)
    elif SHUFFLE and CLASSES:  # Each fold gets its share of each class.
        fold_of[order[np.argsort(rows[TARGET].to_numpy()[order], kind="stable")]] = np.arange(n) % count
    else:
        fold_of[order] = np.repeat(np.arange(count), np.diff(np.arange(count + 1) * n // count))
    return ((rows[fold_of != i], rows[fold_of == i]) for i in range(count))


def fitted(build, rows, **parameter):
    return build(rows, **parameter).fit(rows, rows[TARGET].to_numpy())


def errors(model, rows):
    y, predicted = rows[TARGET].to_numpy(), model.predict(rows)
    if CLASSES:
        return {"error rate": np.mean(np.abs(y - predicted))}
    rss = np.sum((y - predicted) ** 2)
    mse = rss / len(y)
    return {"RMSE": np.sqrt(mse), "MAE": np.mean(np.abs(y - predicted)), "MSE": mse, "RSS": rss}


def fold_errors(build, folds, **parameter):
    found = []
    for training, held in folds:
        model = fitted(build, training, **parameter)
        if LOSS == "log-loss":
            found.append(log_loss(held[TARGET], model.predict_proba(held), labels=[0, 1]))
        else:
            found.append(errors(model, held)["error rate" if CLASSES else LOSS.upper()])
    return np.array(found)


def fold_terms(found):
    """With one row to a fold, averaging RMSEs would give the MAE. These terms average to the true RMSE."""
    found = np.array(found)
    root = np.sqrt(np.mean(found**2))
    return (root + found**2 / root) / 2 if LOSS == "rmse" and root else found


def standard_error(values):
    return np.std(values, ddof=1) / np.sqrt(len(values)) if len(values) > 1 else np.nan


def tune(build, parameter, values, simpler, folds):
    """Each value's mean error, and the best value; with `simpler` +1 or -1, by the one-SE rule."""
    found = [fold_errors(build, folds(), **{parameter: value}) for value in values]
    if all(len(held) == 1 for _, held in folds()) and len(found[0]) > 1:
        found = [fold_terms(each) for each in found]
    means = np.mean(found, axis=1)
    best = np.nanargmin(means)
    close = [value for value, mean in zip(values, means) if mean <= means[best] + standard_error(found[best])]
    return means, max(close, key=lambda value: simpler * value) if simpler and close else values[best]


def weights(model, rows):
    """The intercept and weights of a model that is linear in its inputs, in the data's own units."""
    sizes = np.abs(model[0].transform(rows)).max(axis=0)
    sizes[sizes == 0] = 1
    rest = model[1:]
    scores = (rest.decision_function if CLASSES else rest.predict)(np.vstack([0 * sizes, np.diag(sizes)]))
    names = [name.partition("__")[2] for name in model[0].get_feature_names_out()]
    return ["(intercept)", *names], [scores[0], *(scores[1:] - scores[0]) / sizes]
'''

FIT = """
results = {}
for name, build in models.items():
    print("\\n" + name)
    result, chosen = results.setdefault(name, {}), {}
    if name in tuning:
        parameter, by, simpler = tuning[name]
        values = grids[name][0]
        if by == "validation":
            folds = lambda: [(train, parts["validation"])]
        else:
            folds = lambda: make_folds(train, "loo" if by == "loo" else FOLDS)
        result["tuning"], result["chosen"] = tune(build, parameter, values, simpler, folds)
        for value, error in zip(values, result["tuning"]):
            print(f"  {parameter} = {value}: validation {LOSS} {error:.10g}")
        print(f"  chosen {parameter} = {result['chosen']}")
        chosen = {parameter: result["chosen"]}

    model = fitted(build, train, **chosen)
    if name in linear and chosen.get("degree", 1) == 1:
        features, result["weights"] = weights(model, train)
        for feature, weight in zip(features, result["weights"]):
            print(f"  weight of {feature!r}: {weight:.10g}")
    for part, rows in parts.items():
        if part != "test" or SHOW_TEST:
            result[part] = errors(model, rows)
            print(f"  {part}:", ", ".join(f"{key} {value:.10g}" for key, value in result[part].items()))
"""

COMPARE = """
print(f"\\nCross-validation {LOSS}")
for name, build in {BASELINE: baseline, **models}.items():
    found = []
    for i, (training, held) in enumerate(make_folds(train, FOLDS)):
        chosen = {}
        if name in tuning:
            parameter, by, simpler = tuning[name]
            folds = lambda: make_folds(training, "loo" if by == "loo" else FOLDS)
            chosen[parameter] = tune(build, parameter, grids[name][i + 1], simpler, folds)[1]
        found.extend(fold_errors(build, [(training, held)], **chosen))
    terms = fold_terms(found) if FOLDS == len(train) else found
    results.setdefault(name, {}).update(folds=found, cv=np.mean(terms))
    print(f"  {name}: {np.mean(terms):.10g} (standard error {standard_error(terms):.10g})")
"""
