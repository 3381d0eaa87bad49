//! A running game follows the targets of linked assets.
#![cfg(unix)]

use crate::Project;
use crate::live::{until, watching};

fn script(height: u32) -> String {
    format!("fn start() {{ this.entity.position.y = {height}; }}")
}

#[test]
fn an_edit_to_a_linked_scripts_target_shows_wherever_that_lies() {
    let project = Project::new();
    let outside = tempfile::tempdir().unwrap();
    let targets =
        [project.root().join("real.rhai"), project.root().join(".hidden.rhai"), outside.path().join("a.rhai")];
    let link = project.asset("me.rhai", 60, "");
    project.level(&[(1, r#"name: "Me", Script: (script: "@60")"#)]);
    for target in targets {
        std::fs::write(&target, script(1)).unwrap();
        std::fs::remove_file(&link).unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        let play = &mut watching(&project);
        until(play, |it| it.position("Me").y == 1.0);
        std::fs::write(&target, script(20)).unwrap();
        until(play, |it| it.position("Me").y == 20.0);
    }
}
