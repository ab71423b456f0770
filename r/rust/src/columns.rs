//! Data frames, once R has made each column a plain vector or a factor.

use crate::values::{named_list, without_nul};
use imset::Series;
use imset_bridge::Cells;
use savvy::{
    ListSexp, NotAvailableValue, OwnedIntegerSexp, Sexp, StringSexp, TypedSexp, savvy_err,
};

const INTEGER64_NA: i64 = i64::MIN;

pub fn from_r(frame: ListSexp) -> savvy::Result<Vec<Series>> {
    frame.iter().map(|(name, column)| series(name, column)).collect()
}

fn series(name: &str, column: Sexp) -> savvy::Result<Series> {
    let levels = column.get_attrib("levels")?.map(StringSexp::try_from).transpose()?;
    let holds = column.get_attrib("unreadable")?.map(<&str>::try_from).transpose()?;
    let is_integer64 = column.get_attrib("integer64")?.is_some();
    let is_ordered = column.get_attrib("ordered")?.is_some();
    let filled = |cell: &i32| (!cell.is_na()).then_some(*cell);
    Ok(match (column.into_typed(), levels) {
        (TypedSexp::Integer(codes), Some(levels)) => {
            let place = |code: i32| (code as usize).wrapping_sub(1);
            Series::categories(
                name,
                levels.iter(),
                codes.iter().map(|code| filled(code).map(place)),
            )
            .ordered(is_ordered)
        }
        (TypedSexp::Integer(cells), None) => {
            Series::integers(name, cells.iter().map(|cell| filled(cell).map(i64::from)))
        }
        (TypedSexp::Logical(cells), _) => {
            let truth = |cell| filled(cell).map(|cell| cell != 0);
            match holds {
                Some(holds) => Series::unreadable(name, cells.len(), holds),
                None => Series::booleans(name, cells.as_slice_raw().iter().map(truth)),
            }
        }
        (TypedSexp::Real(cells), _) if is_integer64 => {
            let longs = cells.iter().map(|cell| cell.to_bits().cast_signed());
            Series::integers(name, longs.map(|long| (long != INTEGER64_NA).then_some(long)))
        }
        (TypedSexp::Real(cells), _) => Series::numbers(name, cells.iter().copied()),
        (TypedSexp::String(cells), _) => {
            Series::text(name, cells.iter().map(|cell| (!cell.is_na()).then_some(cell)))
        }
        _ => return Err(savvy_err!("column `{name}` is no plain vector")),
    })
}

pub fn to_r(columns: &[(String, Cells)]) -> savvy::Result<Sexp> {
    named_list(columns.iter().map(|(name, _)| name.as_str()), |place| match &columns[place].1 {
        Cells::Numbers(numbers) => numbers.as_slice().try_into(),
        Cells::States { states, codes } => factor(states, codes),
    })
}

fn factor(states: &[String], codes: &[Option<usize>]) -> savvy::Result<Sexp> {
    let numbered = codes.iter().map(|code| code.map_or(i32::na(), |code| code as i32 + 1));
    let mut factor = OwnedIntegerSexp::try_from_iter(numbered)?;
    let levels = savvy::OwnedStringSexp::try_from_iter(states.iter().map(|s| without_nul(s)))?;
    factor.set_attrib("levels", Sexp(levels.inner()))?;
    factor.set_class(["factor"])?;
    factor.into()
}
