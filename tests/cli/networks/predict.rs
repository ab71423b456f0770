use super::*;

#[test]
fn a_discrete_posterior_is_bayes_rule() {
    let shell = Shell::new();
    shell.0.write("new.csv", "id,shoes,rain,grass\n1,muddy,no,\n2,,,\n3,muddy,,dry\n4,bare,,wet\n");
    let command = "predict n.bif --new new.csv --target rain";
    let rows = shell.numbers(command);
    assert_near(
        &[&rows[0][..], &rows[1], &rows[3]].concat(),
        &[0.25, 0.75, 0.8, 0.2, 0.5, 0.5],
        1e-12,
    );
    assert!(shell.ok(command).starts_with("no,yes\n") && rows[2].iter().all(|p| p.is_nan()));
    let notes = shell.notes(command);
    assert!(notes.contains("the first being row 3") && notes.contains("`bare`"), "{notes}");
    assert!(shell.error("predict n.bif --new new.csv --target Rain").contains("`rain`"));
    assert!(
        shell.error("predict n.bif --new new.csv --target rain -o new.csv").contains("overwrite")
    );
    assert_eq!(shell.0.run(&words(&format!("{command} --ess 5"))).0, 2);
}

#[test]
fn a_gaussian_posterior_weighs_by_precision() {
    let shell = Shell::new();
    shell.0.write("new.csv", "x,z\n2,-4\nNA,-4\n,\n");
    let rows = shell.numbers("predict gaussian.json --new new.csv --target y");
    let expected =
        [19.0 / 5.0, 0.2f64.sqrt(), 17.25 / 4.5, 4.5f64.sqrt().recip(), 2.5, 2f64.sqrt()];
    assert_near(&rows.concat(), &expected, 1e-12);
}

#[test]
fn only_a_softmax_of_an_unknown_measurement_is_sampled() {
    let shell = Shell::new();
    let command = "predict mixed.json --new new.csv --target ill";
    shell.0.write("new.csv", "age,fever\n60,38.5\n");
    let risk = 1.0 / (1.0 + (-2f64).exp());
    assert_near(&shell.numbers(command)[0], &[1.0 - risk, risk], 1e-12);
    assert!(!shell.notes(command).contains("sampling"));

    // By symmetry the prior odds are even.
    shell.0.write("new.csv", "fever\n38.5\n");
    let risk = 1.0 / (1.0 + (-1f64).exp());
    assert_near(&shell.numbers(command)[0], &[1.0 - risk, risk], 0.02);
    assert!(shell.notes(command).contains("estimated by sampling"));
    assert_eq!(shell.ok(command), shell.ok(&format!("{command} --threads 1")));
    assert_ne!(shell.ok(command), shell.ok(&format!("{command} --seed 1")));
}

#[test]
fn a_result_brings_its_bins_prior_and_weights() {
    let shell = Shell::new();
    let row =
        |i: usize| format!("{i}.5,{},{}\n", if i < 10 { "small" } else { "large" }, 1 + i % 2);
    shell.0.write("t.csv", format!("size,class,n\n{}", (0..40).map(row).collect::<String>()));
    shell.0.write("new.csv", "size\n-100\n15\n");
    let options = "--score bdeu --bins 4 --ess 8 --counts n";
    shell.ok(&format!("solve t.csv {options} -o r.json"));
    let asked = "--new new.csv --target class";
    let by_hand =
        shell.numbers(&format!("predict [size][class|size] t.csv {options} {asked}")).concat();
    assert_near(&by_hand, &[1.0 / 17.0, 16.0 / 17.0, 16.0 / 17.0, 1.0 / 17.0], 1e-12);
    for inputs in ["r.json t.csv", "r.json"] {
        assert_near(&shell.numbers(&format!("predict {inputs} {asked}")).concat(), &by_hand, 1e-12);
    }
    // A flag replaces one setting, and leaves the others.
    let recut = format!(
        "predict [size][class|size] t.csv --score bdeu --bins 2 --ess 8 --counts n {asked}"
    );
    let found = shell.numbers(&format!("predict r.json t.csv --bins 2 {asked}"));
    assert_near(&found.concat(), &shell.numbers(&recut).concat(), 1e-12);
}

#[test]
fn a_result_brings_its_score() {
    let shell = Shell::new();
    shell.ok("sample mixed.json --rows 1500 -o t.csv");
    shell.0.write("new.csv", "age,ill\n50,yes\n");
    for score in ["bic-cg", "dg"] {
        shell.ok(&format!("solve t.csv --score {score} -o r.json"));
        let refitted = shell.numbers("predict r.json t.csv --new new.csv --target fever");
        assert_near(&refitted[0], &[39.0, 1.0], 0.1);
        assert_eq!(refitted, shell.numbers("predict r.json --new new.csv --target fever"));
    }
}

#[test]
fn a_result_holds_its_errors_with_gaps_too() {
    let shell = Shell::new();
    let rows = shell.ok("sample gaussian.json --rows 400");
    for text in [rows.clone(), rows + "1.5,,-2.5\n"] {
        shell.0.write("t.csv", text);
        let result = shell.json("solve t.csv");
        let first = result["network"]["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .find(|n| n["parents"][0].is_null());
        let equation = &first.unwrap()["equations"][0];
        assert_near(
            &[number(&equation["standard_errors"][0])],
            &[number(&equation["sd"]) / 20.0],
            2e-4,
        );
    }
}

#[test]
fn what_is_set_says_nothing_of_its_causes_and_what_is_given_does() {
    let shell = Shell::new();
    let answer = |line: &str| shell.numbers(&format!("predict {line}")).concat();
    assert_near(&answer("n.bif --target rain --set grass=wet"), &[0.8, 0.2], 1e-12);
    assert_near(&answer("n.bif --target rain --given grass=wet"), &[0.5, 0.5], 1e-12);
    assert_near(
        &answer("n.bif --target shoes --set grass=soaked --given rain=no"),
        &[0.0, 1.0],
        0.0,
    );
    assert_near(&answer("gaussian.json --target x --set y=4.5"), &[1.0, 2.0], 1e-12);
    assert_near(&answer("gaussian.json --target x --given y=4.5"), &[3.0, 2f64.sqrt()], 1e-12);
    assert_near(&answer("mixed.json --target fever --set ill=yes"), &[39.0, 1.0], 1e-12);
    assert_near(&answer("mixed.json --target age --set ill=yes"), &[50.0, 10.0], 1e-12);
    for (line, expected) in [
        ("n.bif --target rain --set gras=wet", "--set: no variable `gras`; the nearest is `grass`"),
        ("n.bif --target rain --given grass=damp", "has no state `damp`; it has `dry`, `wet`"),
        ("n.bif --target rain --given grass=NA", "has no state `NA`"),
        ("gaussian.json --target x --set y=high", "`y` takes a number"),
        ("n.bif --target shoes --given grass=soaked --given rain=no", "has probability 0"),
        ("n.bif --target rain --set grass=wet --given grass=dry", "already has a value"),
        ("n.bif --target rain --set rain=no", "already has a value"),
    ] {
        let (status, out, error) = shell.0.run(&words(&format!("predict {line}")));
        assert!(status > 0 && out.is_empty() && error.contains(expected), "{line}: {error}");
    }
}

#[test]
fn what_followed_from_a_rows_own_value_is_no_evidence_once_another_is_set() {
    let shell = Shell::new();
    shell.0.write("new.csv", "id,x,y\n007,0,9\n=1+1,,9\n");
    let command = "predict gaussian.json --new new.csv --target z --set x=4";
    assert_near(&shell.numbers(command).concat(), &[-4.0, 1.25f64.sqrt(), -9.0, 0.5], 1e-12);
    let notes = shell.notes(command);
    assert!(notes.contains("are not used") && notes.contains("observed after"), "{notes}");
    let kept = shell.ok(&format!("{command} --keep id --keep x"));
    let starts = ["id,x,mean,sd", "007,0,-4.0,", "'=1+1,,-9.0,"];
    assert!(kept.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{kept}");
    assert!(shell.error(&format!("{command} --keep name")).contains("`name`"));
}

#[test]
fn setting_a_variable_with_a_line_names_the_direction_taken() {
    let shell = Shell::new();
    shell.ok("sample gaussian.json --rows 300 -o t.csv");
    shell.ok("solve t.csv -o r.json");
    for inputs in ["r.json", "r.json t.csv"] {
        assert!(
            shell.notes(&format!("predict {inputs} --target z --set x=1")).contains("leaves open")
        );
    }
    assert!(
        !shell.notes("predict [x][y|x][z|y] t.csv --target z --set x=1").contains("leaves open")
    );
}
