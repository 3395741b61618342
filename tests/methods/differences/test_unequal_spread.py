"""SAM, neighbourhoods, cluster tests and gene sets respond to means, and not to spread alone."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from eigenarray.stats.nulls import sam
from helpers import dataset, section
from simulation import noise
from spread_alone import METHODS, analysed, reports_something, study

RUNS = 20


def uncorrelated(rng, genes):
    """20 v 5, with four times the SD in the 5. Independent genes mislead relabelling most."""
    values = rng.normal(size=(genes, 25)) * np.repeat([1, 4], [20, 5])
    return dataset(values, genes={"module": np.arange(genes) // 5}, group="a" * 20 + "b" * 5)


@pytest.mark.parametrize("method", METHODS)
def test_spread_alone_misleads_plain_relabelling_and_not_the_default(rng, method):
    studies = [uncorrelated(rng, 200) for _ in range(RUNS)]

    def alarms(**settings):
        return sum(reports_something(method, analysed(method, own, **settings)) for own in studies)

    assert alarms() <= stats.binom.isf(0.005, RUNS, 0.05) < alarms(relabel_only=True)


@pytest.mark.parametrize("method", METHODS)
def test_a_shift_in_half_of_the_genes_is_still_found_when_spreads_differ(rng, method):
    data = study(rng, 8, 8, 3)
    data.values[:100, 8:] += 8
    assert reports_something(method, analysed(method, data))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("size", "relabel_only", "said"),
    [
        (3, False, "assumes normal errors"),
        (6, False, "the larger of"),
        (6, True, "spread included"),
    ],
)
def test_the_section_says_what_chance_was(rng, tmp_path, method, size, relabel_only, said):
    settings = {"column": "module"} if method == "gene_sets" else {}
    data = study(rng, size, size, 1, shift=12)
    settings |= {"permutations": 199, "relabel_only": relabel_only}
    found = section(method, data, tmp_path, {"group": "group"}, **settings)
    assert said in found.method
    assert ("spreads alone" in found.worries) == relabel_only
    assert ("assumes normal errors" in found.finding) == (size == 3)


def test_the_q_values_of_sets_are_protected_too(rng):
    data = uncorrelated(rng, 1000)
    protected, plain = (
        analysed("gene_sets", data, relabel_only=only).tables["between_groups"]
        for only in (False, True)
    )
    assert_allclose(protected["q_value"], stats.false_discovery_control(protected["p_permutation"]))
    assert (protected["p_permutation"] >= plain["p_permutation"]).all()
    assert protected["p_permutation"].mean() > plain["p_permutation"].mean()


def test_sam_follows_the_wider_of_two_nulls_in_either_order(rng):
    d = 2 * noise(rng, 300, 1)[:, 0]
    narrow = rng.normal(size=(50, 300))
    narrow = np.vstack([narrow, -narrow])
    alone = sam.delta_table(d, 1.5 * narrow)
    for nulls in ((narrow, 1.5 * narrow), (1.5 * narrow, narrow)):
        both = sam.delta_table(d, *nulls)
        assert_allclose(both.expected, alone.expected)
        assert_allclose(both.rows[1:], alone.rows[1:])
