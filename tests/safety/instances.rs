//! Merging what two people have removed, moved and hidden.

use authoring::merge;
use engine_core::document::{Document, Side};
use engine_core::level::{Mesh, Prefab};

use crate::merging::settled;
use crate::{contents, id, level};

fn removal(entity: u32) -> String {
    format!(r#"(entity: "@{entity}", name: "E{entity}"),"#)
}

fn field(entity: u32, field: &str, value: &str) -> String {
    format!(r#"(entity: "@{entity}", name: "E{entity}", field: "{field}", value: {value}),"#)
}

/// The id of an entity in the instance, as RON.
fn inner(entity: u32) -> String {
    format!("\"{}\"", id(entity).within(id(11)))
}

fn moved(entity: u32, parent: &str, order: &str) -> String {
    [field(entity, "order", &format!("{order:?}")), field(entity, "parent", parent)].concat()
}

/// An instance, and the level's own entity 12 under `parent`.
fn with_own(overrides: &str, parent: &str) -> Document {
    level(&[(11, &format!("Prefab: (overrides: [{overrides}])")), (12, &format!("parent: {parent}"))])
}

fn instance(overrides: &str) -> Document {
    with_own(overrides, "\"\"")
}

/// The merged document, and its conflicts in words.
fn merged(ours: &Document, theirs: &Document) -> (Document, Vec<String>) {
    let (merged, conflicts) = merge::merge(&instance(""), ours, theirs);
    let said = conflicts.iter().map(|(id, it)| merge::describe(&merged, *id, it)).collect();
    (merged, said)
}

#[test]
fn removals_and_moves_of_different_entities_merge_cleanly() {
    let ours = [removal(1), moved(2, &inner(5), "a")].concat();
    let theirs = [moved(3, "\"@12\"", "b"), removal(4)].concat();
    let (result, said) = merged(&instance(&ours), &instance(&theirs));
    assert_eq!((contents(&result), said), (contents(&instance(&[ours, theirs].concat())), Vec::new()));
}

#[test]
fn a_place_among_siblings_goes_with_the_parent() {
    let [reordered, reparented] = [field(1, "order", "\"a\""), moved(1, &inner(2), "b")].map(|it| instance(&it));
    for (ours, theirs) in [(&reordered, &reparented), (&reparented, &reordered)] {
        let (result, said) = merged(ours, theirs);
        assert_eq!((contents(&result), said), (contents(&reparented), Vec::new()));
    }
}

#[test]
fn a_removal_against_an_edit_and_two_moves_that_close_a_cycle_are_conflicts_with_each_side_to_be_had() {
    for (one, other) in [
        (removal(1), field(1, "Light.intensity", "2.0")),
        (removal(1), moved(1, &inner(2), "a")),
        (moved(1, &inner(2), "a"), moved(1, &inner(3), "b")),
        (moved(1, &inner(2), "a"), moved(2, &inner(1), "b")),
    ] {
        for (ours, theirs) in [(instance(&one), instance(&other)), (instance(&other), instance(&one))] {
            let (result, said) = merged(&ours, &theirs);
            assert_eq!(said.len(), 1, "{one} {other}: {said:?}");
            assert_eq!(contents(&settled(&result, Side::Mine)), contents(&ours));
            assert_eq!(contents(&settled(&result, Side::Theirs)), contents(&theirs));
        }
    }
    let (_, said) = merged(&instance(&removal(1)), &instance(&moved(1, "\"\"", "a")));
    assert!(said[0].contains(r#"ours is "E1" removed"#) && said[0].contains("moved to the top"), "{said:?}");
}

#[test]
fn a_removal_of_what_the_other_side_has_put_something_under_is_a_conflict() {
    let removing = instance(&removal(1));
    for using in [with_own("", &inner(1)), instance(&moved(2, &inner(1), "a"))] {
        for (ours, theirs, keeper) in [(&removing, &using, Side::Theirs), (&using, &removing, Side::Mine)] {
            let (result, said) = merged(ours, theirs);
            assert_eq!((said.len(), contents(&settled(&result, keeper))), (1, contents(&using)));
        }
    }
}

#[test]
fn a_cycle_through_one_of_the_levels_own_entities_is_a_conflict_and_is_not_in_the_result() {
    let sides = [instance(&moved(1, "\"@12\"", "a")), with_own("", &inner(1))];
    for [ours, theirs] in [[&sides[0], &sides[1]], [&sides[1], &sides[0]]] {
        let (result, said) = merged(ours, theirs);
        let has_move = !result.component::<Prefab>(id(11)).unwrap().overrides.0.is_empty();
        assert!(said.len() == 1 && has_move != result.record(id(12)).unwrap().parent().is_some(), "{said:?}");
    }
}

#[test]
fn hidden_meshes_merge_by_name() {
    let hiding = |names: &str| level(&[(1, &format!("Mesh: (hidden_meshes: [{names}])"))]);
    let (result, conflicts) = merge::merge(&hiding(r#""axe""#), &hiding(r#""axe", "bow""#), &hiding(r#""cape""#));
    assert_eq!(result.component::<Mesh>(id(1)).unwrap().hidden_meshes.0, ["bow", "cape"]);
    assert_eq!(conflicts, []);
}

#[test]
fn what_hangs_inside_an_instance_is_a_conflict_if_the_other_side_takes_its_parent_away() {
    let placed = |fields: &str, own: &str| level(&[(11, fields), (12, own)]);
    let of_lamp = r#"Prefab: (level: "@50")"#;
    let hanging = format!("parent: {}", inner(1));
    let base = placed(of_lamp, "");
    let hung = placed(of_lamp, &hanging);
    let overridden = placed(&format!(r#"Prefab: (level: "@50", overrides: [{}])"#, removal(1)), "");
    let deleted = level(&[(12, "")]);
    let unpacked = placed("", "");
    let variant = placed(r#"Prefab: (level: "@51")"#, "");
    let under_own = placed(&format!(r#"parent: "@12", {of_lamp}"#), "");
    let renamed = placed(of_lamp, &format!(r#"name: "Cup", {hanging}"#));
    let emptied = level(&[(11, &format!(r#"Prefab: (level: "@50", overrides: [{}])"#, removal(1)))]);
    for (case, (base, editor, other)) in [
        (&base, &hung, &deleted),
        (&base, &hung, &unpacked),
        (&base, &hung, &variant),
        (&base, &overridden, &variant),
        (&base, &hung, &under_own),
        (&hung, &renamed, &emptied),
        (&hung, &renamed, &level(&[])),
    ]
    .into_iter()
    .enumerate()
    {
        let (result, conflicts) = merge::merge(base, editor, other);
        assert!(!conflicts.is_empty(), "case {case}");
        assert_eq!(contents(&settled(&result, Side::Mine)), contents(editor), "case {case}");
        assert!(!merge::merge(base, other, editor).1.is_empty(), "case {case}");
    }
}
