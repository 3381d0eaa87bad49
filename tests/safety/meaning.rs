//! A merge that is clean keeps what each side meant.

use authoring::merge;
use engine_core::animation::components::{Timeline, Transition};
use engine_core::assets::AssetKind;
use engine_core::document::{Document, Side};
use engine_core::level::{Hierarchy, Prefab};

use crate::merging::settled;
use crate::{contents, id, level};

fn document(kind: AssetKind, records: &[(u32, &str)]) -> Document {
    let text = fixtures::level(records).replace("kind: Level", &format!("kind: {kind:?}"));
    let loaded = Document::parse(text.as_bytes(), "a.ron".as_ref(), &kind.format().unwrap()).unwrap();
    assert_eq!(loaded.problems, []);
    loaded.document
}

fn graph(records: &[(u32, &str)]) -> Document {
    document(AssetKind::Graph, records)
}

/// The merged document, and its conflicts in words.
fn merged(base: &Document, ours: &Document, theirs: &Document) -> (Document, Vec<String>) {
    let (merged, conflicts) = merge::merge(base, ours, theirs);
    assert_eq!(merge::merge(base, theirs, ours).1.is_empty(), conflicts.is_empty());
    let said = conflicts.iter().map(|(id, it)| merge::describe(&merged, *id, it)).collect();
    (merged, said)
}

#[track_caller]
fn assert_each_side_can_be_had(merged: &Document, ours: &Document, theirs: &Document) {
    assert_eq!(contents(&settled(merged, Side::Mine)), contents(ours));
    assert_eq!(contents(&settled(merged, Side::Theirs)), contents(theirs));
}

fn lamp(overrides: &[(&str, &str)]) -> Document {
    let one = |(field, value): &(&str, &str)| {
        let value = if value.is_empty() { String::new() } else { format!("value: {value}") };
        format!(r#"(entity: "@2", name: "Bulb", field: "{field}", {value}),"#)
    };
    level(&[(1, &format!(r#"name: "Lamp", Prefab: (overrides: [{}])"#, overrides.iter().map(one).collect::<String>()))])
}

#[test]
fn an_override_conflicts_with_one_of_what_holds_its_field() {
    for (whole, part) in
        [(("Light", ""), ("Light.intensity", "2.0")), (("Light.kind", "Sun"), ("Light.kind.range", "3.0"))]
    {
        let [ours, theirs] = [lamp(&[whole]), lamp(&[part])];
        let (result, said) = merged(&lamp(&[]), &ours, &theirs);
        assert_eq!(said.len(), 1, "{said:?}");
        assert_each_side_can_be_had(&result, &ours, &theirs);
    }
    let (result, said) = merged(&lamp(&[]), &lamp(&[("Light", "")]), &lamp(&[("Lighter.fuel", "1")]));
    assert_eq!((result.component::<Prefab>(id(1)).unwrap().overrides.0.len(), said), (2, Vec::new()));
}

fn timeline(events: &str) -> String {
    format!(r#"Timeline: (clip: "@90#clip/Walk", events: [{events}])"#)
}

#[test]
fn two_timelines_for_one_clip_become_one() {
    let ours = graph(&[(1, &timeline(r#"(name: "step", time: 0.4)"#))]);
    let theirs = graph(&[(2, &timeline(r#"(name: "dust", time: 0.2)"#))]);
    let (result, said) = merged(&graph(&[]), &ours, &theirs);
    assert_eq!(said, [""; 0]);
    assert_eq!(contents(&result), contents(&merged(&graph(&[]), &theirs, &ours).0));
    let names = |(_, it): (_, Timeline)| it.events.into_iter().map(|cue| cue.name).collect::<Vec<_>>();
    assert_eq!(result.all::<Timeline>().map(names).collect::<Vec<_>>(), [["dust", "step"]]);

    // The next commit of a rebase still knows it by its old id.
    let later = graph(&[(2, &timeline(r#"(name: "dust", time: 0.9)"#))]);
    let (result, said) = merged(&theirs, &result, &later);
    assert_eq!(said, [""; 0]);
    assert_eq!(result.all::<Timeline>().map(names).collect::<Vec<_>>(), [["step", "dust"]]);
}

#[test]
fn an_event_that_both_sides_move_conflicts() {
    let [base, ours, theirs] =
        [0.1, 0.2, 0.3].map(|time| graph(&[(1, &timeline(&format!(r#"(name: "step", time: {time})"#)))]));
    let (result, said) = merged(&base, &ours, &theirs);
    assert_eq!(said.len(), 1);
    assert_each_side_can_be_had(&result, &ours, &theirs);
}

#[test]
fn a_parameter_that_both_sides_add_is_one_parameter() {
    let side = |parameter: u32, kind: &str| {
        let transition = format!(r#"Transition: (conditions: [(parameter: "@{parameter}")])"#);
        graph(&[(parameter, &format!(r#"name: "jump", Parameter: ({kind})"#)), (parameter + 10, &transition)])
    };
    let (result, said) = merged(&graph(&[]), &side(1, "kind: Trigger"), &side(2, "kind: Trigger"));
    let used: Vec<_> = result.all::<Transition>().map(|(_, it)| it.conditions.0[0].parameter).collect();
    assert_eq!((result.len(), used, said), (3, vec![id(1); 2], Vec::new()));
    // A number is the default, which is not written.
    let said = merged(&graph(&[]), &side(1, ""), &side(2, "kind: Trigger")).1;
    assert!(said.len() == 1 && said[0].contains("Parameter.kind"), "{said:?}");
}

#[test]
fn two_boxes_for_one_character_conflict() {
    let font = |first: &str, second: &str| {
        let [first, second] = [first, second].map(|character| format!(r#"Glyph: (character: "{character}")"#));
        document(AssetKind::Font, &[(2, &first), (3, &second)])
    };
    let said = merged(&font("", ""), &font("A", ""), &font("", "A")).1;
    assert!(said.len() == 1 && said[0].ends_with(r#"Glyph.character: ours is none, theirs is "A""#), "{said:?}");
}

#[test]
fn two_skies_conflict() {
    let sky = |number: u32| level(&[(number, &format!(r#"name: "Sky", Environment: (exposure: {number})"#))]);
    let said = merged(&level(&[]), &sky(1), &sky(2)).1;
    assert_eq!(said, [r#"conflict in "Sky", Environment.exposure: ours is 1.0, theirs is 2.0"#]);
}

/// Three transitions from one state, with these order keys.
fn transitions(keys: [&str; 3]) -> Document {
    let [a, b, c] = keys.map(|key| format!(r#"order: "{key}", Transition: (from: "@9")"#));
    graph(&[(1, &a), (2, &b), (3, &c)])
}

#[test]
fn transitions_that_both_sides_reorder_conflict_and_one_choice_settles_all() {
    let base = transitions(["c", "e", "g"]);
    for (ours, theirs) in [(["f", "e", "g"], ["h", "e", "g"]), (["c", "e", "a"], ["c", "b", "g"])] {
        let [ours, theirs] = [ours, theirs].map(transitions);
        let (result, said) = merged(&base, &ours, &theirs);
        assert!(said[0].contains("order: ours is place "), "{said:?}");
        assert_each_side_can_be_had(&result, &ours, &theirs);
        let (record, conflict) = &merge::conflicts(&result)[0];
        let mut open = authoring::OpenDocument::untitled(result.clone());
        open.transact("Settle", |tx| merge::settle(tx, *record, conflict, Side::Theirs)).unwrap();
        assert_eq!(contents(&open), contents(&theirs));
    }
}

#[test]
fn modifiers_of_the_whole_character_that_both_sides_reorder_conflict() {
    let [base, ours, theirs] = [["c", "e", "g"], ["c", "e", "a"], ["c", "b", "g"]].map(|keys| {
        let [a, b, c] = keys.map(|key| format!(r#"order: "{key}", Springs: ()"#));
        graph(&[(1, &a), (2, &b), (3, &c)])
    });
    let (result, said) = merged(&base, &ours, &theirs);
    assert!(said[0].contains("order: ours is place "), "{said:?}");
    assert_each_side_can_be_had(&result, &ours, &theirs);
}

#[test]
fn transitions_that_both_sides_put_in_the_same_order_are_clean() {
    let (result, said) =
        merged(&transitions(["c", "e", "g"]), &transitions(["h", "e", "g"]), &transitions(["i", "e", "g"]));
    assert_eq!(
        (Hierarchy::new(&result).children(None).collect::<Vec<_>>(), said),
        ([2, 3, 1].map(id).into(), Vec::new())
    );
}

fn spot_light(intensity: u32, name: &str) -> Document {
    level(&[(1, &format!(r#"name: "{name}", Light: (intensity: {intensity})"#))])
}

#[test]
fn a_conflict_that_the_sides_settled_in_different_ways_is_a_conflict_again() {
    let base = merged(&spot_light(1, "Spot"), &spot_light(2, "Spot"), &spot_light(3, "Spot")).0;
    let (result, said) = merged(&base, &spot_light(2, "Lamp"), &spot_light(3, "Spot"));
    assert_eq!(said, [r#"conflict in "Lamp", Light.intensity: ours is 2.0, theirs is 3.0"#]);
    assert_each_side_can_be_had(&result, &spot_light(2, "Lamp"), &spot_light(3, "Lamp"));
    assert_eq!(contents(&merged(&base, &base, &spot_light(3, "Spot")).0), contents(&spot_light(3, "Spot")));

    let [ours, theirs] = ["2.0", "3.0"].map(|value| lamp(&[("Light.intensity", value)]));
    let base = merged(&lamp(&[]), &ours, &theirs).0;
    assert_eq!(merged(&base, &ours, &theirs).1.len(), 1);
    let with_more = lamp(&[("Light.intensity", "2.0"), ("Light.shadows", "false")]);
    assert_eq!(merged(&base, &ours, &with_more).1, [""; 0]);
}

#[test]
fn a_second_conflict_in_a_field_keeps_the_first() {
    let first = merged(&spot_light(1, "Spot"), &spot_light(2, "Spot"), &spot_light(3, "Spot")).0;
    let second = merged(&spot_light(1, "Spot"), &first, &spot_light(4, "Spot")).0;
    let offered: Vec<_> = merge::conflicts(&second).into_iter().map(|(_, it)| it.theirs.0.to_string()).collect();
    assert_eq!(offered, ["3.0", "4.0"]);
}

#[test]
fn an_event_that_the_sides_rename_in_two_ways_conflicts() {
    let named = |name: &str| graph(&[(1, &timeline(&format!(r#"(name: "{name}", time: 0.4)"#)))]);
    let (result, said) = merged(&named("step"), &named("left"), &named("foot"));
    assert_eq!(said.len(), 1);
    assert_each_side_can_be_had(&result, &named("left"), &named("foot"));
}

#[test]
fn two_new_flags_with_one_number_conflict() {
    let field =
        [(1, r#"name: "Door", Declaration: ()"#), (2, r#"name: "traits", parent: "@1", Property: (kind: Flags)"#)];
    let with = |flags: &[(u32, &str)]| document(AssetKind::Components, &[&field, flags].concat());
    let ours = with(&[(3, r#"name: "Locked", parent: "@2", Choice: (number: 4)"#)]);
    let theirs = with(&[(4, r#"name: "Heavy", parent: "@2", Choice: (number: 4)"#)]);
    let (_, said) = merged(&with(&[]), &ours, &theirs);
    assert!(said.len() == 1 && said[0].contains("Choice.number"), "{said:?}");
}
