use authoring::{OpenDocument, diff, merge};
use engine_core::assets::Catalog;
use engine_core::document::{Conflicts, Document, Side};
use engine_core::level::{Hierarchy, Prefab};
use fastrand::Rng;

use crate::edits::edited;
use crate::{DOCUMENTS, contents, id, level, open, rename, sample, with_samples};

/// A base and two versions of it, for each kind and many seeds.
fn for_random_versions(check: impl Fn(&Document, &Document, &Document)) {
    for base in DOCUMENTS.map(|name| open(&sample(name)).stored()) {
        for seed in 0..300 {
            println!("{:?}, seed {seed}", base.format().kind());
            let mut random = Rng::with_seed(seed);
            let base = edited(&base, random.usize(..5), &mut random);
            let [ours, theirs] = [(); 2].map(|()| edited(&base, random.usize(1..12), &mut random));
            check(&base, &ours, &theirs);
        }
    }
}

fn reread(document: &Document) -> Document {
    let loaded = Document::parse(document.to_ron().as_bytes(), "a.ron".as_ref(), document.format()).unwrap();
    assert_eq!(loaded.problems, []);
    loaded.document
}

pub fn settled(merged: &Document, side: Side) -> Document {
    let mut open = OpenDocument::untitled(reread(merged));
    let all = merge::conflicts(merged);
    open.transact("Settle", |tx| all.iter().try_for_each(|(id, it)| merge::settle(tx, *id, it, side))).unwrap();
    assert_eq!(merge::conflicts(&open), []);
    open.stored()
}

/// The merged document and its conflicts in words.
fn merged(base: &[(u32, &str)], ours: &[(u32, &str)], theirs: &[(u32, &str)]) -> (Document, Vec<String>) {
    let (merged, conflicts) = merge::merge(&level(base), &level(ours), &level(theirs));
    let said = conflicts.iter().map(|(id, it)| merge::describe(&merged, *id, it)).collect();
    (merged, said)
}

#[test]
fn what_is_saved_reads_back_the_same_and_saves_the_same_bytes() {
    for_random_versions(|base, ours, theirs| {
        for document in [ours, &merge::merge(base, ours, theirs).0] {
            let read = reread(document);
            assert_eq!((diff::diff(document, &read), read.to_ron()), (Vec::new(), document.to_ron()));
        }
    });
}

#[test]
fn an_unchanged_or_identical_side_gives_the_other() {
    for_random_versions(|base, ours, _| {
        for (one, other) in [(ours, base), (base, ours), (ours, ours)] {
            let (merged, conflicts) = merge::merge(base, one, other);
            assert_eq!((merged.to_ron(), conflicts), (ours.to_ron(), Vec::new()));
        }
    });
}

#[test]
fn a_clean_merge_is_the_same_whoever_makes_it() {
    for_random_versions(|base, ours, theirs| {
        let [(mut one, conflicts), (mut other, others)] =
            [[ours, theirs], [theirs, ours]].map(|[a, b]| merge::merge(base, a, b));
        assert_eq!(conflicts.is_empty(), others.is_empty());
        // Of two places among the same siblings, ours is taken.
        for version in [&mut one, &mut other] {
            version.map_records(|record| record.with("order", None));
        }
        assert!(!conflicts.is_empty() || contents(&one) == contents(&other));
    });
}

#[test]
fn every_change_of_either_side_is_merged_or_offered() {
    for_random_versions(|base, ours, theirs| {
        let merged = merge::merge(base, ours, theirs).0;
        let format = base.format();
        for (id, record) in ours.records().chain(theirs.records()).filter(|(id, it)| base.record(*id) != Some(it)) {
            let old = base.record(id).cloned().unwrap_or_default();
            let new = merged.record(id).unwrap();
            let offered = new.component::<Conflicts>().unwrap_or_default().0;
            for field in format.differing_fields(&old, record).iter().filter(|field| *field != "order") {
                let value = format.field_ron(record, field);
                let is_offered = offered.iter().any(|it| it.field == *field && it.theirs == value);
                assert!(format.field_ron(new, field) == value || is_offered, "{id} {field}");
            }
        }
    });
}

#[test]
fn any_choice_leaves_a_tree_with_every_record_that_both_sides_have() {
    for_random_versions(|base, ours, theirs| {
        let merged = merge::merge(base, ours, theirs).0;
        for document in [settled(&merged, Side::Mine), settled(&merged, Side::Theirs), merged] {
            assert_eq!(Hierarchy::new(&document).strays().collect::<Vec<_>>(), []);
            for id in ours.ids().filter(|id| theirs.record(*id).is_some()) {
                assert!(document.record(id).is_some(), "{id}");
            }
        }
    });
}

const CART: (u32, &str) = (1, r#"name: "Cart", Transform: ()"#);
const LOAD: (u32, &str) = (2, r#"name: "Load", parent: "@1""#);
const WELL: (u32, &str) = (3, r#"name: "Well""#);

#[test]
fn adding_under_one_parent_and_moving_what_the_other_renames_are_clean() {
    let [hay, logs] =
        [(4, r#"name: "Hay", parent: "@1", order: "V""#), (5, r#"name: "Logs", parent: "@1", order: "V""#)];
    let moved = (1, r#"name: "Cart", parent: "@3", Transform: (position: (1, 0, 0))"#);
    let (merged, said) =
        merged(&[CART, WELL], &[moved, WELL, hay], &[(1, r#"name: "Wagon", Transform: ()"#), WELL, logs]);
    let both = level(&[(1, &moved.1.replace("Cart", "Wagon")), WELL, hay, logs]);
    assert_eq!((contents(&merged), said), (contents(&both), Vec::new()));
}

#[test]
fn two_values_for_one_field_conflict_even_in_a_component_that_nothing_declares() {
    let door = |fields: &str| format!(r#"name: "Door", Lock: (keys: [1], {fields})"#);
    let [base, ours, theirs] =
        ["code: 1, hint: \"\\\" a\"", "code: 2, hint: \"\\\" a\"", "code: 3, hint: \"\\\"a\""].map(door);
    let (merged, said) = merged(&[(1, &base)], &[(1, &ours)], &[(1, &theirs)]);
    assert_eq!(said, [r#"conflict in "Door", Lock.code: ours is 2, theirs is 3"#]);
    assert_eq!(diff::diff(&settled(&merged, Side::Theirs), &level(&[(1, &theirs)])), []);
}

#[test]
fn keeping_what_one_side_deleted_keeps_its_children() {
    let renamed = [(1, r#"name: "Wagon", Transform: ()"#), LOAD, WELL];
    let (merged, said) = merged(&[CART, LOAD, WELL], &[WELL], &renamed);
    assert_eq!(said, [r#"conflict in "Wagon": ours is deleted, theirs is changed or used"#]);
    assert_eq!(contents(&settled(&merged, Side::Mine)), contents(&level(&[WELL])));
    assert_eq!(contents(&settled(&merged, Side::Theirs)), contents(&level(&renamed)));
}

#[test]
fn deleting_a_parent_spares_what_only_the_other_side_moved_into_it() {
    let moved = [CART, (3, r#"name: "Well", parent: "@1""#)];
    for (ours, theirs) in [(&[WELL][..], &moved[..]), (&moved, &[WELL])] {
        let merged = merged(&[CART, WELL], ours, theirs).0;
        assert_eq!(contents(&settled(&merged, Side::Mine)), contents(&level(ours)));
        assert_eq!(contents(&settled(&merged, Side::Theirs)), contents(&level(theirs)));
    }
}

#[test]
fn two_reparentings_that_form_a_cycle_conflict() {
    let ours = [(1, r#"name: "Cart", parent: "@3", Transform: ()"#), WELL];
    let theirs = [CART, (3, r#"name: "Well", parent: "@1""#)];
    let (merged, said) = merged(&[CART, WELL], &ours, &theirs);
    assert_eq!(said, [r#"conflict in "Well", parent: ours is none, theirs is "Cart""#]);
    assert_eq!(contents(&settled(&merged, Side::Mine)), contents(&level(&ours)));
    assert_eq!(contents(&settled(&merged, Side::Theirs)), contents(&level(&theirs)));
}

#[test]
fn a_new_transition_to_a_deleted_state_conflicts() {
    let base = open(&sample("hero.anim.ron")).stored();
    let mut ours = base.clone();
    let mut theirs = base.clone();
    for number in 9..=16 {
        ours.replace(id(number), None);
    }
    theirs.replace(id(30), base.record(id(15)).cloned());
    let (merged, conflicts) = merge::merge(&base, &ours, &theirs);
    assert_eq!(conflicts.iter().map(|(id, it)| (*id, it.deleted_in)).collect::<Vec<_>>(), [(id(9), Some(Side::Mine))]);
    assert!((9..=14).all(|number| settled(&merged, Side::Theirs).record(id(number)) == base.record(id(number))));
}

#[test]
fn a_clash_of_two_overrides_loses_none_of_the_others() {
    let lamp = |overrides: &[(&str, &str)]| {
        let each = overrides
            .iter()
            .map(|(field, value)| format!(r#"(entity: "@2", name: "Bulb", field: "Light.{field}", value: {value}),"#));
        format!(r#"name: "Lamp", Prefab: (overrides: [{}])"#, each.collect::<String>())
    };
    let ours = lamp(&[("intensity", "1.0"), ("shadows", "false")]);
    let theirs = lamp(&[("color", "(1, 0, 0)"), ("intensity", "2.0")]);
    let (merged, said) = merged(&[(1, &lamp(&[]))], &[(1, &ours)], &[(1, &theirs)]);
    assert!(
        said.len() == 1
            && said[0].ends_with(r#"Light.intensity of "Bulb" 1.0, theirs is Light.intensity of "Bulb" 2.0"#),
        "{said:?}"
    );
    for (side, intensity) in [(Side::Mine, "1.0"), (Side::Theirs, "2.0")] {
        let overrides = settled(&merged, side).component::<Prefab>(id(1)).unwrap().overrides.0;
        assert_eq!(overrides.iter().map(|it| &*it.value.0).collect::<Vec<_>>(), ["(1, 0, 0)", intensity, "false"]);
    }
}

#[test]
fn the_comments_of_both_sides_are_kept_whole() {
    let with = |header: &str| {
        let text = format!("{header}\n{}", fixtures::level(&[CART]));
        Document::parse(text.as_bytes(), "a.ron".as_ref(), level(&[]).format()).unwrap().document
    };
    let merged = merge::merge(&with("// old"), &with("// old\n/* mine\n*/"), &with("/* theirs\n*/")).0;
    assert!(reread(&merged).to_ron().starts_with("/* mine\n*/\n/* theirs\n*/\n("));
}

#[test]
fn a_change_on_disk_is_one_undo_step_on_top_of_unsaved_work() {
    let (_folder, root) = with_samples();
    for file in DOCUMENTS.map(|name| root.join(name)) {
        let mut first = open(&file);
        let mut second = open(&file);
        rename(&mut first, 1, "Mine");
        let mine = contents(&first);
        second
            .transact("Add", |tx| {
                tx.insert(id(50), Default::default());
                Ok(())
            })
            .unwrap();
        second.save(&file, &Catalog::default()).unwrap();
        assert!(matches!(first.save(&file, &Catalog::default()), Err(authoring::SaveError::ChangedOnDisk(_))));

        assert_eq!(first.take_in(Document::read(&file, first.format()).unwrap()), (Vec::new(), 0));
        first.save(&file, &Catalog::default()).unwrap();
        rename(&mut second, 1, "Mine");
        assert_eq!(contents(&open(&file)), contents(&second));
        first.undo();
        assert_eq!(contents(&first), mine);
    }
}
