//! The key: a row for each mark that a picture uses.

use super::label::{FONT_SIZE, text_width};
use super::stroke::stroke;
use crate::layout::Point;
use crate::outcome::Loss;
use crate::report::edges::{Compared, Edge, FIRM_DIRECTION, Kind, OnMissing, Sign, Support};
use crate::report::notation::percent;
use crate::report::plain::{one_line, wrap};
use crate::report::remarks::strength_word;
use crate::report::style::SOFT_INK;
use maud::{Markup, html};

pub const SAMPLE_LENGTH: f64 = 34.0;
const TEXT_INDENT: f64 = 48.0;
const KEY_FONT_SIZE: f64 = 13.0;
const LINE_HEIGHT: f64 = 16.0;
const ROW_GAP: f64 = 4.0;

pub struct KeyRow {
    /// An edge with only the mark in question.
    pub sample: Edge,
    pub meaning: String,
}

impl KeyRow {
    /// The sample from x = 0, at the height `y`.
    pub fn drawn(&self, y: f64) -> Markup {
        stroke(&self.sample, [0.0, SAMPLE_LENGTH].map(|x| Point { x, y }).to_vec(), 0.5)
    }
}

pub fn key_rows(edges: &[Edge]) -> Vec<KeyRow> {
    let line = Edge::default();
    let mut rows = Vec::new();
    let mut offer = |used: &dyn Fn(&Edge) -> bool, sample: Edge, meaning: &str| {
        if edges.iter().any(used) {
            rows.push(KeyRow { sample, meaning: meaning.into() });
        }
    };
    for compared in [Compared::Absent, Compared::OtherDirection, Compared::Same] {
        let sample = Edge { compared: Some(compared), ..line };
        offer(&|edge| edge.compared == sample.compared, sample, compared.words());
    }
    for (kind, meaning) in [
        (Kind::Arrow, "direction found in the data"),
        (Kind::ExperimentArrow, "direction decided by an experiment"),
        (Kind::ScoreArrow, "direction decided by the scores in the file"),
        (Kind::Line, "direction open: either direction fits"),
        (Kind::KnowledgeArrow, "direction assumed: it follows from the prior knowledge"),
        (Kind::TimeArrow, "direction assumed: it follows from the order in time"),
        (Kind::ModelArrow, "direction assumed by the model: no measurement leads to a category"),
        (Kind::DerivedArrow, "to a column that is worked out from others"),
    ] {
        let is_used =
            |edge: &Edge| edge.kind == kind && edge.compared.is_none() && !edge.is_in_doubt();
        offer(&is_used, Edge { kind, ..line }, meaning);
    }
    let split = Some(Support::Frequency { strength: 0.5, direction: 0.5 });
    offer(
        &Edge::is_in_doubt,
        Edge { kind: Kind::Arrow, support: split, ..line },
        &format!("direction in doubt: this way round in under {}", percent(FIRM_DIRECTION)),
    );
    offer(&|edge| edge.required, Edge { required: true, ..line }, "forced by the prior knowledge");
    for (part, kind, meaning) in [
        (OnMissing::Edge, Kind::Line, "rests on missing cells: not found in the complete rows"),
        (OnMissing::Direction, Kind::Arrow, "the direction rests on missing cells"),
    ] {
        let on_missing = Some(part);
        offer(&|edge| edge.on_missing == on_missing, Edge { on_missing, kind, ..line }, meaning);
    }
    for sign in [Sign::Positive, Sign::Negative] {
        offer(&|edge| edge.sign == Some(sign), Edge { sign: Some(sign), ..line }, sign.words());
    }
    for strength in [0.9, 0.6, 0.2] {
        offer(
            &|edge| edge.support.is_none() && edge.strength.is_some(),
            Edge { strength: Some(strength), ..line },
            &format!("strength {strength}: {}", strength_word(strength)),
        );
    }
    let with = |support| Edge { support: Some(support), ..line };
    for strength in [1.0, 0.75, 0.5] {
        offer(
            &|edge| matches!(edge.support, Some(Support::Frequency { .. })),
            with(Support::Frequency { strength, direction: 0.5 }),
            &format!("found in {} of the resamples", percent(strength)),
        );
    }
    let losing = |if_absent| with(Support::Loss { if_absent, if_not_directed: None });
    for (loss, meaning) in [
        (100.0, "very strong evidence: 100 points of score"),
        (5.0, "strong evidence: 5 points"),
        (1.0, "a close call: 1 point"),
    ] {
        let measured = |edge: &Edge| matches!(edge.loss_if_absent(), Some(Loss::Exact(_)));
        offer(&measured, losing(Loss::Exact(loss)), meaning);
    }
    let unmeasured = losing(Loss::Between { at_least: 0.0, at_most: None });
    offer(&Edge::is_unmeasured, unmeasured, "evidence not measured: it may be strong or weak");
    rows
}

/// What the widths and the shading stand for.
pub fn key_notes(edges: &[Edge], has_tiers: bool) -> Vec<String> {
    let width = match edges.iter().find_map(|edge| edge.support) {
        Some(Support::Frequency { .. }) => Some("how often the link was found in the resamples"),
        Some(Support::Loss { .. }) => {
            Some("the evidence for the link: the score that the best network without it loses")
        }
        None => edges.iter().any(|edge| edge.strength.is_some()).then_some(
            "the link's strength, from 0 to 1 like a correlation, with the others held fixed",
        ),
    };
    let tiers = "Shaded rows are the tiers of the prior knowledge. No arrow may lead up from one to \
                 another.";
    let width = width.map(|meaning| format!("The width shows {meaning}."));
    width.into_iter().chain(has_tiers.then(|| tiers.into())).collect()
}

/// The rows and then the captions, wrapped to `width`, and the height that they take.
pub fn key(rows: &[KeyRow], captions: &[String], width: f64) -> (Markup, f64) {
    let rows = rows.iter().map(|row| (Some(row), &row.meaning));
    let (mut drawn, mut height) = (Vec::new(), 0.0);
    for (row, words) in rows.chain(captions.iter().map(|caption| (None, caption))) {
        let indent = if row.is_some() { TEXT_INDENT } else { 0.0 };
        let natural = text_width(words) * KEY_FONT_SIZE / FONT_SIZE;
        let fitting = (width - indent) / natural * words.chars().count() as f64;
        height += ROW_GAP;
        drawn.extend(row.map(|row| row.drawn(height + LINE_HEIGHT - KEY_FONT_SIZE / 3.0)));
        for line in wrap(&one_line(words), (fitting as usize).max(1)) {
            height += LINE_HEIGHT;
            drawn.push(html! {
                text x=(indent) y=(height) font-size=(KEY_FONT_SIZE) fill=(SOFT_INK) { (line) }
            });
        }
    }
    (html! { @for shapes in drawn { (shapes) "\n" } }, height)
}
