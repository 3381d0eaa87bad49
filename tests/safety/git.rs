//! Real branches, merged and compared through the registered drivers.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use authoring::merge;
use engine_core::document::Side;

use crate::common::{Ran, quintet, with_project};
use crate::{DOCUMENTS, contents, open, sample, with_samples};

fn git(folder: &Path, line: &str) -> Ran {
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
    ["add .", "commit -m base", "checkout -b theirs"].into_iter().for_each(|line| _ = git(&root, line).ok());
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

#[test]
fn a_side_that_cannot_be_read_is_named_and_ours_is_left_alone() {
    let (_folder, root) = repository();
    commit_changes(&root, |text, _| text[..300].to_owned());
    git(&root, "merge theirs")
        .fails_saying(&["game/yard.level.ron:", "in ours, the file is cut off; nothing was merged"]);
    assert_eq!(fs::read(root.join(DOCUMENTS[0])).unwrap().len(), 300);
}

#[test]
fn git_diff_speaks_of_entities_and_fields() {
    let (_folder, root) = repository();
    let said = git(&root, "diff ours theirs -- yard.level.ron").ok().out;
    assert_eq!(said, "game/yard.level.ron:\nchanged \"Spot\", Light.intensity: 40.0 → 50.0\n");
    git(&root, "rm lamp.level.ron").ok();
    assert!(git(&root, "diff --cached").ok().out.ends_with("removed \"Bulb\" under \"Post\"\nremoved \"Post\"\n"));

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
    (0..2).for_each(|_| _ = quintet(&root, &["git-setup"]).ok());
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
