from itertools import permutations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from eigenarray.stats.nulls.relabelling import Relabellings, SignFlips


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 1)), min_size=2, max_size=7))
def test_enumeration_gives_each_arrangement_within_blocks_once(samples):
    labels, blocks = np.array(samples).T
    expected = {
        tuple(labels[list(order)])
        for order in permutations(range(len(labels)))
        if (blocks[list(order)] == blocks).all()
    }
    listed = Relabellings(labels, blocks, n_permutations=10**6, seed=0).all()
    assert sorted(map(tuple, listed)) == sorted(expected)


def test_draws_are_uniform_within_blocks():
    labels, blocks = np.array([0, 1, 0, 1, 1, 0, 0] * 4), np.array([0, 0, 0, 0, 1, 1, 1] + [2] * 21)
    drawn = Relabellings(labels, blocks, n_permutations=9000, seed=0).all()
    counts = np.unique(drawn[:, :7], axis=0, return_counts=True)[1]
    assert len(counts) == 6 * 3
    assert chisquare(counts).pvalue > 0.001


def test_relabelling_k_depends_only_on_the_seed_and_k():
    labels = np.arange(40) % 2
    few, many, other = (
        Relabellings(labels, n_permutations=n, seed=s).all()
        for n, s in [(300, 1), (900, 1), (300, 2)]
    )
    assert (few == many[:300]).all()
    assert (few != other).any()


def test_the_first_half_of_a_mirrored_list_has_one_of_each_pair():
    blocked = Relabellings(
        np.arange(10) % 2, np.array([1, 1, 0, 0, 0, 0, 2, 2, 2, 2]), n_permutations=999, seed=0
    )
    for relabellings in (blocked, SignFlips(5, n_permutations=999, seed=0)):
        assert relabellings.mirrored
        first, second = np.split(relabellings.all(), 2)
        assert set(map(tuple, first)) == set(map(tuple, 1 - second))


def test_a_sampled_p_is_never_zero():
    assert (
        Relabellings(np.arange(40) % 2, n_permutations=99, seed=0).p_value(np.array(0), 99) == 0.01
    )
