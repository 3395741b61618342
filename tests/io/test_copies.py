"""An array that was entered twice counts once; a second measurement is no copy."""

from dataclasses import replace

import numpy as np
import pytest

from eigenarray.core.errors import InputError
from eigenarray.io.copies import copies_in, without_copies
from helpers import dataset, prepared, with_gaps
from matrices import proposed, simulate

CHANGES = {
    "exact": lambda x: x,
    "rescaled and shifted": lambda x: (1.1 * x - 0.4).round(2),
    "rounded": lambda x: x.round(1),
    "quantiles": lambda x: prepared(dataset(x), {"step": "quantile"}).values.round(3),
    "with gaps": lambda x: with_gaps(x, 0.05, np.random.default_rng(0)),
}


@pytest.mark.parametrize("genes", [60, 3000])
@pytest.mark.parametrize("change", CHANGES)
def test_copies_are_found(rng, change, genes):
    values = simulate("log2", rng, genes=genes)
    found = copies_in(np.hstack([values, CHANGES[change](values)[:, [2, 5]]]))
    assert [list(members) for members in found] == [[2, 8], [5, 9]]


@pytest.mark.parametrize("genes", [20, 60, 3000])
def test_technical_replicates_are_no_copies(rng, genes):
    values = np.repeat(simulate("log2", rng, genes=genes), 2, axis=1)
    assert copies_in(values + rng.normal(0, 0.05, values.shape)) == []
    assert copies_in(rng.poisson(2**values) * 1.0) == []


def test_a_copy_is_named_and_lends_its_label(rng, tmp_path):
    values = simulate("log2", rng)[:, [*range(8), 0]]
    _, loaded, _ = proposed(tmp_path, values, groups=["", *"aaabbbba"])
    assert "".join(loaded.samples["group"]) == "aaaabbbb"
    assert any("s0 = s8" in note.text for note in loaded.notes)


def test_copies_with_two_labels_or_two_roles_are_refused(rng, tmp_path):
    values = simulate("log2", rng)[:, [*range(8), 0]]
    with pytest.raises(InputError, match="'s0', 's8' are one array, but have 'a', 'b' in column"):
        proposed(tmp_path, values, groups="aaaabbbbb")
    with pytest.raises(InputError, match="both learnt from and held out"):
        without_copies(replace(dataset(values), held_out=np.arange(9) == 8))
