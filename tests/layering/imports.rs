//! Finds circles of imports among the modules of a crate.
//!
//! Two modules with one parent may not use each other, by way of others or of what is inside them.
//! A module and its own parent may, since the parent is the folder's front.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// From the crate's root.
type ModulePath = Vec<String>;

#[derive(Default)]
struct Module {
    /// Every path into the crate that it names.
    paths: Vec<ModulePath>,
    /// What each name that it imports stands for. Others can reach those through it.
    imports: BTreeMap<String, ModulePath>,
}

pub struct Crate(BTreeMap<ModulePath, Module>);

/// Its words and signs, without comments and tests.
fn tokens(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut spaced = String::new();
    for line in code.lines().map(|line| line.split("//").next().unwrap()) {
        for letter in line.replace("::", "§").chars() {
            if letter.is_alphanumeric() || letter == '_' {
                spaced.push(letter);
            } else {
                spaced.extend([' ', letter, ' ']);
            }
        }
        spaced.push(' ');
    }
    spaced.split_whitespace().map(|token| token.replace('§', "::")).collect()
}

/// Reads a path, or a tree of them, that goes on from `path`. Returns the tokens after it.
fn read_paths<'a>(tokens: &'a [&'a str], mut path: ModulePath, found: &mut Vec<ModulePath>) -> &'a [&'a str] {
    let [first, rest @ ..] = tokens else { return tokens };
    match *first {
        "{" => return read_group(rest, &path, found),
        "crate" => path.clear(),
        "super" => _ = path.pop(),
        "self" => {}
        name => path.push(name.to_owned()),
    }
    if let ["::", later @ ..] = rest {
        return read_paths(later, path, found);
    }
    found.push(path);
    rest
}

fn read_group<'a>(mut tokens: &'a [&'a str], path: &ModulePath, found: &mut Vec<ModulePath>) -> &'a [&'a str] {
    loop {
        tokens = match tokens {
            [] => return tokens,
            ["}", rest @ ..] => return rest,
            [",", rest @ ..] | ["as", _, rest @ ..] => rest,
            _ => read_paths(tokens, path.clone(), found),
        };
    }
}

impl Module {
    fn read(source: &str, own: &ModulePath) -> Self {
        let tokens = tokens(source);
        let tokens: Vec<_> = tokens.iter().map(String::as_str).collect();
        let children: Vec<_> = tokens.windows(2).filter(|pair| pair[0] == "mod").map(|pair| pair[1]).collect();
        let mut module = Self::default();
        for (at, [before, first, after]) in tokens.array_windows().enumerate() {
            let is_own = ["crate", "super", "self"].contains(first) || children.contains(first);
            if !is_own || *before == "::" || *after != "::" {
                continue;
            }
            let mut found = Vec::new();
            read_paths(&tokens[at + 1..], own.clone(), &mut found);
            if *before == "use" {
                module.imports.extend(found.iter().filter_map(|path| Some((path.last()?.clone(), path.clone()))));
            }
            module.paths.extend(found);
        }
        module
    }
}

impl Crate {
    /// `folder` holds its `lib.rs`.
    pub fn read(folder: &Path) -> Self {
        let mut this = Self(BTreeMap::new());
        this.add_folder(folder, &Vec::new());
        this
    }

    fn add_folder(&mut self, folder: &Path, parent: &ModulePath) {
        for file in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let name = file.file_stem().unwrap().to_str().unwrap();
            let mut own = parent.clone();
            if !["lib", "mod"].contains(&name) {
                own.push(name.to_owned());
            }
            if name.ends_with("tests") {
                continue;
            } else if file.is_dir() {
                self.add_folder(&file, &own);
            } else if file.extension().is_some_and(|ending| ending == "rs") {
                let module = Module::read(&std::fs::read_to_string(&file).unwrap(), &own);
                self.0.insert(own, module);
            }
        }
    }

    /// The module that declares what a path names.
    fn home_of(&self, path: &[String]) -> ModulePath {
        let depth = (0..=path.len()).rev().find(|depth| self.0.contains_key(&path[..*depth])).unwrap();
        let (module, rest) = path.split_at(depth);
        match rest.first().and_then(|name| self.0[module].imports.get(name)) {
            Some(imported) if imported[..] != path[..=depth] => self.home_of(&[imported, &rest[1..]].concat()),
            _ => module.to_vec(),
        }
    }

    /// For each two modules with one parent of which the first uses the second, an example.
    fn uses(&self) -> BTreeMap<[ModulePath; 2], String> {
        let mut uses = BTreeMap::new();
        for (user, module) in &self.0 {
            for path in &module.paths {
                let used = self.home_of(path);
                if let Some(depth) = user.iter().zip(&used).position(|(a, b)| a != b) {
                    let example = format!("{} uses {}", user.join("::"), path.join("::"));
                    uses.insert([user[..=depth].to_vec(), used[..=depth].to_vec()], example);
                }
            }
        }
        uses
    }

    /// An example of each use that is part of a circle.
    pub fn circular_uses(&self) -> Vec<String> {
        let uses = self.uses();
        let reaches = |from: &ModulePath, goal: &ModulePath| {
            let mut seen = BTreeSet::new();
            let mut waiting = vec![from];
            while let Some(module) = waiting.pop() {
                let used = uses.keys().filter(|[user, _]| user == module).map(|[_, used]| used);
                waiting.extend(used.filter(|used| seen.insert(*used)));
            }
            seen.contains(goal)
        };
        uses.iter().filter(|([user, used], _)| reaches(used, user)).map(|(_, example)| example.clone()).collect()
    }
}
