//! BDeu: f(S) = Σ lnΓ(α/q + n) − lnΓ(α/q), over the counts n of S's q cells.

use super::multinomial;
use crate::score::definition::{Definition, Engine, Odds, Penalty};

pub const BDEU: Definition = Definition {
    title: "BDeu",
    glossary: (
        "BDeu",
        "The score used here. It asks how likely the data are under a network, which by itself \
         charges for needless links.",
    ),
    odds: Odds::Exact,
    takes_ess: true,
    penalty: Penalty::None,
    bounds_entropy: false,
    engine: |setup| Engine::Discrete(setup.discrete(Some(setup.ess))),
    ..multinomial::BIC
};
