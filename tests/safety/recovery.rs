use std::fs;
use std::path::Path;

use authoring::recovery::{self, Subject};
use authoring::{OpenDocument, merge};
use engine_core::assets::{AssetKind, Catalog};
use engine_core::document::Record;
use fastrand::Rng;

use crate::edits::edit;
use crate::{DOCUMENTS, contents, id, level, open, rename, with_samples};

/// As an editor does twice a second.
pub fn journal(document: &mut OpenDocument, folder: &Path) {
    let kind = document.format().kind();
    let path = document.path().map(Path::to_owned);
    document.write_journal(folder, Subject { kind, path, asset: None, project: None }).unwrap();
}

/// As an editor does when it starts.
pub fn recovered(mut document: OpenDocument, folder: &Path) -> OpenDocument {
    let mut all = recovery::leftovers(folder, document.format().kind());
    assert!(all.len() <= 1);
    all.pop().map(|left| document.recover(left));
    document
}

/// Returns what was unsaved.
fn crash(mut document: OpenDocument, folder: &Path) -> String {
    journal(&mut document, folder);
    document.abandon_journal();
    contents(&document)
}

fn bytes_in(folder: &Path) -> u64 {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().metadata().unwrap().len()).sum()
}

#[test]
fn each_kind_comes_back_as_one_unsaved_step_and_its_file_is_not_touched() {
    let (folder, root) = with_samples();
    let mut random = Rng::with_seed(1);
    let journals = folder.path().join("journals");
    for file in DOCUMENTS.map(|name| root.join(name)) {
        let bytes = fs::read(&file).unwrap();
        let blank = AssetKind::of(&file).unwrap().blank().unwrap();
        let starts: [&dyn Fn() -> OpenDocument; 2] = [&|| open(&file), &|| OpenDocument::untitled(blank.clone())];
        for start in starts {
            let mut document = start();
            for _ in 0..20 {
                edit(&mut document, &mut random);
                journal(&mut document, &journals);
            }
            assert!(recovery::leftovers(&journals, blank.format().kind()).is_empty(), "it is still in use");
            let unsaved = crash(document, &journals);
            let mut back = recovered(start(), &journals);
            assert_eq!((contents(&back), back.is_dirty(), back.history().position()), (unsaved, true, 1));
            back.undo();
            journal(&mut back, &journals);
            assert_eq!((contents(&back), bytes_in(&journals)), (contents(&start()), 0));
        }
        assert_eq!(fs::read(&file).unwrap(), bytes);
    }
}

#[test]
fn a_panic_leaves_the_journal_and_closing_on_purpose_does_not() {
    let (folder, root) = with_samples();
    let file = root.join(DOCUMENTS[0]);
    let journals = folder.path().join("journals");
    let work = || {
        let mut document = open(&file);
        rename(&mut document, 1, "Unsaved");
        journal(&mut document, &journals);
        assert!(!document.is_dirty(), "the panic that this test needs");
    };
    assert!(std::panic::catch_unwind(work).is_err());
    assert_eq!(recovered(open(&file), &journals).record(id(1)).unwrap().name(), "Unsaved");
    assert_eq!(bytes_in(&journals), 0);
}

#[test]
fn a_file_that_changed_meanwhile_is_merged() {
    let (folder, root) = with_samples();
    let file = root.join(DOCUMENTS[0]);
    let journals = folder.path().join("journals");
    let mut mine = open(&file);
    let mut theirs = open(&file);
    for (number, name) in [(1, "Mine"), (2, "My sword")] {
        rename(&mut mine, number, name);
    }
    for (number, name) in [(3, "Theirs"), (2, "Their sword")] {
        rename(&mut theirs, number, name);
    }
    crash(mine, &journals);
    theirs.save(&file, &Catalog::default()).unwrap();
    let back = recovered(open(&file), &journals);
    assert_eq!([1, 2, 3].map(|number| back.record(id(number)).unwrap().name()), ["Mine", "My sword", "Theirs"]);
    let conflicts: Vec<_> = merge::conflicts(&back).iter().map(|(id, it)| merge::describe(&back, *id, it)).collect();
    assert_eq!(conflicts, [r#"conflict in "My sword", name: ours is "My sword", theirs is "Their sword""#]);
}

#[test]
fn a_crash_just_after_a_save_brings_back_nothing_older() {
    let (folder, root) = with_samples();
    let file = root.join(DOCUMENTS[0]);
    let journals = folder.path().join("journals");
    let mut document = open(&file);
    rename(&mut document, 1, "Draft");
    journal(&mut document, &journals);
    rename(&mut document, 1, "Final");
    document.save(&file, &Catalog::default()).unwrap();
    document.abandon_journal();
    assert!(!recovered(open(&file), &journals).is_dirty());
}

#[test]
fn a_document_whose_file_is_gone_comes_back_whole() {
    let (folder, root) = with_samples();
    let file = root.join(DOCUMENTS[0]);
    let journals = folder.path().join("journals");
    let mut document = open(&file);
    rename(&mut document, 1, "Unsaved");
    journal(&mut document, &journals);
    document.is_orphaned = true;
    assert!(document.needs_journal());
    let text = document.to_ron();
    let blank = engine_core::document::Document::new(document.format().clone());
    crash(document, &journals);
    assert_eq!(recovered(OpenDocument::begun(file, blank), &journals).to_ron(), text);
}

#[test]
fn the_journal_grows_with_the_edit_and_not_with_the_level() {
    let written = |entities: u32| {
        let folder = tempfile::tempdir().unwrap();
        let mut document = level(&[]);
        for number in 1..=entities {
            document.replace(id(number), Some(Record::default().with_name("Stone")));
        }
        let mut document = open(&fixtures::write(folder.path(), "a.level.ron", document.to_ron()));
        rename(&mut document, 1, "Rock");
        crash(document, &folder.path().join("journals"));
        bytes_in(&folder.path().join("journals"))
    };
    assert_eq!(written(20_000), written(2));
}

#[test]
fn a_journal_that_cannot_be_written_says_so_and_catches_up_later() {
    let (folder, root) = with_samples();
    let file = root.join(DOCUMENTS[0]);
    let journals = fixtures::write(folder.path(), "journals", "in the way");
    let mut document = open(&file);
    rename(&mut document, 1, "Unsaved");
    let subject = Subject { kind: AssetKind::Level, path: None, asset: None, project: None };
    assert!(document.write_journal(&journals, subject).unwrap_err().message.contains("safe from a crash"));
    fs::remove_file(&journals).unwrap();
    let unsaved = crash(document, &journals);
    assert_eq!(contents(&recovered(open(&file), &journals)), unsaved);
}

#[test]
fn a_file_that_is_deleted_after_the_crash_comes_back_whole() {
    let (folder, root) = with_samples();
    let journals = folder.path().join("journals");
    for file in DOCUMENTS.map(|name| root.join(name)) {
        fs::write(&file, format!("// A note\n{}", fs::read_to_string(&file).unwrap())).unwrap();
        let mut document = open(&file);
        rename(&mut document, 1, "Unsaved");
        let text = document.to_ron();
        let blank = engine_core::document::Document::new(document.format().clone());
        crash(document, &journals);
        fs::remove_file(&file).unwrap();
        let back = recovered(OpenDocument::begun(file, blank), &journals);
        assert_eq!(back.to_ron(), text);
    }
    assert_eq!(fs::read_dir(&journals).unwrap().count(), 0);
}

#[test]
fn a_journal_that_was_removed_is_begun_again() {
    let (folder, root) = with_samples();
    let file = root.join(DOCUMENTS[0]);
    let journals = folder.path().join("journals");
    let mut document = open(&file);
    rename(&mut document, 1, "First");
    journal(&mut document, &journals);
    document.flush_journal().wait();
    fs::remove_dir_all(&journals).unwrap();
    rename(&mut document, 2, "Second");
    let unsaved = crash(document, &journals);
    assert_eq!(contents(&recovered(open(&file), &journals)), unsaved);
}

#[test]
fn a_journal_that_cannot_be_read_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("a.level.journal")).unwrap();
    let (leftovers, problems) = recovery::survey(folder.path(), AssetKind::Level);
    assert!(leftovers.is_empty() && problems[0].message.starts_with("cannot recover the unsaved work"));
}

#[test]
fn a_new_level_comes_back_with_its_own_sun_and_not_that_of_the_next_window() {
    let folder = tempfile::tempdir().unwrap();
    let new_level = || OpenDocument::untitled(AssetKind::Level.blank().unwrap());
    let mut document = new_level();
    let mut random = Rng::with_seed(2);
    for _ in 0..5 {
        edit(&mut document, &mut random);
        journal(&mut document, folder.path());
    }
    let unsaved = crash(document, folder.path());
    assert_eq!(contents(&recovered(new_level(), folder.path())), unsaved);
}
