"""A classifier, a regressor and an imputer for scikit-learn: `pip install 'imset[sklearn]'`.

Each learns one network over all the columns, so rows may have gaps both in `fit` and afterwards. An
array holds numbers. A pandas or polars frame may hold categories and text too.
"""

# mypy: disable-error-code="misc, no-any-return"

from __future__ import annotations

from typing import Any

from ._commands import impute, solve
from ._extras import module
from ._knowledge import is_frame

_numpy = module("numpy")
_base = module("sklearn.base")
_validation = module("sklearn.utils.validation")
_multiclass = module("sklearn.utils.multiclass")

__all__ = ["NetworkClassifier", "NetworkImputer", "NetworkRegressor"]


class _Network(_base.BaseEstimator):  # type: ignore[name-defined]
    def __init__(
        self,
        *,
        criterion: str = "auto",
        edge_penalty: float | str | None = None,
        max_parents: int | str | None = "auto",
        knowledge: Any = None,
        time_limit: float | None = None,
        threads: int | None = None,
        seed: int = 0,
    ) -> None:
        """The options of `imset.solve`, whose `score` is `criterion` here.

        In `knowledge`, an array's columns are `x0`, `x1` and so on, and the target is `y`.
        """
        self.criterion = criterion
        self.edge_penalty = edge_penalty
        self.max_parents = max_parents
        self.knowledge = knowledge
        self.time_limit = time_limit
        self.threads = threads
        self.seed = seed

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _checked(self, X: Any, *, reset: bool) -> Any:
        if not reset:
            _validation.check_is_fitted(self)
        if is_frame(X):
            return _validation.validate_data(self, X, reset=reset, skip_check_array=True)
        return _validation.validate_data(
            self,
            X,
            reset=reset,
            dtype=(float, "float32"),
            ensure_all_finite="allow-nan",
            ensure_min_samples=2 if reset else 1,
        )

    def _columns(self, X: Any) -> dict[str, Any]:
        names = getattr(self, "feature_names_in_", [f"x{place}" for place in range(X.shape[1])])
        columns = [X[name] for name in X.columns] if is_frame(X) else X.T
        return dict(zip(names, columns, strict=True))

    def _learn(self, columns: dict[str, Any], **options: Any) -> None:
        options |= self.get_params(deep=False)
        self.result_ = solve(columns, score=options.pop("criterion"), **self._calling() | options)

    def _calling(self) -> dict[str, Any]:
        # Every row needs its answer, even a last one that looks like totals.
        return {"keep_footer": True, "progress": False, "seed": self.seed, "threads": self.threads}


class _Supervised(_Network):
    def _target(self, X: Any, y: Any, dtype: Any) -> Any:
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        y = _validation.check_array(y, dtype=dtype, ensure_2d=False, input_name="y")
        _validation.check_consistent_length(X, y)
        return _validation.column_or_1d(y, warn=True)

    def _learn_with(self, X: Any, y: Any, kind: str) -> None:
        columns, self.target_ = self._columns(X), "y"
        while self.target_ in columns:
            self.target_ += "_"
        named = dict.fromkeys((kind, "include", "as_written"), self.target_)
        self._learn(columns | {self.target_: y}, **named)

    def _distribution(self, X: Any) -> Any:
        columns = self._columns(self._checked(X, reset=False))
        return self.result_.predict(columns, self.target_, **self._calling())


class NetworkClassifier(_base.ClassifierMixin, _Supervised):  # type: ignore[name-defined]
    """Predicts a class by the best network over it and the features.

    Attributes:
        classes_: The classes, in the order of `predict_proba`.
        result_: The `imset.Result`.
    """

    def fit(self, X: Any, y: Any) -> NetworkClassifier:
        X = self._checked(X, reset=True)
        y = self._target(X, y, None)
        _multiclass.check_classification_targets(y)
        self.classes_, places = _numpy.unique(y, return_inverse=True)
        self._learn_with(X, places, "discrete")
        return self

    def predict_proba(self, X: Any) -> Any:
        """Each class's probability, given the cells that a row has."""
        found = self._distribution(X)
        by_place = {int(name): found[name] for name in _names(found)}
        return _numpy.column_stack([by_place[place] for place in range(len(self.classes_))])

    def predict(self, X: Any) -> Any:
        places = self.predict_proba(X).argmax(axis=1)
        return self.classes_[places]


class NetworkRegressor(_base.RegressorMixin, _Supervised):  # type: ignore[name-defined]
    """Predicts a number by the best network over it and the features.

    Attributes:
        result_: The `imset.Result`.
    """

    def fit(self, X: Any, y: Any) -> NetworkRegressor:
        X = self._checked(X, reset=True)
        self._learn_with(X, self._target(X, y, float), "continuous")
        return self

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """The mean, given the cells that a row has, and if asked the standard deviation."""
        found = self._distribution(X)
        if "mean" not in _names(found):
            raise ValueError(f"the criterion {self.criterion!r} bins the target: take another")
        mean, spread = (_numpy.array(found[name]) for name in ("mean", "sd"))
        return (mean, spread) if return_std else mean


class NetworkImputer(_base.OneToOneFeatureMixin, _base.TransformerMixin, _Network):  # type: ignore[name-defined]
    """Fills each gap by its mean or its mode in the best network, given the rest of its row.

    Attributes:
        result_: The `imset.Result`.
    """

    def fit(self, X: Any, y: Any = None) -> NetworkImputer:
        columns = self._columns(self._checked(X, reset=True))
        self._learn(columns, include=list(columns))
        return self

    def transform(self, X: Any) -> Any:
        """A frame for a frame, and otherwise an array."""
        X = self._checked(X, reset=False)
        filled = impute(self.result_, new=self._columns(X), **self._calling()).values()
        if not is_frame(X):
            return _numpy.column_stack(list(filled))
        return type(X)(dict(zip(X.columns, filled, strict=True)))


def _names(frame: Any) -> list[Any]:
    """The columns of a frame of any library, or of a dict."""
    return list(getattr(frame, "column_names", getattr(frame, "columns", frame)))
