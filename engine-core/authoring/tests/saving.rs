use std::fs;
use std::path::PathBuf;

use authoring::{OpenDocument, SaveError};
use engine_core::assets::Catalog;
use engine_core::document::RecordId;
use engine_core::level::{self, Transform};

fn opened(version: u32) -> (tempfile::TempDir, PathBuf, OpenDocument, RecordId) {
    let folder = tempfile::tempdir().unwrap();
    let text = fixtures::level(&[(1, "name: \"A\"")]).replace("version: 1", &format!("version: {version}"));
    let path = fixtures::write(folder.path(), "a.level.ron", text);
    let document = OpenDocument::open(&path, &level::format()).unwrap().0;
    (folder, path, document, fixtures::id(1).parse().unwrap())
}

fn rename(document: &mut OpenDocument, id: RecordId, name: &str) {
    document.transact("Rename", |tx| tx.change(id, |record| record.with_name(name))).unwrap();
}

#[test]
fn a_failed_or_empty_transaction_leaves_no_step() {
    let (_folder, _, mut document, id) = opened(1);
    let failed = document.transact("Fail", |tx| {
        tx.remove(id);
        tx.change(id, Clone::clone)
    });
    rename(&mut document, id, "A");
    assert!(failed.is_err() && document.record(id).is_some() && document.history().position() == 0);
}

#[test]
fn a_gesture_starts_from_the_same_values_each_time() {
    let (_folder, _, mut document, id) = opened(1);
    for amount in [1.0, 5.0, 2.0] {
        document.gesture("Move", |tx| tx.update(id, |it: &mut Transform| it.position.x += amount)).unwrap();
    }
    document.commit_gesture();
    assert_eq!((document.component::<Transform>(id).unwrap().position.x, document.history().position()), (2.0, 1));
}

#[test]
fn a_new_step_in_place_of_the_saved_one_is_still_unsaved() {
    let (_folder, path, mut document, id) = opened(1);
    rename(&mut document, id, "B");
    document.save(&path, &Catalog::default()).unwrap();
    assert!(!document.is_dirty());
    document.undo();
    rename(&mut document, id, "C");
    assert!(document.is_dirty());
}

#[test]
fn an_unchanged_hand_written_file_is_not_rewritten() {
    let (_folder, path, mut document, id) = opened(1);
    let original = fs::read(&path).unwrap();
    rename(&mut document, id, "B");
    document.undo();
    document.save(&path, &Catalog::default()).unwrap();
    assert_eq!(fs::read(&path).unwrap(), original);
}

#[test]
fn saving_spares_a_change_it_has_not_seen_and_a_read_only_file() {
    let (folder, path, mut document, id) = opened(1);
    rename(&mut document, id, "B");
    fs::write(&path, "theirs").unwrap();
    assert!(matches!(document.save(&path, &Catalog::default()), Err(SaveError::ChangedOnDisk(_))));
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(
        document
            .prepare_save(&path, &Catalog::default())
            .overwriting()
            .run()
            .unwrap_err()
            .to_string()
            .contains("read-only")
    );
    assert!(
        document.is_dirty()
            && fs::read(&path).unwrap() == b"theirs"
            && fs::read_dir(folder.path()).unwrap().count() == 1
    );
}

#[test]
fn a_file_from_a_newer_version_cannot_be_changed() {
    let (_folder, _, mut document, id) = opened(2);
    assert!(document.transact("Rename", |tx| tx.change(id, |record| record.with_name("B"))).is_err());
}
