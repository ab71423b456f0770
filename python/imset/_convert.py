"""A result as other packages' objects."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._errors import UsageError
from ._extras import module
from ._labels import Labels

if TYPE_CHECKING:
    from ._result import Result

# One entry of the JSON result's `network`. In its table the last parent varies fastest.
Node = dict[str, Any]


def to_networkx(result: Result, essential: bool) -> Any:
    if result.dag is None and not essential:
        raise UsageError("no DAG fits this graph; `essential=True` gives it as it is")
    graph = module("networkx").DiGraph()
    graph.add_nodes_from(result.variables)
    arrows, lines = result.arrows, result.lines
    graph.add_edges_from(
        lines + [(b, a) for a, b in lines] if essential else result.arcs, compelled=False
    )
    graph.add_edges_from(arrows, compelled=True)
    return graph


def _is_gaussian(nodes: list[Node], package: str) -> bool:
    kinds = {node["kind"] for node in nodes}
    if kinds not in ({"table"}, {"regression"}):
        raise UsageError(
            f"{package} has no network that mixes states and measurements; "
            '`score="bdeu"` bins the measurements, and `result.predict` takes both'
        )
    return kinds == {"regression"}


def to_pgmpy(nodes: list[Node], labels: Labels) -> Any:
    models, is_gaussian = module("pgmpy.models"), _is_gaussian(nodes, "pgmpy")
    model = (
        models.LinearGaussianBayesianNetwork() if is_gaussian else models.DiscreteBayesianNetwork()
    )
    model.add_nodes_from([labels.name(node["name"]) for node in nodes])
    model.add_edges_from(labels.pairs([p, node["name"]] for node in nodes for p in node["parents"]))
    if is_gaussian:
        model.add_cpds(*(_pgmpy_regression(node, labels) for node in nodes))
    else:
        states = {node["name"]: labels.states(node["name"], node["states"]) for node in nodes}
        model.add_cpds(*(_pgmpy_table(node, labels, states) for node in nodes))
    return model


def _pgmpy_table(node: Node, labels: Labels, states: dict[str, list[Any]]) -> Any:
    name, parents = node["name"], node["parents"]
    return module("pgmpy.factors.discrete").TabularCPD(
        labels.name(name),
        len(states[name]),
        list(zip(*node["probabilities"], strict=True)),
        evidence=[labels.name(parent) for parent in parents] or None,
        evidence_card=[len(states[parent]) for parent in parents] or None,
        state_names={labels.name(member): states[member] for member in [name, *parents]},
    )


def _pgmpy_regression(node: Node, labels: Labels) -> Any:
    [equation] = node["equations"]
    # Before 1.1 pgmpy takes the variance, even where it calls that `std`.
    takes_variance = module("pgmpy").__version__.startswith(("0.", "1.0."))
    return module("pgmpy.factors.continuous").LinearGaussianCPD(
        labels.name(node["name"]),
        [equation["intercept"], *equation["coefficients"]],
        equation["sd"] ** 2 if takes_variance else equation["sd"],
        [labels.name(term["variable"]) for term in node["terms"]],
    )


def to_pyagrum(nodes: list[Node], labels: Labels) -> Any:
    """pyAgrum's names and labels are text."""
    names = {node["name"]: str(labels.name(node["name"])) for node in nodes}
    if _is_gaussian(nodes, "pyAgrum"):
        return _pyagrum_gaussian(nodes, names)
    agrum = module("pyagrum")
    network = agrum.BayesNet()
    for node in nodes:
        states = [str(state) for state in labels.states(node["name"], node["states"])]
        network.add(agrum.LabelizedVariable(names[node["name"]], "", states))
    for node in nodes:
        # In pyAgrum's tables the first parent varies fastest.
        for parent in reversed(node["parents"]):
            network.addArc(names[parent], names[node["name"]])
        network.cpt(names[node["name"]]).fillWith([p for row in node["probabilities"] for p in row])
    return network


def _pyagrum_gaussian(nodes: list[Node], names: dict[str, str]) -> Any:
    clg = module("pyagrum.clg")
    network = clg.CLG()
    for node in nodes:
        [equation] = node["equations"]
        network.add(
            clg.GaussianVariable(names[node["name"]], equation["intercept"], equation["sd"])
        )
    for node in nodes:
        for term, slope in zip(node["terms"], node["equations"][0]["coefficients"], strict=True):
            # pyAgrum refuses an arc that has no effect.
            if slope != 0:
                network.addArc(names[term["variable"]], names[node["name"]], slope)
    return network
