//! Animation graphs.

use std::path::Path;
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::animation::components::Follows;
use engine_core::animation::{self, Graph};
use engine_core::assets::{Catalog, Load, Sources};
use engine_core::document::Document;

use super::{Builder, BuiltForm, Checked, Checks, DOCUMENT, Exportable, Exporter, Support};

pub const SUPPORT: Support = Support {
    exporter: Some(Exporter { endings: &[".json"], read }),
    builder: Builder::of(BuiltForm::Graph),
    checks: Checks { saved: logic_problems, ..Checks::NONE },
    ..DOCUMENT
};

fn read(file: &Path, catalog: Arc<Catalog>) -> Result<Exportable, Diagnostic> {
    let loaded = Document::read_in(file, &animation::format(), &catalog)?;
    if Follows::of(&loaded.document).is_none() {
        return Ok(Exportable { document: loaded.document, catalog, warnings: loaded.problems });
    }
    // An engine that reads the export gets all that the graph plays.
    let graph = Graph::load(file, &Sources { catalog: catalog.clone(), images: None })?;
    let document = graph.document().cloned().unwrap_or(loaded.document);
    Ok(Exportable { document, catalog, warnings: graph.problems })
}

fn logic_problems(checked: &Checked) -> Result<Vec<Diagnostic>, Diagnostic> {
    let mut problems = Graph::load(checked.file, checked.sources)?.problems;
    // What is missing has been reported with its field.
    problems.retain(|problem| problem.record.is_none_or(|id| !checked.faulty.contains(&id)));
    Ok(problems)
}
