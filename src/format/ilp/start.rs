//! A MIP start: a value for every column. No one format suits all solvers.

use crate::exact::model::{Model, cost_of, point_of};
use crate::graph::Dag;
use std::io::{self, Write};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StartFormat {
    /// `name value` lines under `=obj=`, for HiGHS and SCIP.
    Miplib,
    /// `index name value` lines.
    Cbc,
    /// `name value` lines.
    Gurobi,
}

impl StartFormat {
    pub const ALL: [Self; 3] = [Self::Miplib, Self::Cbc, Self::Gurobi];

    /// What follows the model's file name.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Miplib => ".start.sol",
            Self::Cbc => ".start.cbc",
            Self::Gurobi => ".start.mst",
        }
    }

    pub fn write(
        self,
        model: &Model,
        names: &[String],
        dag: &Dag,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let point = point_of(&model.columns, dag);
        if self == Self::Miplib {
            writeln!(out, "=obj= {}", cost_of(&model.columns, &point))?;
        }
        for (index, (name, value)) in names.iter().zip(point).enumerate() {
            if self == Self::Cbc {
                write!(out, "{index} ")?;
            }
            writeln!(out, "{name} {value}")?;
        }
        Ok(())
    }
}
