//! What the result rests on: the assumptions, the reading of the table, and the search.

use super::markup::{
    Cell, Section, definitions, enumerated, hint, isolated, list, number, paragraph, table,
};
use super::notes::plain_words;
use super::page::Page;
use super::progress;
use crate::data::WeightKind;
use crate::report::notation::{grouped, points};
use crate::report::plain::escaped;
use crate::report::summary::{facts, interventions};
use crate::run::Message;
use crate::score::Model;
use itertools::Itertools;

const MOST_TARGETS_NAMED: usize = 12;
/// A table of ten thousand columns may have a note on each.
const MOST_NOTES: usize = 500;

impl Page<'_> {
    pub(super) fn assumptions(&self) -> Option<Section> {
        let sentences = [self.model(), self.weights(), self.targets(), self.filled_cells()];
        let body = list(sentences.into_iter().flatten()) + &self.knowledge().unwrap_or_default();
        (!body.is_empty()).then_some(Section { id: "assumptions", title: "What was assumed", body })
    }

    fn model(&self) -> Option<String> {
        let function = self.view.outcome.provenance.function?;
        let model = match function.score.model() {
            Model::Discrete => None,
            Model::Gaussian => {
                Some("Every variable is a measurement, and every link a straight-line relation.")
            }
            Model::ConditionalGaussian => Some(
                "Measurements follow straight-line relations, which may differ between categories. \
                 No arrow may lead from a measurement to a category, so some directions are \
                 assumed, and not found.",
            ),
            Model::DegenerateGaussian => Some(
                "Links were sought as straight-line relations, with each category counted as a \
                 yes-or-no measurement. Arrows may run either way between the two kinds.",
            ),
        };
        let penalty = (function.penalty != 1.0).then(|| {
            format!("Each link was charged {} times the usual penalty.", function.penalty)
        });
        model.map(String::from).into_iter().chain(penalty).reduce(|a, b| format!("{a} {b}"))
    }

    fn weights(&self) -> Option<String> {
        let table = self.view.table?;
        let (rows, size) = (number(table.rows(), "row"), grouped(table.size(), 0));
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

    fn targets(&self) -> Option<String> {
        let (rows, targets) = interventions(self.view.table?).filter(|found| found.0 > 0)?;
        Some(format!(
            "In {}, an experiment set a variable from outside: {}. Such a row says nothing about \
             what drives that variable, but shows what follows from it.",
            number(rows, "row"),
            enumerated(&targets, MOST_TARGETS_NAMED, |&target| self.mention(target))
        ))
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

    fn knowledge(&self) -> Option<String> {
        let outcome = self.view.outcome;
        let statements = &outcome.marks.statements;
        if statements.is_empty() {
            let unlisted = "Prior knowledge limited the search, but this result does not list it.";
            return outcome.provenance.with_knowledge.then(|| paragraph(unlisted));
        }
        let lead = paragraph(
            "This prior knowledge was given to the search, and was not tested. “Require” forces a \
             link and “forbid” bars one. No arrow may lead from a later tier to an earlier one.",
        );
        let rows = statements.iter().map(|statement| vec![Cell::words(typeset(statement))]);
        Some(lead + &table(&[], &["Prior knowledge"], rows))
    }

    pub(super) fn reading(&self) -> Option<Section> {
        let outcome = self.view.outcome;
        let decisions = outcome.reading.iter().flat_map(|reading| &reading.decisions);
        let decisions = decisions.map(|decision| &decision.message);
        let notes =
            outcome.notes.iter().map(|note| &note.message).chain(decisions).unique().collect_vec();
        let awkward = outcome.variables.iter().filter(|name| name.contains('`')).collect_vec();
        let sentence = |note: &&Message| {
            let words = plain_words(*note, &awkward);
            let mut letters = words.trim_end_matches('.').chars();
            letters
                .next()
                .into_iter()
                .flat_map(char::to_uppercase)
                .chain(letters)
                .chain(['.'])
                .collect()
        };
        let mut body = list(notes.iter().take(MOST_NOTES).map(sentence));
        if notes.len() > MOST_NOTES {
            body += &hint(&format!(
                "A JSON result has {}.",
                number(notes.len() - MOST_NOTES, "further note")
            ));
        }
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
        let mut body = definitions(facts.map(|(label, fact)| (label, escaped(&fact))));
        body.extend(self.overruled_tests());
        body.extend(self.conflicts());
        body.extend(
            progress::chart(outcome).map(|chart| format!("<h3>The search over time</h3>\n{chart}")),
        );
        if !self.view.command.is_empty() {
            let command = html_escape::encode_text(self.view.command);
            body += &format!("<h3>Repeat this run</h3>\n<pre id=\"command\">{command}</pre>\n");
        }
        Section { id: "details", title: "Technical details", body }
    }

    fn overruled_tests(&self) -> Option<String> {
        let relaxed = self.view.outcome.relaxed().filter(|relaxed| !relaxed.is_empty())?;
        let rows = relaxed.iter().map(|relaxation| {
            vec![
                Cell::words(self.link(relaxation.pair.0, relaxation.pair.1, false)),
                Cell::words(if relaxation.added { "added" } else { "removed" }),
                Cell::number(relaxation.gain, points(relaxation.gain)),
                Cell::words(relaxation.sepset.iter().map(|v| self.mention(v)).join(", ")),
            ]
        });
        let header = ["Link", "Change", "Points gained", "The test explained it by"];
        Some(format!("<h3>Where the score overruled a test</h3>\n{}", table(&[], &header, rows)))
    }

    fn conflicts(&self) -> Option<String> {
        let pairs = self.view.outcome.conflicts().filter(|pairs| !pairs.is_empty())?;
        let rows = pairs.iter().map(|&(a, b)| vec![Cell::words(self.link(a, b, false))]);
        Some(format!("<h3>Where the tests point both ways</h3>\n{}", table(&[], &["Link"], rows)))
    }
}

/// A knowledge file's statement with true arrows, and each name isolated and without its quotes.
fn typeset(statement: &str) -> String {
    let (mut typeset, mut letters) = (String::new(), statement.chars().peekable());
    while let Some(first) = letters.next() {
        let mut word = String::new();
        match first {
            ' ' | ',' | ':' => typeset.push(first),
            '"' => {
                while let Some(letter) = letters.next().filter(|&letter| letter != '"') {
                    word.extend(if letter == '\\' { letters.next() } else { Some(letter) });
                }
                typeset += &isolated(&word);
            }
            _ => {
                word.push(first);
                word.extend(
                    letters.peeking_take_while(|letter| !matches!(letter, ' ' | ',' | ':')),
                );
                typeset += &match word.as_str() {
                    "->" => "→".into(),
                    "--" => "—".into(),
                    _ => isolated(&word),
                };
            }
        }
    }
    typeset
}
