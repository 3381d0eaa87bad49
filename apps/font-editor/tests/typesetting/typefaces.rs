//! The Bake form's choices, and the picker of installed fonts.

use egui::Key;
use engine_core::font::Axis;
use shell::keys::PLAIN;
use shell::testing::Sandbox;

use crate::setup::{Window, data, glyph, noto, on_round, on_typeface, rebake, set, settings, show_in_sample};

/// A collection of these fonts, which share no tables.
fn collection(fonts: &[Vec<u8>]) -> Vec<u8> {
    let mut header = [&b"ttcf"[..], &[0, 1, 0, 0], &(fonts.len() as u32).to_be_bytes()].concat();
    let mut body = Vec::new();
    for font in fonts {
        let start = (12 + 4 * fonts.len() + body.len()) as u32;
        let mut moved = font.clone();
        for table in 0..usize::from(font[5]) {
            let offset = &mut moved[12 + 16 * table + 8..][..4];
            let old = u32::from_be_bytes((&*offset).try_into().unwrap());
            offset.copy_from_slice(&(old + start).to_be_bytes());
        }
        moved.resize(font.len().next_multiple_of(4), 0);
        header.extend(start.to_be_bytes());
        body.extend(moved);
    }
    [header, body].concat()
}

#[test]
fn a_variable_typeface_has_sliders_and_instances() {
    let (_sandbox, mut window) = on_typeface("inter.ttf", damascene_fonts_inter::INTER_VARIABLE);
    let regular = glyph(&mut window, 'l').width;
    set(&mut window, "Weight", "2000");
    assert_eq!(settings(&mut window).axes, [Axis { tag: "wght".into(), value: 900.0 }]);
    assert!(glyph(&mut window, 'l').width > regular);
    window.click("Instance");
    window.click("Thin");
    assert!(settings(&mut window).axes.is_empty() && glyph(&mut window, 'l').width < regular);
    assert_eq!(window.value_of("Weight"), "100");
    assert_eq!(window.steps(), ["Bake", "Change weight", "Change instance"]);
}

#[test]
fn rows_that_do_nothing_for_a_typeface_are_left_out() {
    let (_sandbox, window) = on_round();
    assert!(window.shows("Typeface") && !window.shows("Member") && !window.shows("Instance") && !window.shows("Axes"));
}

#[test]
fn a_collection_is_dropped_and_its_member_chosen() {
    let sandbox = Sandbox::default();
    let file = sandbox.outside("both.ttc");
    std::fs::write(&file, collection(&[fixtures::typeface(), noto("NotoSerif-Regular.ttf")])).unwrap();
    let mut window = Window::start(&sandbox, Some(&sandbox.project()));
    window.drop_files(&[file]);
    window.wait_until("it has been baked", |window| data(window).glyphs.len() == 95);
    window.click("Member");
    window.click("Noto Serif Regular");
    assert!(data(&mut window).glyph(&'é'.into()).is_some());
}

#[test]
fn a_feature_is_chosen_from_those_of_the_typeface() {
    let (_sandbox, mut window) = on_typeface("serif.ttf", noto("NotoSerif-Regular.ttf"));
    window.workspace().window.show_panel("panel.bake");
    window.harness.set_size([1300.0, 1500.0].into());
    window.settle();
    window.click("Choose the features");
    window.press(PLAIN, Key::Home);
    window.press(PLAIN, Key::Enter);
    let first = settings(&mut window).features;
    assert!(first.len() == 4 && data(&mut window).is_shaped(), "{first}");
    window.press(PLAIN, Key::Enter);
    assert!(settings(&mut window).features.is_empty() && !data(&mut window).is_shaped());
}

#[test]
fn an_installed_font_is_copied_into_the_project_and_baked() {
    let (sandbox, mut window) = on_round();
    window.command("Bake from an installed font");
    window.type_text("Noto Serif Display");
    assert!(window.shows("licence") && window.nameless_controls().is_empty());
    window.click("Style");
    window.click("Bold");
    window.click("Copy into the project");
    let copy = std::fs::read(sandbox.project().join("NotoSerifDisplay-Bold.ttf")).unwrap();
    assert!(copy == noto("NotoSerifDisplay-Bold.ttf"));
    assert!(data(&mut window).glyph(&'é'.into()).is_some());
    assert_eq!(window.steps(), ["Bake", "Choose the typeface"]);
}

#[test]
fn characters_that_no_typeface_has_lead_to_the_fonts_that_have_them() {
    let (_sandbox, mut window) = on_round();
    rebake(&mut window, |bake| bake.characters = "กข".into());
    assert!(window.problems().iter().any(|problem| problem.contains("U+0E01")));
    window.workspace().window.show_panel("panel.problems");
    window.settle();
    window.click("Add a fallback…");
    assert!(window.shows("Noto Sans Thai") && !window.shows("Noto Sans Arabic"));
    window.click("Copy into the project");
    assert_eq!(window.problems(), [""; 0]);
    window.workspace().window.show_panel("panel.sample");
    show_in_sample(&mut window, "Aกข");
    assert_eq!(window.app().editor.sample_letters().len(), 3);
}
