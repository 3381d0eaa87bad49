//! Variants and the unsaved edits of what they inherit from.

use egui::Key;
use engine_core::assets::{Load, Sources};
use engine_core::material::LoadedMaterial;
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

#[test]
fn colour_and_opacity_are_inherited_and_reverted_apart() {
    let (sandbox, mut window) = start("child");
    let paint_parent = |window: &mut Window, color: &str, wanted: [f32; 4]| {
        sandbox.write("base.material.ron", material(&format!("base_color: ({color}), alpha_mode: Blend")));
        window.wait_until("the parent's change shows", |window| shown(window).base_color.to_array() == wanted);
    };
    paint_parent(&mut window, "1, 0, 0, 1", [1.0, 0.0, 0.0, 1.0]);
    type_into(&mut window, "Opacity", "0.25");
    assert!(window.shows("Revert opacity") && !window.shows("Revert base colour"));
    paint_parent(&mut window, "0, 1, 0, 0.5", [0.0, 1.0, 0.0, 0.25]);

    type_into(&mut window, "Base colour", "#0000ff");
    window.click("Revert opacity");
    assert!(!window.shows("Revert opacity") && window.shows("Revert base colour"));
    paint_parent(&mut window, "0, 1, 0, 0.75", [0.0, 0.0, 1.0, 0.75]);

    window.press(CTRL, Key::S);
    for (own, wanted) in
        [("opacity: 0.5", [0.0, 0.0, 1.0, 0.5]), ("", [0.0, 0.0, 1.0, 0.75]), ("base_color: (1, 1, 1, 1)", [1.0; 4])]
    {
        let fields = material(&format!(r#"inherits: "@2", {own}"#));
        let file = write_asset(&sandbox.project(), "grandchild.material.ron", 4, "Material", fields);
        let loaded = LoadedMaterial::load(&file, &Sources::for_project(&file)).unwrap();
        assert_eq!(loaded.surface.base_color.to_array(), wanted, "{own}");
    }
}
