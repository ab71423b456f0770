//! A network by name, as the JSON result holds it. Reading checks all that the numbered form assumes.

use super::{Cases, Equation, Errors, Local, Network, Node, Regressions, Softmax, Term};
use crate::data::{Schema, State};
use itertools::Itertools;
use nalgebra::DMatrix;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;

const ROW_SUM_TOLERANCE: f64 = 1e-6;

#[derive(Serialize, Deserialize)]
struct Document {
    nodes: Vec<NamedNode>,
    /// Only in a file of its own: a result holds it elsewhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    schema: Option<Schema>,
}

#[derive(Serialize, Deserialize)]
struct NamedNode {
    name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    states: Vec<String>,
    parents: Vec<String>,
    #[serde(flatten)]
    local: NamedLocal,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    cuts: BTreeMap<String, Vec<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cases: Option<Vec<Vec<State>>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    derived: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum NamedLocal {
    Table {
        probabilities: Vec<Vec<f64>>,
    },
    Regression {
        given: Vec<String>,
        terms: Vec<NamedTerm>,
        equations: Vec<NamedEquation>,
    },
    Softmax {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        given: Vec<String>,
        terms: Vec<NamedTerm>,
        equations: Vec<NamedEquation>,
    },
}

#[derive(Serialize, Deserialize)]
struct NamedTerm {
    variable: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct NamedEquation {
    intercept: f64,
    coefficients: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sd: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    standard_errors: Option<Vec<Option<f64>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    degrees_of_freedom: Option<f64>,
}

impl Serialize for Network {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.document(None).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Network {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Document { nodes, schema } = Document::deserialize(deserializer)?;
        Ok(Self { schema, ..numbered(&nodes).map_err(serde::de::Error::custom)? })
    }
}

impl Network {
    /// With its schema, which has the bins, the levels and the values that samples snap to.
    pub(crate) fn to_json_file(&self) -> String {
        format!("{:#}\n", serde_json::json!(self.document(self.schema.clone())))
    }

    fn document(&self, schema: Option<Schema>) -> Document {
        Document { nodes: self.nodes.iter().map(|node| self.named(node)).collect(), schema }
    }

    fn named(&self, node: &Node) -> NamedNode {
        let names = |list: &[usize]| list.iter().map(|&v| self.nodes[v].name.clone()).collect();
        let term = |term: &Term| {
            let parent = &self.nodes[term.variable];
            let state = term.state.map(|state| parent.states[state].clone());
            NamedTerm { variable: parent.name.clone(), state }
        };
        let equations = |equations: &[Equation], spreads: &[f64]| {
            let named = equations.iter().cloned().enumerate().map(|(place, equation)| {
                let Equation { intercept, coefficients, errors } = equation;
                NamedEquation {
                    intercept,
                    coefficients,
                    sd: spreads.get(place).copied(),
                    degrees_of_freedom: errors.as_ref().and_then(|errors| errors.degrees),
                    standard_errors: errors.map(|errors| errors.values),
                }
            });
            named.collect()
        };
        let local = match &node.local {
            Local::Table(table) => NamedLocal::Table {
                probabilities: table.row_iter().map(|row| row.iter().copied().collect()).collect(),
            },
            Local::Regressions(found) => NamedLocal::Regression {
                given: names(&found.given),
                terms: found.terms.iter().map(term).collect(),
                equations: equations(&found.equations, &found.spreads),
            },
            Local::Softmax(found) => NamedLocal::Softmax {
                given: names(&found.given),
                terms: found.terms.iter().map(term).collect(),
                equations: equations(&found.equations.concat(), &[]),
            },
        };
        let cuts = node.cases.cuts.iter();
        NamedNode {
            name: node.name.clone(),
            states: node.states.clone(),
            parents: names(&node.parents),
            local,
            cuts: cuts.map(|(&v, cuts)| (self.nodes[v].name.clone(), cuts.clone())).collect(),
            cases: node.cases.listed.clone(),
            derived: node.is_derived,
        }
    }
}

fn numbered(nodes: &[NamedNode]) -> Result<Network, String> {
    if let Some(name) = nodes.iter().map(|node| &node.name).duplicates().next() {
        return Err(format!("the network has `{name}` twice"));
    }
    let numbers = nodes.iter().map(|node| node.name.as_str()).zip(0..).collect();
    let reader = Reader { nodes, numbers };
    let read = |node: &NamedNode| {
        reader.node(node).map_err(|fault| format!("the network's `{}` {fault}", node.name))
    };
    let network = Network::new(nodes.iter().map(read).try_collect()?);
    match network.dag().find_cycle() {
        Some(cycle) => Err(format!("the network has a cycle through `{}`", nodes[cycle[0]].name)),
        None if nodes.is_empty() => Err("the network has no variables".into()),
        None => Ok(network),
    }
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}

struct Reader<'a> {
    nodes: &'a [NamedNode],
    numbers: FxHashMap<&'a str, usize>,
}

impl Reader<'_> {
    fn node(&self, node: &NamedNode) -> Result<Node, String> {
        let states = node.states.len();
        let is_measured = matches!(node.local, NamedLocal::Regression { .. });
        require(is_measured == (states == 0), "needs either states or a regression")?;
        require(states <= State::MAX as usize, "has too many states")?;
        require(node.states.iter().all_unique(), "has a state twice")?;
        require(node.parents.iter().all_unique(), "has a parent twice")?;
        require(is_measured || !node.derived, "is derived, and has no regression")?;
        let parents = self.parents(node, &node.parents)?;
        let cases = Cases { cuts: self.cuts(node)?, listed: node.cases.clone() };
        let local = match &node.local {
            NamedLocal::Table { probabilities } => {
                let rows = self.count(&cases, &parents)?;
                let is_sound = |row: &Vec<f64>| {
                    let sum: f64 = row.iter().sum();
                    let is_whole = row.len() == states && (sum - 1.0).abs() <= ROW_SUM_TOLERANCE;
                    is_whole && row.iter().all(|&p| p >= 0.0)
                };
                require(probabilities.iter().all(is_sound), "has a row that is no distribution")?;
                require(
                    probabilities.len() == rows,
                    &format!("needs {rows} rows of probabilities"),
                )?;
                Local::Table(DMatrix::from_row_slice(rows, states, &probabilities.concat()))
            }
            NamedLocal::Regression { given, terms, equations } => {
                let given = self.parents(node, given)?;
                let spreads = equations.iter().map(|equation| equation.sd.filter(|&sd| sd >= 0.0));
                let spreads = spreads.collect::<Option<_>>().ok_or("needs an `sd` of 0 or more")?;
                let equations = checked(equations, self.count(&cases, &given)?, terms.len())?;
                let terms = self.terms(node, terms)?;
                Local::Regressions(Regressions { given, terms, equations, spreads })
            }
            NamedLocal::Softmax { given, terms, equations } => {
                let given = self.parents(node, given)?;
                let count = self.count(&cases, &given)?.saturating_mul(states);
                let equations = checked(equations, count, terms.len())?;
                let equations = equations.chunks(states).map(<[_]>::to_vec).collect();
                Local::Softmax(Softmax { given, terms: self.terms(node, terms)?, equations })
            }
        };
        let plain = Node::new(node.name.clone(), node.states.clone(), parents, local);
        Ok(Node { cases, is_derived: node.derived, ..plain })
    }

    fn parents(&self, node: &NamedNode, names: &[String]) -> Result<Vec<usize>, String> {
        names.iter().map(|name| self.parent(node, name)).collect()
    }

    fn cuts(&self, node: &NamedNode) -> Result<BTreeMap<usize, Vec<f64>>, String> {
        let read = |(name, cuts): (&String, &Vec<f64>)| {
            let parent = self.parent(node, name)?;
            let may_cut = matches!(node.local, NamedLocal::Table { .. })
                && self.nodes[parent].states.is_empty();
            require(
                may_cut,
                &format!("cuts `{name}`, but only a table cuts, and only measurements"),
            )?;
            let is_sound = cuts.is_sorted_by(|a, b| a < b) && cuts.len() < State::MAX as usize;
            require(is_sound, &format!("needs rising cuts of `{name}`"))?;
            Ok((parent, cuts.clone()))
        };
        node.cuts.iter().map(read).collect()
    }

    fn parent(&self, node: &NamedNode, name: &String) -> Result<usize, String> {
        let number = self.numbers.get(name.as_str()).filter(|_| node.parents.contains(name));
        number.copied().ok_or_else(|| format!("names `{name}`, which is no variable or no parent"))
    }

    /// The number of cases.
    fn count(&self, cases: &Cases, given: &[usize]) -> Result<usize, String> {
        let widths =
            given.iter().map(|&v| cases.width(v, self.nodes[v].states.len())).collect_vec();
        require(!widths.contains(&0), "takes a measurement for a discrete parent")?;
        let fits = |levels: &Vec<State>| {
            levels.len() == widths.len()
                && levels.iter().zip(&widths).all(|(&level, &width)| usize::from(level) < width)
        };
        let listed = cases.listed.as_deref().unwrap_or_default();
        require(listed.iter().all(fits), "lists a case that its parents do not have")?;
        require(listed.is_sorted_by(|a, b| a < b), "lists its cases out of order")?;
        Ok(cases.count(widths.into_iter()))
    }

    fn terms(&self, node: &NamedNode, terms: &[NamedTerm]) -> Result<Vec<Term>, String> {
        let read = |term: &NamedTerm| {
            let variable = self.parent(node, &term.variable)?;
            let states = &self.nodes[variable].states;
            let state = states.iter().position(|state| Some(state) == term.state.as_ref());
            let fits = if states.is_empty() { term.state.is_none() } else { state.is_some() };
            require(fits, &format!("has a term with no state of `{}`", term.variable))?;
            Ok(Term { variable, state })
        };
        terms.iter().map(read).collect()
    }
}

fn checked(
    equations: &[NamedEquation],
    count: usize,
    terms: usize,
) -> Result<Vec<Equation>, String> {
    let fits = equations.len() == count && equations.iter().all(|e| e.coefficients.len() == terms);
    require(fits, &format!("needs {count} equations of {terms} coefficients"))?;
    let mut listed = equations.iter().filter_map(|e| e.standard_errors.as_ref());
    let fits = listed.all(|errors| errors.len() == terms + 1);
    require(fits, "needs a standard error for each intercept and coefficient")?;
    let plain = |e: &NamedEquation| Equation {
        intercept: e.intercept,
        coefficients: e.coefficients.clone(),
        errors: (e.standard_errors.clone())
            .map(|values| Errors { values, degrees: e.degrees_of_freedom }.into()),
    };
    Ok(equations.iter().map(plain).collect())
}
