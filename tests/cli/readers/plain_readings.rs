//! Cells and rows whose right reading is plain, and their lookalikes that must stay as they are.

use super::{assert_has, inspect, refusal, said, with_column, with_rows, with_text};
use crate::support::{Scratch, uniform, words};
use serde_json::{Value, json};

/// A table of `x`, with these cells in turn for `rows` rows.
fn cycling(cells: &str, rows: usize) -> Scratch {
    with_column("x", cells.split('|').map(|cell| format!("\"{cell}\"")).cycle().take(rows))
}

fn first(scratch: &Scratch, flags: &str) -> Value {
    inspect(scratch, flags)["columns"][0].clone()
}

fn states(cells: &str, flags: &str) -> String {
    let states = first(&cycling(cells, 4 * cells.split('|').count()), flags)["states"].clone();
    serde_json::from_value::<Vec<String>>(states).unwrap().join("|")
}

/// The least and greatest number of `x`, and its gaps.
fn range(scratch: &Scratch, flags: &str) -> Value {
    let column = first(scratch, &format!("--score dg --missing em {flags}"));
    json!([column["min"], column["max"], column["missing"]])
}

/// 200 numbers from `low` to `low` + 49.5, of which some are `code`.
fn coded(low: f64, code: f64, times: u32) -> Scratch {
    let cell = |n: u32| if n >= 200 - times { code } else { low + f64::from(n * 37 % 100) / 2.0 };
    with_column("x", (0..200).map(cell))
}

#[test]
fn a_repeated_code_of_nines_that_stands_apart_is_missing() {
    for (low, code) in [(20.0, -999.0), (0.0, -9.0), (20.0, 999.0), (20.0, 999.9), (-20.0, -9999.0)]
    {
        let scratch = coded(low, code, 3);
        assert_eq!(range(&scratch, ""), json!([low, low + 49.5, 3]), "{code}");
        assert_has(&said(&inspect(&scratch, ""), "coded_missing"), &format!("--not-na {code}"));
        for flags in [format!("--not-na {code}"), "--as-written x".into()] {
            assert_eq!(range(&scratch, &flags)[2], 0, "{flags}");
        }
    }
    assert_eq!(states("1|2|5|-9|99", ""), "1|2|5|(missing)");
    assert_eq!(states("m|f|-99", ""), "f|m|(missing)");
    assert_has(
        &refusal(&coded(20.0, -999.0, 3), "--score dg --missing state"),
        "3 in `x` (with -999)",
    );
}

#[test]
fn a_code_that_two_columns_share_makes_no_edge_between_them() {
    let mut draw = uniform();
    let rows = (0..300).map(|n| {
        let (age, noise, pulse) = (20.0 + 60.0 * draw(), 30.0 * draw(), 50.0 + 40.0 * draw());
        let known = |number: f64| if n % 15 == 0 { -999.0 } else { number };
        format!("{:.1},{:.1},{:.1}\n", known(age), 90.0 + age + noise, known(pulse))
    });
    let scratch = with_text(format!("age,pressure,pulse\n{}", rows.collect::<String>()));
    for (flags, distance) in [("", 0), ("--score bic-g", 0), ("--score bdeu --missing state", 1)] {
        scratch.ok(&words(&format!("solve t.csv {flags} -o r.json")));
        let compared = scratch.json(&words("compare r.json [age][pressure|age][pulse]"));
        assert_eq!(compared["shd"].as_u64().unwrap().min(1), distance, "{flags}");
    }
}

#[test]
fn a_code_that_is_near_or_alone_stays_and_the_flag_is_named() {
    for (low, code, times) in [(20.0, 99.0, 9), (200.0, 999.0, 3), (20.0, -999.0, 1)] {
        let scratch = coded(low, code, times);
        assert_eq!(range(&scratch, "")[2], 0, "{code}");
        assert_has(&said(&inspect(&scratch, ""), "missing_code"), &format!("--na {code}"));
    }
    for cells in ["1|2|5|9", "-9|-3|0|3", "0|99", "0|4.99|9.99|99.99"] {
        assert_eq!(states(cells, "--score bdeu"), cells);
    }
}

#[test]
fn a_code_that_one_column_repeats_is_missing_where_it_occurs_once() {
    let cell = |n: usize, gaps: usize| if n < gaps { -999.0 } else { 0.5 + (n * 7 % 41) as f64 };
    let scratch = with_rows("x,y", 60, |n| format!("{},{}", cell(n, 1), cell(59 - n, 2)));
    assert_eq!(range(&scratch, "")[2], 1);
}

#[test]
fn spellings_of_a_word_are_one_state() {
    for (cells, expected) in [
        ("yes|yes|Yes|YES|no", "no|yes"),
        ("Agree|Agree|Agree.|AGREE.|Disagree", "Agree|Disagree"),
        ("I don't know|I don't know|i  DON’T Know|Sure", "I don't know|Sure"),
        ("Été|Été|ÉTÉ|été|Hiver", "Hiver|Été"),
        ("y|y|Y|n|n|N", "n|y"),
        ("M|M|m|F|F|f|other", "F|M|other"),
        ("T|T|t|F", "F|T"),
        ("x|x|X|", "(blank)|x"),
    ] {
        assert_eq!(states(cells, ""), expected);
    }
    assert_eq!(states("Yes|yes|yes.", "--as-written x"), "Yes|yes|yes.");
    assert_has(&said(&inspect(&cycling("Yes|yes|no", 9), ""), "case_merged"), "--as-written");
}

#[test]
fn letters_whose_case_may_matter_stay_apart() {
    for cells in
        ["AA|Aa|aa", "A|B|a", "T|t", "A/A|A/a|a/a", "AABB|Aabb|aabb", "AB|Ab|aB|ab", "mRNA|mrna"]
    {
        assert_eq!(states(cells, ""), cells);
    }
    let (_, _, notes) = cycling("AA|Aa|aa", 9).run(&words("inspect t.csv"));
    assert_has(&notes, "note: `x` has both `AA` and `Aa`, as two states; --ignore-case");
    assert_eq!(states("AA|AA|Aa|b", "--ignore-case"), "AA|b");
}

/// 40 rows whose `x` sums to 800 and `y` to 780, and then `footer`.
fn above(footer: &str) -> Scratch {
    let row = |n: usize| format!("g{},{}.5,{}\n", n % 3, n * 7 % 40, n * 11 % 40 / 2 * 2 + n % 2);
    with_text(format!("group,x,y\n{}{footer}", (0..40).map(row).collect::<String>()))
}

#[test]
fn totals_and_notes_below_a_table_are_left_out() {
    let columns = |scratch: &Scratch| inspect(scratch, "--include y")["columns"].clone();
    let clean = columns(&above(""));
    for footer in [
        "Total,800,780\n",
        ",800,780\n",
        "Everyone,800.0,780\n",
        ",,\nGRAND TOTAL:,800,\n",
        "Summe,9000,8000\n",
        "Total,800,780\nMean,20,19.5\nSource: our survey,,\n",
        ",800,780\nNote: rounded,,\n",
        "Average,20,19.5\n",
        "These figures are not yet final,,\n",
    ] {
        assert_eq!(columns(&above(footer)), clean, "{footer}");
    }
    let totalled = above("Total,800,780\n");
    assert_has(&said(&inspect(&totalled, ""), "footer"), "line 42 holds totals: left out");
    assert_eq!(inspect(&totalled, "--keep-footer")["rows"], 41);
}

#[test]
fn a_last_row_of_data_stays() {
    for last in ["g1,800,780\n", "g4,801,700\n", "Total,3.5,7\n", "g4,,\n", ",,7\n"] {
        assert_eq!(inspect(&above(last), "")["rows"], 41, "{last}");
    }
    for text in ["a,b\n1,2\n2,3\n3,5\n", "x,y,z,set\n0,1,1,\n1,3,1,\n2,2,1,\n3,6,1,\n"] {
        assert_eq!(inspect(&with_text(text), "")["rows"], text.lines().count() - 1, "{text}");
    }
}

#[test]
fn totals_of_amounts_and_of_rounded_numbers_are_found() {
    let scratch = with_rows("price,share", 31, |n| match n {
        30 => "\"$30,450.00\",100.0".into(),
        _ => format!("\"$1,0{n:02}.50\",3.3"),
    });
    assert_eq!(range(&scratch, ""), json!([1000.5, 1029.5, 0]));
    let rounded =
        with_rows(
            "x,y",
            31,
            |n| if n < 30 { format!("{n}.3,g{}", n % 2) } else { "444.2,".into() },
        );
    assert_eq!(inspect(&rounded, "")["rows"], 30);
}

#[test]
fn a_frequency_table_is_read_as_its_counts() {
    for text in [
        "a,b,n\nx,x,90\nx,y,10\ny,x,10\ny,y,90\n",
        "Count,a,b\n90,x,x\n20,x,y\n90,y,y\n",
        ",a,b,Freq\n1,x,x,90\n2,x,y,0\n3,y,x,20\n4,y,y,90\n",
        "a,b,n\nx,x,90\nx,y,10\ny,x,10\ny,y,90\nTotal,,200\n",
    ] {
        let report = inspect(&with_text(text), "");
        assert_eq!(
            json!([report["variables"], report["size"]]),
            json!([["a", "b"], 200.0]),
            "{text}"
        );
        assert_has(&said(&report, "counts"), "--include");
    }
    let large = with_text("a,b,n\nx,x,\"9,000\"\nx,y,10\ny,x,10\ny,y,90\n");
    assert_eq!(inspect(&large, "")["size"], 9110.0);
    let [found, named] =
        ["", "--counts n"].map(|flags| large.json(&words(&format!("solve t.csv {flags}"))));
    assert_eq!(found["score"], named["score"]);
    assert_eq!(inspect(&large, "--include n")["variables"], json!(["a", "b", "n"]));
}

#[test]
fn a_column_that_only_may_be_counts_stays_a_variable() {
    for text in [
        "a,b,weight\nx,x,90\nx,y,10\ny,x,10\ny,y,90\n",
        "a,b,n\nx,x,90\nx,y,10\ny,x,10\ny,y,90\ny,y,5\n",
        "a,b,n\nx,x,90\ny,y,10\nz,z,10\nw,w,90\n",
        "a,b,n\nx,x,9.5\nx,y,10\ny,x,10\ny,y,90\n",
        "a,b,N\nx,x,0\nx,y,1\ny,x,1\ny,y,0\n",
    ] {
        assert_eq!(
            inspect(&with_text(text), "")["variables"].as_array().unwrap().len(),
            3,
            "{text}"
        );
    }
}

/// A column of `form`, with each of 10 to 49 in place of its `#`.
fn written(form: &str) -> Scratch {
    with_column("x", (10..50).map(|n| format!("\"{}\"", form.replace('#', &n.to_string()))))
}

#[test]
fn amounts_are_numbers() {
    for (form, low, high) in [
        ("$1,2#.50", 1210.5, 1249.5),
        ("$#", 10.0, 49.0),
        ("-£#,000", -49000.0, -10000.0),
        ("($#.25)", -49.25, -10.25),
        ("1.2#,5 €", 1210.5, 1249.5),
        ("USD #.5", 10.5, 49.5),
        ("#%", 10.0, 49.0),
        ("#,5 %", 10.5, 49.5),
        ("#.5 kg", 10.5, 49.5),
        ("#mg/dL", 10.0, 49.0),
        ("-#°C", -49.0, -10.0),
        ("#,000.5", 10000.5, 49000.5),
    ] {
        assert_eq!(range(&written(form), ""), json!([low, high, 0]), "{form}");
    }
    assert_eq!(states("5 mg|10 mg|10MG|0|NA", ""), "0|5|10|(missing)");
    assert_eq!(states("0.5h|1h|12h", "--score bdeu"), "0.5|1|12");
    assert_eq!(states("1 year|2 years|10 years", ""), "1|2|10");
    assert_eq!(range(&cycling("15%|2.5%|40%", 9), ""), json!([2.5, 40.0, 0]));
    for flag in ["--as-written x", "--discrete x", "--include x", "--raw"] {
        assert_eq!(states("5 mg|10 mg", flag), "10 mg|5 mg");
    }
}

#[test]
fn more_amounts_than_can_be_listed_are_numbers() {
    let cell = |n: usize| if n == 69_000 { "NA".into() } else { format!("${n}.5") };
    assert_eq!(range(&with_column("x", (0..70_000).map(cell)), ""), json!([0.5, 69_999.5, 1]));
}

#[test]
fn an_infinite_dose_is_an_error() {
    assert_has(&refusal(&cycling("0.5|1|Inf", 9), "--score dg"), "is infinite (`Inf`) in line 4");
}

#[test]
fn labels_that_hold_digits_stay_text() {
    for cells in [
        "1st|2nd|3rd",
        "1a|1b|2a",
        "1 year|6 months",
        "10 mg|5 mg|placebo",
        "2WD|4WD",
        "1.0a|2.0a",
        "1|2|1,2",
    ] {
        assert_eq!(states(cells, ""), cells);
    }
}

#[test]
fn mixed_units_and_open_marks_are_errors() {
    for (usual, odd, flags) in [
        ("#.5 kg", "7 lb", ""),
        ("$#", "€7", ""),
        ("$#", "€7", "--decimal point --score dg"),
        ("#%", "0.7", ""),
    ] {
        let cell =
            |n: usize| if n == 150 { odd.into() } else { usual.replace('#', &n.to_string()) };
        let error = refusal(&with_column("x", (0..200).map(cell)), flags);
        assert_has(
            &error,
            &format!("mixes units, as in `{}` and `{odd}`", usual.replace('#', "0")),
        );
    }
    assert_has(&refusal(&cycling("3 kg|7 lb", 8), ""), "`3 kg` and `7 lb`");
    assert_has(&refusal(&written("#,125"), ""), "--decimal point or --decimal comma");
    assert_eq!(range(&written("#,125"), "--decimal comma"), json!([10.125, 49.125, 0]));
}

#[test]
fn the_other_decimal_mark_than_the_stated_one_is_an_error() {
    for (mark, stated, values) in [(',', "point", 40), (',', "point", 3), ('.', "comma", 40)] {
        let scratch = with_rows("x;g", 40, |n| format!("{}{mark}2;g{}", 21 + n % values, n % 2));
        let error = refusal(&scratch, &format!("--decimal {stated}"));
        assert_has(&error, &format!("`21{mark}2`, which is no number under --decimal {stated}"));
    }
}

#[test]
fn numbers_that_run_in_groups_are_an_identifier() {
    let groups = |name, count: usize, stray: &'static str| {
        let cell = |n: usize| {
            if n == 141 && !stray.is_empty() { stray.into() } else { (1 + n * 2 / 5).to_string() }
        };
        with_column(name, (0..count * 5 / 2).map(cell))
    };
    for (name, count, stray) in
        [("household", 200, "57B"), ("household", 60, ""), ("unit", 60, "57B"), ("unit", 200, "")]
    {
        let report = inspect(&groups(name, count, stray), "");
        assert_eq!(report["variables"], json!(["group"]), "{name} {count} {stray}");
        assert_has(&said(&report, "cluster"), "is an identifier that repeats");
    }
    for (name, count) in [("day", 200), ("score", 100)] {
        assert_eq!(inspect(&groups(name, count, ""), "")["variables"][0], name);
    }
    assert_has(&refusal(&groups("score", 100, "<1"), ""), "holds numbers but also `<1`");
    let shuffled =
        (0..300).map(|n| if n == 9 { "57B".into() } else { (20 + n * 7 % 60).to_string() });
    assert_has(&refusal(&with_column("pulse", shuffled), ""), "holds numbers but also `57B`");
}

/// Each of `price`, `answer` and `age` says something of `y`.
fn shop() -> Scratch {
    with_rows("price,answer,age,y", 240, |n| {
        let bits = [n % 2, n / 2 % 2, n / 4 % 2];
        let answer = [["no", "no"], ["Yes", "yes"]][bits[1]][usize::from(n % 3 == 0)];
        let age = if n % 11 == 0 { -999 } else { (20 + 40 * bits[2] + n % 23) as i32 };
        let y = bits.iter().sum::<usize>();
        format!("\"${},{:03}.50\",{answer},{age},s{y}", 1 + 5 * bits[0], n % 37)
    })
}

fn predicted(scratch: &Scratch, result: &str, rows: &str) -> String {
    scratch.write("new.csv", format!("price,answer,age\n{rows}"));
    scratch.ok(&words(&format!("predict {result} --new new.csv --target y")))
}

#[test]
fn new_rows_are_read_as_the_training_rows_were() {
    let scratch = shop();
    for flags in ["", "--score bdeu --bins 2", "--score dg --missing em"] {
        scratch.ok(&words(&format!("solve t.csv {flags} -o r.json")));
        let predict = |rows| predicted(&scratch, "r.json", rows);
        let plain = predict("1020.5,Yes,NA\n6010.5,no,70\n");
        assert_eq!(predict("\"$1,020.50\",YES.,-999\n\"$6,010.50\",No,70\n"), plain);
        assert_eq!(predict("1020.5,Yes,NA\n6010.5,no,70\n7031,Total,\n"), plain);
        assert_ne!(predict("1020.5,no,NA\n6010.5,no,70\n"), plain);
    }
    scratch.write("new.csv", "price,answer,age\n€1020,no,30\n");
    assert_has(
        &scratch.error(&words("predict r.json --new new.csv --target y")),
        "`€1020` where it should hold `$`",
    );
}

#[test]
fn a_draft_records_each_reading() {
    let scratch = shop();
    for flags in ["", "--as-written answer,age"] {
        let drafted = inspect(&scratch, &format!("{flags} -o c.toml"));
        scratch.ok(&words(&format!("inspect t.csv {flags} --save-table first.csv")));
        let again = inspect(&scratch, "--columns c.toml --save-table again.csv");
        assert_eq!(again["variables"], drafted["variables"]);
        assert_eq!(scratch.read("again.csv"), scratch.read("first.csv"));
        let draft = scratch.read("c.toml");
        assert_has(&draft, "unit = \"$\"\ndecimal = \"point\"");
        assert_eq!(draft.contains("\nmissing = [\"-999\"]"), flags.is_empty());
    }
}

#[test]
fn an_earlier_columns_file_keeps_its_columns_as_written() {
    let scratch = with_rows("answer,age,dose,size,box", 60, |n| {
        let age = if n % 10 == 0 { -999 } else { 20 + n as i32 };
        let answer = ["Yes", "yes", "no"][n % 3];
        format!("{answer},{age},{} mg,{},{}", n % 2, [0.5, 1.0, 2.0][n / 20], ["k", "NA"][n / 30])
    });
    for version in [1, 2] {
        let columns = "[columns]\nanswer = {}\nage.cuts = [0]\ndose = {}\nsize = {}\nbox = {}";
        scratch.write("c.toml", format!("format_version = {version}\n{columns}"));
        let report = inspect(&scratch, "--columns c.toml --score dg");
        let states = report["columns"].as_array().unwrap().iter().map(|c| c["states"].clone());
        let expected = json!([
            ["Yes", "no", "yes"],
            ["<= 0", "> 0"],
            ["0 mg", "1 mg"],
            ["0.5", "1", "2"],
            ["k", "(missing)"]
        ]);
        assert_eq!(states.collect::<Value>(), expected);
    }
}

#[test]
fn an_earlier_draft_keeps_the_rows_that_it_was_made_from() {
    let scratch = above("Total,800,780\n");
    for (columns, rows) in [("group = {}\nx = {}\ny = {}", 41), ("x = {}", 40)] {
        scratch.write("c.toml", format!("format_version = 2\n[columns]\n{columns}"));
        assert_eq!(inspect(&scratch, "--columns c.toml")["rows"], rows);
    }
}

#[test]
fn an_earlier_result_reads_rows_as_its_training_rows_were() {
    let scratch = shop();
    scratch.write("t.csv", scratch.read("t.csv") + "\"$900,000.00\",Total,99000,\n");
    let flags =
        "--score bdeu --missing state --exclude price --as-written answer,age --keep-footer";
    scratch.ok(&words(&format!("solve t.csv {flags} -o r.json")));
    // What the schema has gained since, release 0.1.1 did not write.
    let mut stored: Value = serde_json::from_str(&scratch.read("r.json")).unwrap();
    let schema = stored["schema"].as_object_mut().unwrap();
    assert!(schema.remove("tidied").and(schema.remove("keep_footer")).is_some());
    for variable in schema["variables"].as_array_mut().unwrap() {
        variable.as_object_mut().unwrap().remove("as_written");
    }
    scratch.write("old.json", stored.to_string());
    let predict = |row| predicted(&scratch, "old.json", row);
    assert_eq!(predict("1,yes,-999\n"), predict("1,yes,20\n"));
    assert_ne!(predict("1,yes,-999\n"), predict("1,yes,NA\n"));
    assert_ne!(predict("1,yes,30\n"), predict("1,Yes,30\n"));
    assert_eq!(predict("1,YES,30\n"), predict("1,unheard,30\n"));
    let refitted =
        |result| scratch.ok(&words(&format!("predict {result} t.csv --new new.csv --target y")));
    assert_eq!(refitted("old.json"), refitted("r.json"));
}
