//! What the result rests on: the assumptions, the reading of the table, and the search.

use super::markup::{
    Cell, Section, definitions, enumerated, isolated, joined, list, number, table,
};
use super::notes::sentence;
use super::page::Page;
use super::progress;
use crate::data::WeightKind;
use crate::report::notation::{grouped, points};
use crate::report::plain::one_line;
use crate::report::summary::{facts, interventions, subjects};
use crate::run::{Note, NoteKind};
use itertools::Itertools;
use maud::{Markup, Render, html};

const MOST_TARGETS_NAMED: usize = 12;
/// A table of ten thousand columns may have a note on each.
const MOST_NOTES: usize = 500;

impl Page<'_> {
    pub(super) fn assumptions(&self) -> Option<Section> {
        let [model, weights, filled] =
            [self.model(), self.weights(), self.filled_cells()].map(|words| Some(words?.render()));
        let sentences = [model, weights, self.targets(), filled];
        let body = html! { (list(sentences.iter().flatten())) (self.knowledge()) };
        (!body.0.is_empty()).then_some(Section {
            id: "assumptions",
            title: "What was assumed",
            body,
        })
    }

    fn model(&self) -> Option<String> {
        let function = self.view.outcome.provenance.function?;
        let model = function.score.definition().assumption;
        let penalty = (function.penalty != 1.0).then(|| {
            format!("Each link was charged {} times the usual penalty.", function.penalty)
        });
        let price = (function.edge_penalty > 0.0).then(|| {
            let price = points(function.edge_penalty);
            format!("Each link had to gain {price} points more, to keep chance links out.")
        });
        model
            .map(String::from)
            .into_iter()
            .chain(penalty)
            .chain(price)
            .reduce(|a, b| format!("{a} {b}"))
    }

    fn weights(&self) -> Option<String> {
        let table = self.view.table?;
        let (rows, size) = (number(table.rows(), "row"), grouped(table.size(), 0));
        if let Some(subjects) = subjects(table) {
            return Some(format!(
                "The {rows} come from {}, and the rows of one subject are alike. As evidence, they \
                 are worth {size} independent rows.",
                number(subjects, "subject")
            ));
        }
        Some(match table.design.weights.as_ref()?.kind {
            WeightKind::Counts => {
                format!("Each row has a count: the {rows} stand for {size} cases.")
            }
            WeightKind::Survey | WeightKind::Expected => format!(
                "The rows are weighted, in the links and in every number shown. As evidence, the \
                 {rows} are worth {size} rows of equal weight."
            ),
        })
    }

    fn targets(&self) -> Option<Markup> {
        let (rows, targets) = interventions(self.view.table?).filter(|found| found.0 > 0)?;
        Some(html! {
            "In " (number(rows, "row")) ", an experiment set a variable from outside: "
            (enumerated(&targets, MOST_TARGETS_NAMED, |&target| self.mention(target)))
            ". Such a row says nothing about what drives that variable, but shows what follows \
            from it."
        })
    }

    fn filled_cells(&self) -> Option<String> {
        let em = self.view.outcome.em()?;
        Some(format!(
            "The table has {}. They were estimated from the network, and the network from them, in \
             turn (structural EM). After {} the network {}. This assumes that whether a cell is \
             missing does not depend on what it would have held, given the rest of its row.",
            number(em.missing_cells, "missing cell"),
            number(em.rounds, "round"),
            if em.converged { "no longer changed" } else { "had not yet settled" }
        ))
    }

    fn knowledge(&self) -> Markup {
        let outcome = self.view.outcome;
        let rows = outcome.marks.statements.iter().map(|text| vec![Cell::words(typeset(text))]);
        html! {
            @if rows.len() > 0 {
                p { "This prior knowledge was given to the search, and was not tested. “Require” \
                     forces a link and “forbid” bars one. No arrow may lead from a later tier to \
                     an earlier one." }
                (table(&[], &["Prior knowledge"], rows))
            } @else if outcome.provenance.with_knowledge {
                p { "Prior knowledge limited the search, but this result does not list it." }
            }
        }
    }

    pub(super) fn reading(&self) -> Option<Section> {
        let outcome = self.view.outcome;
        let decisions = outcome.reading.iter().flat_map(|reading| &reading.decisions);
        let decisions = decisions.map(|decision| Note::new(NoteKind::Reading, &decision.message));
        let notes = outcome.notes.iter().cloned().chain(decisions);
        let notes = notes.unique_by(|note| note.message.parts().to_vec()).collect_vec();
        let body = html! {
            (list(notes.iter().take(MOST_NOTES).map(sentence)))
            @if notes.len() > MOST_NOTES {
                p.hint { "A JSON result has " (number(notes.len() - MOST_NOTES, "further note")) "." }
            }
        };
        (!notes.is_empty()).then_some(Section { id: "notes", title: "Notes", body })
    }

    pub(super) fn details(&self) -> Section {
        let outcome = self.view.outcome;
        let source = outcome.reading.iter().flat_map(|reading| {
            [("file", reading.file.clone()), ("SHA-256", reading.sha256.clone())]
        });
        let version = ("program", concat!("imset ", env!("CARGO_PKG_VERSION")).into());
        let facts = facts(self.view, &self.edges).into_iter().chain(source).chain([version]);
        let facts = facts.filter(|(_, fact)| !fact.is_empty());
        let body = html! {
            (definitions(facts.map(|(label, fact)| (label, one_line(&fact)))))
            @if let Some(tests) = self.overruled_tests() {
                h3 { "Where the score overruled a test" } (tests)
            }
            @if let Some(pairs) = self.conflicts() { h3 { "Where the tests point both ways" } (pairs) }
            @if let Some(chart) = progress::chart(outcome) { h3 { "The search over time" } (chart) }
            @if !self.view.command.is_empty() {
                h3 { "Repeat this run" } pre #command { (self.view.command) }
            }
        };
        Section { id: "details", title: "Technical details", body }
    }

    fn overruled_tests(&self) -> Option<Markup> {
        let relaxed = self.view.outcome.relaxed().filter(|relaxed| !relaxed.is_empty())?;
        let rows = relaxed.iter().map(|relaxation| {
            vec![
                Cell::words(self.link(relaxation.pair.0, relaxation.pair.1, false)),
                Cell::words(if relaxation.added { "added" } else { "removed" }),
                Cell::number(relaxation.gain, points(relaxation.gain)),
                Cell::words(joined(relaxation.sepset.iter().map(|v| self.mention(v)), ", ")),
            ]
        });
        let header = ["Link", "Change", "Points gained", "The test explained it by"];
        Some(table(&[], &header, rows))
    }

    fn conflicts(&self) -> Option<Markup> {
        let pairs = self.view.outcome.conflicts().filter(|pairs| !pairs.is_empty())?;
        let rows = pairs.iter().map(|&(a, b)| vec![Cell::words(self.link(a, b, false))]);
        Some(table(&[], &["Link"], rows))
    }
}

/// A knowledge file's statement with true arrows, and each name isolated and without its quotes.
fn typeset(statement: &str) -> Markup {
    let is_joint = |letter: &char| matches!(letter, ' ' | ',' | ':');
    let pieces = statement.chars().peekable().batching(|letters| {
        let mut word = String::new();
        match letters.next()? {
            joint if is_joint(&joint) => return Some(joint.render()),
            '"' => {
                while let Some(letter) = letters.next().filter(|&letter| letter != '"') {
                    word.extend(if letter == '\\' { letters.next() } else { Some(letter) });
                }
                return Some(isolated(&word));
            }
            first => word.push(first),
        }
        word.extend(letters.peeking_take_while(|letter| !is_joint(letter)));
        Some(match word.as_str() {
            "->" => '→'.render(),
            "--" => '—'.render(),
            _ => isolated(&word),
        })
    });
    joined(pieces, "")
}
