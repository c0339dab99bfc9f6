"""Arrays that NumPy would quietly turn into something else."""

import numpy as np
import pytest

from engine import LogisticRegression, Regression
from engine.errors import InputError


def test_a_masked_cell_is_missing():
    masked = np.ma.masked_equal([1, 2, -999, 3], -999)
    assert Regression().fit(masked, [2, 4, 4, 6]).coefficients == pytest.approx([0, 2])
    with pytest.raises(InputError, match="missing in row 3"):
        Regression().fit([1, 2, 3, 4], masked)
    with pytest.raises(InputError, match="missing in row 3"):
        LogisticRegression().fit([1, 2, 3, 4], masked)


@pytest.mark.parametrize("unit", ["s", "ms", "ns"])
def test_durations_and_dates_are_seconds_in_any_stored_unit(unit):
    waits = np.array([1, 2, 4], "m8[s]").astype(f"m8[{unit}]")
    assert Regression().fit({"wait": waits}, [2, 4, 8]).coefficients == pytest.approx([0, 2])
    assert Regression().fit([1, 2, 4], np.datetime64(100, "s") + waits).coefficients == pytest.approx([100, 1])


def test_measurements_as_text_are_refused_but_codes_are_labels():
    with pytest.raises(InputError, match="“x₁” holds numbers as text"):
        Regression().fit(np.array([[1.5, "a"], [2, "b"], [4, "a"]]), [1, 2, 4])
    model = Regression().fit(["01", "02", "03"] * 2, [5, 1, 9] * 2)
    assert model.predict(["01", "02", "03"]) == pytest.approx([5, 1, 9])


def test_the_explanation_owns_up_to_an_unseen_label():
    model = LogisticRegression().fit({"x": [1, 2, 3, 4], "k": list("abab")}, list("nyny"))
    with pytest.warns(UserWarning, match="never saw"):
        assert "never saw" in str(model.explain({"x": 1, "k": "c"}))
    assert "never saw" not in str(model.explain({"x": 1, "k": "b"}))
