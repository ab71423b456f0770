//! How a variable depends on its parents, in numbers: a table of chances, or a regression.

use super::markup::{Cell, enumerated, figures, hint, isolated, table};
use super::notes::clause;
use super::page::Page;
use crate::data::rules::MISSING_LABEL;
use crate::network::{Equation, Local, Node, Regressions, RowReader, Term};
use crate::report::basis::Basis;
use crate::report::fitted::Fitted;
use crate::report::notation::{grouped, significant};
use crate::report::relation::{Level, Profile, interval};
use crate::report::scale::in_order;
use itertools::Itertools;
use maud::{Markup, html};
use nalgebra::DMatrix;

const DIGITS: i32 = 4;
const MOST_PARENTS_NAMED: usize = 12;
/// About how many levels of a parent are shown for a softmax.
const PROFILE_ROWS: usize = 5;
const CHANCES: &str = "Chance of each value";
const ENDED: &str = "There are no numbers to show: the run ended first.";
const AMOUNTS: &str = "Each amount holds with the others held fixed. Beneath it is its 95% interval, \
                       where the rows give one.";
const DERIVED: &str = "It is derived: these numbers give it exactly, but for rounding.";

/// One variable's numbers, of which about `most` are shown.
struct Family<'a> {
    page: &'a Page<'a>,
    fitted: &'a Fitted<'a>,
    variable: usize,
    node: &'a Node,
    most: usize,
}

impl Page<'_> {
    pub(super) fn distribution(&self, variable: usize, most: usize) -> Markup {
        let fitted = match &self.fitted {
            Ok(fitted) if !fitted.has_time(self.view.control) => {
                return hint(ENDED);
            }
            Ok(fitted) => fitted,
            Err(why) => {
                return hint(html! { "There are no numbers to show: " (clause(why)) "." });
            }
        };
        let node = &fitted.network.nodes[variable];
        let family = Family { page: self, fitted, variable, node, most };
        let numbers = match &node.local {
            Local::Table(chances) => family.chances(chances),
            Local::Regressions(found) if found.given.is_empty() => family.regression(found),
            Local::Regressions(found) => family.regressions(found),
            Local::Softmax(_) => family.profiles(),
        };
        let parents = enumerated(&node.parents, MOST_PARENTS_NAMED, |&v| self.name(v));
        let as_numbers = node.parents.iter().filter(|parent| !node.given().contains(parent));
        let ordinals = [&variable].into_iter().chain(as_numbers).take(MOST_PARENTS_NAMED);
        let ordinals = ordinals.filter(|_| node.is_measured());
        let is_set =
            self.view.table.is_some_and(|t| t.regimes().iter().any(|set| set.contains(variable)));
        html! {
            h4 { @if node.parents.is_empty() { "Its values" } @else { "How it depends on " (parents) } }
            (numbers)
            @for (ordinal, ranks) in ordinals.filter_map(|&v| Some((v, fitted.ranks(v)?))) {
                p.hint { "The levels of " (self.name(ordinal)) " count as " (isolated(&ranks)) "." }
            }
            @if is_set {
                p.hint { "The rows in which an experiment set it are left out of these numbers." }
            }
            @if self.edges.at(variable).any(|edge| !edge.is_directed()) {
                p.hint { "For these numbers, each line was given one of the directions that fit." }
            }
        }
    }
}

impl Family<'_> {
    fn chances(&self, chances: &DMatrix<f64>) -> Markup {
        let states = in_order(&self.node.states);
        let header = states.iter().map(|&state| isolated(&self.node.states[state])).collect();
        let cells =
            |place: usize| states.iter().map(|&state| chance(chances[(place, state)])).collect();
        html! {
            (self.by_case(chances.nrows(), CHANCES, header, cells))
            p.hint { "Chances that rest on few rows are unsure, and are drawn a little towards even." }
        }
    }

    fn regression(&self, found: &Regressions) -> Markup {
        let (equation, spread) = (&found.equations[0], found.spreads[0]);
        let scatter = significant(spread, DIGITS);
        if found.terms.is_empty() {
            let mean = significant(equation.intercept, DIGITS);
            return html! { p { "It averages " (mean) ", with a standard deviation of " (scatter) "." } };
        }
        let names = self.parts(&found.terms);
        let rows =
            names.into_iter().zip(amounts(equation)).map(|(name, b)| vec![Cell::words(name), b]);
        html! {
            (table(&[], &["To predict it, add up", "Amount"], rows.collect_vec().into_iter()))
            @if self.node.is_derived {
                p.hint { (DERIVED) }
            } @else {
                p.hint { "This is a linear regression. Actual values scatter around the prediction \
                          with a standard deviation of " (scatter) ". " (AMOUNTS) }
            }
        }
    }

    fn regressions(&self, found: &Regressions) -> Markup {
        let scatters = !self.node.is_derived;
        let header =
            self.parts(&found.terms).into_iter().chain(scatters.then(|| html! { "Scatter" }));
        let cells = |place: usize| {
            amounts(&found.equations[place])
                .chain(scatters.then(|| amount(found.spreads[place])))
                .collect()
        };
        html! {
            (self.by_case(found.equations.len(), "Regression", header.collect(), cells))
            @if scatters {
                p.hint { "Each case has a linear equation: add up its amounts to predict the \
                          variable. The scatter is the standard deviation of actual values around \
                          that. " (AMOUNTS) }
            } @else {
                p.hint { (DERIVED) }
            }
        }
    }

    /// The chances at some values of each parent, since a softmax's coefficients say little.
    fn profiles(&self) -> Markup {
        let Some(Basis { rows, .. }) = &self.page.basis else { return hint(ENDED) };
        let reader = RowReader::new(&self.fitted.network, rows, true);
        let mut states = in_order(&self.node.states);
        states.retain(|&state| self.node.states[state] != MISSING_LABEL);
        let of_parent = |&parent: &usize| {
            let profile = Profile::of(self.fitted, rows, &reader, (parent, self.variable));
            let row = |(place, level): (usize, &Level)| {
                let value = Cell::words(isolated(&level.label)).sorted_by(place as f64);
                let chances = states.iter().map(|&state| profile.average(place, state));
                [value]
                    .into_iter()
                    .chain(chances.map(|p| p.map_or(Cell::default(), chance)))
                    .collect()
            };
            let names = states.iter().map(|&state| isolated(&self.node.states[state]));
            let header = [self.page.name(parent)].into_iter().chain(names).collect_vec();
            let groups = [("When", 1), (CHANCES, states.len())];
            table(&groups, &header, profile.levels.iter().enumerate().map(row))
        };
        let room = (self.most / (PROFILE_ROWS * (states.len() + 1))).max(1);
        html! {
            @for parent in self.node.parents.iter().take(room) { (of_parent(parent)) }
            p.hint {
                "These chances come from a logistic curve."
                @if self.node.terms().iter().any(|term| term.state.is_none()) {
                    " A measurement is shown at values that span the middle 80% of the rows."
                }
                @if self.node.parents.len() > 1 {
                    " Each table changes one variable with the others held fixed, and averages over \
                     the rows."
                }
                @if self.node.parents.len() > room { " There is no room here for every table." }
            }
        }
    }

    /// What each number of an equation is for, the intercept first.
    fn parts(&self, terms: &[Term]) -> Vec<Markup> {
        let part = |&Term { variable, state }: &Term| {
            let (name, states) =
                (self.page.name(variable), &self.fitted.network.nodes[variable].states);
            match state {
                Some(state) => html! { "If " (name) " is " (isolated(&states[state])) },
                None => html! { "Per unit of " (name) },
            }
        };
        [html! { "Baseline" }].into_iter().chain(terms.iter().map(part)).collect()
    }

    /// A table with a row for each case that the data hold.
    fn by_case(
        &self,
        cases: usize,
        title: &str,
        header: Vec<Markup>,
        cells: impl Fn(usize) -> Vec<Cell>,
    ) -> Markup {
        let (network, given) = (&self.fitted.network, self.node.given());
        let behind = self.fitted.rows_behind(self.variable);
        let rows_of = |place: usize| behind.as_ref().map_or(1.0, |rows| rows[place]);
        let named = self.node.cases.listed.as_ref().map_or(cases, Vec::len);
        let occurring = (0..named).filter(|&place| cases == 1 || rows_of(place) > 0.0);
        let room = (self.most / (given.len() + header.len())).max(1);
        let commonest = occurring
            .clone()
            .k_smallest_by(room, |&a, &b| rows_of(b).total_cmp(&rows_of(a)).then(a.cmp(&b)));
        let levels = given.iter().map(|&parent| {
            let names = self.fitted.level_names(self.variable, parent);
            let order = self.fitted.ascending(self.variable, parent).into_iter().flatten();
            let mut ranks = vec![0; names.len()];
            order
                .chain(0..names.len())
                .unique()
                .zip(0u32..)
                .for_each(|(level, rank)| ranks[level] = rank);
            (names, ranks)
        });
        let (levels, widths) = (levels.collect_vec(), network.widths(self.variable));
        let case = |place: usize| {
            let own = self.node.cases.levels(place, &widths).into_iter().flatten().zip(&levels);
            (
                own.map(|(level, (names, ranks))| (ranks[level], names[level].as_str()))
                    .collect_vec(),
                place,
            )
        };
        let rows = commonest.map(case).sorted().map(|(states, place)| {
            let state = |(rank, state)| Cell::words(isolated(state)).sorted_by(f64::from(rank));
            let count =
                behind.as_ref().map(|rows| Cell::number(rows[place], grouped(rows[place], 0)));
            states.into_iter().map(state).chain(cells(place)).chain(count).collect()
        });
        let (shown, all) = (rows.len(), occurring.count());
        let counted = behind.as_ref().map(|_| html! { "Rows" });
        let groups = [("When", given.len()), (title, header.len()), ("", counted.iter().count())];
        let names = given.iter().map(|&parent| self.page.name(parent));
        html! {
            (table(&groups, &names.chain(header).chain(counted).collect_vec(), rows))
            @if shown < all {
                p.hint { "These are the " (shown) " commonest of " (all) " cases." }
            } @else if shown < cases {
                p.hint { "Cases that never occur in the data are not listed." }
            }
        }
    }
}

fn chance(chance: f64) -> Cell {
    Cell::share(chance, format!("{:.1}%", 100.0 * chance))
}

/// The intercept first, and each above its 95% interval.
fn amounts(equation: &Equation) -> impl Iterator<Item = Cell> {
    let numbers = [&equation.intercept].into_iter().chain(&equation.coefficients);
    numbers.enumerate().map(|(at, &number)| {
        let Some([low, high]) = interval(equation, at) else { return amount(number) };
        let [shown, low, high] = figures([number, low, high], (high - low) / 2.0);
        Cell::number(number, html! { (shown) " " small { (low) " to " (high) } })
    })
}

fn amount(number: f64) -> Cell {
    let [shown] = figures([number], 0.0);
    Cell::number(number, shown)
}
