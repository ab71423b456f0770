import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from imset.sklearn import NetworkClassifier, NetworkImputer, NetworkRegressor

pytestmark = pytest.mark.filterwarnings("ignore::imset.InputWarning")


@parametrize_with_checks([NetworkClassifier(), NetworkRegressor(), NetworkImputer()])
def test_the_estimator_checks_pass(estimator, check):
    check(estimator)


def test_the_regressor_is_least_squares_on_the_parents(measurements):
    features, target = measurements[["a", "b"]], measurements["c"]
    expected = LinearRegression().fit(features, target).predict(features)
    assert NetworkRegressor().fit(features, target).predict(features) == pytest.approx(expected)


def test_the_classifier_takes_categories_and_gaps(weather):
    features, target = weather[["season", "hose"]], weather["Wet grass?"]
    features = features.mask(np.eye(*features.shape, dtype=bool))
    assert cross_val_score(NetworkClassifier(), features, target, cv=2).mean() > 0.65


def test_the_imputer_serves_a_pipeline(measurements):
    features = measurements[["a", "c"]].mask(np.eye(400, 2, dtype=bool))
    imputer = NetworkImputer().set_output(transform="pandas")
    assert (
        make_pipeline(imputer, LinearRegression())
        .fit(features, measurements["b"])
        .score(features, measurements["b"])
        > 0.4
    )
    assert imputer.transform(features)[2:].equals(features[2:])
