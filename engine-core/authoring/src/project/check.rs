//! Finds what is wrong in a project, and changes nothing. `quintet check` and the Problems panel both list this.

mod checker;
mod level;

use std::collections::BTreeMap;
use std::path::Path;

use engine_core::animation::Graph;
use engine_core::assets::{AssetKind, AssetRef, Load, Sources, handle_path};
use engine_core::declared::Declarations;
use engine_core::document::{Document, RecordId};
use engine_core::font::FontData;
use engine_core::image::Image;
use engine_core::level::{Hierarchy, ResolvedLevel};
use engine_core::material::LoadedMaterial;
use engine_core::model::Model;
use engine_core::reflect::{Field, Hints, Kind, Schema, Value};
use engine_core::{Diagnostic, text};

pub use self::checker::Checker;
use super::{Index, Scanner, matching};
use crate::font;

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
pub fn document_problems(index: &Index, file: &Path, document: &Document) -> Vec<Diagnostic> {
    match RecordProblems::of(index, file, document) {
        Ok(mut found) => {
            // A page that has just been baked is no asset until the font is saved.
            if document.format().kind() == AssetKind::Font {
                found.of_fields.retain(|(_, (names, _))| *names != ["Font", "pages", "image"]);
            }
            found.described(file, document, "")
        }
        Err(problem) => vec![problem],
    }
}

fn asset_problems(index: &Index, path: &str) -> Result<Vec<Diagnostic>, Diagnostic> {
    let file = index.file(path);
    let kind = AssetKind::of(path);
    let sources = Sources { catalog: index.catalog.clone(), images: None };
    let Some(format) = kind.and_then(|kind| kind.format_in(&index.catalog)) else {
        let mut problems = index.faults(path);
        if kind == Some(AssetKind::Texture) {
            std::sync::Arc::<Image>::load(&file, &Sources::default())?;
        }
        if kind == Some(AssetKind::Model) && problems.is_empty() {
            problems = Model::load(&file, &sources)?.warnings;
        }
        problems.extend(settings_problems(index, path));
        return Ok(problems);
    };
    if kind == Some(AssetKind::Material) {
        LoadedMaterial::load(&file, &sources)?;
    }
    let bytes = text::read_file(&file)?;
    let loaded = Document::parse(&bytes, &file, &format)?;
    let document = loaded.document;
    let mut found = RecordProblems::of(index, &file, &document)?;
    found.others.extend(loaded.problems);
    if kind == Some(AssetKind::Components) {
        found.others.extend(Declarations::of_project(&index.catalog, None).1.into_iter().filter(|it| it.path == file));
        found.others.extend(crate::rename::reused_names(&document, &file));
    }
    if kind == Some(AssetKind::Graph) {
        // What is missing has been found above, with its field.
        let logic = Graph::load(&file, &sources)?.problems.into_iter();
        found.others.extend(logic.filter(|problem| found.of_fields.iter().all(|(id, _)| problem.record != Some(*id))));
    }
    if kind == Some(AssetKind::Font) {
        found.others.extend(font_problems(&FontData::of(&document), index, &file));
        if font::bake::is_due(&document) {
            let cause = "its settings have changed since it was baked; open and save it, or run `quintet font bake`";
            found.others.push(Diagnostic::warning(&file, cause));
        }
    }
    Ok(found.described(&file, &document, &text::decode(&bytes, &file)?))
}

/// What is wrong in a document, before the lines are known.
#[derive(Default)]
struct RecordProblems {
    of_fields: Vec<(RecordId, Fault)>,
    others: Vec<Diagnostic>,
}

impl RecordProblems {
    fn of(index: &Index, file: &Path, document: &Document) -> Result<Self, Diagnostic> {
        let mut found = Self::default();
        let mut resolved = None;
        if document.format().kind() == AssetKind::Level {
            let level = resolved.insert(ResolvedLevel::of(document.clone(), file, &index.catalog)?);
            // A prefab that is missing or unreadable is reported by its field, or by its own file.
            found.others.extend(level.problems.iter().filter(|it| it.path == file).cloned());
            found.others.extend(level::problems(index, file, &level.document));
        }
        let entities = resolved.as_ref().map(|level| &level.document);
        for (id, conflict) in crate::merge::conflicts(document) {
            found.others.push(Diagnostic::error(file, crate::merge::describe(document, id, &conflict)).about(id));
        }
        for (id, record) in document.records() {
            let mut walk = Walk { document: Some(document), entities, ..Walk::new(index) };
            walk.value(document.format().record(), &Hints::default(), &Value::Struct(record.clone()));
            found.of_fields.extend(walk.faults.into_iter().map(|fault| (id, fault)));
        }
        for id in Hierarchy::new(entities.unwrap_or(document)).strays().filter(|id| document.record(*id).is_some()) {
            let cause = "it is missing, or is the entity's own child".to_owned();
            found.of_fields.push((id, (vec!["parent".to_owned()], cause)));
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
        for (id, (names, cause)) in self.of_fields {
            let find = |from: usize, name: &String| {
                (from..lines.len()).find(|at| lines[*at].contains(&format!("{name}:"))).unwrap_or(from)
            };
            let line = starts.get(&id).map(|start| names.iter().fold(*start, find) + 1);
            let name = document.record(id).map_or("", |record| record.name());
            let message = format!("\"{name}\", {}: {cause}", names.join("."));
            problems.push(Diagnostic { line, ..Diagnostic::error(file, message).about(id) });
        }
        problems
    }
}

fn font_problems(data: &FontData, index: &Index, file: &Path) -> Vec<Diagnostic> {
    let pages = data.load_pages(file, &Sources { catalog: index.catalog.clone(), images: None });
    let inks: Vec<_> = pages.iter().map(|page| page.as_deref().ok().map(font::slice::Ink::of)).collect();
    // A page that is an asset has been checked as one.
    let unread = pages
        .into_iter()
        .zip(&data.font.pages)
        .filter(|(_, page)| !page.image.is_set())
        .filter_map(|(read, _)| read.err());
    let of_glyphs = font::check::glyphs(data, &inks.iter().map(Option::as_ref).collect::<Vec<_>>(), file);
    let of_text = font::check::coverage(data, index.root(), file);
    unread.chain(data.warnings(file)).chain(of_glyphs).chain(of_text).collect()
}

fn settings_problems(index: &Index, path: &str) -> Vec<Diagnostic> {
    let Some((handle, schema)) = index.handles.get(path).and_then(|handle| Some((handle, handle.kind.settings()?)))
    else {
        return Vec::new();
    };
    let value = handle.settings_value(&schema);
    let mut walk = Walk::new(index);
    walk.value(&schema, &Hints::default(), &value);
    let unread = value
        .as_fields()
        .into_iter()
        .flat_map(|fields| fields.iter())
        .filter(|(_, value)| matches!(value, Value::Raw(_)));
    walk.faults.extend(
        unread.map(|(name, _)| (vec![name.to_string()], "this is not a setting, or not a value for it".to_owned())),
    );
    walk.faults
        .into_iter()
        .map(|(names, cause)| {
            Diagnostic::error(handle_path(&index.file(path)), format!("{}: {cause}", names.join(".")))
        })
        .collect()
}

/// The fields that lead to it, and the cause.
type Fault = (Vec<String>, String);

struct Walk<'a> {
    index: &'a Index,
    /// The document that is walked, which knows where its missing assets were.
    document: Option<&'a Document>,
    /// What a reference to an entity may name.
    entities: Option<&'a Document>,
    names: Vec<&'a str>,
    faults: Vec<Fault>,
}

impl<'a> Walk<'a> {
    fn new(index: &'a Index) -> Self {
        Self { index, document: None, entities: None, names: Vec::new(), faults: Vec::new() }
    }

    /// As [`Index::lacks`], which knows only of documents that are saved in the project.
    fn lacks(&self, asset: &AssetRef) -> Option<String> {
        let last_path = self.document.and_then(|document| document.asset_paths.get(&asset.id));
        match last_path {
            Some(path) if self.index.catalog.entry(asset.id).is_none() => Some(format!("{path} is missing")),
            _ => self.index.lacks(asset),
        }
    }

    fn value(&mut self, schema: &'a Schema, hints: &Hints, value: &Value) {
        let cause = match (&schema.kind, value) {
            (_, Value::Float(number)) => out_of_range(*number, hints),
            (_, Value::Int(number)) => out_of_range(*number as f32, hints),
            (_, Value::Vector(vector)) => vector.iter().find_map(|number| out_of_range(*number, hints)),
            (_, Value::Asset(asset)) if asset.is_set() => {
                self.lacks(asset).or_else(|| self.wrong_kind(asset, hints.asset?))
            }
            (_, Value::Record(id)) if id.some().is_some() && self.names != ["parent"] => {
                self.entities.and_then(|all| match all.record(*id) {
                    None => Some("the entity that it refers to is gone".to_owned()),
                    Some(record) => (!hints.record.is_empty() && record.get(&hints.record).is_none())
                        .then(|| format!("\"{}\" has no {}", record.name(), hints.record)),
                })
            }
            (Kind::Option(inner), Value::Option(Some(value))) => return self.value(inner, hints, value),
            (Kind::List(item), Value::List(items)) => {
                return items.iter().for_each(|value| self.value(item, hints, value));
            }
            (_, Value::Struct(values) | Value::Variant(_, values)) => {
                let known = value
                    .as_variant()
                    .and_then(|(name, _)| schema.variant(name))
                    .map_or(schema.fields(), |variant| &variant.fields);
                for (field, value) in values.iter().filter_map(|(name, value)| Some((Field::find(known, name)?, value)))
                {
                    self.names.push(&field.about.name);
                    self.value(&field.schema, &field.hints, value);
                    self.names.pop();
                }
                None
            }
            _ => None,
        };
        self.faults.extend(cause.map(|cause| (self.names.iter().map(|name| name.to_string()).collect(), cause)));
    }

    fn wrong_kind(&self, asset: &AssetRef, wanted: AssetKind) -> Option<String> {
        let path = &self.index.catalog.entry(asset.id)?.path;
        (self.index.catalog.kind_of(asset) != Some(wanted)).then(|| format!("{path} is not a {}", wanted.noun()))
    }
}

fn out_of_range(number: f32, hints: &Hints) -> Option<String> {
    let below =
        hints.min.filter(|min| number < *min as f32).map(|min| format!("{number} is out of range; the least is {min}"));
    below.or_else(|| {
        hints.max.filter(|max| number > *max as f32).map(|max| format!("{number} is out of range; the most is {max}"))
    })
}
