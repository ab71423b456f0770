use super::*;

/// P(rain) = 0.2, and without rain the grass is never soaked.
const GRASS: &str = "network n { }
variable rain { type discrete [ 2 ] { no, yes }; }
variable grass { type discrete [ 3 ] { dry, wet, soaked }; }
variable shoes { type discrete [ 2 ] { clean, muddy }; }
probability ( rain ) { table 0.8, 0.2; }
probability ( grass | rain ) { (no) 0.9, 0.1, 0; (yes) 0.2, 0.4, 0.4; }
probability ( shoes | grass ) { (dry) 1, 0; (wet) 0.5, 0.5; (soaked) 0, 1; }
";

#[test]
fn a_discrete_posterior_is_bayes_rule() {
    let shell = Shell::new();
    shell.0.write("n.bif", GRASS);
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
    let options = "--bins 4 --ess 8 --counts n";
    shell.ok(&format!("solve t.csv {options} -o r.json"));
    let asked = "--new new.csv --target class";
    let by_hand =
        shell.numbers(&format!("predict [size][class|size] t.csv {options} {asked}")).concat();
    assert_near(&by_hand, &[1.0 / 17.0, 16.0 / 17.0, 16.0 / 17.0, 1.0 / 17.0], 1e-12);
    for inputs in ["r.json t.csv", "r.json"] {
        assert_near(&shell.numbers(&format!("predict {inputs} {asked}")).concat(), &by_hand, 1e-12);
    }
    // A flag replaces one setting, and leaves the others.
    let recut = format!("predict [size][class|size] t.csv --bins 2 --ess 8 --counts n {asked}");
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
