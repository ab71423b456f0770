//! The key: a row for each mark that a picture uses.

use super::label::{FONT_SIZE, text_width};
use super::stroke::stroke;
use crate::layout::Point;
use crate::outcome::Loss;
use crate::report::edges::{Edge, Kind, OnMissing, Sign, Support};
use crate::report::notation::percent;
use crate::report::plain::{one_line, wrap};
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
    /// Whether it is the bare arrow or the bare line.
    pub fn is_plain(&self) -> bool {
        let Edge { kind, required, on_missing, support, sign, .. } = self.sample;
        let marked = required || on_missing.is_some() || support.is_some() || sign.is_some();
        matches!(kind, Kind::Arrow | Kind::Line) && !marked
    }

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
    for (kind, meaning) in [
        (Kind::Arrow, "linked, and only this direction fits"),
        (Kind::Line, "linked, and either direction fits"),
        (Kind::ExperimentArrow, "direction decided by an experiment"),
        (Kind::KnowledgeArrow, "direction follows from the prior knowledge"),
        (Kind::ModelArrow, "direction assumed by the model: no measurement leads to a category"),
        (Kind::DerivedArrow, "to a column that is worked out from others"),
        (Kind::ScoreArrow, "direction decided by the scores in the file"),
    ] {
        offer(&|edge| edge.kind == kind, Edge { kind, ..line }, meaning);
    }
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
