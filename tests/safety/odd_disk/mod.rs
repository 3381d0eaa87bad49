//! Saving and recovery on disks that refuse `chmod`, syncing, locks and hard links.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use engine_core::assets::Catalog;

use crate::{DOCUMENTS, id, open, rename, with_samples};

const DISK: &str = "QUINTET_TEST_DISK";

static MOCK: LazyLock<PathBuf> = LazyLock::new(|| {
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join("odd_disk.so");
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/safety/odd_disk/mock.rs");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "-o"]).arg(&library).arg(source);
    assert!(rustc.status().unwrap().success());
    library
});

/// Runs other tests of this program with the mock preloaded.
fn run_on(disk: &str, tests: &[&str]) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    // A program that one test starts would count, for a moment, as a holder of another's journal.
    command.arg("--test-threads=1");
    let output = command.args(tests).env("LD_PRELOAD", &*MOCK).env(DISK, disk).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && !said.contains("ok. 0 passed"), "on {disk}: {said}");
}

#[test]
fn work_is_saved_and_recovered_on_a_share() {
    for disk in ["nfs", "no locks"] {
        run_on(disk, &["recovery::", "a_private_file_stays_private", "a_batch_that_fails", "earlier_outputs_are"]);
    }
}

#[test]
fn a_private_file_stays_private() {
    let (_folder, root) = with_samples();
    let file = root.join(DOCUMENTS[0]);
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o600)).unwrap();
    let mut document = open(&file);
    rename(&mut document, 1, "Saved");
    document.save(&file, &Catalog::default()).unwrap();
    assert_eq!(open(&file).record(id(1)).unwrap().name(), "Saved");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_disk_that_fails_to_sync_keeps_the_old_file() {
    if std::env::var_os(DISK).is_none() {
        return run_on("failing", &["a_disk_that_fails_to_sync"]);
    }
    let (_folder, root) = with_samples();
    let file = root.join(DOCUMENTS[0]);
    let before = std::fs::read(&file).unwrap();
    let mut document = open(&file);
    rename(&mut document, 1, "Unsaved");
    assert!(document.save(&file, &Catalog::default()).unwrap_err().to_string().contains("input/output error"));
    assert!(document.is_dirty() && std::fs::read(&file).unwrap() == before);
}
