//! What holds for the whole header. These tests read it, so they cover a new function too.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::process::Command;

use crate::header;
use crate::program::{Program, WARNINGS, demo, output_of, shared_library};

/// Each with a C expression for a good handle of that type.
const HANDLES: [(&str, &str); 10] = [
    ("quintet_game", "game"),
    ("quintet_entity", "hero"),
    ("quintet_mesh", "parts[0].mesh"),
    ("quintet_material", "parts[0].material"),
    ("quintet_image", "image"),
    ("quintet_graph", "graph"),
    ("quintet_animator", "animator"),
    ("quintet_emitter", "emitter"),
    ("quintet_font", "font"),
    ("quintet_navigator", "navigator"),
];

struct Function {
    name: String,
    can_fail: bool,
    /// Each one's type and name.
    parameters: Vec<(String, String)>,
}

fn code_of_header() -> String {
    let header = fs::read_to_string(header::file()).unwrap();
    let (_, declarations) = header.split_once("extern \"C\" {").unwrap();
    let is_code = |line: &&str| !line.trim_start().starts_with(['/', '#']);
    declarations.lines().filter(is_code).collect::<Vec<_>>().join(" ")
}

fn type_and_name(declaration: &str) -> (String, String) {
    let (kind, name) = declaration.split_at(declaration.rfind([' ', '*']).map_or(0, |last| last + 1));
    (kind.trim().to_owned(), name.to_owned())
}

fn functions() -> Vec<Function> {
    let function = |statement: &str| {
        let (start, parameters) = statement.strip_suffix(')')?.split_once('(')?;
        let (result, name) = type_and_name(start.trim());
        let parameters = parameters.split(',').map(|parameter| type_and_name(parameter.trim())).collect();
        Some(Function { name, can_fail: result == "quintet_status", parameters })
    };
    code_of_header().split(';').filter(|statement| !statement.contains("typedef")).filter_map(function).collect()
}

fn good_handle(kind: &str) -> Option<&'static str> {
    HANDLES.iter().find(|(known, _)| *known == kind).map(|(_, good)| *good)
}

impl Function {
    /// A call with `bad` for one parameter, and with what is harmless for the others.
    fn call_with(&self, place: usize, bad: &str) -> String {
        let harmless = |(kind, name): &(String, String)| match kind.as_str() {
            "const char *" if name == "json" => "\"{}\"",
            "const char *" if name == "id" => "\"\"",
            "const char *" => "\"walker\"",
            "quintet_vec3" => "vec3(0, 1, 0)",
            "const quintet_mat4 *" => "&identity",
            "size_t *" => "&count",
            _ if kind.ends_with('*') => "(void *)zeros()",
            _ if name == "capacity" => "1",
            _ => good_handle(kind).unwrap_or("0"),
        };
        let mut arguments: Vec<&str> = self.parameters.iter().map(harmless).collect();
        arguments[place] = bad;
        format!("{}({})", self.name, arguments.join(", "))
    }

    /// A statement for each bad value of each parameter. It may be refused, but must do no harm.
    fn bad_calls(&self) -> String {
        let mut calls = String::new();
        for (place, (kind, _)) in self.parameters.iter().enumerate() {
            let (check, bad_values) = match kind.as_str() {
                _ if good_handle(kind).is_some() => {
                    let of_other_kind = if kind == "quintet_font" { "graph" } else { "font" };
                    ("REFUSED", vec!["1", "UINT64_MAX", of_other_kind, "closed_game", "old_entity"])
                }
                "float" | "double" => ("REFUSED", vec!["NAN"]),
                "quintet_vec3" => ("REFUSED", vec!["vec3(0, NAN, 0)"]),
                "const char *" => ("SURVIVED", vec!["NULL", "\"\\xff\""]),
                _ if kind.ends_with('*') => ("SURVIVED", vec!["NULL"]),
                _ => continue,
            };
            for bad in bad_values {
                writeln!(calls, "{check}({});", self.call_with(place, bad)).unwrap();
            }
        }
        calls
    }
}

#[test]
fn the_header_is_clean_as_c_and_as_cpp() {
    for (compiler, language, standard) in [("cc", "c", "c99"), ("c++", "c++", "c++11"), ("c++", "c++", "c++20")] {
        let flags = ["-fsyntax-only", "-x", language, &format!("-std={standard}")];
        output_of(Command::new(compiler).args(WARNINGS).args(flags).arg(header::file()));
    }
}

#[test]
fn the_shared_library_exports_just_what_the_header_declares_and_needs_only_the_c_runtime() {
    let symbols = output_of(Command::new("nm").args(["-D", "--defined-only"]).arg(shared_library()));
    let exported: BTreeSet<_> = symbols.lines().filter_map(|line| line.rsplit(' ').next()).map(str::to_owned).collect();
    assert_eq!(exported, functions().into_iter().map(|function| function.name).collect());
    assert!(exported.iter().all(|name| name.starts_with("quintet_")));

    let entries = output_of(Command::new("readelf").arg("-d").arg(shared_library()));
    assert!(entries.contains(&format!("[libquintet.so.{}]", quintet::api::basics::QUINTET_ABI)));
    for needed in entries.lines().filter(|line| line.contains("NEEDED")) {
        let runtime = ["[libc.", "[libm.", "[libgcc_s.", "[ld-linux", "[libpthread.", "[libdl.", "[librt."];
        assert!(runtime.iter().any(|name| needed.contains(name)), "{needed}");
    }
}

#[test]
fn every_function_refuses_bad_handles_and_numbers_and_survives_bad_pointers() {
    let checked = functions().into_iter().filter(|function| function.can_fail && function.name != "quintet_is_alive");
    let calls: String = checked.map(|function| function.bad_calls()).collect();
    assert!(calls.lines().count() > 1000);
    let program = include_str!("programs/every_function.c").replace("// The calls go here.", &calls);
    Program::of_text(&program).run([demo()]);
}

#[test]
fn a_panic_becomes_a_status() {
    assert_eq!(quintet::act(|| panic!("a test's own")), quintet::status::quintet_status::QUINTET_INTERNAL_ERROR);
}

/// Compiled programs depend on these. A new field takes the place of `reserved`, or else `QUINTET_ABI` goes up.
#[test]
#[cfg(target_pointer_width = "64")]
fn no_type_changes_its_size() {
    let code = code_of_header();
    let types = code.split("} ").filter_map(|rest| rest.split_once(';')).map(|(name, _)| name);
    let names = types.filter(|name| name.starts_with("quintet_"));
    let prints: String = names.map(|name| format!("printf(\"{name} %zu\\n\", sizeof({name}));")).collect();
    let sizes = Program::of_text(&format!("#include \"check.h\"\nint main(void) {{ {prints} }}\n")).run([""; 0]);
    assert_eq!(sizes, fs::read_to_string(header::crate_folder().join("tests/c_library/sizes.txt")).unwrap());
}
