//! Holds `src` to its shape: imports run one way among the layers, and within every folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each may use only those before it. `lib.rs` uses them all.
const LAYERS: &str = "run graph knowledge data stats network score imset outcome heuristic exact \
    analysis format layout report task options";
/// A visibility, and what Rust puts at the root for an exported macro.
const NO_IMPORTS: [&str; 3] = ["in crate::", "$crate::", "use crate::message;"];

type Steps = Vec<String>;
/// The paths in each module's code, by the module's own path from the crate's root.
type Modules = BTreeMap<Steps, Vec<Steps>>;

/// Reads the modules below `folder`, without their comments and tests.
fn read(folder: &Path, parent: &[String], modules: &mut Modules) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let module = match path.file_stem().unwrap().to_str().unwrap() {
            "bin" | "lib" | "testing" | "tests" => continue,
            "mod" => parent.to_vec(),
            name => [parent, &[name.into()]].concat(),
        };
        if path.is_dir() {
            read(&path, &module, modules);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(path).unwrap();
            let lines = text.lines().take_while(|line| !line.ends_with("mod tests {"));
            let code: Vec<_> = lines.filter_map(|line| line.split("//").next()).collect();
            let code = NO_IMPORTS.iter().fold(code.join(" "), |code, text| code.replace(text, ""));
            modules.insert(module, paths(&code));
        }
    }
}

/// Every path in the code, whether in a `use` or not. `a::{b, c}` gives `a::b` and `a::c`.
fn paths(code: &str) -> Vec<Steps> {
    let (mut paths, mut groups, mut path) = (Vec::new(), Vec::<String>::new(), String::new());
    for letter in code.chars() {
        if letter.is_alphanumeric() || "_:*".contains(letter) {
            path.push(letter);
            continue;
        }
        let whole = groups.concat() + path.as_str();
        if letter == '{' && path.ends_with("::") {
            groups.push(path.clone());
        } else if !path.is_empty() && whole.contains("::") {
            paths.push(whole.split("::").map(String::from).collect());
        }
        groups.truncate(groups.len().saturating_sub(usize::from(letter == '}')));
        path.clear();
    }
    paths
}

/// The module that defines what `path` names in `from`. A name that is passed on is followed.
fn home(modules: &Modules, from: &Steps, path: &Steps) -> Steps {
    let mut at = from.clone();
    for step in path.iter().filter(|step| *step != "self") {
        let inner = [at.clone(), vec![step.clone()]].concat();
        match step.as_str() {
            "crate" => at.clear(),
            "super" => at.truncate(at.len() - 1),
            _ if modules.contains_key(&inner) => at = inner,
            _ if at == *from || at.is_empty() => break,
            _ => {
                let ending = |last: &str| modules[&at].iter().find(|p| p[p.len() - 1] == last);
                let taken = ending(step).or_else(|| ending("*"));
                return taken.map_or(at.clone(), |path| home(modules, &at, path));
            }
        }
    }
    at
}

#[test]
fn imports_run_one_way() {
    let mut modules = Modules::new();
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut modules);
    let layer = |module: &Steps| LAYERS.split(' ').position(|l| module.first() == Some(&l.into()));
    let (mut faults, mut imports) = (BTreeSet::new(), BTreeMap::<_, BTreeSet<_>>::new());
    for (from, paths) in &modules {
        assert!(layer(from).is_some(), "{} has no place among the layers", from[0]);
        for path in paths {
            let to = home(&modules, from, path);
            // An import joins two entries of the smallest folder that holds both its ends.
            let folder = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            let entry = |module: &Steps| (folder, module[..module.len().min(folder + 1)].join("/"));
            if to.is_empty() || layer(&to) > layer(from) {
                faults.insert(format!("{} takes {} from above", from.join("/"), path.join("::")));
            } else if *from != to {
                imports.entry(entry(from)).or_default().insert(entry(&to));
            }
        }
    }
    for start in imports.keys() {
        let (mut trails, mut seen) = (vec![(start, start.1.clone())], BTreeSet::new());
        while let Some((end, trail)) = trails.pop() {
            for next in imports.get(end).into_iter().flatten() {
                if next == start {
                    faults.insert(format!("a circle: {trail} > {}", start.1));
                } else if next > start && seen.insert(next) {
                    trails.insert(0, (next, format!("{trail} > {}", next.1)));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
