//! How an edge is drawn, in SVG and DOT alike. Every colour doubles a difference of shape, so
//! that a figure loses nothing in grey.

use super::edges::{Compared, Edge, Kind, OnMissing, Support, least_loss};
use crate::outcome::Loss;

/// The loss that is drawn at half the full width: a Bayes factor of e⁵ ≈ 150 is very strong
/// evidence by the usual scale, so the widths tell the doubtful edges apart.
const HALF_WIDTH_LOSS: f64 = 5.0;
/// Between a strength and its square, which is a share of variance and would leave most edges thin.
const STRENGTH_POWER: f64 = 1.5;
/// Stroke widths in pixels: with nothing to show by them, and the range otherwise.
const PLAIN_WIDTH: f64 = 1.5;
const THINNEST: f64 = 0.7;
const THICKEST: f64 = 4.5;

pub const INK: &str = "#39424e";
pub const SOFT_INK: &str = "#525c69";
/// This blue, orange and green stay apart in every common kind of colour blindness.
pub const BLUE: &str = "#0072b2";
const ORANGE: &str = "#c75300";
const GREEN: &str = "#007a5a";
/// For what is in doubt, or beside the point.
pub const PALE: &str = "#aab3be";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Head {
    Solid,
    Hollow,
    Double,
    Notched,
    /// Small and pale.
    Faint,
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
            // Blanks that go together can be overwhelming evidence, of nothing of interest.
            _ if self.required || !self.is_relation() => return PLAIN_WIDTH,
            _ if self.differs() => 0.6,
            None => match self.strength {
                Some(strength) => strength.powf(STRENGTH_POWER),
                None => return PLAIN_WIDTH,
            },
            Some(Support::Loss { if_absent: Loss::Between { .. }, .. }) => return PLAIN_WIDTH,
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
            _ if self.compared == Some(Compared::Same) => PALE,
            _ if self.compared == Some(Compared::OtherDirection) => BLUE,
            _ if self.on_missing.is_some() || self.compared.is_some() => ORANGE,
            _ if self.required => BLUE,
            Kind::KnowledgeArrow | Kind::TimeArrow | Kind::ModelArrow | Kind::DerivedArrow => BLUE,
            Kind::ExperimentArrow => GREEN,
            Kind::Arrow | Kind::ScoreArrow | Kind::Line => INK,
        }
    }

    pub fn head(&self) -> Option<Head> {
        match self.kind {
            _ if self.is_in_doubt() => Some(Head::Faint),
            Kind::Arrow => Some(Head::Solid),
            Kind::KnowledgeArrow | Kind::TimeArrow | Kind::ModelArrow | Kind::DerivedArrow => {
                Some(Head::Hollow)
            }
            Kind::ExperimentArrow => Some(Head::Double),
            Kind::ScoreArrow => Some(Head::Notched),
            Kind::Line => None,
        }
    }

    /// Whether a question mark stands by its head.
    pub fn is_queried(&self) -> bool {
        self.is_in_doubt() || self.on_missing == Some(OnMissing::Direction)
    }

    pub fn pattern(&self) -> Pattern {
        match (self.on_missing == Some(OnMissing::Edge), self.is_unmeasured()) {
            _ if self.required => Pattern::Twin,
            _ if self.compared == Some(Compared::OtherDirection) => Pattern::Dashed,
            (true, true) => Pattern::DashDotted,
            (true, false) => Pattern::Dashed,
            (false, true) => Pattern::Dotted,
            (false, false) => Pattern::Solid,
        }
    }
}
