//! Real branches, merged and compared through the registered drivers.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use authoring::merge;
use engine_core::document::Side;

use crate::common::{Ran, quintet, with_project};
use crate::{DOCUMENTS, contents, open, sample, with_samples};

pub fn git(folder: &Path, line: &str) -> Ran {
    let mut command = Command::new("git");
    command.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "PATH")).env("GIT_CONFIG_NOSYSTEM", "1");
    command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(line.split(' '));
    let output = command.current_dir(folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

/// For each of [`DOCUMENTS`], two lines that follow each other, which git alone cannot merge, and new values for them.
const LINES: [[(&str, &str); 2]; 4] = [
    [("intensity: 40.0", "intensity: 50.0"), ("color: (1.0, 0.5, 0.25)", "color: (0.0, 0.5, 0.25)")],
    [("uv_rotation: 90.0", "uv_rotation: 45.0"), ("uv_set: Second", "uv_set: First")],
    [("fade: 0.1", "fade: 0.5"), ("curve: EaseIn", "curve: Linear")],
    [("advance: 6.0", "advance: 8.0"), ("offset: (0.5, 1.0)", "offset: (1.5, 1.0)")],
];

fn commit_changes(root: &Path, change: impl Fn(&str, [(&str, &str); 2]) -> String) {
    for (name, lines) in DOCUMENTS.into_iter().zip(LINES) {
        fs::write(root.join(name), change(&fs::read_to_string(root.join(name)).unwrap(), lines)).unwrap();
    }
    git(root, "commit -am change").ok();
}

/// The project is a folder of the repository. The first line has been changed on the branch `theirs`.
fn repository() -> (tempfile::TempDir, PathBuf) {
    let (folder, root) = with_samples();
    git(folder.path(), "init -b ours").ok();
    quintet(&root, &["git-setup"]).ok();
    for line in ["add .", "commit -m base", "checkout -b theirs"] {
        git(&root, line).ok();
    }
    commit_changes(&root, |text, [(old, new), _]| text.replace(old, new));
    git(&root, "checkout ours").ok();
    (folder, root)
}

#[test]
fn neighbouring_fields_merge_and_rebase_cleanly() {
    for line in ["merge theirs -m merge", "rebase theirs"] {
        let (_folder, root) = repository();
        commit_changes(&root, |text, [_, (old, new)]| text.replace(old, new));
        git(&root, line).ok();
        for (name, lines) in DOCUMENTS.into_iter().zip(LINES) {
            let both = lines
                .into_iter()
                .fold(fs::read_to_string(sample(name)).unwrap(), |text, (old, new)| text.replace(old, new));
            assert_eq!(fs::read_to_string(root.join(name)).unwrap(), both);
        }
        quintet(&root, &["check"]).ok();
        assert_eq!(git(&root, "status --short").out, "");
    }
}

#[test]
fn a_conflict_is_named_and_leaves_a_file_with_both_sides() {
    let (_folder, root) = repository();
    commit_changes(&root, |text, [(old, _), _]| text.replace(old, &format!("{old}1")));
    git(&root, "merge theirs").fails_saying(&[
        r#"game/yard.level.ron: conflict in "Spot", Light.intensity: ours is 40.01, theirs is 50.0"#,
        "conflict in the material, Material.uv_rotation: ours is 90.01, theirs is 45.0",
        "conflict in transition Move → Jump, Transition.fade: ours is 0.11, theirs is 0.5",
        "conflict in glyph A, Glyph.advance: ours is 6.01, theirs is 8.0",
    ]);
    let checked = quintet(&root, &["check"]);
    assert_eq!((checked.status, checked.out.matches("conflict in").count()), (1, 4));
    for name in DOCUMENTS {
        let mut document = open(&root.join(name));
        let [(id, conflict)] = &merge::conflicts(&document)[..] else { panic!("{name} has not one conflict") };
        document.transact("Settle", |tx| merge::settle(tx, *id, conflict, Side::Theirs)).unwrap();
        git(&root, &format!("checkout --theirs {name}")).ok();
        assert_eq!(contents(&document), contents(&open(&root.join(name))));
    }
}

/// Both sides are there whole, between markers, and `check` says so.
#[track_caller]
fn assert_marked(root: &Path) {
    let text = fs::read_to_string(root.join(DOCUMENTS[0])).unwrap();
    assert!(text.starts_with("<<<<<<< ours\n") && text.ends_with(">>>>>>> theirs\n"));
    for branch in ["ours", "theirs"] {
        assert!(text.contains(&git(root, &format!("show {branch}:./{}", DOCUMENTS[0])).ok().out));
    }
    let checked = quintet(root, &["check"]);
    assert!(checked.status == 1 && checked.out.contains("yard.level.ron:1: the file holds git conflict markers"));
}

#[test]
fn a_side_that_cannot_be_merged_is_named_and_leaves_a_mark() {
    type Change = fn(&str) -> String;
    let changes: [(Change, &str); 3] = [
        (|text| text[..300].to_owned(), "in ours, the file is cut off; nothing was merged"),
        (|text| text.replace("version: 1", "version: 99"), "in ours, it is from a newer Quintet"),
        (|_| String::new(), "in ours, the file is empty"),
    ];
    for (change, cause) in changes {
        let (_folder, root) = repository();
        commit_changes(&root, |text, _| change(text));
        git(&root, "merge theirs").fails_saying(&["game/yard.level.ron:", cause]);
        assert_marked(&root);
    }
}

fn driver(root: &Path) -> String {
    git(root, "config merge.quintet.driver").ok().out.trim_end().to_owned()
}

fn set_driver(root: &Path, line: &str) {
    assert!(
        Command::new("git")
            .args(["config", "merge.quintet.driver", line])
            .current_dir(root)
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn a_driver_that_has_been_moved_leaves_a_mark() {
    let (_folder, root) = repository();
    set_driver(&root, &driver(&root).replacen("' merge", "-gone' merge", 1));
    commit_changes(&root, |text, [_, (old, new)]| text.replace(old, new));
    assert_eq!(git(&root, "merge theirs").status, 1);
    assert_marked(&root);
}

#[test]
fn a_clone_that_was_set_up_earlier_gets_the_new_driver_and_merges_any_name() {
    let (folder, root) = repository();
    let current = driver(&root);
    let earlier = format!("'{}' merge %O %A %B --path %P", env!("CARGO_BIN_EXE_quintet"));
    set_driver(&root, &earlier);
    assert!(quintet(&root, &["check", "--json"]).out.contains("merge driver is from an earlier Quintet"));
    assert!(quintet(&root, &["scan"]).ok().out.contains("merge driver"));
    assert_eq!(driver(&root), current);

    let top = folder.path();
    fs::copy(root.join(".gitattributes"), top.join(".gitattributes")).unwrap();
    let commit = |fields: &str| {
        fixtures::write(top, "-x.level.ron", fixtures::level(&[(1, fields)]));
        git(top, "add -A").ok();
        git(top, "commit -m work").ok();
    };
    commit(r#"name: "Cart""#);
    for (branch, line) in [("one", earlier), ("two", current.clone())] {
        git(top, &format!("checkout -b {branch} ours")).ok();
        commit(r#"name: "Cart", Mesh: ()"#);
        git(top, "checkout --detach ours").ok();
        commit(r#"name: "Wagon""#);
        set_driver(&root, &line);
        git(top, &format!("merge --no-edit {branch}")).ok();
        assert_eq!(
            contents(&open(&top.join("-x.level.ron"))),
            contents(&crate::level(&[(1, r#"name: "Wagon", Mesh: ()"#)]))
        );
        assert_eq!(driver(&root), current);
    }
}

#[test]
fn what_git_diff_writes_to_a_file_can_be_applied() {
    let (folder, root) = repository();
    let top = folder.path();
    let text = fs::read_to_string(root.join(DOCUMENTS[0])).unwrap();
    fs::remove_file(root.join(DOCUMENTS[0])).unwrap();
    fixtures::write(&root, "the \"ö\" yard.level.ron", text.replace("\"Spot\"", "\"Spot\\n@@ -1 +1 @@\""));
    fixtures::write(&root, "new.level.ron", fixtures::level(&[(1, "")]).trim_end());
    fs::rename(root.join("lamp.level.ron"), root.join("post.level.ron")).unwrap();
    fs::remove_file(root.join("plain.material.ron")).unwrap();
    fs::write(
        root.join(DOCUMENTS[1]),
        format!("// Only a comment\n{}", fs::read_to_string(sample(DOCUMENTS[1])).unwrap()),
    )
    .unwrap();
    fs::write(root.join("door.rhai"), "// Changed\n").unwrap();
    git(top, "add -A").ok();
    let wanted = git(top, "write-tree").ok().out;
    let patch = git(top, "diff HEAD").ok().out;
    git(top, "reset --hard").ok();
    fs::write(top.join(".git/work.patch"), patch).unwrap();
    git(top, "apply --index .git/work.patch").ok();
    assert_eq!(git(top, "write-tree").ok().out, wanted);
}

#[test]
fn revisions_follow_a_file_through_its_renames() {
    let (_folder, root) = repository();
    let first = fs::read(root.join(DOCUMENTS[0])).unwrap();
    quintet(&root, &["move", DOCUMENTS[0], "garden.level.ron"]).ok();
    fixtures::write(&root, "garden.level.ron", fixtures::level(&[(1, r#"name: "All new""#)]));
    git(&root, "add -A").ok();
    git(&root, "commit -m rewritten").ok();
    quintet(&root, &["move", "garden.level.ron", "levels/park.level.ron"]).ok();
    let file = root.join("levels/park.level.ron");
    let revisions = authoring::git::revisions(&file).unwrap();
    let at = |wanted: &str| {
        let [hash, ..] = revisions.iter().find(|[_, subject, _]| subject == wanted).unwrap();
        authoring::git::contents(&file, hash).unwrap()
    };
    assert!(revisions.len() == 3 && at("base") == first && at("rewritten") == fs::read(&file).unwrap());
}

#[test]
fn git_diff_speaks_of_entities_and_fields() {
    let (_folder, root) = repository();
    let said = git(&root, "diff ours theirs -- yard.level.ron").ok().out;
    let words = |said: String| said.split("diff --git").next().unwrap().to_owned();
    assert_eq!(words(said), "game/yard.level.ron:\nchanged \"Spot\", Light.intensity: 40.0 → 50.0\n");
    git(&root, "rm lamp.level.ron").ok();
    assert!(
        words(git(&root, "diff --cached").ok().out).ends_with("removed \"Bulb\" under \"Post\"\nremoved \"Post\"\n")
    );

    let file = root.join(DOCUMENTS[0]);
    let revisions = authoring::git::revisions(&file).unwrap();
    let [base, ..] = revisions.iter().find(|[_, subject, _]| subject == "base").unwrap();
    assert_eq!((revisions.len(), authoring::git::contents(&file, base).unwrap()), (2, fs::read(&file).unwrap()));
}

#[test]
fn a_new_project_has_rules_for_git_and_setting_up_twice_changes_nothing() {
    let folder = with_project();
    let root = folder.path().join("game");
    let rules = || [".gitattributes", ".gitignore"].map(|name| fs::read_to_string(root.join(name)).unwrap());
    let before = rules();
    assert!(
        before[0].contains("*.font.ron text=auto eol=lf merge=quintet diff=quintet") && before[1].contains(".quintet/")
    );
    git(&root, "init").ok();
    for _ in 0..2 {
        quintet(&root, &["git-setup"]).ok();
    }
    assert_eq!(rules(), before);
}

#[test]
fn the_commands_work_on_nameless_files_outside_any_project() {
    let folder = tempfile::tempdir().unwrap();
    for (name, fields) in
        [("base", r#"name: "Cart""#), ("ours", r#"name: "Wagon""#), ("theirs", r#"name: "Cart", Mesh: ()"#)]
    {
        fixtures::write(folder.path(), name, fixtures::level(&[(1, fields)]));
    }
    quintet(folder.path(), &["merge", "base", "ours", "theirs", "-o", "out"]).ok();
    let said = quintet(folder.path(), &["diff", "base", "out"]).ok().out;
    assert_eq!(said, "changed \"Wagon\", name: \"Cart\" → \"Wagon\"\nchanged \"Wagon\", Mesh: none → ()\n");
    fixtures::write(folder.path(), "theirs", "");
    quintet(folder.path(), &["merge", "base", "ours", "theirs"]).fails_saying(&["theirs: the file is empty"]);
}
