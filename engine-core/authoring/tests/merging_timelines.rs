//! Two people's edits of one clip's events and curves.

use authoring::merge::merge;
use engine_core::animation;
use engine_core::document::Document;

fn graph(timeline: &str) -> Document {
    let text = fixtures::graph(&[(1, &format!(r#"Timeline: (clip: "@90#clip/walk", {timeline})"#))]);
    let loaded = Document::parse(text.as_bytes(), "a.anim.ron".as_ref(), &animation::format()).unwrap();
    assert_eq!(loaded.problems, []);
    loaded.document
}

/// `expected` is `None` for a conflict. It holds whichever side is ours.
#[track_caller]
fn assert_merges(written: fn(&str) -> String, sides: [&str; 3], expected: Option<&str>) {
    let [base, one, other] = sides.map(|side| graph(&written(side)));
    for (merged, conflicts) in [merge(&base, &one, &other), merge(&base, &other, &one)] {
        let result = if conflicts.is_empty() { Some(merged.to_ron()) } else { None };
        assert_eq!(result, expected.map(|expected| graph(&written(expected)).to_ron()), "{sides:?}");
    }
}

/// Each word is a time, and perhaps more fields.
fn items(first_fields: &str, words: &str) -> String {
    words.split_whitespace().map(|word| format!("({first_fields} time: {word}),")).collect()
}

fn steps(words: &str) -> String {
    format!("events: [{}]", items(r#"name: "step","#, words))
}

fn keys(words: &str) -> String {
    if words == "none" { String::new() } else { format!(r#"curves: [(name: "c", keys: [{}])]"#, items("", words)) }
}

#[test]
fn different_events_of_one_name_and_different_keys_are_all_kept() {
    for written in [steps, keys] {
        assert_merges(written, ["0.1", "0.1 0.5", "0.1 0.8"], Some("0.1 0.5 0.8"));
        assert_merges(written, ["0.1 0.6", "0.2 0.6", "0.1 0.7"], Some("0.2 0.7"));
        assert_merges(written, ["0.1 0.6", "0.6", "0.1 0.6 0.9"], Some("0.6 0.9"));
        assert_merges(written, ["0.1", "0.1 0.5", "0.1 0.5 0.8"], Some("0.1 0.5 0.8"));
    }
}

#[test]
fn different_fields_of_one_event_or_key_are_both_kept() {
    assert_merges(steps, ["0.1", "0.1,duration:0.2", "0.1,numbers:[3]"], Some("0.1,duration:0.2,numbers:[3]"));
    assert_merges(keys, ["0.1", "0.1,value:2", "0.1,interpolation:Step"], Some("0.1,value:2,interpolation:Step"));
}

#[test]
fn two_changes_of_one_thing_conflict() {
    for written in [steps, keys] {
        assert_merges(written, ["0.1 0.9", "0.3 0.9", "0.6 0.9"], None);
        assert_merges(written, ["0.1 0.9", "0.3 0.9", "0.9"], None);
    }
    assert_merges(steps, ["0.1", "0.3", "0.1,duration:0.2"], None);
    assert_merges(steps, ["", "0.4", "0.45"], None);
    assert_merges(steps, ["", "0.2,duration:0.5", "0.6"], None);
    assert_merges(keys, ["0.1", "0.1,value:1", "0.1,value:2"], None);
    assert_merges(keys, ["none", "0.1", "0.5"], None);
    assert_merges(keys, ["0.1", "none", "0.1 0.5"], None);
}

#[test]
fn different_curves_are_both_kept() {
    let curves = |names: &str| {
        format!("curves: [{}]", names.chars().map(|name| format!(r#"(name: "{name}"),"#)).collect::<String>())
    };
    assert_merges(curves, ["", "a", "b"], Some("ab"));
}
