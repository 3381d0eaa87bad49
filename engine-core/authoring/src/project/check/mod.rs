//! Finds what is wrong in a project, and changes nothing. `quintet check` and the Problems panel both list this.

mod build_settings;
mod checker;
mod fields;
mod navigation;

use std::collections::BTreeMap;
use std::path::Path;

use engine_core::assets::{AssetId, AssetKind, Catalog, Sources, handle_path};
use engine_core::document::{Document, RecordId};
use engine_core::level::Hierarchy;
use engine_core::reflect::{Hints, Value};
use engine_core::{Diagnostic, Severity, text};

pub(crate) use self::build_settings::unfound_build_paths;
pub use self::checker::Checker;
use self::fields::{Fault, FaultKind, Walk};
use self::navigation::KeptMesh;
use super::index::matching;
use super::{Index, Scanner};
use crate::kinds::{self, Checked};

/// Looks at a project as it is on disk, and lists all that is wrong with it.
pub fn check(scanner: &mut Scanner) -> (Index, Vec<Diagnostic>) {
    let mut index = scanner.survey();
    let findings = matching::examine(&index, &scanner.cache.last_seen);
    // A window gives these their handles at once, so it never lists them.
    let bare = findings.new.iter().chain(findings.found.iter().map(|(_, path)| path));
    let mut problems: Vec<_> =
        bare.map(|path| Diagnostic::warning(index.file(path), "it has no handle; run `quintet scan`")).collect();
    index.choices = findings.choices;
    problems.extend(project_problems(&index));
    problems.extend(Checker::default().all_assets(&index));
    put_in_order(&mut problems);
    (index, problems)
}

/// Sorts by file and line, and drops repeats.
pub fn put_in_order(problems: &mut Vec<Diagnostic>) {
    problems.sort_by(|a, b| (&a.path, a.line, &a.message).cmp(&(&b.path, b.line, &b.message)));
    problems.dedup();
}

/// What is wrong outside the assets: with their handles and names, and with the project's settings.
pub fn project_problems(index: &Index) -> Vec<Diagnostic> {
    let mut problems = index.problems.clone();
    problems.extend(handle_problems(index));
    problems.extend(crate::git::driver_problem(index.root()));
    let settings = engine_core::runtime::ProjectSettings::read(index.root());
    problems.extend(settings.iter().flat_map(|settings| navigation::agent_problems(settings, index.root())));
    let assets: Vec<_> = index.facts.keys().map(String::as_str).collect();
    problems.extend(settings.iter().flat_map(|settings| unfound_build_paths(settings, index.root(), &assets)));
    problems.extend(settings.map_or_else(|problem| vec![problem], |it| it.warnings(index.root())));
    let mut by_folded_path = BTreeMap::new();
    for path in index.files.keys() {
        if let Some(twin) = by_folded_path.insert(text::folded(path), path) {
            problems.push(Diagnostic::error(
                index.file(path),
                format!("it differs from {twin} only by case or by how accents are stored, which Windows and macOS cannot keep apart"),
            ));
        }
    }
    problems
}

fn handle_problems(index: &Index) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for (path, handle) in &index.handles {
        let file = index.file(path);
        problems.extend(match index.catalog.entry(handle.id) {
            _ if !index.facts.contains_key(path) => {
                Some(Diagnostic::warning(handle_path(&file), "this handle is stray: its asset is not there"))
            }
            Some(first) if first.path != *path => {
                Some(Diagnostic::error(file, format!("it has the same id as {}; run `quintet scan`", first.path)))
            }
            _ => None,
        });
    }
    problems
        .extend(index.choices.iter().map(|choice| Diagnostic::error(index.file(&choice.old_path), choice.question())));
    problems
}

/// What is wrong with the records of a document that would be saved at `file`.
///
/// It leaves out line numbers, and the checks of a graph's logic and a font's pages and glyphs, which their editors run.
fn document_problems(index: &Index, file: &Path, document: &Document, mesh: &mut KeptMesh) -> Vec<Diagnostic> {
    match RecordProblems::of(index, file, document, mesh) {
        Ok(mut found) => {
            if let Some(field) = kinds::of(document.format().kind()).checks.field_written_on_save {
                found.of_fields.retain(|(_, fault)| fault.names != field);
            }
            found.described(file, document, "")
        }
        Err(problem) => vec![problem],
    }
}

fn asset_problems(index: &Index, path: &str, mesh: &mut KeptMesh) -> Result<Vec<Diagnostic>, Diagnostic> {
    let Some(kind) = AssetKind::of(path) else { return Ok(Vec::new()) };
    let checks = &kinds::of(kind).checks;
    let file = index.file(path);
    let sources = Sources { catalog: index.catalog.clone(), images: None };
    let Some(format) = kind.format_in(&index.catalog) else {
        let mut problems = index.faults(path);
        problems.extend((checks.load)(&file, &sources, !problems.is_empty())?);
        problems.extend(settings_problems(index, path));
        return Ok(problems);
    };
    let of_loading = (checks.load)(&file, &sources, false)?;
    let bytes = text::read_file(&file)?;
    let loaded = Document::parse(&bytes, &file, &format)?;
    let document = loaded.document;
    let mut found = RecordProblems::of(index, &file, &document, mesh)?;
    found.others.extend(of_loading);
    found.others.extend(loaded.problems);
    let faulty: Vec<_> = found.of_fields.iter().map(|(id, _)| *id).collect();
    found.others.extend((checks.saved)(&Checked {
        file: &file,
        document: &document,
        sources: &sources,
        faulty: &faulty,
    })?);
    Ok(found.described(&file, &document, &text::decode(&bytes, &file)?))
}

/// The references of a document that lead to the wrong thing.
pub(crate) struct WrongReferences {
    /// An error for each asset of the wrong kind, and a warning for each wrong entity, as a game can do without that.
    pub problems: Vec<Diagnostic>,
    /// The assets that are taken for another kind.
    pub misused: Vec<AssetId>,
}

impl WrongReferences {
    /// The part of a check that a build makes too. A level has its prefabs filled in, and comes with its `hierarchy`.
    pub fn of(document: &Document, hierarchy: Option<&Hierarchy>, file: &Path, catalog: &Catalog) -> Self {
        let mut misused = Vec::new();
        let mut of_assets = Vec::new();
        let mut of_entities = Vec::new();
        let mut walk = Walk::without_index(catalog, hierarchy.map(|_| document));
        let hints = Hints::default();
        for (id, record) in document.records() {
            walk.value(document.format().record(), &hints, &Value::Struct(record.clone()));
            for fault in walk.faults.drain(..) {
                match fault.kind {
                    FaultKind::WrongKind(asset) => {
                        misused.push(asset);
                        of_assets.push((id, fault));
                    }
                    FaultKind::WrongEntity => of_entities.push((id, fault)),
                    FaultKind::BadValue | FaultKind::MissingAsset => {}
                }
            }
        }
        of_entities.extend(hierarchy.into_iter().flat_map(Hierarchy::strays).map(|id| (id, stray_parent())));
        // Those of a prefab's entities are listed with that prefab.
        of_entities.retain(|(id, _)| document.suppliers(*id).next().is_none());
        if of_assets.is_empty() && of_entities.is_empty() {
            return Self { problems: Vec::new(), misused };
        }
        let bytes = text::read_file_from(catalog.files(), file).unwrap_or_default();
        let text = text::decode(&bytes, file).unwrap_or_default();
        let described = |of_fields| RecordProblems { of_fields, others: Vec::new() }.described(file, document, &text);
        let mut problems = described(of_assets);
        for problem in described(of_entities) {
            problems.push(Diagnostic { severity: Severity::Warning, ..problem });
        }
        Self { problems, misused }
    }
}

fn stray_parent() -> Fault {
    let cause = "it is missing, or is the entity's own child".to_owned();
    Fault { names: vec!["parent".to_owned()], cause, kind: FaultKind::WrongEntity }
}

/// What is wrong in a document, before the lines are known.
struct RecordProblems {
    of_fields: Vec<(RecordId, Fault)>,
    others: Vec<Diagnostic>,
}

impl RecordProblems {
    fn of(index: &Index, file: &Path, document: &Document, mesh: &mut KeptMesh) -> Result<Self, Diagnostic> {
        let live = (kinds::of(document.format().kind()).checks.live)(file, document, &index.catalog)?;
        let mut found = Self { of_fields: Vec::new(), others: live.problems };
        let entities = live.resolved.as_ref();
        if let Some(level) = entities.filter(|level| level.format().kind() == AssetKind::Level) {
            found.others.extend(navigation::level_problems(index, file, level, mesh));
        }
        for (id, conflict) in crate::merge::conflicts(document) {
            found.others.push(Diagnostic::error(file, crate::merge::describe(document, id, &conflict)).about(id));
        }
        for (id, record) in document.records() {
            let mut walk = Walk::in_document(index, document, entities);
            walk.value(document.format().record(), &Hints::default(), &Value::Struct(record.clone()));
            found.of_fields.extend(walk.faults.into_iter().map(|fault| (id, fault)));
        }
        for id in Hierarchy::new(entities.unwrap_or(document)).strays().filter(|id| document.record(*id).is_some()) {
            found.of_fields.push((id, stray_parent()));
        }
        Ok(found)
    }

    /// Each with its line in `text`, if its record is there.
    fn described(self, file: &Path, document: &Document, text: &str) -> Vec<Diagnostic> {
        let mut problems = self.others;
        if problems.is_empty() && self.of_fields.is_empty() {
            return problems;
        }
        let lines: Vec<&str> = text.lines().collect();
        let starts: BTreeMap<RecordId, usize> = lines
            .iter()
            .enumerate()
            .filter_map(|(at, line)| Some((line.trim_start().get(1..37)?.parse().ok()?, at)))
            .collect();
        for problem in &mut problems {
            problem.line = problem.line.or_else(|| Some(starts.get(&problem.record?)? + 1));
        }
        for (id, Fault { names, cause, .. }) in self.of_fields {
            let find = |from: usize, name: &String| {
                (from..lines.len()).find(|at| lines[*at].contains(&format!("{name}:"))).unwrap_or(from)
            };
            let line = starts.get(&id).map(|start| names.iter().fold(*start, find) + 1);
            let message = format!("{}{}: {cause}", whereabouts(document, id), names.join("."));
            problems.push(Diagnostic { line, ..Diagnostic::error(file, message).about(id) });
        }
        problems
    }
}

/// What a message about a record starts with: its name or, as a graph's nodes have none, the nearest name above it.
fn whereabouts(document: &Document, id: RecordId) -> String {
    let lineage = std::iter::successors(document.record(id), |record| document.record(record.parent()?));
    // A broken file may have a circle of parents.
    match lineage.take(document.len()).enumerate().find(|(_, record)| !record.name().is_empty()) {
        Some((0, record)) => format!("\"{}\", ", record.name()),
        Some((_, above)) => format!("in \"{}\", ", above.name()),
        None => String::new(),
    }
}

fn settings_problems(index: &Index, path: &str) -> Vec<Diagnostic> {
    let Some((handle, schema)) = index.handles.get(path).and_then(|handle| Some((handle, handle.kind.settings()?)))
    else {
        return Vec::new();
    };
    let value = handle.settings_value(&schema);
    let mut walk = Walk::new(index);
    walk.value(&schema, &Hints::default(), &value);
    // A missing or unfit material file is reported as a fault of the model itself.
    walk.faults.retain(|fault| fault.names != ["materials", "file"]);
    let unread = value
        .as_fields()
        .into_iter()
        .flat_map(|fields| fields.iter())
        .filter(|(_, value)| matches!(value, Value::Raw(_)));
    for (name, _) in unread {
        let cause = "this is not a setting, or not a value for it".to_owned();
        walk.faults.push(Fault { names: vec![name.to_string()], cause, kind: FaultKind::BadValue });
    }
    walk.faults
        .into_iter()
        .map(|Fault { names, cause, .. }| {
            Diagnostic::error(handle_path(&index.file(path)), format!("{}: {cause}", names.join(".")))
        })
        .collect()
}
