//! The files that declare a project's own components.

use std::collections::BTreeMap;
use std::path::Path;

use engine_core::Diagnostic;
use engine_core::declared::{self, Declarations};
use engine_core::document::{Document, Record, RecordId};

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

/// A warning for each declaration whose name is a sibling's former one, as a hand edit can leave it.
pub fn reused_names(declarations: &Document, file: &Path) -> Vec<Diagnostic> {
    let mut bearers = BTreeMap::new();
    for (_, record) in declarations.records() {
        for former in declared::former_names(record) {
            bearers.insert((record.parent(), former), record.name());
        }
    }
    let warning = |(id, record): (RecordId, &Record)| {
        let name = record.name();
        let other = bearers.get(&(record.parent(), name.to_owned())).filter(|other| **other != name)?;
        let cause = format!("{other} was named {name}, so a level from before that gives its values to the wrong one");
        Some(Diagnostic::warning(file, format!("{cause}; rename {name}")).about(id))
    };
    declarations.records().filter_map(warning).collect()
}
