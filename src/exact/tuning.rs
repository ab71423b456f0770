//! How the search spends its effort. These constants change its speed and never its answer's score.
//!
//! *Work* is a count of steps, each about a nanosecond, that stands in for time so that a search is
//! the same on every machine. The *gap* is the distance from a node's bound to the incumbent.

/// More memory than this speeds the search up too little to be taken unasked.
pub const AMPLE_MEMORY: usize = 1500 << 20;

pub mod turns {
    /// The DP and the tree get equal work at this many families for each variable…
    pub const EVEN_DENSITY: f64 = 60.0;
    /// …and this many variables.
    pub const EVEN_VARIABLES: f64 = 32.0;
    /// Each further variable multiplies the DP's share by this.
    pub const SHARE_PER_VARIABLE: f64 = 0.8;
    /// However few the variables, they multiply it by no more.
    pub const MOST_SHARE: f64 = 8.0;
    /// The share stands if the DP's next gap is foreseen to be this many times the tree's.
    pub const EVEN_GAPS: f64 = 3.0;
    /// Before the root, it stands unless an attempt has divided the DP's gap by more than this.
    pub const USUAL_FALL: f64 = 1.5;
    /// Other gaps multiply or divide it by up to this.
    pub const MOST_PROMISE: f64 = 8.0;
    /// The root has no thorough stage if the DP's share is this large.
    pub const SHARE_THAT_HURRIES: f64 = 2.0;
    /// What a root is expected to cost for each family, which gives the DP its first turns.
    pub const ROOT_WORK_PER_FAMILY: u64 = 4000;
    /// Splitting a problem and laying it out, for each family.
    pub const SETUP_PER_FAMILY: u64 = 200;
    /// Local search before the root, for each family: fixing needs a good incumbent.
    pub const FIRST_WANDER_PER_FAMILY: u64 = 300;
    /// Local search runs when it has had under one part in this many of the work…
    pub const WANDER_DUE: u64 = 18;
    /// …until it has had one in this many.
    pub const WANDER_DONE: u64 = 15;
    /// Each spell of local search has this many turns, and gives this share to neighbourhoods.
    pub const LOCAL_TURNS: u64 = 4;
    pub const MENDING_SHARE: f64 = 0.6;
    /// The search starts again if the root leaves under this share of the families.
    pub const RESTART_SHARE: f64 = 0.6;
    /// It also starts again if the dearest families cost, on average, this many times the incumbent.
    pub const WIDEST_RANGE: f64 = 1e4;
}

pub mod orders {
    /// The most variables that a kick moves.
    pub const KICK: usize = 6;
    /// A worse order is usually accepted if it loses under this share of a variable's mean cost.
    pub const TEMPERATURE: f64 = 0.05;
    /// The variables in a neighbourhood that is solved exactly.
    pub const NEIGHBOURHOOD: usize = 10;
    /// A quick search wanders for this many times the work of its first descent.
    pub const QUICK_WANDER: u64 = 10;
}

pub mod root {
    #[derive(Clone, Copy)]
    pub struct Stage {
        /// Of local cuts. Sets of over 8 cost more than they gain.
        pub set_size: Option<usize>,
        /// It ends when a window of rounds closes under this share of the gap.
        pub least_gain: f64,
        pub shortest_window: usize,
    }
    const QUICK: Stage = Stage { set_size: None, least_gain: 0.04, shortest_window: 3 };
    pub const STAGES: [Stage; 3] =
        [QUICK, Stage { set_size: Some(6), ..QUICK }, Stage { set_size: Some(8), ..QUICK }];
    /// On a hard problem, slow rounds of cuts still gain more for their work than branches do.
    pub const THOROUGH_STAGE: Stage =
        Stage { set_size: Some(8), least_gain: 0.015, shortest_window: 8 };
    /// After a cheaper root, nodes are cheap too, and that stage is skipped.
    pub const LEAST_WORK_OF_HARD_ROOT: u64 = 350_000_000;
    /// They also close a small gap sooner than cuts do. So while the root is that cheap, gains are
    /// set against at least this share of the stage's first gap.
    pub const LEAST_SHARE_OF_GAP: f64 = 0.5;
    /// Sets tried for local cuts in a round: this many for each variable, and a few more.
    pub const SETS_PER_VARIABLE: f64 = 0.6;
    pub const EXTRA_SETS: usize = 4;
    /// The window has a round for this many variables: a large LP gains slowly but for long, and
    /// branching on it gains next to nothing.
    pub const VARIABLES_PER_ROUND: usize = 20;
    pub const ROUNDS_PER_ROUNDING: usize = 3;
    /// This often, and after a stage, a share of the work goes into improving the rounded point.
    pub const ROUNDS_PER_POLISH: usize = 15;
    pub const POLISH_SHARE: f64 = 0.03;
}

pub mod annealing {
    /// It begins once solving the LP has taken this much work, and a round's solve as much as this
    /// many climbs. It is for roots with at least this many live families for each variable.
    #[derive(Clone, Copy)]
    pub struct Terms {
        pub work: u64,
        pub climbs: u64,
        pub families: usize,
        /// The most that its rows may take.
        pub bytes: usize,
    }
    pub const USUAL_TERMS: Terms =
        Terms { work: 700_000_000, climbs: 4, families: 120, bytes: 750 << 20 };

    #[derive(Clone, Copy)]
    pub struct Stage {
        /// Of local cuts.
        pub set_size: Option<usize>,
        /// The temperature, as a share of the gap for each variable. A lower one loses less of the
        /// bound, and takes more sweeps.
        pub heat: f64,
        pub sweeps: usize,
        /// It ends when a window of rounds closes under this share of the gap.
        pub window: usize,
        pub least_gain: f64,
    }
    const FIRST: Stage =
        Stage { set_size: None, heat: 0.3, sweeps: 30, window: 6, least_gain: 0.08 };
    const LONG: Stage = Stage { set_size: Some(8), window: 12, least_gain: 0.04, ..FIRST };
    pub const STAGES: [Stage; 5] = [
        FIRST,
        Stage { set_size: Some(6), ..FIRST },
        LONG,
        Stage { heat: 0.12, sweeps: 40, least_gain: 0.02, ..LONG },
        Stage { heat: 0.05, sweeps: 60, least_gain: 0.02, ..LONG },
    ];
    /// Cuts added in a round, for each variable.
    pub const CUTS_PER_VARIABLE: f64 = 1.0;
    /// The most of a sweep's change that is made again.
    pub const MOMENTUM: f64 = 0.9;
    pub const LONGEST_STRIDE: f64 = 1000.0;
    /// The stride shortens when the shortlists miss this many temperatures for each variable.
    pub const MOST_MISSED: f64 = 0.3;
    /// All the families are priced when the rounds since have cost as much, or are this many.
    pub const MOST_UNPRICED: usize = 6;
    /// A cut leaves after having no dual in more rounds than this.
    pub const PATIENCE: u32 = 1;
    /// The least share of a family that the searches for cuts see.
    pub const FAINTEST: f64 = 0.01;
    /// The families that the LP is handed for each row. With few, its duals miss by far.
    pub const COLUMNS_PER_ROW: usize = 2;
}

pub mod entropy {
    /// The cut leaves a gap of sampling noise, which grows with the parameters, where the other cuts
    /// leave one that grows with the incumbent's cost. It pays above this ratio.
    pub const LEAST_COST_PER_PARAMETER: f64 = 15.0;
    /// Inference gives up beyond this much work, and this much more for each family done.
    pub const FIRST_WORK: u64 = 20_000_000;
    pub const WORK_PER_FAMILY: u64 = 50_000;
    /// A small problem is solved in less than that first work, so it gets this for each family.
    pub const FIRST_WORK_PER_FAMILY: u64 = 1500;
}

pub mod log_det {
    /// A round makes a cut after each of these runs of steps towards the deepest matrix.
    pub const STEPS: [usize; 4] = [1, 2, 7, 20];
    /// The earlier points' share in the mean that the matrices are fitted to.
    pub const MEMORY: f64 = 0.7;
    /// A family with less weight in that mean is forgotten.
    pub const FAINTEST: f64 = 1e-3;
    /// The cuts may take this much of an LP's work, and one part in this many of the rest.
    pub const FIRST_WORK: u64 = 50_000_000;
    pub const ONE_PART_IN: u64 = 2;
    /// On states they slow an easy root down, and so wait until one has taken this much.
    pub const DELAY_ON_STATES: u64 = 1_500_000_000;
    /// They are not tried beyond this, which is some 350 variables or 3 million families.
    pub const MOST_WORK_OF_ROUND: u64 = 300_000_000;
}

pub mod tree {
    /// Dives in a round. More would keep more cores busy, and share less of what they learn.
    pub const DIVES: usize = 8;
    /// A dive ends after the work of this many mean nodes.
    pub const DIVE_NODES: u64 = 4;
    /// The root, which is in that mean, counts as this many nodes more.
    pub const ROOT_NODES: u64 = 20;
    /// Cuts that the pool keeps for each variable.
    pub const POOL_PER_VARIABLE: usize = 30;
    /// Local cuts at a node: the size of the sets, and their number for each variable.
    pub const SET_SIZE: usize = 7;
    pub const SETS_PER_VARIABLE: f64 = 0.3;
    /// A node branches when a round of cuts closes under this share of its gap.
    pub const LEAST_GAIN: f64 = 0.1;
    /// An arc's pseudo-costs are trusted after this many observations.
    pub const RELIABLE: f64 = 2.0;
    /// Dual pivots in a strong-branching probe.
    pub const PROBE_PIVOTS: usize = 12;
    /// The choice of an arc ends after this many in a row that are no better.
    pub const LOOKAHEAD: usize = 6;
}

pub mod lp {
    /// Reduced costs that could together move the bound by this share of the gap are left negative.
    pub const LOOSENESS: f64 = 0.05;
    /// Pricing ends when the bound is within this share of the gap from the LP's value.
    pub const CLOSE_ENOUGH: f64 = 0.06;
    /// Families that one pricing adds for each variable.
    pub const ENTERING: usize = 4;
    /// A cut leaves after being slack in more rounds than this; the pool can bring it back.
    pub const PATIENCE: u32 = 1;
    /// Nonbasic families kept: this many for each row, and a few more.
    pub const COLUMNS_PER_ROW: f64 = 0.6;
    pub const EXTRA_COLUMNS: usize = 40;
}

pub mod cuts {
    /// Cuts added in a round: this many for each variable, and a few more.
    pub const PER_VARIABLE: f64 = 0.5;
    pub const EXTRA: usize = 10;
    /// The largest k of a wide cut.
    pub const WIDEST: usize = 3;
    /// Starts of the search for wide cuts: this many for each variable, and a few more.
    pub const WIDE_STARTS_PER_VARIABLE: f64 = 0.08;
    pub const EXTRA_WIDE_STARTS: usize = 4;
    /// Its steps, beyond one for each member of the start.
    pub const WIDE_STEPS: usize = 25;
    /// For each of those starts, this many are tight cuts, from which it takes this many steps.
    pub const TIGHT_STARTS: usize = 3;
    pub const STEPS_FROM_TIGHT: usize = 15;
    /// Walks in search of grouped cuts, for each set that is tried for a local cut.
    pub const WALKS_PER_SET: f64 = 0.6;
    pub const WALK_STEPS_PER_MEMBER: usize = 30;
    /// The most violation that a walk's first steps may give up.
    pub const WALK_HEAT: f64 = 0.1;
    /// The share of the sets for local cuts that grow from a tight cut.
    pub const SETS_NEAR_TIGHT: f64 = 0.5;
    /// An arc ties its ends no more strongly for being above this: only a fractional one can be cut.
    pub const STRONGEST_TIE: f64 = 0.5;
    /// Ties are raised at random by up to this many times, so that each round tries other sets.
    pub const TIE_NOISE: f64 = 3.0;
    /// A known DAG that is over the limit by this share enters without a search for the heaviest.
    pub const HEAVY_ENOUGH: f64 = 0.05;
}

pub mod dp {
    /// Splits of the variables made in each attempt.
    pub const PATTERNS: usize = 3;
    /// What is left of a rivalry that a split has kept together.
    pub const FADING: f64 = 0.5;
    /// A layer's width and an attempt's expected work, for each subset of a group.
    pub const WIDTH_PER_SUBSET: f64 = 0.06;
    pub const WORK_PER_SUBSET: u64 = 300;
    /// An attempt that is likely to be the last may go this many times as wide, to spare the next.
    pub const CLOSING_WIDTH: usize = 4;
    /// The work of a state, for each variable. Most of it is waiting for memory.
    pub const WORK_PER_MOVE: u64 = 20;
}
