//! The pictures and the report, from the command line. `scripts/checks/report` uses the page in a browser.

use crate::output::with_data;
use crate::support::{Scratch, uniform, with_rows, words};
use roxmltree::{Document, Node};
use serde_json::json;

fn groups<'a>(svg: &'a Document, class: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    svg.descendants().filter(move |node| node.attribute("class") == Some(class))
}

fn title<'a>(group: Node<'a, 'a>) -> &'a str {
    group.first_element_child().and_then(|title| title.text()).unwrap()
}

/// The words of a page's section, without its markup.
fn section(page: &str, id: &str) -> String {
    let own = page.split_once(&format!("<section id=\"{id}\"")).expect(id).1;
    let pieces = own.split_once("</section>").unwrap().0.split('<');
    pieces.map(|piece| piece.split_once('>').unwrap().1).collect()
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let places =
        parts.iter().map(|part| text.find(part).unwrap_or_else(|| panic!("{part} in {text}")));
    assert!(places.is_sorted(), "{parts:?} in {text}");
}

fn number(node: Node, attribute: &str) -> f64 {
    node.attribute(attribute).unwrap().parse().unwrap()
}

#[test]
fn a_focus_keeps_one_neighbourhood() {
    let scratch = with_data("alpha,beta,gamma,delta,epsilon");
    let dot = scratch.ok(&words("solve data.csv --focus delta --format dot -o r.svg -o r.json"));
    assert!(dot.contains("\"gamma\" -> \"delta\"") && !dot.contains("alpha"), "{dot}");
    let svg = scratch.read("r.svg");
    let svg = Document::parse(&svg).unwrap();
    assert_eq!(groups(&svg, "node").map(title).collect::<Vec<_>>(), ["gamma", "delta"]);
    assert!(scratch.read("r.json").contains("alpha"));
    let (status, _, error) = scratch.run(&words("solve data.csv --focus delt -o r.svg"));
    assert!(status != 0 && error.contains("--focus") && error.contains("`delta`"), "{error}");
}

#[test]
fn a_figure_has_labels_tiers_as_rows_and_signs_within_a_column() {
    let scratch = with_data("a,b,c,d,e");
    scratch.write("columns.toml", "format_version = 2\n[columns.a]\nlabel = \"Rain & <hail>\"\n");
    scratch.write("known.txt", "tier 1: a\ntier 2: b, e\ntier 3: c, d\n");
    let solve = "solve data.csv --columns columns.toml --knowledge known.txt -o r.svg -o r.dot";
    assert!(scratch.ok(&words(solve)).contains("  a -> c\n"));
    let svg = scratch.read("r.svg");
    let svg = Document::parse(&svg).unwrap();
    let top = |node: Node| number(node.children().find(|n| n.has_tag_name("rect")).unwrap(), "y");
    let [a, b, c, d, e] = groups(&svg, "node").map(top).collect::<Vec<_>>()[..] else { panic!() };
    assert!(a < b && b == e && e < c && c < d && groups(&svg, "tier").count() == 3);
    assert!(
        groups(&svg, "edge").any(|e| title(e).starts_with("Rain & <hail> → c\nthey rise together"))
    );
    // In a column of 85 mm, which is 241 points.
    let root = svg.root_element();
    assert!(241.0 * number(root, "font-size") / number(root, "width") >= 7.0);
    let dot = scratch.read("r.dot");
    assert!(
        dot.contains("\"a\" [label=\"Rain &amp; <hail>\"]")
            && dot.contains("rank=same; \"b\"; \"e\";")
    );
}

#[test]
fn a_direction_that_a_score_file_decides_is_an_arrow() {
    let scratch = Scratch::new();
    scratch.write("s.jkl", "2\nA 2\n-10 0\n-9 1 B\nB 2\n-100 0\n-10 1 A\n");
    let text = scratch.ok(&words("solve s.jkl -o r.html"));
    assert!(text.contains("scores lower):\n  A -> B\n"), "{text}");
    for shown in [text, scratch.read("r.html")] {
        assert!(shown.contains("best among the parent sets listed"));
        assert!(!shown.contains("no parent limit") && !shown.contains("leave the direction open"));
    }
}

#[test]
fn regressions_weights_and_the_penalty_are_printed() {
    let scratch = Scratch::new();
    // The noise is orthogonal to x within each group, so least squares gives the slope exactly.
    let row = |i: i32| {
        let (x, noise, group) = (f64::from(i / 4), f64::from(i % 2) - 0.5, i / 2 % 2);
        format!(
            "{x},{},{},2\n",
            5.0 + 10.0 * f64::from(group) - 3.0 * x + noise,
            ["u", "v"][group as usize]
        )
    };
    scratch.write("data.csv", "x,y,g,n\n".to_string() + &(0..200).map(row).collect::<String>());
    let text = scratch.ok(&words("solve data.csv --score bic-cg --penalty 2 --counts n -o r.html"));
    for expected in [
        "BIC with penalty 2",
        "stand for 400 rows",
        "5.000 - 3.000 x  if g = u\n",
        "15.00 - 3.000 x  if g = v\n",
    ] {
        assert!(text.contains(expected), "{expected} in {text}");
    }
    assert!(scratch.read("r.html").contains("the 200 rows stand for 400 cases"));
}

#[test]
fn what_tiers_or_time_decide_is_assumed_with_all_that_follows_from_it() {
    let scratch = with_data("a,b,c,d,e");
    scratch.write("known.txt", "tier 1: a, b\ntier 2: c\n");
    let solve = "solve data.csv --exclude e -o r.html";
    assert!(scratch.json(&words(solve))["assumed_arrows"].is_null());
    assert_in_order(&section(&scratch.read("r.html"), "directions"), &["3 found in the data"]);
    let found = scratch.json(&words(&format!("{solve} --knowledge known.txt --edge-support")));
    assert_eq!(found["assumed_arrows"]["knowledge"], json!([["a", "c"], ["b", "c"], ["c", "d"]]));
    let told = section(&scratch.read("r.html"), "directions");
    assert!(told.contains("3 assumed") && !told.contains("found"), "{told}");

    let (mut draw, mut x) = (uniform(), 0.0);
    let scratch = with_rows("t,x,y", 200, |time| {
        x = 0.8 * x + draw();
        format!("{time},{x:.3},{:.3}", x + draw())
    });
    let text = scratch.ok(&words("solve t.csv --lags 1 --time t"));
    assert!(text.contains("order in time):\n  x -> y\n  x_lag1 -> x\n"), "{text}");
}

#[test]
fn a_survey_leads_with_its_real_relation_and_not_with_skipped_questions() {
    let scratch = with_rows("smokes,coughs,age,pay", 400, |row| {
        let (smokes, place) = (row % 2, row / 2 % 10);
        let coughs = usize::from(place < [2, 7][smokes]);
        let [age, pay] = [(20, ["old", "young"]), (40, ["good", "poor"])]
            .map(|(run, states)| if row < 160 { "" } else { states[row / run % 2] });
        format!("{},{},{age},{pay}", ["no", "yes"][smokes], ["no", "yes"][coughs])
    });
    scratch.ok(&words("solve t.csv --missing state --edge-support -o r.html"));
    let page = scratch.read("r.html");
    // The counts give a mutual information of 0.132505 nats, and entropies of 0.688 and 0.693.
    let parts =
        ["smokes — coughs +0.56 strong", "The chance that", "Take care with 1 link", "age — pay"];
    assert_in_order(&section(&page, "findings"), &parts);
    assert_in_order(&section(&page, "certainty"), &["best supported link is smokes — coughs"]);
    assert_in_order(&section(&page, "links"), &["smokes — coughs", "blank in the same 160 rows"]);
}

#[test]
fn links_are_told_with_the_others_held_fixed_even_from_a_stored_result() {
    let mut draw = uniform();
    let scratch = with_rows("z,x,y,ill", 600, |_| {
        let z = draw();
        let x = z + 0.5 * draw();
        // With z free, y would rise with x.
        let y = 4.0 * z - x + 0.1 * draw();
        format!("{z:.4},{x:.4},{y:.4},{}", if draw() < 0.02 + 0.96 * z { "yes" } else { "no" })
    });
    scratch.write("k.txt", "tier 1: z\ntier 2: x\ntier 3: y, ill\n");
    scratch.ok(&words("solve t.csv --knowledge k.txt -o r.html -o r.json -o r.dot"));
    let stored = imset::Outcome::read(scratch.path("r.json")).unwrap();
    let (without_table, _) = stored.writer().render(imset::Format::Html).unwrap();
    assert_in_order(&section(&without_table, "findings"), &["drawn from the fitted network"]);
    for page in [scratch.read("r.html"), without_table] {
        // The partial correlation is −5 / √26.
        let parts = ["x → y −0.98", "y falls by ", "(95% interval 0.9", "of x, with z held fixed."];
        let links = section(&page, "findings");
        assert_in_order(&links[links.find("x → y").unwrap()..], &parts);
        assert_in_order(&links, &["The chance that ill is “yes” is "]);
        assert!(page.contains("come from a logistic curve") && !page.contains("softmax regr"));
    }
    assert_in_order(&scratch.read("r.dot"), &["label=\" −0.98\""]);
}

#[test]
fn an_effect_has_a_report_from_a_result_or_a_drawn_graph() {
    let scratch = with_data("a,b,c,d,e");
    scratch.ok(&words("solve data.csv -o r.json"));
    for (graph, arrows) in [("r.json", "found in the data"), ("[a][b][c|a:b][d|c][e]", "3 assumed")]
    {
        let asked = format!("effect {graph} data.csv --cause c --outcome d -o e.html");
        let text = scratch.ok(&words(&asked));
        let row = text.lines().find(|line| line.contains("yes against no  yes")).expect(&text);
        let [.., estimate, _, low, _, high] = words(row)[..] else { panic!("{row}") };
        let (page, numbers) = (scratch.read("e.html"), format!("{estimate}{low} to {high}"));
        assert_in_order(&section(&page, "effect"), &[&numbers, "no hidden common cause"]);
        assert_in_order(&section(&page, "directions"), &[arrows]);
    }
    let (status, _, error) =
        scratch.run(&words("effect r.json data.csv --cause c --outcome d -o e.svg"));
    assert!(status == 2 && error.contains("e.svg") && error.contains(".html"), "{error}");
}
