use super::*;
use itertools::Itertools;

const GRADES: &str =
    "format_version = 4\n[columns.grade]\nkind = 'ordinal'\nstates = ['low', 'mid', 'high']\n";

/// The cells of each line.
fn grid(text: &str, delimiter: char) -> Vec<Vec<&str>> {
    text.lines().map(|line| line.split(delimiter).collect()).collect()
}

fn write_rows(shell: &Shell, header: &str, count: usize, row: impl FnMut(usize) -> String) {
    shell.0.write("t.csv", format!("{header}\n{}\n", (0..count).map(row).join("\n")));
}

#[test]
fn a_blank_gets_its_mean_or_mode_from_causes_and_effects() {
    let shell = Shell::new();
    shell.0.write("new.csv", "x,y,z\n2,,-4\nNA,,-4\n0.5,7,\n");
    let rows = shell.numbers("impute gaussian.json --new new.csv");
    let y = 17.25 / 4.5;
    assert_near(&rows.concat(), &[2.0, 3.8, -4.0, y - 1.5, y, -4.0, 0.5, 7.0, -7.0], 1e-12);

    shell.0.write("new.csv", "age,ill,fever\n60,,37.6\n60,,37.4\n50,yes,\n40,,\n");
    let text = shell.ok("impute mixed.json --new new.csv");
    let rows = grid(&text, ',');
    assert_eq!([rows[1][1], rows[2][1], rows[3][2], rows[4][1]], ["yes", "no", "39", "no"]);
    assert_near(&[rows[4][2].parse().unwrap()], &[37.0 + 2.0 / (1.0 + 1f64.exp())], 1e-12);
}

#[test]
fn every_other_byte_stays_and_a_filled_cell_is_spelled_as_its_column_is() {
    let (shell, mut noise) = (Shell::new(), noise());
    let rows = (0..120).map(|row: usize| {
        let big = row % 2;
        let size = 10.0 + 8.0 * big as f64 + noise();
        let cells = [
            format!("\"{row:04}\""),
            format!("{size:.2}").replace('.', ","),
            ["FALSE", "TRUE"][big].into(),
            format!("{:.1} kg", 3.0 * size + noise()).replace('.', ","),
            format!("{:.0}", 100.0 * size + 30.0 * noise()),
            if row == 7 { "0" } else { ["1,0", "2,50", "1"][row % 3] }.into(),
            if row.is_multiple_of(9) {
                String::new()
            } else {
                format!(" =note {row}, \"as said\" by one")
            },
        ];
        let blanked = cells.iter().enumerate().map(|(at, cell)| match row % 10 == at + 3 {
            true if (1..5).contains(&at) || row == 7 => ["", "NA", "?"][row / 10 % 3],
            _ => cell,
        });
        (blanked.collect_vec().join(";"), cells)
    });
    let (lines, truth): (Vec<_>, Vec<_>) = rows.unzip();
    let text = format!(
        "A study\nid;size;big;mass;cost;w;note\n{}\n\nSource: us;;;;;;\n",
        lines.join("\n")
    );
    shell.0.write("t.csv", &text);
    shell.ok("solve t.csv --weights w --decimal comma -o r.json");
    shell.ok("impute r.json t.csv --decimal comma -o f.csv");
    let filled = shell.0.read("f.csv");
    let mut count = 0;
    for (line, (old, new)) in grid(&text, ';').iter().zip_eq(grid(&filled, ';')).enumerate() {
        for (at, (&old, new)) in old.iter().zip_eq(new).enumerate() {
            let is_blank =
                (2..122).contains(&line) && (1..5).contains(&at) && ["", "NA", "?"].contains(&old);
            if !is_blank {
                assert_eq!(old, new, "line {line}");
                continue;
            }
            let expected = &truth[line - 2][at];
            let shape = |cell: &str| {
                cell.trim_start_matches(char::is_numeric).replace(char::is_numeric, "0")
            };
            let value = |cell: &str| cell.trim_end_matches(" kg").replace(',', ".").parse::<f64>();
            assert_eq!(shape(new), shape(expected), "line {line}");
            assert!(at == 2 || (value(new).unwrap() / value(expected).unwrap() - 1.0).abs() < 0.15);
            count += 1;
        }
    }
    assert_eq!(count, 48);
    shell.ok("impute r.json t.csv --decimal comma -o f.tsv");
    assert!(shell.0.read("f.tsv").contains("\t\" =note 1, \"\"as said\"\" by one\"\n"));
    assert!(shell.error("impute r.json t.csv -o t.csv").contains("overwrite"));
}

#[test]
fn row_names_long_cells_and_blanks_between_cells_keep_their_places() {
    let shell = Shell::new();
    for (given, expected) in [
        ("x,y\n\"a\",2,NA\n\"b\nc\",0,7\n", "x,y\n\"a\",2,3\n\"b\nc\",0,7\n"),
        (
            "x,y,why\n2,,\"a,\"\"\n\"\n,,\n0,7,\n,,\n",
            "x,y,why\n2,3,\"a,\"\"\n\"\n1,2.5,\n0,7,\n,,\n",
        ),
        ("x   y\n 2  NA\n0   7", "x y\n2 3\n0 7\n"),
        ("x,,x,y\r\n2,,9,\r\n", "x,,x,y\n2,,9,3\n"),
    ] {
        shell.0.write("new.txt", given);
        assert_eq!(shell.ok("impute gaussian.json --new new.txt"), expected);
    }
}

#[test]
fn levels_bins_whole_numbers_and_totals_are_filled_with_what_their_columns_hold() {
    let (shell, mut noise) = (Shell::new(), noise());
    write_rows(&shell, "a,b,total,grade", 300, |row| {
        let (a, b) = ((50.0 + 10.0 * noise()).round(), (3.0 + noise()).round().clamp(1.0, 5.0));
        let grade = ["low", "mid", "high"][usize::from(a > 45.0) + usize::from(a > 55.0)];
        let mut cells = [a.to_string(), b.to_string(), (a + b).to_string(), grade.into()];
        [row % 11, row % 13]
            .iter()
            .for_each(|&at| cells.iter_mut().skip(at).take(1).for_each(String::clear));
        cells.join(",")
    });
    shell.0.write("c.toml", GRADES);
    shell.ok("solve t.csv --columns c.toml --continuous b -o r.json");
    for draws in ["", "--draws 2"] {
        let text = shell.ok(&format!("impute r.json t.csv {draws}"));
        for row in &grid(&text, ',')[1..] {
            let [a, b, total] = [0, 1, 2].map(|at| row[at].parse::<i32>().unwrap());
            assert!(a + b == total && (1..=5).contains(&b), "{row:?}");
            assert!(["low", "mid", "high"].contains(&row[3]), "{row:?}");
        }
    }
    shell.ok("solve t.csv --score bdeu --max-parents 1 --missing state --exclude total -o r.json");
    let (text, old) = (shell.ok("impute r.json t.csv"), shell.0.read("t.csv"));
    for (old, new) in grid(&old, ',').iter().zip_eq(grid(&text, ',')).skip(1) {
        let a: i32 = new[0].parse().unwrap();
        assert!(old[2] == new[2] && (old[3] != "low" || a <= 45) && (old[3] != "high" || a > 55));
    }
}

#[test]
fn a_cell_that_was_set_says_nothing_of_its_cause() {
    let (shell, mut noise) = (Shell::new(), noise());
    write_rows(&shell, "x,y,set", 200, |row| match (row, noise()) {
        (0, _) => ",5.5,y".into(),
        (1, _) => ",5.5,".into(),
        (_, x) => format!("{x:.3},{:.3},", x + 0.1 * noise()),
    });
    let text = shell.ok("impute [x][y|x] t.csv --interventions set");
    let found = [1, 2].map(|line| grid(&text, ',')[line][0].parse().unwrap());
    assert_near(&found, &[0.0, 5.5], 0.3);
}

/// With the parameters fixed, the draws' means would vary only by σ²/blanks, a third of this.
#[test]
fn draws_vary_by_what_is_unknown_of_the_parameters_too() {
    let (shell, mut next) = (Shell::new(), uniform());
    let (seen, blanks, draws) = (30, 60, 600);
    let values = (0..seen).map(|_| next() - 0.5).collect_vec();
    write_rows(&shell, "draw,y", seen + blanks, |row| {
        format!("r{row},{}", values.get(row).map_or(String::new(), f64::to_string))
    });
    let command = format!("impute [y] t.csv --exclude draw --draws {draws}");
    let text = shell.ok(&command);
    let rows = grid(&text, ',');
    assert_eq!((&rows[0], rows.len()), (&vec!["draw", "y", "draw_"], 1 + draws * 90));
    let mean_of_blanks = |(draw, rows): (usize, &[Vec<&str>])| {
        assert!(rows.iter().all(|row| row[2] == (draw + 1).to_string()));
        assert!(rows.iter().zip(&values).all(|(row, value)| row[1] == value.to_string()));
        rows[seen..].iter().map(|row| row[1].parse::<f64>().unwrap()).sum::<f64>() / 60.0
    };
    let variance = |all: &[f64]| {
        let mean = all.iter().sum::<f64>() / all.len() as f64;
        all.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (all.len() - 1) as f64
    };
    let means = rows[1..].chunks(90).enumerate().map(mean_of_blanks).collect_vec();
    let ratio = variance(&means) / (variance(&values) * (1.0 / 30.0 + 1.0 / 60.0));
    assert!((0.7..1.35).contains(&ratio), "{ratio}");
    let two = command.replace("600", "2");
    assert!(text.starts_with(&shell.ok(&format!("{two} --threads 1"))));
    assert_ne!(shell.ok(&two), shell.ok(&format!("{two} --seed 1")));
}

#[test]
fn new_rows_keep_a_level_that_is_unknown_and_never_get_the_state_of_gaps() {
    let shell = Shell::new();
    write_rows(&shell, "x,grade,mostly", 200, |row| {
        let mostly = ["a", "a", "b", "", "", "", ""][row % 7];
        format!("{}.5,{},{mostly}", row % 50, ["low", "mid", "high"][row % 50 / 20])
    });
    shell.0.write("c.toml", GRADES);
    shell.ok("solve t.csv --columns c.toml --missing state -o r.json");
    shell.0.write("new.csv", "x,grade,mostly\n1.5,top,\n1.5,,b\n");
    let command = "impute r.json --new new.csv";
    assert_eq!(shell.ok(command), "x,grade,mostly\n1.5,top,a\n1.5,low,b\n");
    assert!(shell.notes(command).contains("`top`"));
}
