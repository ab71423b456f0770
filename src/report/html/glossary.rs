//! The technical words that this page uses, and no others.

use super::markup::{Section, definitions};
use super::page::Page;
use crate::score::{Model, Score};

const NETWORK: &str = "A map of which variables depend directly on which, with the numbers that \
    say how. Technically it is a DAG, a directed acyclic graph: arrows that never lead in a circle.";
const PARENT: &str = "A variable with an arrow into another. The parent limit is the most arrows \
    that may point into one variable. Links are also called edges.";
const SCORE: &str = "A mark for how well a network accounts for the data. Higher is better, and only \
    differences matter: about 3 points is a clear preference, and 5 a very clear one.";
const BDEU: &str = "The score used here. It asks how likely the data are under a network, which by \
    itself charges for needless links.";
const ESS: &str = "The equivalent sample size: how many imaginary, evenly spread rows are added to \
    steady the estimates. A larger one tends to give more links.";
const BGE: &str = "The score used here, for measurements. It asks how likely the data are under a \
    network, and depends on the units of the columns.";
const PENALISED: &str = "The score used here: the fit to the data, less a penalty for each number \
    that the network needs. BIC charges more than AIC.";
const LIKELIHOOD: &str = "The score used here: the fit to the data alone. It charges nothing for a \
    link, so it takes as many as it may.";
const GAUSSIAN: &str = "Scattered in a bell curve around the prediction.";
const STATE: &str = "A state is one of the values that a variable takes. A column of many \
    different numbers may be cut into ranges, called bins, which are then its states.";
const BOUND: &str = "The bound is a score that no network within the search can exceed, and the gap \
    its distance from this network's score. With no gap, the network is proved best: “optimal”.";
const TREND: &str = "A plus means that higher values of one variable go with higher values of the \
    other while its other parents stay the same, and a minus the reverse. “Yes” is higher than \
    “no”. A link has no sign if its values have no order or the trend is not clearly one way.";
const ON_MISSING: &str = "A blank cell was counted as a value of its own. Such a link or direction \
    is not found in the rows without blanks, so it may only show which cells are blank together.";
const REPLICATE: &str = "A table of rows drawn at random from the real one, some of them twice and \
    some not at all. It is also called a replicate, and the method a bootstrap.";

impl Page<'_> {
    pub(super) fn glossary(&self) -> Section {
        let outcome = self.view.outcome;
        let score = outcome.provenance.function.map(|function| function.score);
        let model = score.map(Score::model);
        let own = score.map(|score| match score {
            Score::Bdeu => ("BDeu", BDEU),
            Score::Bge => ("BGe", BGE),
            Score::Loglik | Score::LoglikG | Score::LoglikCg => ("Log-likelihood", LIKELIHOOD),
            _ => ("BIC and AIC", PENALISED),
        });
        let edges = &self.edges.all;
        let entries = [
            Some(("Bayesian network, DAG", NETWORK)),
            Some(("Parent", PARENT)),
            Some(("Score", SCORE)),
            own,
            (score == Some(Score::Bdeu)).then_some(("ess", ESS)),
            model.filter(|&model| model != Model::Discrete).map(|_| ("Gaussian", GAUSSIAN)),
            model.filter(|&model| model != Model::Gaussian).map(|_| ("State, bin", STATE)),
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
