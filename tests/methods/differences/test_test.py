import numpy as np
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy import stats

from eigenarray.core.errors import InputError
from helpers import dataset, in_order, prepared, run

GROUP = {"group": "group"}


@pytest.mark.parametrize(
    ("scale", "convert"),
    [("log2", lambda x: x), ("log10", lambda x: x * np.log10(2)), ("linear", np.exp2)],
)
def test_log2_means_of_10_and_8_give_a_fold_of_2(scale, convert):
    values = np.array([[7.5, 8, 8.5, 9.5, 10, 10.5], [1, 2, 3, 1, 2, 4]])
    genes = run("test", dataset(convert(values), scale, group="aaabbb"), GROUP).tables["genes"]
    assert genes.loc["g0", "log2_fold"] == pytest.approx(2)


def test_standardized_values_get_no_fold_change(rng):
    genes = run(
        "test", dataset(rng.normal(size=(9, 6)), "standardized", group="aaabbb"), GROUP
    ).tables["genes"]
    assert genes["log2_fold"].isna().all() and genes["difference"].notna().all()


@pytest.mark.parametrize("step", [1, -1])
def test_the_reference_does_not_depend_on_the_order_of_labels(step):
    values, labels = np.array([[5, 6, 1, 2], [1, 3, 2, 1]]), ["KD", "KD", "ctl", "ctl"]
    found = run("test", dataset(values[:, ::step], group=labels[::step]), GROUP)
    assert found.summary["groups"] == ["ctl", "KD"]
    assert found.tables["genes"].loc["g0", "log2_fold"] == pytest.approx(4)


def test_welch_t_is_scipys_and_for_pairs_the_paired_t(rng):
    values = rng.normal(size=(20, 10))
    data = dataset(values, group="aaaaabbbbb", uneven="aaabbbbbbb", pair="vwxyz" * 2)
    welch = stats.ttest_ind(values[:, 3:], values[:, :3], axis=1, equal_var=False).statistic
    assert_allclose(
        in_order(run("test", data, {"group": "uneven"}).tables["genes"])["welch_t"], welch
    )
    paired = in_order(run("test", data, GROUP | {"block": "pair"}).tables["genes"])
    assert_allclose(
        paired["welch_t"], stats.ttest_rel(values[:, 5:], values[:, :5], axis=1).statistic
    )


def test_a_batch_effect_changes_no_result(rng):
    values, sheet = rng.normal(size=(30, 12)), {"group": "aaaaaabbbbbb", "batch": "xxxxxyxyyyyy"}
    shifted = values + rng.normal(0, 9, (30, 1)) * (np.array(list(sheet["batch"])) == "y")
    plain, moved = (
        run("test", dataset(v, **sheet), GROUP | {"block": "batch"})
        .tables["genes"]
        .loc[:, :"q_value"]
        for v in (values, shifted)
    )
    assert_frame_equal(plain, moved)


def with_copies(values, times):
    copies = np.repeat(np.arange(8), times)
    data = dataset(values[:, copies], group=copies // 4, subject=copies)
    return in_order(run("test", data, GROUP | {"subject": "subject"}).tables["genes"])


def test_copies_of_a_subject_count_once(rng):
    values = rng.normal(size=(30, 8))
    once = in_order(run("test", dataset(values, group="aaaabbbb"), GROUP).tables["genes"])
    assert_frame_equal(with_copies(values, 3), once)
    assert_frame_equal(with_copies(values, [3, 1, 2, 1, 1, 4, 1, 2]), once)


def test_a_subject_in_both_groups_is_a_block(rng):
    data = dataset(rng.normal(size=(30, 10)), group="aaaaabbbbb", person="vwxyz" * 2)
    tables = [
        run("test", data, GROUP | {role: "person"}).tables["genes"] for role in ("subject", "block")
    ]
    # Samples are put in the order of their subjects, so the random rotations are not the same.
    assert_allclose(*(table.pop("p_maxt") for table in tables), atol=0.02)
    assert_frame_equal(*tables)


def test_confounded_groups_are_not_tested(rng):
    found = run(
        "test",
        dataset(rng.normal(size=(9, 8)), group="aaaabbbb", batch="wwxxyyzz"),
        GROUP | {"block": "batch"},
    )
    assert found.summary["confounded"] and found.summary["informing"] == 0
    assert found.tables["genes"].loc[:, :"q_value"].isna().all(axis=None)


def test_a_small_design_states_its_smallest_p(rng):
    found = run("test", dataset(rng.normal(size=(90, 6)), group="aaabbb"), GROUP)
    assert (
        found.summary["permutation"]["smallest_p"]
        == 0.1
        == found.tables["genes"]["p_permutation"].min()
    )


def test_untestable_genes_are_marked_and_change_no_adjustment(rng):
    values = rng.normal(size=(40, 10))
    flat = np.vstack([values, np.full(10, 3.0)])
    one_sided = np.vstack([flat, [1, 2, 3, 4, 5, *[np.nan] * 5]])
    without, with_flat, both = (
        in_order(run("test", dataset(v, group="aaaaabbbbb"), GROUP).tables["genes"])
        for v in (values, flat, one_sided)
    )
    assert list(both["status"][-2:]) == ["not testable"] * 2
    assert_frame_equal(with_flat[:-1], without)
    # As in limma, a gene that has only one group still informs the prior of the variances.
    adjusted = ["p_maxt_relabelled", "p_bonferroni", "q_permutation"]
    assert_frame_equal(both[adjusted][:-2], without[adjusted])
    assert_allclose(both["q_value"][:-2], stats.false_discovery_control(both["p_moderated"][:-2]))


def test_a_variance_filter_changes_no_q_value(rng):
    data = dataset(rng.normal(size=(200, 6)), group="aaabbb")
    filtered = prepared(data, {"step": "filter_variance", "top": 20})
    assert_frame_equal(*(run("test", each, GROUP).tables["genes"] for each in (data, filtered)))


def test_held_out_and_unlabelled_samples_take_no_part(rng):
    values = rng.normal(size=(20, 8))
    data = dataset(values, group=[*"aaabbb", "", "b"])
    data.held_out[-1] = True
    expected = run("test", dataset(values[:, :6], group="aaabbb"), GROUP).tables["genes"]
    assert_frame_equal(run("test", data, GROUP).tables["genes"], expected)


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"group": "lonely"}, "'b' has fewer"),
        ({"group": "grup"}, "Did you mean 'group'"),
        ({"group": "group", "reference": "A"}, "Did you mean 'a'"),
        ({"group": "group", "block": "holes"}, "empty for most samples: 's0'"),
        ({"outcome": "group"}, "must hold numbers, but 's0' has 'a'"),
    ],
)
def test_bad_designs_are_named(rng, design, message):
    data = dataset(
        rng.normal(size=(9, 6)), group="aaabbb", lonely="aaaaab", holes=[*[""] * 4, *"xy"]
    )
    with pytest.raises(InputError, match=message):
        run("test", data, design)


def test_neighbourhoods_count_genes_beyond_each_threshold(rng):
    values = rng.normal(size=(200, 14))
    values[:60, 7:] += 2
    a, b = values[:, :7], values[:, 7:]
    expected = (b.mean(1) - a.mean(1)) / (a.std(1, ddof=1) + b.std(1, ddof=1))
    low, high = run("neighbourhood", dataset(values, group="a" * 7 + "b" * 7), GROUP).summary[
        "quoted"
    ]
    assert (low["observed"], high["observed"]) == ((expected < -0.3).sum(), (expected > 0.3).sum())
    assert high["p"] < 0.02 < low["p"]


def test_unequal_spread_fools_plain_relabelling_and_not_the_default(rng):
    data = dataset(
        rng.normal(size=(2000, 25)) * np.repeat([1, 4], [20, 5]), group="a" * 20 + "b" * 5
    )
    found = run("test", data, GROUP, statistic="pooled_t", permutations=499).summary["significant"]
    assert found["p_maxt_relabelled"] > 5
    assert found["p_maxt"] == found["q_value"] == 0


@pytest.mark.parametrize(
    "design",
    [
        GROUP | {"block": "pair"},
        GROUP | {"block": "batch"},
        {"group": "three"},
        {"outcome": "dose", "block": "batch"},
    ],
)
def test_the_stated_smallest_p_is_the_one_that_a_clear_gene_gets(rng, design):
    sheet = {
        "group": [0, 1] * 6,
        "three": [0, 1, 2] * 4,
        "dose": [0, 1, 3, 9] * 3,
        "pair": np.arange(12) // 2,
        "batch": np.arange(12) // 4,
    }
    clear = np.array(sheet[design.get("group", "dose")]) + rng.normal(0, 0.01, (2, 12))
    found = run("test", dataset(clear, **sheet), design, permutations=40_000)
    assert found.tables["genes"]["p_permutation"].min() == pytest.approx(
        found.summary["permutation"]["smallest_p"]
    )


def test_repeated_measures_give_one_slope_a_subject(rng):
    slopes, dose = rng.normal(size=(30, 6)), np.tile(np.arange(4), 6)
    data = dataset(5 + np.repeat(slopes, 4, axis=1) * dose, dose=dose, subject=np.arange(24) // 4)
    genes = in_order(run("test", data, {"outcome": "dose", "subject": "subject"}).tables["genes"])
    assert_allclose(genes["statistic"], stats.ttest_1samp(slopes, 0, axis=1).statistic)
    assert_allclose(genes["log2_fold"], slopes.mean(axis=1))


def test_a_word_among_a_covariates_numbers_is_refused(rng):
    data = dataset(rng.normal(size=(9, 6)), group="aaabbb", age=[50, 61, ">89", 44, 70, 58])
    with pytest.raises(InputError, match="'s2' has '>89'"):
        run("test", data, GROUP | {"covariates": ["age"]})


def test_the_smallest_p_allows_for_samples_that_lack_their_pair(rng):
    groups = np.array(list("aaaaabbbbbaab"))
    values = rng.normal(size=(30, 13)) + 50 * (groups == "b")
    data = dataset(values, group=groups, pair=list("ABCDEABCDEFGH"))
    found = run("test", data, {"group": "group", "block": "pair"})
    assert found.summary["permutation"]["smallest_p"] == 2 / 32
    assert found.tables["genes"]["p_permutation"].min() == 2 / 32
