//! Adding modifiers, aim offsets and pickers, and choosing their parameters.

use egui::{Event, Key, vec2};
use engine_core::animation::components::*;
use engine_core::document::RecordId;
use shell::keys::{CTRL, PLAIN};

use crate::setup::*;

const IDLE: &[(u32, &str)] = &[(1, r#"name: "Stand", plays Idle"#)];

fn find_node(window: &mut Window, name: &str) -> RecordId {
    let corner = window.place_of("Inside Base") + vec2(0.0, 40.0);
    right_click(window, corner);
    window.enter(name);
    window.workspace().tab.selection.active().unwrap()
}

fn joints(window: &mut Window) -> Vec<glam::Affine3A> {
    window.app().editor.player().shown().joints().to_vec()
}

fn errors(window: &mut Window) -> Vec<String> {
    let problems = graph(window).problems.clone().into_iter();
    problems.filter(|it| it.severity == engine_core::Severity::Error).map(|it| it.message).collect()
}

#[test]
fn ik_from_the_finder_works_at_once_and_the_tree_plays_on_without_it() {
    let (_sandbox, mut window) = with_hero(IDLE);
    let before = joints(&mut window);
    window.double_click("State Stand");
    let node = find_node(&mut window, "Two-bone IK");
    let ik: TwoBoneIk = component(&mut window, node);
    assert_eq!((ik.base, component::<State>(&mut window, id(1)).motion), (id(41), node));
    assert!(matches!(component::<Parameter>(&mut window, ik.target.parameter).kind, ParameterKind::Vector { .. }));
    assert!(joints(&mut window) != before && errors(&mut window).is_empty());
    assert!(window.shows("Node Two-bone IK") && window.shows("Moves ") && window.nameless_controls().is_empty());

    window.click("Target parameter");
    window.type_text("spee");
    window.press(PLAIN, Key::Enter);
    let chosen = component::<TwoBoneIk>(&mut window, node).target.parameter;
    assert!(matches!(component::<Parameter>(&mut window, chosen).kind, ParameterKind::Vector { .. }), "not the float");

    select(&mut window, &[node]);
    window.press(PLAIN, Key::Delete);
    assert_eq!(component::<State>(&mut window, id(1)).motion, id(41));
}

#[test]
fn modifiers_of_the_whole_character_are_listed_ordered_copied_and_steered() {
    let (_sandbox, mut window) = with_hero(IDLE);
    window.command("Add feet on ground");
    window.command("Add look-at");
    window.press(PLAIN, Key::OpenBracket);
    assert!(errors(&mut window).is_empty(), "{:?}", errors(&mut window));
    let look = all::<LookAt>(&mut window)[0].0;
    let feet = all::<GroundFeet>(&mut window)[0].0;
    assert_eq!(window.app().editor.rig().hierarchy.in_tree_order([feet, look]), [look, feet]);
    let steps = window.steps();
    let before = joints(&mut window);
    set(&mut window, "Set look X", "2");
    assert!(joints(&mut window) != before && window.steps() == steps);

    select(&mut window, &[look]);
    let text = window.copy();
    let target = component::<LookAt>(&mut window, look).target.parameter;
    select(&mut window, &[target]);
    window.press(PLAIN, Key::Delete);
    assert!(window.shows("Look at, on the whole character"));
    window.click("Cancel");

    window.press(CTRL, Key::N);
    window.send([Event::Paste(text)]);
    let (pasted, settings) = all::<LookAt>(&mut window).remove(0);
    assert_eq!(window.workspace().tab.document.record(pasted).unwrap().parent(), None);
    assert_eq!(all::<Parameter>(&mut window)[0].0, settings.target.parameter);
}

#[test]
fn an_aim_offset_comes_with_its_blendspace_and_parameters() {
    let (_sandbox, mut window) = with_walker(&[(1, r#"name: "Up", plays up"#)]);
    window.double_click("State Up");
    let node = find_node(&mut window, "Aim offset");
    let aim: AimOffset = component(&mut window, node);
    let space: Blendspace = component(&mut window, aim.other);
    let graph = graph(&mut window);
    let name = |id| graph.parameters().find(|(own, ..)| *own == id).unwrap().1;
    assert_eq!((aim.base, name(space.x.parameter), name(space.y.parameter)), (id(41), "yaw", "pitch"));
    assert_eq!(window.steps(), ["Add Aim offset"]);
}

#[test]
fn a_picker_is_filled_by_dropping_and_its_clips_are_ordered() {
    let (_sandbox, mut window) = with_walker(&[]);
    window.command("Add a sequence picker");
    window.enter("Combo");
    window.press(PLAIN, Key::Enter);
    for clip in ["up", "down"] {
        let [from, to] = [clip, "Choices"].map(|label| window.place_of(label));
        drag(&mut window, from, to);
    }
    window.click("2. down");
    window.press(PLAIN, Key::OpenBracket);
    assert!(window.shows("1. down") && window.shows("2. up"));
    window.press(PLAIN, Key::Home);
    let arm = window.app().editor.player().shown().local_pose().nth(1).unwrap().0;
    assert_eq!(arm.y, -1.0);
}
