//! Generates `include/quintet.h` with cbindgen, one section for each file, so that it reads as a manual.

use std::fs;
use std::path::{Path, PathBuf};

use cbindgen::{Builder, Config, DocumentationStyle, Language, Style};

/// The files of `src` that the header is made from. A type must come before its first use.
const SECTIONS: [&str; 25] = [
    "status",
    "api/basics",
    "math",
    "api/level/games",
    "api/level/assets",
    "api/level/entities",
    "api/level/components",
    "api/level/input",
    "api/drawing/changes",
    "api/drawing/parts",
    "api/drawing/meshes",
    "api/drawing/materials",
    "api/drawing/lighting",
    "api/playing/animators",
    "api/playing/timelines",
    "api/playing/targets",
    "api/playing/verdicts",
    "api/playing/graphs",
    "api/playing/poses",
    "api/playing/particles",
    "api/playing/text",
    "api/space/queries",
    "api/space/colliders",
    "api/space/bodies",
    "api/space/paths",
];

const EXPORT: &str = "#[unsafe(no_mangle)]";
const ENDING: &str = "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n";

pub fn crate_folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn file() -> PathBuf {
    crate_folder().join("include/quintet.h")
}

/// A function takes each object that it is given for itself, so its first parameter tells which calls it excludes.
fn threads_of(function: &str) -> String {
    let (_, parameters) = function.split_once('(').unwrap();
    let first = parameters.trim_start().split(':').next().unwrap();
    match first {
        "animator" | "emitter" => format!("any, one at a time for each {first}, or for each game if it is an entity's"),
        "game" | "graph" | "font" | "navigator" => format!("any, one at a time for each {first}"),
        _ => "any".to_owned(),
    }
}

/// The source with each function's threads in its documentation, and the pointers that the safe wrappers stand for.
fn as_c_sees_it(source: &str) -> String {
    let mut pieces = source.split(EXPORT);
    let mut plain = pieces.next().unwrap().to_owned();
    for function in pieces {
        let gap = if plain.ends_with("/// Changes the game.\n") { "" } else { "///\n" };
        plain += &format!("{gap}/// Threads: {}.\n{EXPORT}{function}", threads_of(function));
    }
    let plain = plain.replace(": In<", ": Option<&").replace(": Out<", ": Option<&mut ");
    plain.replace(": Text,", ": *const c_char,").replace(": Text)", ": *const c_char)")
}

fn type_names(source: &str) -> Vec<String> {
    let declarations = source.lines().filter_map(|line| {
        ["pub struct ", "pub enum ", "pub type "].into_iter().find_map(|start| line.strip_prefix(start))
    });
    declarations.map(|rest| rest.split(' ').next().unwrap().to_owned()).collect()
}

fn declarations(source: &str, scratch: &Path) -> String {
    let mut config = Config {
        language: Language::C,
        style: Style::Type,
        no_includes: true,
        usize_is_size_t: true,
        line_length: 120,
        tab_width: 4,
        documentation_style: DocumentationStyle::C99,
        ..Config::default()
    };
    config.export.include = type_names(source);
    fs::write(scratch, as_c_sees_it(source)).unwrap();
    let mut text = Vec::new();
    Builder::new().with_config(config).with_src(scratch).generate().unwrap().write(&mut text);
    String::from_utf8(text).unwrap()
}

/// A file's own documentation: its title, and what holds for all of it.
fn banner(source: &str) -> String {
    let mut lines = source.lines().map_while(|line| line.strip_prefix("//!"));
    let rule = "=".repeat(117);
    let title = lines.next().unwrap().to_uppercase();
    let body: String = lines.map(|line| format!("//{line}\n")).collect();
    format!("\n// {rule}\n//{title}\n{body}// {rule}\n\n")
}

fn generated() -> String {
    let scratch = tempfile::tempdir().unwrap();
    let mut header = fs::read_to_string(crate_folder().join("src/preface.h")).unwrap();
    for section in SECTIONS {
        let source = fs::read_to_string(crate_folder().join(format!("src/{section}.rs"))).unwrap();
        header += &banner(&source);
        header += declarations(&source, &scratch.path().join("section.rs")).trim();
        header += "\n";
    }
    header + ENDING
}

#[test]
fn the_header_is_up_to_date() {
    let generated = generated();
    if std::env::var_os("QUINTET_WRITE_HEADER").is_some() {
        fs::write(file(), &generated).unwrap();
    }
    let advice = "quintet.h is stale; run `QUINTET_WRITE_HEADER=1 cargo test -p capi header`";
    assert!(fs::read_to_string(file()).is_ok_and(|committed| committed == generated), "{advice}");
}
