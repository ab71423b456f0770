//! An interval that does not take the graph as given: each resampled table brings its own.

use super::answer::{Effect, Relearned};
use super::estimate::TAIL;
use super::identify::Diagram;
use super::question::Question;
use super::study::Drawn;
use crate::run::{Control, ErrorKind, Note, NoteKind, Result, seeded};
use itertools::Itertools;
use rayon::prelude::*;

impl Question<'_> {
    /// Adds the effect's spread over replicates, of which `asked` were asked for. Each diagram comes
    /// with the number of the replicate that it was learned from.
    pub fn add_replicates(
        &self,
        effect: &mut Effect,
        diagrams: &[(usize, Diagram)],
        asked: usize,
        control: &Control,
    ) -> Result<()> {
        let estimates = |(index, diagram): &(usize, Diagram)| {
            let drawn = Drawn::again(self.study.table, &mut seeded(self.seed, *index as u64));
            match self.answers(diagram, &drawn, control) {
                Ok((_, answers)) => {
                    Ok(answers.into_iter().map(|found| found.estimates).collect_vec())
                }
                Err(error) if error.kind() == ErrorKind::Internal => Err(error),
                // These rows or this graph give no estimate, or the time is up. A note counts them.
                Err(_) => Ok(Vec::new()),
            }
        };
        let replicates: Vec<_> = diagrams.par_iter().map(estimates).collect::<Result<_>>()?;
        let kinds = effect.estimates.iter().take_while(|estimate| estimate.possibility == 1);
        for (place, kind) in kinds.enumerate() {
            let values =
                replicates.iter().map(|all| all.iter().map(|e| e[place].estimate).collect_vec());
            let values = values.filter(|all| !all.is_empty() && !all.iter().any(|v| v.is_nan()));
            let values = values.collect_vec();
            effect.relearned.push(Relearned {
                contrast: kind.contrast.clone(),
                state: kind.state.clone(),
                replicates: values.len(),
                identified: values.iter().filter(|all| all.len() == 1).count(),
                standard_error: spread(&values),
                interval: [lowest(&values, 1.0), -lowest(&values, -1.0)],
            });
        }
        let fewest = effect.relearned.iter().map(|found| found.replicates).min().unwrap_or(0);
        if fewest < asked {
            let words = format!("only {fewest} of {asked} replicates gave an estimate");
            effect.notes.push(Note::new(NoteKind::Unfinished, words));
        }
        if (fewest as f64 + 1.0) * TAIL < 1.0 {
            let words = format!(
                "{fewest} replicates are too few for a 95% interval: it is only their range"
            );
            effect.notes.push(Note::new(NoteKind::Unfinished, words));
        }
        Ok(())
    }
}

/// The standard deviation, with the same weight for each replicate.
fn spread(replicates: &[Vec<f64>]) -> f64 {
    let total = |of: &dyn Fn(f64) -> f64| -> f64 {
        replicates
            .iter()
            .map(|all| all.iter().map(|&v| of(v)).sum::<f64>() / all.len() as f64)
            .sum()
    };
    let count = replicates.len() as f64;
    let mean = total(&|value| value) / count;
    if count < 2.0 {
        f64::NAN
    } else {
        (total(&|value| (value - mean).powi(2)) / (count - 1.0)).sqrt()
    }
}

/// The lower percentile of each replicate's least value times `sign`.
fn lowest(replicates: &[Vec<f64>], sign: f64) -> f64 {
    let least = |all: &Vec<f64>| all.iter().map(|value| sign * value).fold(f64::INFINITY, f64::min);
    let rank = ((replicates.len() as f64 + 1.0) * TAIL) as usize;
    replicates
        .iter()
        .map(least)
        .sorted_by(f64::total_cmp)
        .nth(rank.saturating_sub(1))
        .unwrap_or(f64::NAN)
}
