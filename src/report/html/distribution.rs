//! How a variable depends on its parents, in numbers: a table of chances, or a regression.

use super::markup::{Cell, enumerated, hint, isolated, table};
use super::notes::clause;
use super::page::Page;
use crate::network::{Equation, Local, Node, Regressions, Softmax, Term};
use crate::report::fitted::Fitted;
use crate::report::notation::{grouped, significant};
use crate::report::scale::ascending;
use itertools::Itertools;
use maud::{Markup, html};
use nalgebra::DMatrix;

const DIGITS: i32 = 4;
const MOST_PARENTS_NAMED: usize = 12;
const SOFTMAX: &str = "This is a softmax regression. Add up each value's amounts: the higher its \
                       total, the likelier the value. One more in the total multiplies its odds by 2.72.";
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
                return hint("There are no numbers to show: the run ended first.");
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
            Local::Softmax(found) if found.given.is_empty() => family.softmax(found),
            Local::Softmax(found) => family.softmaxes(found),
        };
        let parents = enumerated(&node.parents, MOST_PARENTS_NAMED, |&v| self.name(v));
        let as_numbers = node.parents.iter().filter(|parent| !node.given().contains(parent));
        let ordinals = [&variable].into_iter().chain(as_numbers).take(MOST_PARENTS_NAMED);
        html! {
            h4 { @if node.parents.is_empty() { "Its values" } @else { "How it depends on " (parents) } }
            (numbers)
            @for (ordinal, ranks) in ordinals.filter_map(|&v| Some((v, fitted.ranks(v)?))) {
                p.hint { "The levels of " (self.name(ordinal)) " count as " (isolated(&ranks)) "." }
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
        let cells = |place: usize| {
            let cell = |&state: &usize| {
                let chance = chances[(place, state)];
                Cell::share(chance, format!("{:.1}%", 100.0 * chance))
            };
            states.iter().map(cell).collect()
        };
        html! {
            (self.by_case(chances.nrows(), "Chance of each value", header, cells))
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
                          with a standard deviation of " (scatter) "." }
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
                          that." }
            } @else {
                p.hint { (DERIVED) }
            }
        }
    }

    fn softmax(&self, found: &Softmax) -> Markup {
        let header = [html! { "Value" }].into_iter().chain(self.parts(&found.terms)).collect_vec();
        let rows = in_order(&self.node.states).into_iter().enumerate().map(|(rank, state)| {
            let value = Cell::words(isolated(&self.node.states[state])).sorted_by(rank as f64);
            [value].into_iter().chain(amounts(&found.equations[0][state])).collect()
        });
        html! {
            (table(&[], &header, rows))
            p.hint { (SOFTMAX) }
        }
    }

    fn softmaxes(&self, found: &Softmax) -> Markup {
        let (states, parts) = (in_order(&self.node.states), self.parts(&found.terms));
        let title = |(&state, part): (&usize, &Markup)| html! { (isolated(&self.node.states[state])) ": " (part) };
        let header = states.iter().cartesian_product(&parts).map(title).collect();
        let cells =
            |case: usize| states.iter().flat_map(|&s| amounts(&found.equations[case][s])).collect();
        html! {
            (self.by_case(found.equations.len(), "Amounts for each value", header, cells))
            p.hint { (SOFTMAX) }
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

/// The intercept first.
fn amounts(equation: &Equation) -> impl Iterator<Item = Cell> {
    [&equation.intercept].into_iter().chain(&equation.coefficients).copied().map(amount)
}

fn amount(number: f64) -> Cell {
    Cell::number(number, significant(number, DIGITS).replacen('-', "−", usize::from(number < 0.0)))
}

/// Every state: from low to high if they have an order, and then that of missing cells.
fn in_order(states: &[String]) -> Vec<usize> {
    ascending(states).into_iter().flatten().chain(0..states.len()).unique().collect()
}
