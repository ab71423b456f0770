//! What there is to say about one edge, in plain words: on hovering, in a panel and in a table.

use super::edges::{Compared, Edge, Kind, OnMissing, Sign, Support};
use super::notation::{percent, points};
use crate::outcome::Loss;

/// A loss below this is a close call: a Bayes factor of e³ ≈ 20 is where strong evidence begins.
pub const CLOSE_CALL: f64 = 3.0;
/// A bootstrap's direction this far from a half leans one way, so a line needs its reason.
const LEANING: f64 = 0.1;

pub const LEFT_OPEN: &str = "direction left open";

impl Edge {
    /// Why it is there, or points as it does, where the data alone do not say so.
    pub fn reasons(&self) -> impl Iterator<Item = &'static str> {
        let direction = match self.kind {
            _ if self.is_in_doubt() => Some("direction in doubt: the resamples are split on it"),
            Kind::Arrow => None,
            Kind::ExperimentArrow => Some("direction decided by an experiment"),
            Kind::KnowledgeArrow => Some("direction assumed: it follows from the prior knowledge"),
            Kind::TimeArrow => Some("direction assumed: it follows from the order in time"),
            Kind::ModelArrow => Some("direction assumed by the model"),
            Kind::DerivedArrow => {
                Some("the one is worked out from the other, so this is no finding")
            }
            Kind::ScoreArrow => Some("direction decided by the scores in the file"),
            Kind::Line if self.leans() => Some(
                "a line although the resamples lean one way: with the other links kept, either \
                 direction fits equally well",
            ),
            Kind::Line => Some(LEFT_OPEN),
        };
        let on_missing = self.on_missing.map(|part| match part {
            OnMissing::Edge => "rests on missing cells",
            OnMissing::Direction => "direction rests on missing cells",
        });
        let forced = self.required.then_some("forced by the prior knowledge");
        [forced, direction, on_missing].into_iter().flatten()
    }

    /// Its sign, its strength, its support and its reasons.
    pub fn remarks(&self) -> Vec<String> {
        if let Some(compared) = self.compared {
            return vec![compared.words().into()];
        }
        let sign = self.sign.map(|sign| sign.words().into());
        let strength = self.strength.map(|s| format!("strength {s:.2} ({})", strength_word(s)));
        let all = sign.into_iter().chain(strength).chain(self.support_words());
        all.chain(self.reasons().map(String::from)).collect()
    }

    /// Such as `−0.42`; as much of that as is known.
    pub fn signed_strength(&self) -> Option<String> {
        let size = self.strength.map(|strength| format!("{strength:.2}"));
        self.sign
            .map(|sign| sign.symbol().into())
            .into_iter()
            .chain(size)
            .reduce(|a: String, b| a + &b)
    }

    pub fn support_words(&self) -> Option<String> {
        self.support.and_then(|support| match support {
            Support::Frequency { strength, direction } => Some(format!(
                "found in {} of the resamples, {} of them {}",
                percent(strength),
                percent(direction),
                if self.is_directed() { "this way round" } else { "from the first to the second" }
            )),
            Support::Loss { if_absent: Loss::Required, .. } if self.required => None,
            Support::Loss { if_absent, .. } => Some(format!("evidence: {}", evidence(if_absent))),
        })
    }

    fn leans(&self) -> bool {
        matches!(self.support,
            Some(Support::Frequency { direction, .. }) if (direction - 0.5).abs() > LEANING)
    }
}

impl Compared {
    pub fn words(self) -> &'static str {
        match self {
            Self::Same => "the same in both",
            Self::Absent => "only in this one of the two",
            Self::OtherDirection => "in both, but the direction differs",
        }
    }
}

/// By Cohen's marks for a correlation, with one more at the top.
pub fn strength_word(strength: f64) -> &'static str {
    match (100.0 * strength).round() {
        ..10.0 => "very weak",
        ..30.0 => "weak",
        ..50.0 => "moderate",
        ..80.0 => "strong",
        _ => "very strong",
    }
}

impl Sign {
    pub fn words(self) -> &'static str {
        match self {
            Self::Positive => "they rise together, with the others held fixed",
            Self::Negative => "one falls as the other rises, with the others held fixed",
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
