//! What the result rests on, topic by topic: why each choice was made, and the notes that tell of it.

use super::markup::{Cell, Section, definitions, isolated, joined, list, number, table};
use super::notes::sentence;
use super::page::Page;
use crate::data::rules::MISSING_LABEL;
use crate::data::{DecisionKind, WeightKind};
use crate::report::claim::columns;
use crate::report::notation::{grouped, points};
use crate::report::summary::{interventions, is_given, subjects};
use crate::run::{Note, NoteKind};
use itertools::Itertools;
use maud::{Markup, Render, html};

/// A table of ten thousand columns may have a note on each.
const MOST_NOTES: usize = 200;

const TABLES: &str = "Each variable has a table of chances, with a row for each combination of its \
    parents' values.";
const KINDS: &str = "A number is tied to others by a straight line, and a category by the differences \
    between its values. Whole numbers may be either, so those that were not declared were taken in \
    the way that fits the other columns better.";
const RANGES: &str = "A column that is cut into ranges can have a relation of any shape, but loses the \
    detail within each range.";
const DERIVED: &str = "A total, or a copy in other units, follows exactly from other columns. Its \
    links would crowd out the real ones, so it was set aside and drawn afterwards.";
const TIME: &str = "Each row was joined to those just before it in time. No arrow may lead into the \
    past, so the direction of an arrow from an earlier time is assumed.";
const EXPERIMENTS: &str = "Setting a variable from outside cuts it off from its usual causes. Such a \
    row says nothing about what drives that variable, but shows what follows from it. If another \
    variable then moves with it, the arrow leads away from the one that was set. This assumes that \
    each experiment acted on nothing but its targets.";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Topic {
    Model,
    Kinds,
    Ranges,
    Price,
    Parents,
    Derived,
    Blanks,
    Rows,
    Time,
    Experiments,
    Knowledge,
}

impl Page<'_> {
    /// The assumptions, and the notes that belong to none of them.
    pub(super) fn assumptions_and_notes(&self) -> [Option<Section>; 2] {
        let notes = self.notes();
        let of =
            |topic| notes.iter().filter(|note| note.0 == topic).map(|note| &note.1).collect_vec();
        let if_noted = |topic, words: &str| (!of(Some(topic)).is_empty()).then(|| words.render());
        let topics = [
            (Topic::Knowledge, "Prior knowledge", self.knowledge()),
            (
                Topic::Experiments,
                "Experiments",
                self.experiments().or(if_noted(Topic::Experiments, EXPERIMENTS)),
            ),
            (Topic::Time, "Time", if_noted(Topic::Time, TIME)),
            (Topic::Model, "The model", self.model()),
            (Topic::Kinds, "Numbers or categories", if_noted(Topic::Kinds, KINDS)),
            (Topic::Ranges, "Ranges", if_noted(Topic::Ranges, RANGES)),
            (Topic::Price, "A price on links", self.price()),
            (Topic::Parents, "Arrows into a variable", self.parent_limit()),
            (Topic::Derived, "Derived columns", if_noted(Topic::Derived, DERIVED)),
            (Topic::Blanks, "Blank cells", self.blank_cells()),
            (Topic::Rows, "What a row counts for", self.weights().map(|words| words.render())),
        ];
        let entries = topics.into_iter().filter_map(|(topic, title, words)| {
            let body = html! { (words.unwrap_or_default()) (sentences(&of(Some(topic)))) };
            (!body.0.is_empty()).then_some((title, body))
        });
        let (entries, rest) = (entries.collect_vec(), of(None));
        [
            (!entries.is_empty()).then(|| Section {
                id: "assumptions",
                title: "What was assumed",
                body: definitions(entries),
            }),
            (!rest.is_empty()).then(|| Section {
                id: "notes",
                title: "Notes",
                body: sentences(&rest),
            }),
        ]
    }

    /// The run's and the reader's, each with its topic. [`Self::model`] words the choice of score.
    fn notes(&self) -> Vec<(Option<Topic>, Note)> {
        use DecisionKind::*;
        let outcome = self.view.outcome;
        let notes = outcome.notes.iter().filter(|note| note.kind() != NoteKind::ScoreChosen);
        let notes = notes.map(|note| {
            let topic = match note.kind() {
                NoteKind::ParentLimit | NoteKind::LimitReached => Some(Topic::Parents),
                NoteKind::Derived => Some(Topic::Derived),
                NoteKind::Completed | NoteKind::Missingness => Some(Topic::Blanks),
                _ => None,
            };
            (topic, note.clone())
        });
        let decisions =
            outcome.reading.iter().flat_map(|reading| &reading.decisions).map(|decision| {
                let topic = match decision.kind {
                    WholeNumbers | WholeCodes | Ordinal => Some(Topic::Kinds),
                    Binned | Curved => Some(Topic::Ranges),
                    Missing | CodedMissing | DroppedRows => Some(Topic::Blanks),
                    Cluster | Counts | DesignEffect | Weights => Some(Topic::Rows),
                    Lags | Fixed => Some(Topic::Time),
                    Interventions => Some(Topic::Experiments),
                    _ => None,
                };
                (topic, decision.note())
            });
        decisions.chain(notes).unique_by(|(_, note)| note.message.parts().to_vec()).collect()
    }

    fn model(&self) -> Option<Markup> {
        let outcome = self.view.outcome;
        let function = outcome.provenance.function?;
        let is_chosen = outcome.notes.iter().any(|note| note.kind() == NoteKind::ScoreChosen);
        Some(html! {
            @if let Some(columns) = columns(outcome) { "The table was read with " (columns) ". " }
            (function.score.definition().assumption.unwrap_or(TABLES))
            @if is_chosen { " The score, " (function.score.to_string()) ", was chosen to suit these columns." }
        })
    }

    fn price(&self) -> Option<Markup> {
        let function =
            self.view.outcome.provenance.function.filter(|_| !is_given(self.view.outcome))?;
        Some(html! {
            @if function.penalty != 1.0 {
                "Each link was charged " (function.penalty) " times the usual penalty. "
            }
            @if function.edge_penalty > 0.0 {
                "Among many pairs of variables, some look linked by chance. To keep those out, each \
                 link had to gain " (points(function.edge_penalty)) " points more than the score \
                 itself asks. A weak link may therefore be missed."
            }
        })
    }

    fn parent_limit(&self) -> Option<Markup> {
        let provenance = &self.view.outcome.provenance;
        provenance.function.filter(|_| !is_given(self.view.outcome))?;
        Some(html! { @match provenance.max_parents {
            Some(limit) => {
                "At most " (number(limit, "arrow")) " could point into one variable. A limit keeps \
                 the search within reach, but a variable that depends on more loses some of its links."
            }
            None => "No limit was set on how many arrows may point into one variable.",
        } })
    }

    fn blank_cells(&self) -> Option<Markup> {
        if let Some(em) = self.view.outcome.em() {
            return Some(html! {
                "The table has " (number(em.missing_cells, "missing cell")) ". They were estimated \
                 from the network, and the network from them, in turn (structural EM). After "
                (number(em.rounds, "round")) " the network "
                (if em.converged { "no longer changed" } else { "had not yet settled" })
                ". This assumes that whether a cell is missing does not depend on what it would have \
                 held, given the rest of its row. Strengths use only the rows that need no estimate."
            });
        }
        let nodes = &self.fitted.as_ref().ok()?.network.nodes;
        nodes.iter().any(|node| node.states.iter().any(|state| state == MISSING_LABEL)).then(|| {
            html! {
                "A blank cell counted as a value of its own, so two columns can be linked just by \
                 being blank in the same rows. Such links are marked, and strengths use only the \
                 rows without blanks."
            }
        })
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

    fn experiments(&self) -> Option<Markup> {
        let data = self.view.table?;
        let (rows, targets) = interventions(data).filter(|found| found.0 > 0)?;
        let row = |&target: &usize| {
            let count = (0..data.rows()).filter(|&row| data.design.was_set(target, row)).count();
            vec![
                Cell::words(self.mention(target)),
                Cell::number(count as f64, grouped(count as f64, 0)),
            ]
        };
        Some(html! {
            "In " (number(rows, "row")) " of " (grouped(data.rows() as f64, 0)) ", an experiment set \
             at least one variable. " (EXPERIMENTS)
            (table(&[], &["Variable that was set", "Rows"], targets.iter().map(row)))
        })
    }

    fn knowledge(&self) -> Option<Markup> {
        let outcome = self.view.outcome;
        let rows = outcome.marks.statements.iter().map(|text| vec![Cell::words(typeset(text))]);
        Some(html! {
            @if rows.len() > 0 {
                "This was given, and was not tested. “Require” forces a link and “forbid” bars one. \
                 No arrow may lead from a later tier to an earlier one. An arrow counts as assumed if \
                 its reverse was ruled out, or if it only follows from such arrows."
                (table(&[], &["Prior knowledge"], rows))
            } @else if outcome.provenance.with_knowledge {
                "Prior knowledge limited the search, but this result does not list it."
            }
        })
    }
}

fn sentences(notes: &[&Note]) -> Markup {
    html! {
        (list(notes.iter().take(MOST_NOTES).map(|note| sentence(note))))
        @if notes.len() > MOST_NOTES {
            p.hint { "A JSON result has " (number(notes.len() - MOST_NOTES, "further note")) "." }
        }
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
