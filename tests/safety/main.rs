//! Work is never lost: not to a crash, a full disk, a teammate or a bad file.

mod bad_files;
#[path = "../common/mod.rs"]
mod common;
mod disks;
mod edits;
#[path = "../../fuzz/src/lib.rs"]
mod fuzzed;
mod git;
mod handles;
mod histories;
mod instances;
mod kills;
mod limits;
mod meaning;
mod merging;
#[cfg(target_os = "linux")]
mod odd_disk;
mod outputs;
mod recovery;
mod samples;
mod variants;

use std::path::{Path, PathBuf};

use authoring::OpenDocument;
use engine_core::assets::{AssetKind, Sources};
use engine_core::document::{Document, Record, RecordId};

/// One sample of each kind that has an editor.
const DOCUMENTS: [&str; 4] = ["yard.level.ron", "paint.material.ron", "hero.anim.ron", "sign.font.ron"];

fn id(number: u32) -> RecordId {
    fixtures::id(number).parse().unwrap()
}

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/v1").join(name)
}

/// A folder that holds a copy of the sample project, named `game`.
fn with_samples() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap().join("game");
    for file in engine_core::assets::files_under(&sample("")) {
        fixtures::write(&root, file.file_name().unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
    }
    (folder, root)
}

/// As an editor does, with the components of its project. Nothing may be wrong with it.
#[track_caller]
fn open(file: &Path) -> OpenDocument {
    let format = AssetKind::of(file).unwrap().format_in(&Sources::for_project(file).catalog).unwrap();
    let (document, problems) = OpenDocument::open(file, &format).unwrap();
    assert_eq!(problems, []);
    document
}

fn level(records: &[(u32, &str)]) -> Document {
    let text = fixtures::level(records);
    Document::parse(text.as_bytes(), "a.level.ron".as_ref(), &engine_core::level::format()).unwrap().document
}

/// The text of the records alone, for comparing documents.
fn contents(document: &Document) -> String {
    let mut bare = Document::new(document.format().clone());
    for (id, record) in document.records() {
        bare.replace(id, Some(record.clone()));
    }
    bare.to_ron()
}

fn rename(document: &mut OpenDocument, number: u32, name: &str) {
    document.transact("Rename", |tx| tx.change(id(number), |record: &Record| record.with_name(name))).unwrap();
}
