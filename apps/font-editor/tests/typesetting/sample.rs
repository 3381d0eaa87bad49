//! The Sample panel: kerning by hand, absent letters and capitals.

use authoring::font::kern;
use egui::{Key, Rect, vec2};
use engine_core::font::{Justify, Presets};
use shell::keys::CTRL;

use crate::setup::{Window, data, on_arabic, on_round, rebake, set, settings, show_in_sample};

fn letter(window: &mut Window, number: usize) -> Rect {
    window.app().editor.sample_letters()[number].1
}

fn letters(window: &mut Window) -> String {
    window.app().editor.sample_letters().iter().map(|(character, _)| character).collect()
}

/// Drags a letter, and returns how far it has moved in the window before it is let go.
fn drag_letter(window: &mut Window, number: usize, distance: f32) -> f32 {
    let before = letter(window, number);
    window.drag(before.center(), before.center() + vec2(distance, 0.0));
    let moved = letter(window, number).right() - before.right();
    window.release();
    moved
}

#[test]
fn a_letter_is_kerned_by_the_distance_dragged_at_any_zoom() {
    let (_sandbox, mut window) = on_round();
    show_in_sample(&mut window, "AVA");
    let pair = ['A' as i32, 'V' as i32];
    let baked = kern::amount(&data(&mut window), pair);
    // The size in metres, the distance in points, and what that comes to in the font's pixels.
    for (size, distance, change) in [(0.32, -5.0, -5.0), (0.32, 10.0, 10.0), (0.64, -10.0, -5.0), (0.16, 3.0, 6.0)] {
        for justify in [Justify::Left, Justify::Center, Justify::Right] {
            let text = window.app().editor.sample_text();
            text.size = size;
            text.justify = justify;
            window.settle();
            let moved = drag_letter(&mut window, 1, distance);
            assert!((moved - distance).abs() < 0.01, "{moved} for {distance}");
            assert_eq!(kern::amount(&data(&mut window), pair), baked + change);
            assert_eq!(window.steps(), ["Bake", "Kern"]);
            window.press(CTRL, Key::Z);
        }
    }
}

#[test]
fn a_click_selects_a_letter_and_kerns_nothing() {
    let (_sandbox, mut window) = on_round();
    show_in_sample(&mut window, "AVA");
    let place = letter(&mut window, 1).center();
    window.click_at(place);
    let id = data(&mut window).glyph(&'V'.into()).unwrap().0;
    assert_eq!(window.workspace().tab.selection.active(), Some(id));
    assert_eq!(window.steps(), ["Bake"]);
}

#[test]
fn shaped_text_runs_from_the_right_and_is_kerned_by_dragging() {
    let (_sandbox, mut window) = on_arabic("دار");
    show_in_sample(&mut window, "دار");
    assert_eq!(letters(&mut window), "راد");
    let edges = |window: &mut Window| [letter(window, 0).left(), letter(window, 1).left(), letter(window, 2).right()];
    let before = edges(&mut window);
    let place = letter(&mut window, 1).center();
    window.drag(place, place - vec2(25.0, 0.0));
    let held = edges(&mut window);
    window.release();
    // Once it is let go, the text is put on a whole point again.
    for (now, tolerance) in [(held, 0.1), (edges(&mut window), 1.0)] {
        for (number, distance) in [-25.0, -25.0, 0.0].into_iter().enumerate() {
            assert!((now[number] - before[number] - distance).abs() < tolerance, "{before:?} to {now:?}");
        }
    }
    let font = data(&mut window);
    let (_, pair) = kern::find(&font, ['ا' as i32, 'د' as i32]).expect("a pair with the letter on its right");
    assert_eq!(pair.hand_fix().round(), 20.0);
    assert_eq!(drag_letter(&mut window, 2, 25.0), 0.0, "the first letter has none to be kerned against");
}

#[test]
fn a_dragged_pair_is_revealed_in_the_list() {
    let (_sandbox, mut window) = on_round();
    window.workspace().window.show_panel("panel.kerning");
    show_in_sample(&mut window, "xq");
    set(&mut window, "Search, or type a pair to add", "A");
    drag_letter(&mut window, 1, 5.0);
    let id = kern::find(&data(&mut window), ['x' as i32, 'q' as i32]).unwrap().0;
    assert_eq!(window.workspace().tab.selection.active(), Some(id));
    assert!(window.shows("pair x q"));
}

#[test]
fn enter_adds_a_typed_pair() {
    let (_sandbox, mut window) = on_round();
    window.workspace().window.show_panel("panel.kerning");
    window.settle();
    set(&mut window, "Search, or type a pair to add", "xq");
    assert_eq!(kern::amount(&data(&mut window), ['x' as i32, 'q' as i32]), -1.0);
    assert!(window.shows("pair x q"));
    window.enter("6");
    assert_eq!(kern::amount(&data(&mut window), ['x' as i32, 'q' as i32]), 6.0);

    set(&mut window, "Search, or type a pair to add", "");
    window.enter("2");
    assert_eq!(kern::amount(&data(&mut window), ['x' as i32, 'q' as i32]), 2.0, "a listed pair takes an amount too");
}

#[test]
fn absent_letters_are_named_and_can_be_baked_from_the_sample() {
    let (_sandbox, mut window) = on_round();
    rebake(&mut window, |bake| {
        bake.presets = Presets::empty();
        bake.characters = "AB".into();
    });
    show_in_sample(&mut window, "ABC");
    assert!(window.shows("The font lacks 1 character: C"));
    window.click("Bake them too");
    assert_eq!(settings(&mut window).characters, "ABC");
    assert!(letters(&mut window) == "ABC" && !window.shows("The font lacks"));
}

#[test]
fn capitals_stand_in_for_lower_case_and_are_kerned_as_themselves() {
    let (_sandbox, mut window) = on_round();
    rebake(&mut window, |bake| {
        bake.presets = Presets::empty();
        bake.characters = "HI".into();
    });
    show_in_sample(&mut window, "hi");
    assert!(window.shows("The font lacks 2 characters"));
    window.command("Capitals for lower case");
    assert!(letters(&mut window) == "hi" && !window.shows("The font lacks"));
    drag_letter(&mut window, 1, 5.0);
    assert_eq!(kern::amount(&data(&mut window), ['H' as i32, 'I' as i32]), 4.0);
}
