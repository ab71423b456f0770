//! The findings in sentences, with which the page opens.

use super::markup::{enumerated, list, number};
use super::page::Page;
use crate::outcome::Loss;
use crate::report::changes::{LimitCost, changes, tally};
use crate::report::edges::{Edge, Kind, OnMissing, Support};
use crate::report::notation::{percent, points};
use crate::report::remarks::CLOSE_CALL;
use crate::report::summary::is_given;
use itertools::Itertools;
use maud::{Markup, html};
use std::cmp::Reverse;

/// So many relations are all told. Of more, only the strongest few are.
const ALL_TOLD: usize = 7;
const STRONGEST_TOLD: usize = 5;
/// The most variables or links that one sentence names.
const NAMED: usize = 3;
/// The share of resamples from which a bootstrap's edge is called stable.
const STABLE: f64 = 0.85;

impl Page<'_> {
    pub(super) fn findings(&self) -> Markup {
        let all = self.edges.all.len();
        let relations =
            self.edges.strongest_first().filter(|edge| edge.is_relation()).collect_vec();
        let told =
            &relations[..if relations.len() > ALL_TOLD { STRONGEST_TOLD } else { relations.len() }];
        let is_ranked = told.iter().any(|edge| edge.strength.is_some());
        let further = [
            self.on_missing(),
            self.hubs().filter(|_| told.len() < relations.len()),
            self.unlinked(),
            self.forced(),
            self.derived(),
        ];
        html! { section #findings {
            h2 { @if is_given(self.view.outcome) { "The links that were given" } @else { "What was found" } }
            @if all == 0 {
                p { "No variable was found to be linked to any other." }
            } @else {
                p {
                    "The network has " a href="#links" { (number(all, "direct link")) } "."
                    @match told.len() {
                        0 => {}
                        count if count == all => @if is_ranked && all > 1 { " The strongest comes first." },
                        1 if is_ranked => " This is the strongest.",
                        _ if is_ranked => " These are the strongest.",
                        _ => " These are among them.",
                    }
                }
                ol.relations { @for edge in told { li { (self.told(edge, |end| self.mention(end))) } } }
                p.hint { (self.about_strengths()) }
            }
            (list(further.into_iter().flatten()))
        } }
    }

    /// What the analyses that were asked for add; nothing if there were none.
    pub(super) fn certainty(&self) -> Markup {
        let sentences = [
            self.best_supported(),
            self.close_calls(),
            self.unmeasured(),
            self.stable(),
            self.runner_up(),
            self.beyond_limit(),
            self.best_setting(),
        ];
        let sentences = list(sentences.into_iter().flatten());
        html! { @if !sentences.0.is_empty() { section #certainty { h2 { "How sure it is" } (sentences) } } }
    }

    fn hubs(&self) -> Option<Markup> {
        let degree = |variable: usize| self.edges.at(variable).filter(|e| e.is_relation()).count();
        let variables = (0..self.view.outcome.variables.len()).filter(|&v| degree(v) > 2);
        let hubs = variables.k_smallest_by_key(NAMED, |&v| (Reverse(degree(v)), v)).collect_vec();
        let hub = |&v: &usize| html! { (self.mention(v)) " (" (number(degree(v), "link")) ")" };
        (!hubs.is_empty()).then(|| html! { "Most linked: " (enumerated(&hubs, NAMED, hub)) "." })
    }

    fn unlinked(&self) -> Option<Markup> {
        let alone = self.edges.isolated().collect_vec();
        let names = enumerated(&alone, NAMED, |&variable| self.mention(variable));
        (!alone.is_empty() && !self.edges.all.is_empty())
            .then(|| html! { "No link was found for " (names) "." })
    }

    /// `lead`, then the best supported edges of a kind; `None` if there are none.
    fn naming(&self, lead: &str, wanted: impl Fn(&Edge) -> bool) -> Option<Markup> {
        let edges = self.edges.all.iter().filter(|edge| wanted(edge));
        let evidence = |edge| measured(edge).map_or(0.0, |(_, loss)| loss);
        let edges = edges.sorted_by(|a, b| evidence(b).total_cmp(&evidence(a))).collect_vec();
        (!edges.is_empty()).then(|| html! { (lead) ":" (self.first_few(&edges)) })
    }

    fn forced(&self) -> Option<Markup> {
        self.naming("Forced by the prior knowledge, so not findings", |edge| edge.required)
    }

    fn derived(&self) -> Option<Markup> {
        self.naming("Formulas, and not findings", |edge| edge.kind == Kind::DerivedArrow)
    }

    fn on_missing(&self) -> Option<Markup> {
        if let Some(em) = self.view.outcome.em() {
            return Some(html! {
                "The " (number(em.missing_cells, "blank cell")) " counted as unknown, so no link was \
                 made just because two columns are blank in the same rows."
                @if !em.converged { " The estimates for them had not settled by the end." }
            });
        }
        let is_blank = |edge: &Edge| edge.on_missing == Some(OnMissing::Edge);
        let lead = format!(
            "Take care with {} that the complete rows do not bear out. Such a link may only show which \
             cells are blank, as when the same people skip two questions",
            number(self.edges.count(is_blank), "link")
        );
        self.naming(&lead, is_blank)
    }

    fn best_supported(&self) -> Option<Markup> {
        let measured = self.edges.all.iter().filter_map(measured);
        let ranked = measured.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect_vec();
        let place = ranked.iter().position(|(edge, _)| edge.is_relation())?;
        let (edge, loss) = ranked[place];
        Some(html! {
            @if place > 0 { "Apart from those that rest on blank cells, the" } @else { "The" }
            " best supported link"
            @if self.edges.count(Edge::is_unmeasured) > 0 { " of those measured" }
            " is " (self.link(edge.from, edge.to, edge.is_directed()))
            ": without it the score falls by " (points(loss)) " points."
        })
    }

    fn close_calls(&self) -> Option<Markup> {
        let lead = "Close calls, since a network without the link scores almost as well";
        self.naming(lead, |edge| {
            edge.is_relation() && measured(edge).is_some_and(|(_, loss)| loss < CLOSE_CALL)
        })
    }

    fn unmeasured(&self) -> Option<Markup> {
        let count = self.edges.count(Edge::is_unmeasured);
        (count > 0).then(|| {
            html! {
                "The evidence for " (number(count, "link"))
                " was not measured before the run ended. It may be strong or weak."
            }
        })
    }

    fn stable(&self) -> Option<Markup> {
        self.view.outcome.bootstrap().filter(|_| !self.edges.all.is_empty())?;
        let stable = self.edges.count(|edge| {
            matches!(edge.support, Some(Support::Frequency { strength, .. }) if strength >= STABLE)
        });
        Some(html! {
            "Stable, being found in at least " (percent(STABLE)) " of the resamples: " (stable)
            " of the " (number(self.edges.all.len(), "link")) "."
        })
    }

    fn runner_up(&self) -> Option<Markup> {
        let [best, next, ..] = self.view.outcome.ranking()?.classes.as_slice() else { return None };
        let loss = (best.score - next.score).max(0.0);
        Some(html! {
            "The " a href="#runners-up" { "next best network" } " found scores " (points(loss))
            " points less" @if loss < CLOSE_CALL { ", a close call" }
            ", with " (tally(&changes(&best.essential, &next.essential), "link")) "."
        })
    }

    fn beyond_limit(&self) -> Option<Markup> {
        let cost = LimitCost::of(self.view.outcome)?;
        Some(html! {
            a href="#limit" { "A better network exists" } " if a variable may have "
            (number(cost.parents_needed, "arrow")) " into it: it scores " (points(cost.gain))
            " points more."
        })
    }

    fn best_setting(&self) -> Option<Markup> {
        let tried = self.view.outcome.cross_validation()?.trials.len();
        (tried > 1).then(|| {
            html! {
                "Of " (tried) " settings tried, the one used here "
                a href="#validation" { "predicted unseen rows best" } "."
            }
        })
    }
}

/// An edge with what the score loses without it, if that is known exactly.
fn measured(edge: &Edge) -> Option<(&Edge, f64)> {
    let Loss::Exact(loss) = edge.loss_if_absent()? else { return None };
    Some((edge, loss))
}
