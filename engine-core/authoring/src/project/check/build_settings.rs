//! What a build would refuse in the project's settings.

use std::path::Path;

use engine_core::assets::{AssetKind, PROJECT_FILE};
use engine_core::runtime::ProjectSettings;
use engine_core::{Diagnostic, text};

use crate::paths::is_within;

/// An error for each path of `build.only` that leads to none of `assets`.
pub fn unfound_build_paths(settings: &ProjectSettings, root: &Path, assets: &[&str]) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for (index, path) in settings.build.chosen_paths().enumerate() {
        if !path.is_empty() && !assets.iter().any(|asset| is_within(asset, path)) {
            let line = ProjectSettings::line_of(root, &format!("build.only.{index}"));
            let error = Diagnostic::error(root.join(PROJECT_FILE), why_not_found(path, assets));
            errors.push(Diagnostic { line, ..error });
        }
    }
    errors
}

fn why_not_found(path: &str, assets: &[&str]) -> String {
    let cause = format!("`build.only` names \"{path}\", where there is no asset");
    let title = text::folded(AssetKind::title(path));
    match assets.iter().find(|asset| text::folded(AssetKind::title(asset)) == title) {
        Some(namesake) => format!("{cause}; did you mean \"{namesake}\"?"),
        None => cause,
    }
}
