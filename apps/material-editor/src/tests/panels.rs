//! The inspector's sections, presets and dropdowns, and the preview's settings.

use egui::Key;
use engine_core::level::ToneMapping;
use engine_core::material::{AlphaMode, Material};
use glam::vec4;
use shell::keys::*;

use super::{Window, shown, start, type_into};
use crate::stage::Body;

fn press_all(window: &mut Window, keys: &[Key]) {
    for key in keys {
        window.press(PLAIN, *key);
    }
}

#[test]
fn a_dropdown_takes_the_keys_while_it_is_open() {
    let (_sandbox, mut window) = start("base");
    window.click("Transparency");
    let body = window.app().editor.stage.body.clone();
    for (keys, mode) in [
        (&[Key::ArrowDown, Key::ArrowDown, Key::Enter][..], AlphaMode::Blend),
        (&[Key::ArrowUp, Key::Num2, Key::Escape], AlphaMode::Blend),
        (&[Key::End, Key::ArrowDown, Key::Enter], AlphaMode::Additive),
        (&[Key::Home, Key::ArrowUp, Key::ArrowDown, Key::Enter], AlphaMode::CutOut),
    ] {
        window.click("Alpha");
        press_all(&mut window, keys);
        assert_eq!(shown(&mut window).alpha_mode, mode);
        assert!(!window.shows("Opaque"), "the list is still open");
    }
    window.click("Alpha");
    window.enter("b");
    assert_eq!((shown(&mut window).alpha_mode, window.steps().len()), (AlphaMode::Blend, 4));
    assert_eq!(window.app().editor.stage.body, body);
    window.press(PLAIN, Key::Num2);
    assert_eq!(window.app().editor.stage.body, Body::Shape(engine_core::model::Shape::Cube as usize));
}

#[test]
fn blend_has_an_opacity_slider_that_keeps_the_inherited_colour() {
    let (sandbox, mut window) = start("child");
    assert!(!window.shows("Opacity"));
    sandbox.write("base.material.ron", fixtures::material("base_color: (1, 0.5, 0, 1), alpha_mode: Blend"));
    window.wait_until("the slider shows", |window| window.shows("Opacity"));
    type_into(&mut window, "Opacity", "0.25");
    assert_eq!(shown(&mut window).base_color, vec4(1.0, 0.5, 0.0, 0.25));
    assert_eq!(window.steps(), ["Change opacity"]);
}

#[test]
fn a_preset_is_one_step_with_its_texture_and_unfolds_its_section() {
    let (sandbox, mut window) = start("base");
    let before = shown(&mut window);
    assert!(!window.shows("Transmission") && !window.shows("Thickness"));
    window.click("Preset");
    window.click("Water");
    assert!(shown(&mut window).ior == 1.33 && window.shows("Thickness"));
    assert!(window.app().editor.live.surface.normal_map.is_some());
    assert_eq!(window.steps(), ["Apply the preset Water"]);
    window.press(CTRL, Key::Z);
    assert!(shown(&mut window) == before && !sandbox.project().join("ripples_normal.png").exists());
}

#[test]
fn another_preset_takes_the_ripples_of_water_off_again() {
    let (_sandbox, mut window) = start("base");
    for preset in ["Water", "Car paint"] {
        window.click("Preset");
        window.click(preset);
    }
    let paint = shown(&mut window);
    assert!(paint.clearcoat == 1.0 && !paint.normal_texture.is_set());
    assert_eq!(paint.mapping, Material::default().mapping);
}

#[test]
fn every_field_has_a_row() {
    let mut names = vec!["inherits"];
    for transmission in [0.0, 1.0] {
        let sections = crate::inspector::sections::of(&Material { transmission, ..Material::default() });
        names.extend(sections.iter().flat_map(|section| &section.rows).map(|(name, _)| *name));
    }
    for field in <Material as engine_core::Reflect>::schema().fields() {
        assert!(names.contains(&field.about.name.as_str()), "{}", field.about.name);
    }
}

#[test]
fn the_preview_has_effects_that_can_be_switched_and_checks_behind_glass() {
    let (_sandbox, mut window) = start("base");
    let state = |window: &mut Window| {
        let exhibit = &window.app().editor.view.edited;
        let settings = &exhibit.scene.environment().settings;
        let has_checks = exhibit.scene.triangles() > exhibit.body.triangles();
        (settings.bloom.is_some(), settings.ambient_occlusion.is_some(), settings.tone_mapping, has_checks)
    };
    assert_eq!(state(&mut window), (true, true, ToneMapping::Neutral, false));
    window.command("Apply a preset…");
    window.enter("Glass");
    for label in ["Exposure and effects", "Bloom", "AgX"] {
        window.click(label);
    }
    window.press(PLAIN, Key::Escape);
    window.command("Make a variant");
    assert_eq!(state(&mut window), (false, true, ToneMapping::AgX, true));
}

#[test]
fn a_preset_is_made_in_the_folder_that_assets_shows_and_named_there() {
    let (sandbox, mut window) = start("base");
    window.double_click("maps");
    window.command("New material from a preset…");
    window.enter("Glass");
    window.enter("Pane");
    assert!(sandbox.project().join("maps/Pane.material.ron").exists());
    assert!(window.app().title().starts_with("Pane.material.ron -"));
}
