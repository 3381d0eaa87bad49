//! The files that are about the whole build: the levels' schema, and the manifest.

use std::collections::BTreeMap;

use engine_core::built::{BuiltFile, MANIFEST_FILE, Manifest};
use engine_core::{Diagnostic, level, text};

use super::assets::{LEVEL_SCHEMA, level_schema};
use super::cache::Products;
use super::names::folders_above;
use super::output::{Files, Stage};
use super::project::Project;

/// Stages those two, and returns every file of the build.
pub fn write(project: &Project, products: &Products, stage: &Stage) -> Result<Files, Diagnostic> {
    refuse_clashes(project, products)?;
    let mut files = products.shared_files.clone();
    files.extend(products.assets.values().flat_map(|product| product.own_files.clone()));
    let schema = level_schema(&level::format_in(&project.catalog));
    files.insert(LEVEL_SCHEMA.to_owned(), stage.put(LEVEL_SCHEMA, &schema)?);

    let mut manifest = Manifest::new(project.settings.to_json());
    for (path, contents) in &files {
        manifest.files.insert(path.clone(), BuiltFile::new(contents.hash, contents.bytes));
    }
    for product in products.assets.values() {
        manifest.assets.push(product.asset.clone());
        for (path, size) in &product.original_sizes {
            if let Some(file) = manifest.files.get_mut(path) {
                file.original_size = Some(*size);
            }
        }
    }
    let bytes = manifest.to_bytes();
    // A name that a game would refuse, such as one with `\..\` in it, must fail here and not there.
    Manifest::parse(&bytes, &project.files.root)?;
    files.insert(MANIFEST_FILE.to_owned(), stage.put(MANIFEST_FILE, &bytes)?);
    Ok(files)
}

/// Main files never clash, but a name can still be contrived so that what lies beside them does.
fn refuse_clashes(project: &Project, products: &Products) -> Result<(), Diagnostic> {
    let own = "the build itself";
    let mut owners = BTreeMap::from([MANIFEST_FILE, LEVEL_SCHEMA].map(|path| (path.to_owned(), own)));
    owners.extend(products.shared_files.keys().map(|path| (text::folded(path), own)));
    let clash = |source: &str, path: &str, other: &str| {
        let cause = format!("it needs the name {path} in the build, and so does {other}; rename it");
        Err(Diagnostic::error(project.files.root.join(source), cause))
    };
    let all = || products.assets.iter().flat_map(|(source, it)| it.own_files.keys().map(move |path| (source, path)));
    for (source, path) in all() {
        if let Some(other) = owners.insert(text::folded(path), source) {
            return clash(source, path, other);
        }
    }
    for (source, path) in all() {
        for folder in folders_above(path) {
            if let Some(other) = owners.get(&text::folded(folder)) {
                return clash(source, folder, other);
            }
        }
    }
    Ok(())
}
