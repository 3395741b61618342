"""How often the tests of gene sets call a set, in simulated studies with correlated genes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from helpers import run
from scenarios import SCENARIOS, Scenario
from simulation import MODULE

DESIGNS = {"2 v 2": Scenario("aabb")} | {
    name: SCENARIOS[name]
    for name in [
        "3 v 3",
        "3 v 3, twice the SD in one",
        "20 v 5, four times the SD in the 5",
        "20 v 5, scattered SDs",
        "10 v 10, one with twice the SD and 40% missing",
        "8 pairs",
        "10 v 10, 5 of them paired",
        "2 v 2 of six groups, counts",
        "interaction, 2 groups x 3 times x 3",
        "survival, 40",
    ]
}
HEADINGS = [
    "Design",
    "p ≤ 0.05",
    "p ≤ 0.001",
    "Any set at q ≤ 0.05",
    "Any set found",
    "Power",
    "Found",
    "False findings",
]
# In log2, where a typical gene's SD is 0.33: between groups, and for each SD of the log hazard.
SHIFT = np.log2(1.5)
RISK = 0.15


def study(scenario, seed, modules, changed=0):
    """Each module of 20 correlated genes is a set, and so are as many sets of unrelated genes.

    The first `changed` modules rise.
    """
    rng = np.random.default_rng([seed, 15])
    sheet = scenario.sheet(rng)
    risk = rng.normal(size=len(scenario.groups))
    sheet["months"] = sheet["months"] * np.exp(-risk)
    genes = modules * MODULE
    signal = RISK * risk if "survival" in scenario.design else SHIFT * scenario.last
    data = scenario.simulate(rng, sheet, genes)
    places = data.genes.index.str[1:].astype(int)
    values = data.values + np.outer(places < changed * MODULE, signal)
    cells = [f"module {place // MODULE};unrelated {place % modules}" for place in places]
    return replace(data, values=values, genes=data.genes.assign(sets=cells))


def rows_of(scenario, data, **settings):
    """The rows of `sets.tsv` for the scenario's contrast."""
    settings = {"column": "sets", "between_groups": False, "permutations": 200} | settings
    table = run("gene_sets", data, scenario.design, **settings).tables["sets"]
    return table[table["contrast"] == scenario.contrast] if scenario.contrast else table


def set_rates(name, runs, modules=100):
    """The columns of `HEADINGS`: four rates with no effect, and three when some modules rise.

    Those three are the shares of the risen modules with p ≤ 0.05 and that are found, and the mean
    share of a study's findings that did not rise.
    """
    scenario = DESIGNS[name]
    nulls = [rows_of(scenario, study(scenario, seed, modules)) for seed in range(runs)]
    null = pd.concat(nulls)
    risen = [f"module {place}" for place in range(modules // 10)]
    with_effect = [
        rows_of(scenario, study(scenario, runs + seed, modules, len(risen))) for seed in range(runs)
    ]
    changed = pd.concat(with_effect).loc[risen]
    findings = [own.index[own["found"]] for own in with_effect]
    return [
        (null["p"] <= 0.05).mean(),
        (null["p"] <= 0.001).mean(),
        np.mean([own["q_value"].min() <= 0.05 for own in nulls]),
        np.mean([own["found"].any() for own in nulls]),
        (changed["p"] <= 0.05).mean(),
        changed["found"].mean(),
        np.mean([len(own.difference(risen)) / max(len(own), 1) for own in findings]),
    ]
