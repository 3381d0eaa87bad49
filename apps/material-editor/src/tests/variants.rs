//! Variants and the unsaved edits of what they inherit from.

use egui::Key;
use fixtures::{material, write_asset};
use shell::keys::*;

use super::{Window, shown, start, type_into};

fn open(window: &mut Window, name: &str) {
    let file = window.workspace().project.index().file(&format!("{name}.material.ron"));
    window.workspace().open(file);
    window.settle();
}

#[test]
fn a_variant_follows_the_unsaved_edits_of_its_grandparent_their_undoing_and_their_loss() {
    let (sandbox, mut window) = start("base");
    write_asset(&sandbox.project(), "grandchild.material.ron", 4, "Material", material(r#"inherits: "@2""#));
    window.wait_until("it is listed", |window| window.workspace().catalog().at("grandchild.material.ron").is_some());
    type_into(&mut window, "Roughness", "0.5");
    type_into(&mut window, "Roughness", "0.8");
    open(&mut window, "grandchild");
    assert_eq!(window.app().editor.live.surface.roughness, 0.8);

    window.click("Tab base");
    window.press(CTRL, Key::Z);
    window.click("Tab grandchild");
    assert_eq!(shown(&mut window).roughness, 0.5);

    window.click("Tab base");
    window.press(CTRL, Key::W);
    window.click("Don't save");
    assert!(window.app().title().starts_with("grandchild"));
    assert_eq!(shown(&mut window).roughness, 0.2);
}

#[test]
fn a_circle_through_unsaved_edits_is_refused() {
    let (_sandbox, mut window) = start("base");
    window.command("New material from a preset…");
    window.enter("Cloth");
    type_into(&mut window, "Inherits", "child");
    window.click("Tab base");
    type_into(&mut window, "Inherits", "Cloth");
    assert!(window.shows("Cloth inherits from this material") && !shown(&mut window).inherits.is_set());
}
