//! What there is to say about one edge, in plain words: on hovering, in a panel and in a table.

use super::edges::{Edge, Kind, OnMissing, Sign, Support};
use super::notation::{percent, points};
use crate::outcome::Loss;

/// A loss below this is a close call: a Bayes factor of e³ ≈ 20 is where strong evidence begins.
pub const CLOSE_CALL: f64 = 3.0;
/// A bootstrap's direction this far from a half leans one way, so a line needs its reason.
const LEANING: f64 = 0.1;

impl Edge {
    /// Why it is there, or points as it does, where the data alone do not say so.
    pub fn reasons(&self) -> impl Iterator<Item = &'static str> {
        let direction = match self.kind {
            Kind::Arrow => None,
            Kind::ExperimentArrow => Some("direction decided by an experiment"),
            Kind::KnowledgeArrow => Some("direction follows from the prior knowledge"),
            Kind::ModelArrow => Some("direction assumed by the model"),
            Kind::DerivedArrow => {
                Some("the one is worked out from the other, so this is no finding")
            }
            Kind::ScoreArrow => Some("direction decided by the scores in the file"),
            Kind::Line if self.leans() => Some(
                "a line although the resamples lean one way: with the other links kept, either \
                 direction fits equally well",
            ),
            Kind::Line => Some("direction left open"),
        };
        let on_missing = self.on_missing.map(|part| match part {
            OnMissing::Edge => "rests on missing cells",
            OnMissing::Direction => "direction rests on missing cells",
        });
        let forced = self.required.then_some("forced by the prior knowledge");
        [forced, direction, on_missing].into_iter().flatten()
    }

    /// Its sign, its support and its reasons.
    pub fn remarks(&self) -> Vec<String> {
        let sign = self.sign.map(|sign| sign.words().into());
        let support = self.support.and_then(|support| match support {
            Support::Frequency { strength, direction } => Some(format!(
                "found in {} of the resamples, {} of them {}",
                percent(strength),
                percent(direction),
                if self.is_directed() { "this way round" } else { "from the first to the second" }
            )),
            Support::Loss { if_absent: Loss::Required, .. } if self.required => None,
            Support::Loss { if_absent, .. } => Some(format!("evidence: {}", evidence(if_absent))),
        });
        sign.into_iter().chain(support).chain(self.reasons().map(String::from)).collect()
    }

    fn leans(&self) -> bool {
        matches!(self.support,
            Some(Support::Frequency { direction, .. }) if (direction - 0.5).abs() > LEANING)
    }
}

impl Sign {
    pub fn words(self) -> &'static str {
        match self {
            Self::Positive => "they rise together",
            Self::Negative => "one falls as the other rises",
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Positive => "+",
            Self::Negative => "−",
        }
    }
}

/// A loss of score, for someone who is told that more points are more evidence.
pub fn evidence(loss: Loss) -> String {
    match loss {
        Loss::Exact(loss) if loss < CLOSE_CALL => format!("{} points (close call)", points(loss)),
        Loss::Exact(loss) => format!("{} points", points(loss)),
        Loss::Between { at_least, at_most: Some(most) } => {
            format!("not measured ({} to {} points)", points(at_least), points(most))
        }
        Loss::Between { at_least, .. } if at_least > 0.0 => {
            format!("not measured (at least {} points)", points(at_least))
        }
        Loss::Between { .. } => "not measured".into(),
        Loss::Required => "no network is allowed without it".into(),
    }
}
