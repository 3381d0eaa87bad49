//! Import settings that two branches have changed, merged through the registered driver.

use std::fs;
use std::path::{Path, PathBuf};

use engine_core::assets::HandleFile;
use engine_core::model::ModelSettings;

use crate::common::{Ran, quintet, with_project};
use crate::git::git;

const HANDLE: &str = "crate.obj.handle";

fn commit_settings(root: &Path, settings: &str) {
    let id = HandleFile::of(&root.join("crate.obj")).unwrap().id;
    let text = format!(
        "(\n    id: \"{id}\",\n    path: \"crate.obj\",\n    kind: Model,\n    settings: Some(({settings})),\n)\n"
    );
    fs::write(root.join(HANDLE), text).unwrap();
    git(root, "add .").ok();
    git(root, "commit -m change").ok();
}

fn merged([base, ours, theirs]: [&str; 3]) -> (tempfile::TempDir, PathBuf, Ran) {
    let folder = with_project();
    let root = folder.path().join("game");
    fs::write(root.join("crate.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    quintet(&root, &["scan"]).ok();
    git(&root, "init -b ours").ok();
    quintet(&root, &["git-setup"]).ok();
    commit_settings(&root, base);
    git(&root, "checkout -b theirs").ok();
    commit_settings(&root, theirs);
    git(&root, "checkout ours").ok();
    commit_settings(&root, ours);
    let ran = git(&root, "merge theirs -m merge");
    (folder, root, ran)
}

fn settings_of(text: &str) -> ModelSettings {
    let handle =
        format!("(id: \"6f1c0a52-93d2-4c41-8b7e-1f0e5d3c2a19\", path: \"\", kind: Model, settings: Some(({text})))");
    let settings = engine_core::text::parse_ron::<HandleFile>(handle.as_bytes(), "handle".as_ref()).unwrap().settings();
    assert_ne!(settings, ModelSettings::default());
    settings
}

#[test]
fn different_clip_edits_and_corrections_are_all_kept() {
    let cases = [
        [
            "scale: 2.0",
            r#"scale: 2.0, clip_edits: [(clip: "Walk", mirror: true)], rig: (bones: [(bone: Head, joint: "top")])"#,
            r#"scale: 3.0, clip_edits: [(clip: "Run", close_loop: true)], rig: (bones: [(bone: Neck, joint: "n")])"#,
            r#"scale: 3.0, clip_edits: [(clip: "Run", close_loop: true), (clip: "Walk", mirror: true)],
               rig: (bones: [(bone: Neck, joint: "n"), (bone: Head, joint: "top")])"#,
        ],
        [
            "",
            r#"clip_edits: [(clip: "Walk", mirror: true)]"#,
            r#"clip_edits: [(clip: "Walk", close_loop: true)]"#,
            r#"clip_edits: [(clip: "Walk", mirror: true, close_loop: true)]"#,
        ],
        [
            r#"cuts: [(clip: "M", name: "Z", end: 1.0), (clip: "M", name: "B"), (clip: "M", name: "A")]"#,
            r#"cuts: [(clip: "M", name: "Z", end: 2.0), (clip: "M", name: "A")]"#,
            r#"cuts: [(clip: "M", name: "Z", end: 1.0), (clip: "M", name: "Y"), (clip: "M", name: "B"), (clip: "M", name: "A")]"#,
            r#"cuts: [(clip: "M", name: "Z", end: 2.0), (clip: "M", name: "Y"), (clip: "M", name: "A")]"#,
        ],
    ];
    for [base, ours, theirs, both] in cases {
        let (_folder, root, ran) = merged([base, ours, theirs]);
        ran.ok();
        assert_eq!(HandleFile::of(&root.join("crate.obj")).unwrap().settings::<ModelSettings>(), settings_of(both));
    }
}

#[test]
fn a_clash_is_named_and_either_choice_keeps_the_other_changes() {
    let (_folder, root, ran) = merged([
        r#"cuts: [(clip: "M", name: "A")]"#,
        r#"scale: 2.0, z_is_up: true"#,
        r#"scale: 3.0, cuts: [(clip: "M", name: "A", end: 1.0)], clip_edits: [(clip: "A", mirror: true)]"#,
    ]);
    ran.fails_saying(&["conflict in settings.scale", r#"conflict in settings.cuts."M" as "A""#]);
    let text = fs::read_to_string(root.join(HANDLE)).unwrap();
    let (ours, theirs) = text.split_once("=======").unwrap();
    assert!(ours.contains("scale: 2.0") && !ours.contains("cuts"), "{text}");
    assert!(theirs.contains("scale: 3.0") && theirs.contains("end: 1.0"), "{text}");
    for side in [ours, theirs] {
        assert!(side.contains("z_is_up: true") && side.contains("mirror: true"), "{text}");
    }
}
