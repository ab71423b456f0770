//! The technical words that this page uses, and no others.

use super::markup::{Section, definitions};
use super::page::Page;
use crate::score::Columns;

const NETWORK: &str = "A map of which variables depend directly on which, with the numbers that \
    say how. Technically it is a DAG, a directed acyclic graph: arrows that never lead in a circle.";
const PARENT: &str = "A variable with an arrow into another. The parent limit is the most arrows \
    that may point into one variable. Links are also called edges.";
const SCORE: &str = "A mark for how well a network accounts for the data. Higher is better, and only \
    differences matter: about 3 points is a clear preference, and 5 a very clear one.";
const ESS: &str = "The equivalent sample size: how many imaginary, evenly spread rows are added to \
    steady the estimates. A larger one tends to give more links.";
const GAUSSIAN: &str = "Scattered in a bell curve around the prediction.";
const STATE: &str = "A state is one of the values that a variable takes. A column of many \
    different numbers may be cut into ranges, called bins, which are then its states.";
const BOUND: &str = "The bound is a score that no network within the search can exceed, and the gap \
    its distance from this network's score. With no gap, the network is proved best: “optimal”.";
const TREND: &str = "A plus means that higher values of one variable go with higher values of the \
    other while its other parents stay the same, and a minus the reverse. “Yes” is higher than \
    “no”. A link has no sign if its values have no order or the trend is not clearly one way.";
const STRENGTH: &str = "How closely a variable goes with one parent while its other parents \
    are held fixed, in the rows where all of them are known. Between measurements it is the \
    partial correlation; for a category, the root of Nagelkerke's partial R². A spread that \
    differs between groups counts too. For a line, one of the directions that fit is taken. It \
    is not evidence: a weak link can be certain in a long table.";
const FIXED: &str = "Comparing rows that are alike in the variable's other parents. The plain trend \
    between the two columns can be different, and even opposite.";
const INTERVAL: &str = "The range of values that the rows are compatible with. It takes the network \
    as given, so it is too narrow if the same rows chose the links.";
const ON_MISSING: &str = "A blank cell was counted as a value of its own. Such a link or direction \
    is not found in the rows without blanks, so it may only show which cells are blank together.";
const REPLICATE: &str = "A table of rows drawn at random from the real one, some of them twice and \
    some not at all. It is also called a replicate, and the method a bootstrap.";

impl Page<'_> {
    pub(super) fn glossary(&self) -> Section {
        let outcome = self.view.outcome;
        let score = outcome.provenance.function.map(|function| function.score.definition());
        let columns = score.map(|score| score.distributions.columns);
        let edges = &self.edges.all;
        let entries = [
            Some(("Bayesian network, DAG", NETWORK)),
            Some(("Parent", PARENT)),
            Some(("Score", SCORE)),
            score.map(|score| score.glossary),
            score.filter(|score| score.takes_ess).map(|_| ("ess", ESS)),
            columns.filter(|&kinds| kinds != Columns::States).map(|_| ("Gaussian", GAUSSIAN)),
            columns.filter(|&kinds| kinds != Columns::Measurements).map(|_| ("State, bin", STATE)),
            edges.iter().any(|edge| edge.strength.is_some()).then_some(("Strength", STRENGTH)),
            self.fitted.is_ok().then_some(("Held fixed", FIXED)),
            columns.filter(|&kinds| kinds != Columns::States).map(|_| ("95% interval", INTERVAL)),
            outcome.bound.map(|_| ("Bound, gap", BOUND)),
            edges.iter().any(|edge| edge.sign.is_some()).then_some(("Plus and minus", TREND)),
            edges
                .iter()
                .any(|e| e.on_missing.is_some())
                .then_some(("Rests on missing cells", ON_MISSING)),
            outcome.bootstrap().map(|_| ("Resample", REPLICATE)),
        ];
        let body = definitions(entries.into_iter().flatten());
        Section { id: "glossary", title: "Words used here", body }
    }
}
