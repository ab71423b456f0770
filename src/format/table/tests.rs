use super::*;
use crate::data::rules::MAX_STATES;
use crate::data::{Column, DecisionKind, Series};
use crate::score::Score;
use itertools::Itertools;

fn read_as(name: &str, text: &str, options: &ReadOptions) -> Result<Table> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    read_table(&folder.path().join(name), options, &Control::default())
}

fn read(text: &str) -> Table {
    read_as("t.csv", text, &ReadOptions::default()).unwrap()
}

fn kinds(table: &Table) -> Vec<DecisionKind> {
    table.reading.iter().flat_map(|r| &r.decisions).map(|d| d.kind.clone()).collect()
}

/// A table whose column `x` has these cells.
fn with_cells(cells: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let rows = cells.into_iter().enumerate().map(|(row, cell)| format!("{cell};{}\n", row % 2));
    format!("x;y\n{}", rows.format(""))
}

fn labels(column: &Column) -> Vec<&str> {
    column.cells.iter().map(|&cell| column.states[usize::from(cell)].as_str()).collect()
}

const CLEAN: &str = "a,b,c\nx,1,p\ny,2,p\nx,2,q\ny,1,q\nx,1,q\ny,1,p\nx,2,p\n";

#[test]
fn ordinary_variations_give_the_same_table() {
    let each_line = |edit: &dyn Fn(usize, &str) -> String| {
        CLEAN.lines().enumerate().map(|(n, line)| edit(n, line)).join("\n")
    };
    let mut variants = [";", "\t", "|", " ", " \t ", " , "].map(|d| CLEAN.replace(',', d)).to_vec();
    variants.extend([
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\r\n"),
        CLEAN.replace('\n', "\n\n,,\n"),
        CLEAN.replacen(",1,", ",1.0,", 1),
        CLEAN.replace(',', ";").replace(";1;", ";1,0;"),
        format!("\u{feff}Survey,,\n\n{CLEAN}"),
        format!("# made on Monday\nSurvey, first wave\n{CLEAN}"),
        format!("My survey\n{}", CLEAN.replace(',', " ")),
        each_line(&|_, line| format!(" \"{}\" ", line.replace(',', "\" , \""))),
        each_line(&|n, line| if n == 0 { line.into() } else { format!("{line},") }),
        each_line(&|n, line| if n == 0 { format!("{line},") } else { line.into() }),
        each_line(&|n, line| if n == 0 { line.into() } else { format!("r{n},{line}") }),
        each_line(&|n, line| if n == 0 { format!(",{line}") } else { format!("{n},{line}") }),
    ]);
    for text in variants {
        assert_eq!(read(&text).columns, read(CLEAN).columns, "{text}");
    }
}

#[test]
fn faults_are_named() {
    let measurements = (0..40).map(|n| format!("{n}.5"));
    for (text, cause) in [
        (String::new(), "empty"),
        ("a,b\n".into(), "no rows"),
        ("a,b\n1,2\n".into(), "only one row"),
        (format!("{CLEAN}\nx,1"), "line 10: 2 cells"),
        (format!("{CLEAN}x,1,p,q\n"), "line 9: 4 cells"),
        (format!("{CLEAN}x,1,\"p\ny,1,p\n"), "line 9: a quote"),
        (CLEAN.replace("a,b,c\n", ""), "`no_header`"),
        (CLEAN.replace("c\n", "c\nu,v,w\n"), "`header_rows=2`"),
        ("a,b\n2,2\n0,1\n1,0\n".into(), "`arities`"),
        (with_cells(measurements.chain(["<1".into()])), "`<1`; list them in `na`"),
    ] {
        let message = read_as("t.csv", &text, &ReadOptions::default()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn cells_become_states() {
    for (cells, states, missing) in [
        ("no None null 0", "0 None no null", None),
        ("b NA a ? . - N/A NaN", "a b (missing)", Some(2)),
        ("+ - + -", "+ -", None),
        ("yes  yes ", "(blank) yes", None),
        ("10 2 2,0 2.0 -1", "-1 2 10", None),
        ("01 1 1.0", "01 1 1.0", None),
    ] {
        let column = &read(&with_cells(cells.split(' '))).columns[0];
        assert_eq!((column.states.join(" ").as_str(), column.missing), (states, missing));
        assert_eq!(read(&with_cells(cells.rsplit(' '))).columns[0].states, column.states);
    }
    let raw = read_as("t", &with_cells(["1", "1.0", "NA", "?"]), &ReadOptions::default().raw(true));
    assert_eq!(raw.unwrap().columns[0].states, ["1", "1.0", "?", "NA"]);
}

#[test]
fn doubtful_columns_get_notices() {
    assert_eq!(
        kinds(&read(&with_cells((0..70_000).map(|n| format!("n{n}"))))),
        [DecisionKind::Identifier]
    );
    assert_eq!(kinds(&read(&with_cells(["café", "cafe.", "tea"]))), [DecisionKind::Spelling]);
    assert_eq!(kinds(&read(&format!("{CLEAN}Total,2,p\n"))), [DecisionKind::OddRow]);
    assert_eq!(kinds(&read(&with_cells(["k", "k"]))), [DecisionKind::Constant]);
    assert_eq!(kinds(&read(&with_cells(["u", "v", "u"]))), [DecisionKind::Duplicate]);
    assert_eq!(read("a,a,,a_2\n1,2,3,4\n5,6,7,8\n").names(), ["a", "a_3", "V3", "a_2"]);
}

#[test]
fn measurements_are_binned_however_many_there_are() {
    for rows in [30, 3 * MAX_STATES] {
        let cells = (0..rows).map(|n| format!("{n},5")).chain(["-9".into()]);
        let options = ReadOptions::default().na("-9").score(Score::Bdeu);
        let table = read_as("t.csv", &with_cells(cells), &options).unwrap();
        let expected = (0..=rows).map(|row| (3 * row / rows) as u16).collect_vec();
        assert!(table.columns[0].cells == expected);
        assert_eq!(table.columns[0].states[0], if rows == 30 { "<= 9.5" } else { "<= 10000" });
    }
}

#[test]
fn arities_add_states_that_never_occur() {
    let read = |text| read_as("t.dat", text, &ReadOptions::default());
    let table = read("# note\nA B\n3 2\n0 u\n2 u\n").unwrap();
    assert_eq!(table.columns[0].states, ["0", "1", "2"]);
    assert_eq!((labels(&table.columns[0]), table.columns[1].arity()), (vec!["0", "2"], 2));
    assert!(read("A B\n1 2\n0 u\n2 u\n").unwrap_err().to_string().contains("arity is 1"));
}

#[test]
fn a_question_carries_over_its_options() {
    let text = "Seen?,,Age\nI,II,Response\nI,,old\n,II,young\n";
    let table = read_as("t.csv", text, &ReadOptions::default().header_rows(2)).unwrap();
    assert_eq!(table.names(), ["Seen?: I", "Seen?: II", "Age"]);
}

#[test]
fn a_written_table_reads_back() {
    let table = read("=1+1,\"a\"\"b\\c\",t\n@x,\"u,v\",\n-1+2,NA,y\n'=1,w,\n");
    let mut bytes = Vec::new();
    write_table(&table, &mut bytes).unwrap();
    let text = String::from_utf8(bytes).unwrap();
    assert!(text.starts_with("'=1+1,") && text.contains("\n'@x,"), "{text}");
    assert_eq!(read(&text).columns, table.columns);
}

#[test]
fn a_long_table_keeps_its_rows_in_order_and_its_line_numbers() {
    for rows in [8191, 8192, 8193, 30_000] {
        let cells = (0..rows).map(|row| ["p", "qq", "r"][row * row / 7 % 3]).collect_vec();
        let text = with_cells(&cells);
        assert!(labels(&read(&text).columns[0]) == cells);
        let error = read_as("t.csv", &(text + "p\n"), &ReadOptions::default()).unwrap_err();
        assert!(error.to_string().contains(&format!("line {}: 1 cell", rows + 2)), "{error}");
    }
}

#[test]
fn the_checksum_is_that_of_sha256sum() {
    let expected = "5238b283bbfe36d229ecdfecfd41ea9c0913c43713499f1d88a9606517cad298";
    assert_eq!(read(CLEAN).reading.unwrap().sha256, expected);
}

fn from_frame(columns: Vec<Series>, options: &ReadOptions) -> Result<Table> {
    Table::from_series(columns, options, &Control::default())
}

#[test]
fn a_frame_reads_as_its_file_does() {
    let options = ReadOptions::default().score(Score::Dg).missing(rules::Missing::Em);
    let text = |cells: &str| Series::text("x", cells.split('|').map(Some));
    let numbers = |cells: &str| Series::numbers("x", cells.split('|').map(|x| x.parse().unwrap()));
    let ticks = |_: &str| Series::booleans("x", [Some(true), None, None, Some(true)]);
    type Case<'a> = (&'a str, &'a dyn Fn(&str) -> Series, &'a str);
    let cases: [Case; 8] = [
        ("0.5|1|2|1", &numbers, ""),
        ("0.5|1.5|1.5|0.5", &numbers, "0.5 1.5"),
        ("1|-999|2|-999", &numbers, "1 2 (missing)"),
        ("1|2|1|2|1|7", &numbers, "1 2"),
        ("TRUE|NA|NA|TRUE", &ticks, "(blank) TRUE"),
        ("TRUE|||TRUE", &ticks, "(blank) TRUE"),
        ("yes|Yes|no|yes", &text, "no yes"),
        ("$1,234.50|$7|$8|$7", &text, ""),
    ];
    for (cells, series, states) in cases {
        let (count, last) = (cells.split('|').count(), "Total");
        let labels = (0..count).map(|row| if row == 5 { last } else { ["u", "v"][row % 2] });
        let rows = cells.split('|').zip(labels.clone()).map(|(x, y)| format!("\"{x}\",{y}\n"));
        let file = read_as("t.csv", &format!("x,y\n{}", rows.format("")), &options).unwrap();
        let frame = vec![series(cells), Series::text("y", labels.map(Some))];
        let frame = from_frame(frame, &options).unwrap();
        assert_eq!(file.columns[0].states.join(" "), states, "{cells}");
        assert_eq!((&frame.columns, frame.schema()), (&file.columns, file.schema()), "{cells}");
    }
}

#[test]
fn a_tick_box_takes_either_gap_in_new_rows() {
    let schema = read(&with_cells(["k", "NA", "k"])).schema();
    let rows = vec![Series::text("x", [Some("NA"), None, Some("K"), Some("k")])];
    let rows = schema.apply(rows, NewRows::Evidence, &Control::default()).unwrap();
    assert_eq!(labels(&rows.columns[0]), ["(blank)", "(blank)", "K", "k"]);
}

#[test]
fn a_frames_totals_get_a_warning_in_place_of_a_prediction() {
    let schema = read(&with_cells((0..30).map(|n| format!("{n}.5")))).schema();
    let rows = vec![Series::numbers("x", [1.0, 2.0, 4.0, 8.0, 3.0, 18.0])];
    let rows = schema.apply(rows, NewRows::Evidence, &Control::default()).unwrap();
    assert_eq!((rows.rows(), rows.remarks().filter(|(warns, _)| *warns).count()), (5, 1));
}

#[test]
fn a_factor_keeps_its_levels_and_an_unreadable_column_can_be_left_out() {
    let levels = ["yes", "Yes", "-999"];
    let factor = Series::categories("x", levels, [0, 1, 2, 2].map(Some));
    let frame = vec![factor, Series::unreadable("z", 4, "lists")];
    let error = from_frame(frame.clone(), &ReadOptions::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Mistyped);
    let table = from_frame(frame.clone(), &ReadOptions::default().exclude("z")).unwrap();
    assert_eq!(
        (table.columns[0].states.clone(), table.columns[0].missing),
        (levels.map(String::from).into(), None)
    );
    let again = table.schema().apply(frame, NewRows::HeldOut, &Control::default()).unwrap();
    assert_eq!(again.columns, table.columns);
}
