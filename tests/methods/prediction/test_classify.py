from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal

from eigenarray.analysis.job import make_job
from eigenarray.analysis.prediction.setup import set_up
from eigenarray.core.errors import InputError
from helpers import dataset, prepared, run, settled, with_gaps

GROUP = {"group": "group"}


def planted(rng, labels, shift=2.0, **sheet):
    values = rng.normal(size=(150, len(labels)))
    values[:15] += shift * (np.array(list(labels)) == "b")
    return dataset(values, group=labels, **sheet)


def test_a_planted_class_is_predicted_from_the_planted_genes(rng):
    found = run("classify", planted(rng, "ab" * 12), GROUP, permutations=39)
    summary = found.tables["summary"]
    assert (summary["error"] < 0.1).all() and (summary["auc"] > 0.95).all()
    assert (summary["p_permutation"] == 1 / 40).all()
    assert found.summary["headline"]["classifier"] == "average"
    assert all(int(gene[1:]) < 15 for gene in found.tables["genes"].index[:10])
    assert found.tables["confusion"].groupby("classifier")[
        "count"
    ].sum().to_numpy() == pytest.approx(24)


def test_a_samples_own_label_cannot_reach_its_prediction(rng):
    """The sharpest check for a leak: selection, tuning and the average included."""
    spec = settled("classify", GROUP)
    setup = set_up(make_job(spec, lambda: planted(rng, "ab" * 8, shift=0.3)), spec, None)
    flipped = np.where(np.arange(16) == 0, 1, setup.labels)
    (before,), (after,) = (setup.cross_validate(labels, 0) for labels in (setup.labels, flipped))
    assert_array_equal(before.scores[:, 0], after.scores[:, 0])
    assert_array_equal(before.tuning.genes[0], after.tuning.genes[0])
    assert not np.array_equal(before.scores[:, 1], after.scores[:, 1])


def test_nothing_is_fitted_on_held_out_samples(rng):
    data = planted(rng, "ab" * 10)
    data = replace(data, values=with_gaps(data.values, 0.03, rng), held_out=np.arange(20) >= 16)
    spoilt = data.values.copy()
    spoilt[:, 17:] = with_gaps(rng.normal(40, 30, (150, 3)), 0.6, rng)
    steps = [
        {"step": "filter_missing", "most": 0.1},
        {"step": "quantile"},
        {"step": "impute_knn"},
        {"step": "filter_variance", "top": 90},
        {"step": "standardize", "of": "genes"},
        {"step": "centre", "of": "arrays"},
    ]
    clean, other = (
        run("classify", prepared(d, *steps), GROUP, permutations=0)
        for d in (data, replace(data, values=spoilt))
    )
    assert_frame_equal(clean.tables["genes"], other.tables["genes"])
    assert_frame_equal(clean.tables["predictions"][:17], other.tables["predictions"][:17])


def test_unlabelled_samples_get_a_class_or_no_call(rng):
    data = planted(rng, [*"ab" * 12, "", "", ""], shift=3)
    means = [data.values[:, start:24:2].mean(axis=1) for start in (0, 1)]
    data.values[:, 24:] = np.column_stack([*means, np.mean(means, axis=0)])
    calls = run("classify", data, GROUP, permutations=19, classifiers=["dlda"]).tables[
        "predictions"
    ]
    assert list(calls["predicted"][24:]) == ["a", "b", "no call"]


def test_a_classifier_at_chance_calls_no_new_sample(rng):
    found = run(
        "classify",
        planted(rng, [*"ab" * 8, *[""] * 9], shift=0),
        GROUP,
        permutations=19,
        classifiers=["weighted_voting"],
    )
    calls = found.tables["predictions"].query("role == 'unlabelled'")
    assert (calls["strength"] > 0.3).any() and (calls["predicted"] == "no call").all()


def test_threads_and_a_slow_round_change_nothing(rng, monkeypatch):
    data = planted(rng, "ab" * 8, shift=0.7)
    together = run("classify", data, GROUP, permutations=8).tables["shuffles"]
    monkeypatch.setattr("eigenarray.analysis.prediction.setup.MANY_SAMPLES", 10)
    apart = run(
        "classify", data, GROUP, permutations=8, slow_permutations=4, repeats=3, threads=2
    ).tables["shuffles"]
    assert len(apart) == 3 * 8 + 2 * 4
    for name, own in apart.groupby("classifier"):
        assert_frame_equal(own, together[together["classifier"] == name][: len(own)])


def test_a_class_that_is_a_batch_is_not_called_significant(rng):
    found = run("classify", planted(rng, "ab" * 8, batch="xy" * 8), GROUP | {"block": "batch"})
    assert found.summary["confounded"] and found.summary["headline"]["p_permutation"] == 1


def test_three_of_each_run_without_an_inner_loop(rng):
    found = run("classify", planted(rng, "aaabbb", shift=9), GROUP)
    assert found.summary["scheme"]["inner_folds"] == 0
    assert found.summary["headline"]["p_permutation"] == 0.1


def test_a_subject_may_not_straddle_the_held_out_set(rng):
    data = replace(planted(rng, "ab" * 6, subject=np.arange(12) % 10), held_out=np.arange(12) >= 10)
    with pytest.raises(InputError, match="Hold out whole subjects"):
        run("classify", data, GROUP | {"subject": "subject"})


def test_a_sample_from_a_new_batch_gets_no_call(rng):
    data = planted(rng, [*"ab" * 10, "", ""], shift=3, batch="x" * 10 + "y" * 11 + "z")
    found = run("classify", data, GROUP | {"block": "batch"}, permutations=19, classifiers=["dlda"])
    assert list(found.tables["predictions"]["predicted"][20:]) == ["a", "no call"]


def test_five_pairs_are_too_few_to_test_against_chance(rng):
    found = run(
        "classify", planted(rng, "ab" * 5, pair=np.arange(10) // 2), GROUP | {"block": "pair"}
    )
    assert found.summary["smallest_p"] == 2 / 32


def test_a_sample_that_lacks_the_predictors_genes_gets_no_call(rng):
    data = planted(rng, [*"a" * 30, *"b" * 10, "", ""], shift=3)
    data.values[:, -2:] = data.values[:, -3:-2]
    data.values[:100, -1] = np.nan
    calls = run("classify", data, GROUP, permutations=19).tables["predictions"]
    assert list(calls["predicted"][-2:]) == ["b", "no call"]


def test_genes_with_hardly_any_values_are_not_chosen(rng):
    data = planted(rng, "ab" * 15)
    data.values[50:] = with_gaps(data.values[50:], 0.9, rng)
    found = run("classify", data, GROUP, ranking="signal_to_noise", permutations=0)
    assert found.summary["usable_genes"] == 50 and found.summary["headline"]["error"] < 0.1


def test_the_mistakes_of_a_weak_predictor_cast_no_doubt_on_labels(rng):
    found = run("classify", planted(rng, "ab" * 40, shift=0.65), GROUP, permutations=19)
    assert found.summary["headline"]["p_permutation"] == 0.05
    assert found.summary["headline"]["error"] > 0.15 and len(found.summary["suspects"]) <= 1
