//! Finds what is wrong in a project, and changes nothing.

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
use engine_core::reflect::{Field, Hints, Kind, Schema, Value};
use engine_core::{Diagnostic, text};
use rayon::prelude::*;

use super::{Index, Scanner, matching};
use crate::font;

pub fn check(scanner: &mut Scanner) -> (Index, Vec<Diagnostic>) {
    let index = scanner.survey();
    let mut problems = index.problems.clone();
    problems.extend(handle_problems(&index, scanner));
    let settings = engine_core::runtime::ProjectSettings::read(index.root());
    problems.extend(settings.map_or_else(|problem| vec![problem], |it| it.warnings(index.root())));
    let mut by_folded_path = BTreeMap::new();
    for path in index.files.keys() {
        if let Some(twin) = by_folded_path.insert(path.to_lowercase(), path) {
            problems.push(Diagnostic::error(
                index.file(path),
                format!("it differs from {twin} only by case, which Windows and macOS cannot keep apart"),
            ));
        }
    }
    problems.par_extend(
        index
            .facts
            .par_iter()
            .flat_map_iter(|(path, _)| asset_problems(&index, path).unwrap_or_else(|problem| vec![problem])),
    );
    problems.sort_by(|a, b| (&a.path, a.line, &a.message).cmp(&(&b.path, b.line, &b.message)));
    problems.dedup();
    (index, problems)
}

fn handle_problems(index: &Index, scanner: &Scanner) -> Vec<Diagnostic> {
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
    let findings = matching::examine(index, &scanner.cache.last_seen);
    let bare = findings.new.iter().chain(findings.found.iter().map(|(_, path)| path));
    problems.extend(bare.map(|path| Diagnostic::warning(index.file(path), "it has no handle; run `quintet scan`")));
    problems.extend(
        findings.choices.iter().map(|choice| Diagnostic::error(index.file(&choice.old_path), choice.question())),
    );
    problems
}

fn asset_problems(index: &Index, path: &str) -> Result<Vec<Diagnostic>, Diagnostic> {
    let (file, kind) = (index.file(path), AssetKind::of(path));
    let Some(format) = kind.and_then(|kind| kind.format_in(&index.catalog)) else {
        if kind == Some(AssetKind::Texture) {
            std::sync::Arc::<Image>::load(&file, &Sources::default())?;
        }
        return Ok([index.faults(path), settings_problems(index, path)].concat());
    };
    if kind == Some(AssetKind::Material) {
        LoadedMaterial::load(&file, &Sources { catalog: index.catalog.clone(), images: None })?;
    }
    let bytes = text::read_file(&file)?;
    let loaded = Document::parse(&bytes, &file, &format)?;
    let (document, mut problems) = (loaded.document, loaded.problems);
    let mut found: Vec<(RecordId, Fault)> = Vec::new();
    let resolved = (kind == Some(AssetKind::Level))
        .then(|| ResolvedLevel::of(document.clone(), &file, &index.catalog))
        .transpose()?;
    // A prefab that is missing or unreadable is reported by its field, or by its own file.
    problems.extend(resolved.iter().flat_map(|it| &it.problems).filter(|it| it.path == file).cloned());
    let whole = resolved.as_ref().map_or(&document, |it| &it.document);
    if kind == Some(AssetKind::Components) {
        problems.extend(Declarations::of_project(&index.catalog, None).1.into_iter().filter(|it| it.path == file));
    }
    problems.extend(
        crate::merge::conflicts(&document)
            .iter()
            .map(|(id, it)| Diagnostic::error(&file, crate::merge::describe(&document, *id, it)).about(*id)),
    );
    for (id, record) in document.records() {
        let mut walk =
            Walk { index, entities: resolved.as_ref().map(|_| whole), names: Vec::new(), faults: Vec::new() };
        walk.value(format.record(), &Hints::default(), &Value::Struct(record.clone()));
        found.extend(walk.faults.into_iter().map(|fault| (id, fault)));
    }
    if kind == Some(AssetKind::Graph) {
        // What is missing has been found above, with its field.
        let logic = Graph::load(&file, &Sources { catalog: index.catalog.clone(), images: None })?.problems.into_iter();
        problems.extend(logic.filter(|problem| found.iter().all(|(id, _)| problem.record != Some(*id))));
    }
    if kind == Some(AssetKind::Font) {
        problems.extend(font_problems(&FontData::of(&document), index, &file));
    }
    let stray = || (vec!["parent".to_owned()], "it is missing, or is the entity's own child".to_owned());
    found.extend(Hierarchy::new(whole).strays().filter(|id| document.record(*id).is_some()).map(|id| (id, stray())));
    let text = text::decode(&bytes, &file)?;
    let lines: Vec<&str> = if found.is_empty() && problems.is_empty() { Vec::new() } else { text.lines().collect() };
    let starts: BTreeMap<RecordId, usize> = lines
        .iter()
        .enumerate()
        .filter_map(|(at, line)| Some((line.trim_start().get(1..37)?.parse().ok()?, at)))
        .collect();
    problems
        .iter_mut()
        .for_each(|problem| problem.line = problem.line.or_else(|| Some(starts.get(&problem.record?)? + 1)));
    for (id, (names, cause)) in found {
        let find = |from: usize, name: &String| {
            (from..lines.len()).find(|at| lines[*at].contains(&format!("{name}:"))).unwrap_or(from)
        };
        let line = starts.get(&id).map(|start| names.iter().fold(*start, find) + 1);
        let message =
            format!("\"{}\", {}: {cause}", document.record(id).map_or("", |record| record.name()), names.join("."));
        problems.push(Diagnostic { line, ..Diagnostic::error(&file, message).about(id) });
    }
    Ok(problems)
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
    unread.chain(of_glyphs).chain(font::check::coverage(data, index.root(), file)).collect()
}

fn settings_problems(index: &Index, path: &str) -> Vec<Diagnostic> {
    let Some((handle, schema)) = index.handles.get(path).and_then(|handle| Some((handle, handle.kind.settings()?)))
    else {
        return Vec::new();
    };
    let (value, mut walk) =
        (handle.settings_value(&schema), Walk { index, entities: None, names: Vec::new(), faults: Vec::new() });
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
    /// What a reference to an entity may name.
    entities: Option<&'a Document>,
    names: Vec<&'a str>,
    faults: Vec<Fault>,
}

impl<'a> Walk<'a> {
    fn value(&mut self, schema: &'a Schema, hints: &Hints, value: &Value) {
        let cause = match (&schema.kind, value) {
            (_, Value::Float(number)) => out_of_range(*number, hints),
            (_, Value::Int(number)) => out_of_range(*number as f32, hints),
            (_, Value::Vector(vector)) => vector.iter().find_map(|number| out_of_range(*number, hints)),
            (_, Value::Asset(asset)) if asset.is_set() => {
                self.index.lacks(asset).or_else(|| self.wrong_kind(asset, hints.asset?))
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
