//! The files that declare a project's own components.

use std::collections::BTreeMap;
use std::path::Path;

use engine_core::declared::{self, Declarations};
use engine_core::document::{Document, RecordId};
use engine_core::{Diagnostic, text};

use super::{Builder, BuiltForm, BuiltWhen, Checked, Checks, DOCUMENT, Dependence, Support};

pub const SUPPORT: Support = Support {
    // Every level is read by them.
    builder: Builder { form: BuiltForm::Document, when: BuiltWhen::Always },
    checks: Checks { saved: declaration_problems, depend_on: Dependence::Declarations, ..Checks::NONE },
    ..DOCUMENT
};

fn declaration_problems(checked: &Checked) -> Result<Vec<Diagnostic>, Diagnostic> {
    let (_, mut problems) = Declarations::of_project(&checked.sources.catalog, None);
    problems.retain(|problem| problem.path == checked.file);
    problems.extend(reused_names(checked.document, checked.file));
    Ok(problems)
}

/// Warnings of each former name that a sibling has now, or that several siblings have had.
pub fn reused_names(declarations: &Document, file: &Path) -> Vec<Diagnostic> {
    let records = declarations.sorted();
    let mut bearers = BTreeMap::<_, BTreeMap<&str, RecordId>>::new();
    for (id, record) in &records {
        for former in declared::former_names(record).into_iter().filter(|former| former != record.name()) {
            bearers.entry((record.parent(), former)).or_default().insert(record.name(), *id);
        }
    }
    let mut warnings = Vec::new();
    for (id, record) in &records {
        let name = record.name();
        let Some(others) = bearers.remove(&(record.parent(), name.to_owned())) else { continue };
        let Some(other) = others.keys().next() else { continue };
        let cause = format!("{other} was named {name}, so a level from before that gives its values to the wrong one");
        warnings.push(Diagnostic::warning(file, format!("{cause}; rename {name}")).about(*id));
    }
    for ((_, former), sharers) in bearers {
        let Some(second) = sharers.values().nth(1) else { continue };
        let names = text::listed(sharers.keys().copied());
        let cause = format!("{names} were each named {former}, so none gets a level's values under that name");
        let remedy = "keep it in the `formerly` of one at most";
        warnings.push(Diagnostic::warning(file, format!("{cause}; {remedy}")).about(*second));
    }
    warnings
}
