//! Reads which module imports which off the source text.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// For each entry of one folder, the other entries that it imports. `mod.rs` is the entry `mod`.
pub type Graph = BTreeMap<String, BTreeSet<String>>;

/// A file's path under `src`, and its code without comments and tests.
pub type Source = (String, String);

pub fn read_sources(src: &Path) -> Vec<Source> {
    let mut sources = Vec::new();
    for folder in folders(src) {
        for entry in folder.read_dir().unwrap() {
            let path = entry.unwrap().path();
            let name = path.strip_prefix(src).unwrap().to_string_lossy();
            let name = name.replace('\\', "/");
            let is_for_tests = name.contains("tests") || name.ends_with("testing.rs");
            if name.ends_with(".rs") && !is_for_tests {
                let text = std::fs::read_to_string(&path).unwrap();
                let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
                let lines = code.lines().filter(|line| !line.trim().starts_with("//"));
                sources.push((name, lines.collect::<Vec<_>>().join("\n")));
            }
        }
    }
    sources
}

/// `root` and every folder under it.
pub fn folders(root: &Path) -> Vec<std::path::PathBuf> {
    let entries = root.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let inner = entries.filter(|path| path.is_dir());
    let inner = inner.flat_map(|path| folders(&path));
    inner.chain([root.to_owned()]).collect()
}

/// The graph of each folder, by its path under `src`.
pub fn graphs(sources: &[Source]) -> BTreeMap<String, Graph> {
    let modules: BTreeSet<_> = sources.iter().map(|(path, _)| module_of(path)).collect();
    let mut graphs = BTreeMap::<String, Graph>::new();
    for (path, code) in sources {
        let from = module_of(path);
        for written in paths_in(code) {
            let Some(to) = resolve(&written, &from, &modules) else {
                continue;
            };
            let depth = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            let entry = |module: &[String]| module.get(depth).cloned().unwrap_or("mod".into());
            if to != from {
                let graph = graphs.entry(from[..depth].join("/")).or_default();
                graph.entry(entry(&from)).or_default().insert(entry(&to));
            }
        }
    }
    graphs
}

/// The imports that are part of a ring, as `a -> b`.
pub fn rings(graph: &Graph) -> Vec<String> {
    let reaches = |start: &String, goal: &String| {
        let mut seen = BTreeSet::new();
        let mut open = vec![start];
        while let Some(entry) = open.pop() {
            let next = graph.get(entry).into_iter().flatten();
            open.extend(next.filter(|next| seen.insert(*next)));
        }
        seen.contains(goal)
    };
    let mut found = Vec::new();
    for (from, targets) in graph {
        let in_ring = targets.iter().filter(|to| reaches(to, from));
        found.extend(in_ring.map(|to| format!("{from} -> {to}")));
    }
    found
}

fn module_of(path: &str) -> Vec<String> {
    let parts = path.trim_end_matches(".rs").split('/');
    let parts = parts.filter(|part| !["mod", "lib"].contains(part));
    parts.map(str::to_owned).collect()
}

/// Every path in the code, with `use` trees written out: `a::{b, c}` gives `a::b` and `a::c`.
fn paths_in(code: &str) -> Vec<String> {
    let mut paths = Vec::new();
    let mut prefixes = vec![String::new()];
    let mut word = String::new();
    let mut is_alias = false;
    for letter in code.chars().chain([' ']) {
        if letter.is_alphanumeric() || "_:$".contains(letter) {
            word.push(letter);
            continue;
        }
        let path = format!("{}{word}", prefixes.last().unwrap());
        if letter == '{' && (word.ends_with("::") || prefixes.len() > 1) {
            prefixes.push(path);
        } else if !word.is_empty() && word != "as" && !is_alias && path.contains("::") {
            paths.push(path);
        }
        if letter == '}' && prefixes.len() > 1 {
            prefixes.pop();
        }
        is_alias = word == "as";
        word.clear();
    }
    paths
}

/// The module of this crate that a path leads into, when it is written in module `from`.
fn resolve(path: &str, from: &[String], modules: &BTreeSet<Vec<String>>) -> Option<Vec<String>> {
    // Rust puts every exported macro at the crate's root, wherever it is defined.
    if path.starts_with("crate::__") {
        return None;
    }
    let mut module = from.to_vec();
    for (place, part) in path.split("::").enumerate() {
        match part {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            "self" => {}
            name => {
                module.push(name.to_owned());
                if !modules.contains(&module) {
                    module.pop();
                    return (place > 0).then_some(module);
                }
            }
        }
    }
    Some(module)
}
