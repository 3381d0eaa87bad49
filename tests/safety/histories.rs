//! Real git histories in which the declarations change too.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use authoring::project::Scanner;
use authoring::rename::Rename;
use authoring::{OpenDocument, merge};
use engine_core::assets::{Catalog, Sources};
use engine_core::declared::Property;
use engine_core::document::{Document, Side};
use engine_core::reflect::{Ron, Step, Value};
use fastrand::Rng;

use crate::common::{quintet, with_project};
use crate::git::git;
use crate::{id, open};

const LEVEL: &str = "hall.level.ron";
const COMPONENTS: &str = "game.components.ron";
const DOORS: [u32; 2] = [11, 12];
/// The records that declare a door's two numbers.
const FIELDS: [u32; 2] = [2, 3];

struct Repository {
    _folder: tempfile::TempDir,
    root: PathBuf,
}

impl Repository {
    /// It is on the branch `ours`, and `theirs` is at the same commit.
    fn new() -> Self {
        let folder = with_project();
        let root = folder.path().canonicalize().unwrap().join("game");
        let declarations = fixtures::level(&[
            (1, r#"name: "Door", Declaration: ()"#),
            (2, r#"name: "swing", parent: "@1", order: "a", Property: (default: 90.0)"#),
            (3, r#"name: "speed", parent: "@1", order: "b", Property: (default: 1.0)"#),
        ]);
        let declarations = declarations.replace("kind: Level", "kind: Components");
        fixtures::write(&root, COMPONENTS, declarations);
        let doors = [(11, r#"name: "Front", Door: (swing: 10.0)"#), (12, r#"name: "Back", Door: ()"#)];
        fixtures::write(&root, LEVEL, fixtures::level(&doors));
        git(folder.path(), "init -b ours").ok();
        quintet(&root, &["git-setup"]).ok();
        quintet(&root, &["scan"]).ok();
        let repository = Self { _folder: folder, root };
        repository.commit();
        repository.git("branch theirs");
        repository
    }

    #[track_caller]
    fn git(&self, line: &str) -> String {
        git(&self.root, line).ok().out.trim().to_owned()
    }

    fn commit(&self) {
        self.git("add -A");
        self.git("commit -q --allow-empty -m work");
    }

    fn on(&self, branch: &str, work: impl FnOnce(&Self)) {
        self.git(&format!("checkout -q {branch}"));
        work(self);
        self.commit();
    }

    fn edit(&self, name: &str, edit: impl FnOnce(&mut authoring::Transaction)) {
        let file = self.root.join(name);
        let mut document = open_with_faults(&file);
        document
            .transact("Edit", |tx| {
                edit(tx);
                Ok(())
            })
            .unwrap();
        document.save(&file, &Catalog::default()).unwrap();
    }

    /// As in a text editor.
    fn replace(&self, name: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.root.join(name)).unwrap();
        assert!(text.contains(old), "{old}");
        fs::write(self.root.join(name), text.replace(old, new)).unwrap();
    }

    /// The names of the component and of one field.
    fn names_of(&self, field: u32) -> [String; 2] {
        let declarations = open(&self.root.join(COMPONENTS));
        [1, field].map(|number| declarations.record(id(number)).unwrap().name().to_owned())
    }

    fn set(&self, door: u32, field: u32, value: f32) {
        let path = self.names_of(field).map(|name| Step::Field(name.into()));
        self.edit(LEVEL, |tx| tx.edit(id(door), &path, &|_| Value::Float(value)));
    }

    fn set_default(&self, field: u32, value: f32) {
        let default = Ron(format!("{value:?}").into());
        self.edit(COMPONENTS, |tx| tx.update(id(field), |it: &mut Property| it.default = default).unwrap());
    }

    /// As the Components panel does.
    fn rename(&self, number: u32, name: &str) {
        let mut scanner = Scanner::new(&self.root);
        let plan = Rename::plan(&scanner.repair().0, &self.root.join(COMPONENTS), id(number), name).unwrap();
        plan.operation.run(&mut scanner).unwrap();
    }

    fn value(&self, door: u32, field: u32) -> String {
        let level = open_with_faults(&self.root.join(LEVEL));
        level.format().field_ron(level.record(id(door)).unwrap(), &self.names_of(field).join(".")).0.to_string()
    }
}

fn open_with_faults(file: &Path) -> OpenDocument {
    let kind = engine_core::assets::AssetKind::of(file).unwrap();
    OpenDocument::open(file, &kind.format_in(&Sources::for_project(file).catalog).unwrap()).unwrap().0
}

/// Makes both branches, and brings them together in each way that git has. `check` is told whether that was clean.
fn for_each_way_of_merging(
    ours: impl Fn(&Repository),
    theirs: impl Fn(&Repository),
    check: impl Fn(&Repository, bool),
) {
    let repository = Repository::new();
    repository.on("ours", &ours);
    repository.on("theirs", &theirs);
    for (own, other) in [("ours", "theirs"), ("theirs", "ours")] {
        for command in ["merge --no-edit", "rebase", "cherry-pick"] {
            println!("on {own}: {command} {other}");
            repository.git(&format!("checkout -q --detach {own}"));
            let is_clean = git(&repository.root, &format!("{command} {other}")).status == 0;
            check(&repository, is_clean);
            git(&repository.root, "rebase --abort");
            repository.git("reset -q --hard");
        }
    }
}

fn assert_clean_with(repository: &Repository, is_clean: bool, swings: [&str; 2]) {
    assert!(is_clean);
    assert_eq!(DOORS.map(|door| repository.value(door, 2)), swings);
    assert_eq!(quintet(&repository.root, &["check", "--json"]).json(), fixtures::json!([]));
}

#[test]
fn a_value_that_equals_the_default_of_either_side_survives() {
    let change_default_and_set = |it: &Repository| {
        it.set_default(2, 45.0);
        it.set(11, 2, 90.0);
    };
    let touch_level = |it: &Repository| it.replace(LEVEL, "Back", "Rear");
    for_each_way_of_merging(touch_level, change_default_and_set, |it, is_clean| {
        assert_clean_with(it, is_clean, ["90.0", "45.0"])
    });
    // Git calls no driver here, since each file has changed on one side alone.
    for_each_way_of_merging(
        |it| it.set(11, 2, 90.0),
        |it| it.set_default(2, 45.0),
        |it, is_clean| assert_clean_with(it, is_clean, ["90.0", "45.0"]),
    );
    let change_default = |it: &Repository| {
        it.set_default(2, 45.0);
        touch_level(it);
    };
    let leave_out = |it: &Repository| it.replace(LEVEL, "swing: 10.0", "");
    for_each_way_of_merging(leave_out, change_default, |it, is_clean| {
        assert_clean_with(it, is_clean, ["90.0", "45.0"])
    });
}

#[test]
fn a_value_follows_a_rename_that_is_reverted() {
    let repository = Repository::new();
    repository.on("ours", |it| it.rename(2, "angle"));
    repository.on("ours", |it| it.replace(LEVEL, "Back", "Rear"));
    repository.git("revert --no-edit HEAD~");
    assert_clean_with(&repository, true, ["10.0", "90.0"]);
}

#[test]
fn a_former_name_is_not_given_to_another_field() {
    let repository = Repository::new();
    repository.rename(2, "angle");
    let index = Scanner::new(&repository.root).repair().0;
    let refusal = Rename::plan(&index, &repository.root.join(COMPONENTS), id(3), "swing").err().unwrap();
    assert!(refusal.message.starts_with("angle was named swing"), "{refusal}");
    repository.replace(COMPONENTS, "speed", "swing");
    assert!(quintet(&repository.root, &["check"]).out.contains("angle was named swing"));
}

#[test]
fn a_value_follows_a_rename_on_the_other_side() {
    let by_hand = |it: &Repository| {
        it.replace(COMPONENTS, "swing", "angle");
        it.replace(LEVEL, "swing", "angle");
    };
    let swap = |it: &Repository| {
        for (old, new) in [("swing", "spare"), ("speed", "swing"), ("spare", "speed")] {
            it.replace(COMPONENTS, old, new);
        }
        it.replace(LEVEL, "swing", "speed");
    };
    let renames: [&dyn Fn(&Repository); 4] = [&|it| it.rename(2, "angle"), &|it| it.rename(1, "Gate"), &by_hand, &swap];
    for rename in renames {
        for_each_way_of_merging(
            |it| it.set(12, 2, 30.0),
            rename,
            |it, is_clean| assert_clean_with(it, is_clean, ["10.0", "30.0"]),
        );
    }
}

#[test]
fn a_value_follows_a_rename_though_git_calls_no_driver() {
    for_each_way_of_merging(
        |it| it.set(12, 3, 7.0),
        |it| it.rename(3, "pace"),
        |it, is_clean| {
            assert_clean_with(it, is_clean, ["10.0", "90.0"]);
            assert_eq!((it.names_of(3)[1].as_str(), it.value(12, 3).as_str()), ("pace", "7.0"));
        },
    );
}

#[test]
fn a_value_for_a_field_that_the_other_side_removed_conflicts() {
    let remove = |it: &Repository| {
        it.edit(COMPONENTS, |tx| tx.remove(id(3)));
        it.replace(LEVEL, "Front", "Main");
    };
    let check = |it: &Repository, is_clean: bool| {
        let level = open_with_faults(&it.root.join(LEVEL));
        let [(_, conflict)] = &merge::conflicts(&level)[..] else { panic!("not one conflict") };
        assert!(!is_clean && conflict.field == "Door.speed");
        assert!([&conflict.mine, &conflict.theirs].iter().any(|value| &*value.0 == "7.0"));
    };
    for_each_way_of_merging(|it| it.set(12, 3, 7.0), remove, check);
}

#[test]
fn former_names_hold_for_variants_flags_and_overrides() {
    let (_folder, root) = crate::with_samples();
    let old = r#"Door: (speed: 5.0, lock: Code(digits: 12), layers: "Player | Enemy"),
        Prefab: (overrides: [(entity: "@2", field: "Door.lock", value: Code(digits: 34)), (entity: "@2", field: "Door.speed", value: 6.0)])"#;
    let mut new = old.to_owned();
    let mut scanner = Scanner::new(&root);
    for (number, was, name) in
        [(1, "Door", "Gate"), (2, "speed", "pace"), (6, "Code", "Pin"), (7, "digits", "key"), (9, "Player", "Hero")]
    {
        let plan = Rename::plan(&scanner.repair().0, &root.join(COMPONENTS), id(number), name).unwrap();
        plan.operation.run(&mut scanner).unwrap();
        new = new.replace(was, name);
    }
    let [old, new] = [old, &new].map(|fields| open(&fixtures::write(&root, LEVEL, fixtures::level(&[(1, fields)]))));
    assert_eq!(old.to_ron(), new.to_ron());
    assert!(new.to_ron().contains("Gate.pace"));
}

/// A door and one of its fields.
type Cell = (u32, u32);

/// What a commit is known to hold. Every value that is set is a new number, so a value names its edit.
#[derive(Clone, Default)]
struct ExpectedValues {
    commit: String,
    /// The values that have been overwritten, or turned down in a conflict.
    dropped: BTreeSet<String>,
    /// For each cell that has been set.
    values: std::collections::BTreeMap<Cell, String>,
}

fn cells() -> impl Iterator<Item = Cell> {
    DOORS.into_iter().flat_map(|door| FIELDS.map(|field| (door, field)))
}

fn settle_all(repository: &Repository, name: &str, side: Side) {
    repository.edit(name, |tx| {
        for (id, conflict) in merge::conflicts(tx.document()) {
            merge::settle(tx, id, &conflict, side).unwrap();
        }
    });
}

/// The value that a cell has, and those that its conflicts offer.
fn value_and_conflicts(repository: &Repository, level: &Document, (door, field): Cell) -> BTreeSet<String> {
    let path = repository.names_of(field).join(".");
    let conflicts = merge::conflicts(level).into_iter().filter(|(record, it)| *record == id(door) && it.field == path);
    conflicts.map(|(_, it)| it.theirs.0.to_string()).chain([repository.value(door, field)]).collect()
}

/// Returns how many merge bases there were.
fn merge_and_check(
    repository: &Repository,
    ours: &mut ExpectedValues,
    theirs: &ExpectedValues,
    random: &mut Rng,
) -> usize {
    let bases = repository.git(&format!("merge-base --all HEAD {}", theirs.commit)).lines().count();
    let status = git(&repository.root, &format!("merge --no-commit --no-ff {}", theirs.commit)).status;
    let level = open(&repository.root.join(LEVEL));
    let conflicts = merge::conflicts(&level).len() + merge::conflicts(&open(&repository.root.join(COMPONENTS))).len();
    assert_eq!(status == 0, conflicts == 0);
    for cell in cells() {
        let offered = value_and_conflicts(repository, &level, cell);
        for (own, other) in [(&*ours, theirs), (theirs, &*ours)] {
            let Some(value) = own.values.get(&cell) else { continue };
            let is_mutual = other.values.get(&cell).is_some_and(|it| own.dropped.contains(it));
            let is_superseded = other.dropped.contains(value) && !is_mutual;
            assert!(offered.contains(value) || is_superseded, "{value} of {cell:?} is not in {offered:?}");
        }
    }
    for name in [LEVEL, COMPONENTS] {
        settle_all(repository, name, if random.u8(..4) == 0 { Side::Theirs } else { Side::Mine });
    }
    ours.dropped.extend(theirs.dropped.iter().cloned());
    for cell in cells() {
        let candidates: Vec<_> = [&*ours, theirs].iter().filter_map(|side| side.values.get(&cell).cloned()).collect();
        if !candidates.is_empty() {
            let kept = repository.value(cell.0, cell.1);
            assert!(candidates.contains(&kept), "{kept} of {cell:?} is not in {candidates:?}");
            ours.dropped.extend(candidates);
            ours.dropped.remove(&kept);
            ours.values.insert(cell, kept);
        }
    }
    bases
}

fn make_an_edit(repository: &Repository, own: &mut ExpectedValues, number: u32, random: &mut Rng) {
    let field = random.choice(FIELDS).unwrap();
    let value = 100.0 + number as f32;
    match random.u8(..8) {
        0 => repository.rename(field, &format!("field{number}")),
        1 => repository.rename(1, &format!("Door{number}")),
        2 => {
            // A value that a door has, on this branch or on another, is the likeliest to be lost.
            repository.set_default(field, 100.0 + random.u32(..=number) as f32);
        }
        _ => {
            let cell = (random.choice(DOORS).unwrap(), field);
            repository.set(cell.0, cell.1, value);
            own.dropped.extend(own.values.insert(cell, format!("{value:?}")));
        }
    }
}

#[test]
fn every_edit_of_either_branch_is_in_the_result_or_in_a_conflict() {
    let mut criss_crosses = 0;
    for seed in 0..12 {
        println!("seed {seed}");
        let mut random = Rng::with_seed(seed);
        let repository = Repository::new();
        let mut branches = [ExpectedValues::default(), ExpectedValues::default()];
        let mut number = 0;
        for round in 0..5 {
            let before = branches.clone();
            for (side, name) in ["ours", "theirs"].into_iter().enumerate() {
                let own = &mut branches[side];
                repository.git(&format!("checkout -q {name}"));
                // Each takes what the other had before this round, so if both do, the history crosses.
                if round > 0 && random.u8(..4) > 0 {
                    criss_crosses += usize::from(merge_and_check(&repository, own, &before[1 - side], &mut random) > 1);
                    repository.commit();
                }
                for _ in 0..random.u8(..4) {
                    number += 1;
                    make_an_edit(&repository, own, number, &mut random);
                }
                repository.commit();
                own.commit = repository.git("rev-parse HEAD");
            }
        }
    }
    assert!(criss_crosses > 20, "{criss_crosses}");
}
