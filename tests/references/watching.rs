//! A window's watcher sees what the system does not report, and waits for git.

use std::fs;
use std::sync::Arc;
use std::time::{Duration, Instant};

use authoring::project::{Index, Watcher};

use crate::Project;

#[track_caller]
fn until(watcher: &Watcher, holds: impl Fn(&Index) -> bool) -> Arc<Index> {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        if let Some(index) = watcher.latest().filter(|index| holds(index)) {
            return index;
        }
        assert!(Instant::now() < deadline, "the change never showed");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
#[cfg(unix)]
fn a_change_that_no_event_reports_is_found() {
    let project = Project::new();
    project.write("../library/door.rhai", "// old");
    std::os::unix::fs::symlink("../library/door.rhai", project.at("door.rhai")).unwrap();
    project.scan();
    let watcher = Watcher::start(&project.at(""), || ());
    until(&watcher, |_| true);
    project.write("../library/door.rhai", "// newer");
    until(&watcher, |index| index.hash_of("door.rhai") == Some(engine_core::text::content_hash(b"// newer")));
}

#[test]
fn repairs_wait_for_git_wherever_it_keeps_its_lock() {
    // A worktree that is the project, one that holds it, and a submodule inside it.
    for (git_file, place) in [(".git", "../store"), ("../.git", "store"), ("art/.git", "../../store")] {
        let project = Project::new();
        project.write(git_file, format!("gitdir: {place}\n"));
        let watcher = Watcher::start(&project.at(""), || ());
        until(&watcher, |_| true);
        project.write("../store/index.lock", "");
        project.write("art/brick.png", fixtures::png([1; 4]));
        until(&watcher, |index| index.files.contains_key("art/brick.png"));
        // Several times the lull after which it would have repaired.
        std::thread::sleep(Duration::from_millis(1500));
        assert!(!project.at("art/brick.png.handle").exists(), "{git_file}");
        fs::remove_file(project.at("../store/index.lock")).unwrap();
        until(&watcher, |index| index.catalog.at("art/brick.png").is_some());
    }
}
