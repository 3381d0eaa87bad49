use std::fs;
use std::path::Path;

use authoring::project::Scanner;
use authoring::rename::Rename;
use engine_core::assets::{Catalog, files_under};
use engine_core::text::content_hash;

use crate::common::quintet;
use crate::{DOCUMENTS, id, open, rename, with_samples};

pub fn set_read_only(file: &Path, is_read_only: bool) {
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(is_read_only);
    fs::set_permissions(file, permissions).unwrap();
}

fn all_bytes(root: &Path) -> Vec<Vec<u8>> {
    files_under(root).map(|file| fs::read(file).unwrap()).collect()
}

/// A limit on the size of files makes writes stop part of the way, as a full disk does, and needs no privilege.
#[test]
#[cfg(unix)]
fn a_save_that_runs_out_of_room_leaves_the_old_file_and_the_work() {
    const ROOT: &str = "QUINTET_TEST_FULL";
    if let Some(root) = std::env::var_os(ROOT) {
        for file in DOCUMENTS.map(|name| Path::new(&root).join(name)) {
            let mut document = open(&file);
            rename(&mut document, 1, "Unsaved");
            let message = document.save(&file, &Catalog::default()).unwrap_err().to_string();
            assert!(message.starts_with(&format!("{}: cannot write: ", file.display())), "{message}");
            assert!(document.is_dirty() && document.record(id(1)).unwrap().name() == "Unsaved");
        }
        return;
    }
    let (_folder, root) = with_samples();
    let before = (all_bytes(&root), fs::read_dir(&root).unwrap().count());
    let mut child = std::process::Command::new("sh");
    child
        .args(["-c", r#"trap "" XFSZ; ulimit -f 1; exec "$0" runs_out_of_room"#])
        .arg(std::env::current_exe().unwrap());
    let output = String::from_utf8(child.env(ROOT, &root).output().unwrap().stdout).unwrap();
    assert!(output.contains("ok. 1 passed"), "{output}");
    assert!((all_bytes(&root), fs::read_dir(&root).unwrap().count()) == before);
}

#[test]
fn a_read_only_file_is_named_and_can_be_saved_once_it_is_not() {
    let (_folder, root) = with_samples();
    for file in DOCUMENTS.map(|name| root.join(name)) {
        let mut document = open(&file);
        rename(&mut document, 1, "Unsaved");
        set_read_only(&file, true);
        let message = document.save(&file, &Catalog::default()).unwrap_err().to_string();
        assert_eq!(message, format!("{}: cannot write: the file is read-only", file.display()));
        set_read_only(&file, false);
        document.save(&file, &Catalog::default()).unwrap();
        assert_eq!(open(&file).record(id(1)).unwrap().name(), "Unsaved");
    }
}

#[test]
fn of_two_saves_at_once_only_one_is_written() {
    let (_folder, root) = with_samples();
    let file = root.join(DOCUMENTS[0]);
    for round in 0..20 {
        let jobs = ["A", "B"].map(|window| {
            let mut document = open(&file);
            rename(&mut document, 1, &format!("{window}{round}"));
            document.prepare_save(&file, &Catalog::default())
        });
        let were_saved = jobs.map(|job| std::thread::spawn(|| job.run().is_ok())).map(|it| it.join().unwrap());
        assert_ne!(were_saved[0], were_saved[1]);
    }
}

#[test]
fn an_operation_that_meets_a_read_only_file_is_taken_back() {
    let (_folder, root) = with_samples();
    let mut scanner = Scanner::new(&root);
    let components = root.join("game.components.ron");
    let operation = Rename::plan(&scanner.repair().0, &components, id(2), "pace").unwrap().operation;
    let before = all_bytes(&root);
    set_read_only(&components, true);
    assert_eq!(operation.run(&mut scanner).unwrap_err().path, components);
    assert!(all_bytes(&root) == before);
}

/// Leaves a note as an operation does that was killed before it wrote `new` to each of `files`.
fn leave_unfinished_operation(root: &Path, files: &[&str], new: &str) {
    let note = |(number, file): (usize, &&str)| {
        fixtures::write(root, &format!(".quintet/pending/{number}"), new);
        fixtures::json!({ "Rewrite": [file, content_hash(&fs::read(root.join(file)).unwrap())] })
    };
    let notes: fixtures::Value = files.iter().enumerate().map(note).collect();
    fixtures::write(root, ".quintet/pending/steps.json", notes.to_string());
}

#[test]
fn an_operation_that_cannot_be_finished_yet_is_kept_for_later() {
    let (_folder, root) = with_samples();
    leave_unfinished_operation(&root, &["door.rhai"], "// new");
    set_read_only(&root.join("door.rhai"), true);
    quintet(&root, &["scan"]).fails_saying(&["door.rhai", "read-only", "unfinished"]);
    set_read_only(&root.join("door.rhai"), false);
    assert!(quintet(&root, &["scan"]).ok().out.contains("finished an operation"));
    assert_eq!(fs::read(root.join("door.rhai")).unwrap(), b"// new");
}

#[test]
#[cfg(unix)]
fn bookkeeping_that_came_with_a_project_reaches_neither_git_nor_anything_outside() {
    let (folder, root) = with_samples();
    let files = [fixtures::write(&root, ".git/config", "old"), fixtures::write(folder.path(), "outside/file", "old")];
    std::os::unix::fs::symlink("../outside", root.join("link")).unwrap();
    std::os::unix::fs::symlink(".git", root.join("inner")).unwrap();
    leave_unfinished_operation(&root, &[".git/config", "inner/config", "../outside/file", "link/file"], "new");
    for name in ["lock", "index-1.json"] {
        std::os::unix::fs::symlink(&files[1], root.join(".quintet").join(name)).unwrap();
    }
    quintet(&root, &["scan"]).ok();
    assert_eq!(files.map(|file| fs::read(file).unwrap()), [b"old"; 2]);
}

#[test]
fn a_font_that_cannot_be_written_keeps_its_pages() {
    let folder = crate::common::with_project();
    let root = folder.path().canonicalize().unwrap().join("game");
    fixtures::write(&root, "a.ttf", fixtures::typeface());
    quintet(&root, &["font", "bake", "a.ttf", "--size", "16", "-o", "a.font.ron"]).ok();
    let before = all_bytes(&root);
    set_read_only(&root.join("a.font.ron"), true);
    quintet(&root, &["font", "bake", "a.ttf", "--size", "24", "-o", "a.font.ron"]).fails_saying(&["read-only"]);
    assert!(all_bytes(&root) == before);
}
