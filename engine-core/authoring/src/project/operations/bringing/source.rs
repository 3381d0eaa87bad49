//! The project that things are brought from.

use std::collections::BTreeMap;
use std::path::{Component, Path, Prefix};

use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, PROJECT_FILE};
use engine_core::declared::{self, Declaration};
use engine_core::document::Document;
use engine_core::level::Hierarchy;

use crate::paths::name_of;
use crate::project::index::Index;
use crate::project::scan::Scanner;

const MAX_FILE_BYTES: u64 = 1 << 30;

/// Reads the project whose folder is `root`, and writes nothing there.
pub fn read_other_project(root: &Path) -> Result<Index, Diagnostic> {
    // Merely looking at a network path would have Windows log in there.
    let is_on_network = match root.components().next() {
        Some(Component::Prefix(prefix)) => !matches!(prefix.kind(), Prefix::Disk(_) | Prefix::VerbatimDisk(_)),
        _ => false,
    };
    if is_on_network || !root.is_absolute() || !root.join(PROJECT_FILE).is_file() {
        return Err(Diagnostic::error(root, "the project that this was copied from is gone, or on another machine"));
    }
    let root = root.canonicalize().map_err(Diagnostic::io(root, "read"))?;
    Ok(Scanner::new(&root).survey())
}

/// Whether `path`, with its links followed, lies in the project and in no hidden folder.
pub(super) fn is_really_inside(index: &Index, path: &str) -> bool {
    let (Ok(root), Ok(real)) = (index.root().canonicalize(), index.file(path).canonicalize()) else { return false };
    real.strip_prefix(root).is_ok_and(|inside| inside.iter().all(|name| !name.as_encoded_bytes().starts_with(b".")))
}

/// The size of the file at `path`, or why it cannot be brought.
pub(super) fn size_if_allowed(index: &Index, path: &str) -> Result<u64, &'static str> {
    if !index.files.contains_key(path) || name_of(path) == PROJECT_FILE {
        return Err("that project has no such file");
    }
    let found = index.file(path).metadata().ok().filter(std::fs::Metadata::is_file);
    let size = found.ok_or("that project has no such file")?.len();
    if !is_really_inside(index, path) {
        return Err("it links to a place outside that project");
    }
    if size > MAX_FILE_BYTES {
        return Err("it is larger than the limit of 1 GiB");
    }
    Ok(size)
}

/// One component, with its fields.
#[derive(Clone)]
pub(super) struct Declared {
    pub name: String,
    pub records: Document,
}

/// What a project declares, by each name that a level may use for it. A file that cannot be read declares nothing.
pub(super) fn declarations(index: &Index) -> BTreeMap<String, Declared> {
    let mut all = BTreeMap::new();
    for entry in index.catalog.entries().filter(|entry| entry.kind == AssetKind::Components) {
        if size_if_allowed(index, &entry.path).is_err() {
            continue;
        }
        let Ok(loaded) = Document::read(&index.file(&entry.path), &declared::format()) else { continue };
        let document = loaded.document;
        let hierarchy = Hierarchy::new(&document);
        for top in hierarchy.children(None) {
            let Some(record) = document.record(top).filter(|record| record.has::<Declaration>()) else { continue };
            let mut records = Document::new(declared::format());
            for id in hierarchy.with_descendants(&[top]) {
                records.replace(id, document.record(id).cloned());
            }
            records.replace(top, Some(record.with_place(None, record.order())));
            let own = Declared { name: record.name().to_owned(), records };
            for name in std::iter::once(own.name.clone()).chain(declared::former_names(record)) {
                all.entry(name).or_insert_with(|| own.clone());
            }
        }
    }
    all
}
