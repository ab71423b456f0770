//! How an edge is drawn, in SVG and DOT alike. Every colour doubles a difference of shape, so
//! that a figure loses nothing in grey.

use super::edges::{Edge, Kind, OnMissing, Support, least_loss};
use crate::outcome::Loss;

/// The loss that is drawn at half the full width: a Bayes factor of e⁵ ≈ 150 is very strong
/// evidence by the usual scale, so the widths tell the doubtful edges apart.
const HALF_WIDTH_LOSS: f64 = 5.0;
/// Stroke widths in pixels: with no measure of support, and the range with one.
const PLAIN_WIDTH: f64 = 1.5;
const THINNEST: f64 = 0.7;
const THICKEST: f64 = 4.5;

pub const INK: &str = "#39424e";
pub const SOFT_INK: &str = "#525c69";
/// This blue, orange and green stay apart in every common kind of colour blindness.
pub const BLUE: &str = "#0072b2";
const ORANGE: &str = "#c75300";
const GREEN: &str = "#007a5a";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Head {
    Solid,
    Hollow,
    Double,
    Notched,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    Solid,
    Dashed,
    Dotted,
    DashDotted,
    Twin,
}

impl Edge {
    pub fn width(&self) -> f64 {
        let share = match self.support {
            _ if self.required => return PLAIN_WIDTH,
            None | Some(Support::Loss { if_absent: Loss::Between { .. }, .. }) => {
                return PLAIN_WIDTH;
            }
            Some(Support::Loss { if_absent, .. }) => {
                1.0 - HALF_WIDTH_LOSS / (least_loss(if_absent) + HALF_WIDTH_LOSS)
            }
            // Squared, because an averaged graph has few edges below a half.
            Some(Support::Frequency { strength, .. }) => strength * strength,
        };
        THINNEST + (THICKEST - THINNEST) * share
    }

    pub fn colour(&self) -> &'static str {
        match self.kind {
            _ if self.on_missing.is_some() => ORANGE,
            _ if self.required => BLUE,
            Kind::KnowledgeArrow | Kind::ModelArrow | Kind::DerivedArrow => BLUE,
            Kind::ExperimentArrow => GREEN,
            Kind::Arrow | Kind::ScoreArrow | Kind::Line => INK,
        }
    }

    pub fn head(&self) -> Option<Head> {
        match self.kind {
            Kind::Arrow => Some(Head::Solid),
            Kind::KnowledgeArrow | Kind::ModelArrow | Kind::DerivedArrow => Some(Head::Hollow),
            Kind::ExperimentArrow => Some(Head::Double),
            Kind::ScoreArrow => Some(Head::Notched),
            Kind::Line => None,
        }
    }

    pub fn pattern(&self) -> Pattern {
        match (self.on_missing == Some(OnMissing::Edge), self.is_unmeasured()) {
            _ if self.required => Pattern::Twin,
            (true, true) => Pattern::DashDotted,
            (true, false) => Pattern::Dashed,
            (false, true) => Pattern::Dotted,
            (false, false) => Pattern::Solid,
        }
    }
}
