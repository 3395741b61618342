"""Whether a set is over-represented in a list of genes."""

import pandas as pd

from eigenarray.core.results import Result
from eigenarray.methods.differences.gene_sets.lists import GeneList, gene_lists
from eigenarray.methods.differences.gene_sets.sets import Sets, of_usable_size
from eigenarray.methods.differences.gene_sets.spec import Spec
from eigenarray.stats.models.multiplicity import benjamini_hochberg


def _in_list(sets: Sets, gene_list: GeneList, spec: Spec) -> pd.DataFrame:
    from scipy.stats import hypergeom  # half a second of import that only lists need

    background = sets.among(gene_list.background)
    total = int(background.sum())
    sizes = sets.members @ background
    kept = of_usable_size(sizes, spec)
    listed = sets.among(gene_list.genes)
    drawn = int(listed.sum())
    overlap = (sets.members @ listed)[kept]
    by_set = {
        "list": gene_list.name,
        "set": sets.names[kept],
        "overlap": overlap,
        "list_size": drawn,
        "set_size": sizes[kept],
        "background": total,
        "expected": drawn * sizes[kept] / max(total, 1),
        "p": hypergeom.sf(overlap - 1, total, sizes[kept], drawn),
    }
    return pd.DataFrame(by_set)


def over_representation(sets: Sets, name: str, result: Result, spec: Spec) -> pd.DataFrame:
    """Each set in each list of the analysis of this name.

    p is the hypergeometric chance of so large an overlap, were the list drawn at random from its
    background. `q_value` adjusts over all the lists and sets (Benjamini and Hochberg 1995).
    """
    table = pd.concat([_in_list(sets, own, spec) for own in gene_lists(result)])
    table = table.query("list_size > 0")
    table.insert(0, "analysis", name)
    return table.assign(q_value=benjamini_hochberg(table["p"].to_numpy()))
