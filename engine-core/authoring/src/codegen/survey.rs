//! Reads all that code is generated from: the declared components, and the names in each graph.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use engine_core::animation::components::{Parameter, ParameterKind, State, Timeline, VectorSpace};
use engine_core::animation::reuse::Original;
use engine_core::assets::{self, AssetKind, Catalog};
use engine_core::declared::{self, Declarations};
use engine_core::document::{Document, Format};
use engine_core::reflect::{Field, Kind, Schema};
use engine_core::{Diagnostic, Severity, animation, level, text};

use crate::merge;

pub struct Survey {
    pub catalog: Catalog,
    /// In the order of their files, and then as they are declared.
    pub components: Vec<Component>,
    /// In path order.
    pub graphs: Vec<GraphNames>,
    pub warnings: Vec<Diagnostic>,
}

pub struct Component {
    pub schema: Schema,
    /// The file that declares it.
    pub file: PathBuf,
}

/// What a game can name in a graph. Each list is sorted, and has a name once.
pub struct GraphNames {
    /// From the project's root.
    pub path: String,
    /// Each with the sort of value that it holds.
    pub parameters: Vec<(String, &'static str)>,
    pub states: BTreeSet<String>,
    pub events: BTreeSet<String>,
    pub curves: BTreeSet<String>,
}

impl Survey {
    /// Fails with every error, since code that lacks a field or has a wrong type would mislead.
    pub fn of(root: &Path) -> Result<Self, Vec<Diagnostic>> {
        let (catalog, mut problems) = Catalog::read(root);
        problems.retain(|problem| is_source(&problem.path.with_extension("")) || is_source(&problem.path));
        problems.extend(unlisted_sources(&catalog));
        let components = read_components(&catalog, &mut problems);
        let mut graphs = Vec::new();
        for entry in catalog.entries().filter(|entry| entry.kind == AssetKind::Graph) {
            if let Some(document) = read(&root.join(&entry.path), &animation::format(), &catalog, &mut problems) {
                match Original::with_records_of(document, &catalog) {
                    Ok(whole) => graphs.push(GraphNames::of(&entry.path, &whole)),
                    Err(problem) => problems.push(problem),
                }
            }
        }
        if problems.iter().any(|problem| problem.severity == Severity::Error) {
            problems.sort_by_key(|problem| problem.severity);
            return Err(problems);
        }
        Ok(Self { catalog, components, graphs, warnings: problems })
    }
}

fn is_source(file: &Path) -> bool {
    matches!(AssetKind::of(file), Some(AssetKind::Components | AssetKind::Graph))
}

/// A game does not see a file until it has a handle.
fn unlisted_sources(catalog: &Catalog) -> Vec<Diagnostic> {
    let lacks_handle = |file: &PathBuf| is_source(file) && !assets::handle_path(file).exists();
    let files: BTreeSet<_> = assets::files_under(catalog.root()).filter(lacks_handle).collect();
    let cause = "it has no handle, so it is left out; `quintet scan` gives it one";
    files.iter().map(|file| Diagnostic::warning(file, cause)).collect()
}

fn read(
    file: &Path,
    format: &std::sync::Arc<Format>,
    catalog: &Catalog,
    problems: &mut Vec<Diagnostic>,
) -> Option<Document> {
    let loaded = match Document::read_in(file, format, catalog) {
        Ok(loaded) => loaded,
        Err(problem) => {
            problems.push(problem);
            return None;
        }
    };
    problems.extend(loaded.problems);
    if loaded.is_newer {
        problems.push(Diagnostic::error(file, "it is from a later version of Quintet, which must generate its code"));
    }
    let conflicts = merge::conflicts(&loaded.document).len();
    if conflicts > 0 {
        let cause = format!("it has {} from a merge", text::counted(conflicts, "unsettled conflict"));
        problems.push(Diagnostic::error(file, cause));
    }
    Some(loaded.document)
}

fn read_components(catalog: &Catalog, problems: &mut Vec<Diagnostic>) -> Vec<Component> {
    let mut format = Format::clone(&level::format());
    let mut components = Vec::new();
    for entry in catalog.entries().filter(|entry| entry.kind == AssetKind::Components) {
        let file = catalog.root().join(&entry.path);
        let Some(document) = read(&file, &declared::format(), catalog, problems) else { continue };
        let known = format.components().count();
        let mut declarations = Declarations::new(&document, &file);
        format = declarations.added_to(format);
        problems.extend(declarations.problems);
        for component in format.as_written().components().skip(known) {
            warn_of_numbers(&component.about.name, &component.schema, &file, problems);
            components.push(Component { schema: component.schema.clone(), file: file.clone() });
        }
    }
    components
}

/// Files hold names, but generated code holds numbers, which may fail to tell two choices apart.
fn warn_of_numbers(path: &str, schema: &Schema, file: &Path, problems: &mut Vec<Diagnostic>) {
    let mut faults = Vec::new();
    let mut inner: Vec<(String, &Field)> = Vec::new();
    match &schema.kind {
        Kind::List(item) | Kind::Option(item) => warn_of_numbers(path, item, file, problems),
        Kind::Struct(fields) => inner.extend(fields.iter().map(|field| (path.to_owned(), field))),
        Kind::Enum(variants) => {
            let mut numbers = BTreeSet::new();
            for variant in variants {
                let path = format!("{path}.{}", variant.about.name);
                if !numbers.insert(variant.number) {
                    faults.push(format!("{path} has the number of another variant, so code may mix them up"));
                }
                inner.extend(variant.fields.iter().map(|field| (path.clone(), field)));
            }
        }
        Kind::Flags(flags) => {
            for flag in flags.iter().filter(|flag| flag.bits == 0) {
                faults.push(format!("{path}.{} has none of the 64 bits, so code cannot see it", flag.about.name));
            }
        }
        _ => {}
    }
    problems.extend(faults.into_iter().map(|cause| Diagnostic::warning(file, cause)));
    for (path, field) in inner {
        warn_of_numbers(&format!("{path}.{}", field.about.name), &field.schema, file, problems);
    }
}

impl GraphNames {
    /// From the document alone, so that no model is loaded.
    fn of(path: &str, document: &Document) -> Self {
        let name_of = |id| document.record(id).map(|record| record.name().to_owned()).unwrap_or_default();
        let mut parameters: Vec<_> =
            document.all::<Parameter>().map(|(id, parameter)| (name_of(id), sort_of(parameter.kind))).collect();
        parameters.retain(|(name, _)| !name.is_empty());
        parameters.sort();
        parameters.dedup_by(|later, earlier| later.0 == earlier.0);
        let states = document.all::<State>().map(|(id, _)| name_of(id));
        let events = document.all::<Timeline>().flat_map(|(_, timeline)| timeline.events).map(|cue| cue.name);
        let curves = document.all::<Timeline>().flat_map(|(_, timeline)| timeline.curves).map(|curve| curve.name);
        Self {
            path: path.to_owned(),
            parameters,
            states: states.filter(|name| !name.is_empty()).collect(),
            events: events.filter(|name| !name.is_empty()).collect(),
            curves: curves.filter(|name| !name.is_empty()).collect(),
        }
    }
}

fn sort_of(kind: ParameterKind) -> &'static str {
    match kind {
        ParameterKind::Float { .. } => "A number.",
        ParameterKind::Int { .. } => "A whole number.",
        ParameterKind::Bool { .. } => "On or off.",
        ParameterKind::Trigger { .. } => "A trigger.",
        ParameterKind::Vector { space: VectorSpace::Model, .. } => "A vector, in the model's space.",
        ParameterKind::Vector { space: VectorSpace::World, .. } => "A vector, in the world.",
    }
}
