//! Workbooks, written here as the XML that spreadsheets write.

use super::{assert_has, said};
use crate::support::{Scratch, words};
use serde_json::{Value, json};
use std::io::Write;
use zip::write::SimpleFileOptions;

const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const TABLE: &str = "a,b\nx,u\ny,u\nx,v\ny,v";

fn with_archive(parts: &[(String, String)]) -> Scratch {
    let scratch = Scratch::new();
    let mut archive = zip::ZipWriter::new(std::fs::File::create(scratch.path("book")).unwrap());
    for (name, text) in parts {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    scratch
}

/// Each sheet has a name, a state (`visible`, `hidden` or `chart`), and its XML.
fn with_xlsx(sheets: &[(&str, &str, String)]) -> Scratch {
    let (mut parts, mut listed, mut links) = (Vec::new(), String::new(), String::new());
    for (id, (name, state, body)) in sheets.iter().enumerate() {
        let (kind, state) =
            if *state == "chart" { ("chartsheet", "visible") } else { ("worksheet", *state) };
        let path = format!("{kind}s/sheet{id}.xml");
        listed += &format!(r#"<sheet name="{name}" state="{state}" r:id="r{id}"/>"#);
        links +=
            &format!(r#"<Relationship Id="r{id}" Type="{RELATIONS}/{kind}" Target="{path}"/>"#);
        parts.push((format!("xl/{path}"), format!("<{kind}>{body}</{kind}>")));
    }
    let root = format!(
        r#"<Relationship Id="r" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>"#
    );
    let styles = r#"<cellXfs><xf numFmtId="0"/><xf numFmtId="20"/></cellXfs>"#;
    let frame = [
        ("_rels/.rels", format!("<Relationships>{root}</Relationships>")),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        (
            "xl/workbook.xml",
            format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>"#),
        ),
        ("xl/styles.xml", format!("<styleSheet>{styles}</styleSheet>")),
    ];
    parts.extend(frame.map(|(name, text)| (name.into(), text)));
    with_archive(&parts)
}

/// `#…` is an error, `@…` a time as a share of a day, and `?…` a truth value.
fn cell(place: &str, text: &str) -> String {
    let (kind, value) = match text.split_at_checked(1) {
        None => return String::new(),
        Some(("#", _)) => (r#"t="e""#, text),
        Some(("@", days)) => (r#"s="1""#, days),
        Some(("?", truth)) => (r#"t="b""#, truth),
        _ if text.parse::<f64>().is_ok() => ("", text),
        _ => (r#"t="str""#, text),
    };
    format!(r#"<c r="{place}" {kind}><v>{value}</v></c>"#)
}

fn sheet(table: &str) -> String {
    let row = |(number, line): (usize, &str)| {
        let cells =
            ('A'..).zip(line.split(',')).map(|(at, text)| cell(&format!("{at}{number}"), text));
        format!("<row>{}</row>", cells.collect::<String>())
    };
    format!("<sheetData>{}</sheetData>", (1..).zip(table.lines()).map(row).collect::<String>())
}

fn with_sheet(body: String) -> Scratch {
    with_xlsx(&[("Data", "visible", body)])
}

/// A cell of `^` is covered by the one above, and `text*3` spans three rows.
fn with_ods(table: &str, more_rows: &str) -> Scratch {
    let cell = |text: &str| match text.split_once('*').unwrap_or((text, "1")) {
        ("^", _) => "<table:covered-table-cell/>".into(),
        (text, span) => format!(
            r#"<table:table-cell office:value-type="string" table:number-rows-spanned="{span}"><text:p>{text}</text:p></table:table-cell>"#
        ),
    };
    let row = |line: &str| {
        format!(
            "<table:table-row>{}</table:table-row>",
            line.split(',').map(cell).collect::<String>()
        )
    };
    let rows: String = table.lines().map(row).collect();
    let parts = [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("META-INF/manifest.xml", "<manifest:manifest/>".into()),
        (
            "content.xml",
            format!(r#"<table:table table:name="Data">{rows}{more_rows}</table:table>"#),
        ),
    ];
    with_archive(&parts.map(|(name, text)| (name.into(), text)))
}

fn inspect(scratch: &Scratch, flags: &str) -> Value {
    scratch.json(&words(&format!("inspect book {flags}")))
}

#[test]
fn cells_are_read_as_the_spreadsheet_shows_them() {
    let table = "dose,time,result\n0.30000000000000004,@0.3333333333333333,up\n\
                 0.3,@0.3958333333333333,down\n1,@0.33333333333333337,#DIV/0!\n1,@0.3958333333333333,#NULL!";
    let columns = &inspect(&with_sheet(sheet(table)), "")["columns"];
    assert_eq!(columns[0]["states"], json!(["0.3", "1"]));
    assert_eq!(columns[1]["states"], json!(["08:00", "09:30"]));
    assert_eq!(columns[2]["states"], json!(["down", "up", "(missing)"]));
}

#[test]
fn merged_cells_all_have_the_blocks_value() {
    let merges = r#"<mergeCells><mergeCell ref="A1:B1"/><mergeCell ref="A3:A5"/><mergeCell ref="A6:A7"/></mergeCells>"#;
    let xlsx = with_sheet(sheet("A title\nsite,b\nnorth,u\n,v\n,u\nsouth,v\n,u") + merges);
    let ods = with_ods("site,b\nnorth*3,u\n^,v\n^,u\nsouth*2,v\n^,u", "");
    for scratch in [xlsx, ods] {
        let site = &inspect(&scratch, "")["columns"][0];
        assert_eq!(json!([site["states"], site["counts"]]), json!([["north", "south"], [3, 2]]));
    }
}

#[test]
fn the_first_visible_table_is_read() {
    let scratch = with_xlsx(&[
        ("Plot", "chart", String::new()),
        ("Old", "hidden", sheet("p,q\n1,2\n2,1")),
        ("Blank", "visible", sheet("")),
        ("Data", "visible", sheet(TABLE)),
    ]);
    let report = inspect(&scratch, "");
    assert_eq!(report["variables"], json!(["a", "b"]));
    assert_has(&said(&report, "sheet"), "`Data`; --sheet takes one of `Old`, `Blank`, `Data`");
    assert_eq!(inspect(&scratch, "--sheet Old")["variables"], json!(["p", "q"]));
}

#[test]
fn a_cover_or_a_codebook_leads_to_the_other_sheets() {
    let book = |name, first| {
        with_xlsx(&[(name, "visible", sheet(first)), ("Wave 1", "visible", sheet(TABLE))])
    };
    let error = book("Sheet1", "The 2020 survey").error(&words("inspect book"));
    assert_has(&error, "--sheet takes one of `Sheet1`, `Wave 1`");
    let codebook = book("Codebook", "name,meaning\na,first\nb,second");
    assert_eq!(inspect(&codebook, "")["rows"], 4);
    assert_eq!(
        inspect(&codebook, "--sheet 1 --header-rows 1")["variables"],
        json!(["name", "meaning"])
    );
}

#[test]
fn truth_values_of_a_csv_and_of_a_workbook_are_the_same_states() {
    let scratch = with_sheet(sheet("a,b\n?0,u\n?1,v\n?1,u"));
    let text = "a,b\nFalse,u\nTrue,v\nTrue,u\n";
    scratch.write("t.csv", format!("{text}True,v\n"));
    scratch.write("same.csv", text);
    let held_out = |file| {
        let report = scratch.json(&["evaluate", "[a][b|a]", "t.csv", "--test", file]);
        report["test"]["log_likelihood"].as_f64().unwrap()
    };
    assert_eq!(held_out("book"), held_out("same.csv"));
}

#[test]
fn a_far_blank_costs_no_memory_or_is_refused_at_once() {
    for place in ["XFD5000", "Z1048576"] {
        let far = format!("<row>{}</row></sheetData>", cell(place, " "));
        let scratch = with_sheet(sheet(TABLE).replace("</sheetData>", &far));
        let report = inspect(&scratch, "--memory-limit 30M");
        assert_eq!(json!([report["rows"], report["variables"]]), json!([4, ["a", "b"]]));
    }
    let gap = r#"<table:table-row table:number-rows-repeated="3000"><table:table-cell table:number-columns-repeated="5000"/></table:table-row>"#;
    assert_eq!(inspect(&with_ods(TABLE, gap), "--memory-limit 30M")["rows"], 4);
    let far = r#"<table:table-row><table:table-cell table:number-columns-repeated="5000"/><table:table-cell office:value-type="string"><text:p> </text:p></table:table-cell></table:table-row>"#;
    let scratch = with_ods(TABLE, &format!("{gap}{far}"));
    assert_has(&scratch.error(&words("inspect book --memory-limit 100M")), "stray cell");
}
