//! The Looks panel.

use egui::{Key, Modifiers, vec2};
use engine_core::font::{BakeMode, EffectKind, Presets, Style};
use shell::testing::Sandbox;

use crate::setup::{Window, glyph, on_round, rebake, set, settings};

/// With the presets folded away unless they are wanted, so that the effects are in view.
fn on_looks(wants_presets: bool) -> (Sandbox, Window) {
    let (sandbox, mut window) = on_round();
    rebake(&mut window, |bake| {
        bake.presets = Presets::empty();
        bake.characters = "A".into();
    });
    window.click_tab("Looks");
    if !wants_presets {
        window.click("Presets");
    }
    window.settle();
    (sandbox, window)
}

fn add(window: &mut Window, kind: &str) {
    window.click("Add an effect");
    window.click(kind);
}

#[test]
fn effects_are_added_changed_moved_and_switched_off_a_step_each() {
    let (_sandbox, mut window) = on_looks(false);
    let plain = glyph(&mut window, 'A').width;
    let steps = window.steps().len();
    add(&mut window, "Shadow");
    add(&mut window, "Outline");
    set(&mut window, "Width", "25");
    window.settle();
    assert!(matches!(settings(&mut window).effects[0].kind, EffectKind::Outline { width: 25.0, .. }));
    assert!(glyph(&mut window, 'A').width >= plain + 16);

    window.click("Move Outline down");
    window.click("Outline is on");
    let effects = settings(&mut window).effects;
    assert!(matches!(effects[1].kind, EffectKind::Outline { .. }) && !effects[1].enabled);
    assert_eq!(window.steps().len(), steps + 5);
    assert_eq!(window.nameless_controls(), [""; 0]);
    for _ in 0..5 {
        window.press(Modifiers::COMMAND, Key::Z);
    }
    window.settle();
    assert_eq!(settings(&mut window).effects, []);
    assert_eq!(glyph(&mut window, 'A').width, plain);
}

#[test]
fn dragging_a_gradient_s_key_is_one_step() {
    let (_sandbox, mut window) = on_looks(false);
    add(&mut window, "Gradient");
    window.settle();
    let steps = window.steps().len();
    let key = window.place_of("Colours key 1");
    window.drag(key, key + vec2(40.0, 0.0));
    window.release();
    window.settle();
    let kind = settings(&mut window).effects.remove(0).kind;
    assert!(matches!(&kind, EffectKind::Gradient { colors, .. } if colors.0[0].at > 0.1), "{kind:?}");
    assert_eq!(window.steps().len(), steps + 1);
}

#[test]
fn a_look_is_saved_in_the_project_and_given_to_a_style() {
    let (sandbox, mut window) = on_looks(true);
    window.click("Preset Gold");
    let gold = settings(&mut window).effects;
    assert_eq!(gold.len(), 4);
    set(&mut window, "Preset name", "Title");
    assert!(sandbox.project().join("looks/Title.look.ron").exists());

    window.click("Preset Plain");
    rebake(&mut window, |bake| bake.styles.push(Style { name: "big".into(), ..Style::default() }));
    window.click("Look of");
    window.click("[big], as the font");
    window.click("Preset Title");
    let bake = settings(&mut window);
    assert_eq!(bake.effects, []);
    assert_eq!(bake.styles[0].effects, Some(gold));
}

#[test]
fn a_fill_on_a_distance_field_says_why_it_is_left_out() {
    let (_sandbox, mut window) = on_looks(false);
    add(&mut window, "Gradient");
    rebake(&mut window, |bake| bake.mode = BakeMode::Msdf { range: 4.0 });
    assert!(window.shows("Left out, as a distance field holds no colours inside a letter."));
    assert!(window.problems().iter().any(|problem| problem.contains("gradient effect is left out")));
}
