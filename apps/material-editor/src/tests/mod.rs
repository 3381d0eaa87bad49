mod models;
mod panels;
mod undo;
mod variants;

use std::fs;

use egui::{Key, vec2};
use engine_core::material::{Channel, Material};
use fixtures::{id, material, png, write, write_asset};
use shell::keys::*;
use shell::testing::{Driver, Sandbox};

use crate::MaterialEditor;

type Window = Driver<MaterialEditor>;

fn start(name: &str) -> (Sandbox, Window) {
    let sandbox = Sandbox::default();
    write_asset(&sandbox.project(), "base.material.ron", 1, "Material", material("roughness: 0.2, metallic: 1"));
    write_asset(&sandbox.project(), "child.material.ron", 2, "Material", material(r#"inherits: "@1""#));
    write_asset(&sandbox.project(), "maps/tin_orm.png", 3, "Texture", png([255, 90, 200, 255]));
    let window = Window::start(&sandbox, Some(&sandbox.project().join(name).with_added_extension("material.ron")));
    (sandbox, window)
}

fn shown(window: &mut Window) -> Material {
    window.app().editor.live.material.clone()
}

fn type_into(window: &mut Window, label: &str, text: &str) {
    window.click(label);
    window.enter(text);
}

#[test]
fn a_drag_is_one_step_and_looking_changes_nothing() {
    let (sandbox, mut window) = start("base");
    let file = sandbox.project().join("base.material.ron");
    let before = fs::read(&file).unwrap();
    let place = window.place_of("Roughness");
    for key in [Key::Num2, Key::C, Key::Num3] {
        window.press(PLAIN, key);
    }
    window.drag(place, place + vec2(60.0, 0.0));
    assert!(window.app().editor.live.surface.roughness > 0.4);
    window.press(PLAIN, Key::Escape);
    window.release();
    window.press(CTRL, Key::S);
    assert!(fs::read(&file).unwrap() == before && window.steps().is_empty() && window.clashing_actions().is_empty());

    window.drag(place, place + vec2(60.0, 0.0));
    window.release();
    assert_eq!(window.steps(), ["Change roughness"]);
    window.press(CTRL, Key::Z);
    assert_eq!(shown(&mut window).roughness, 0.2);
}

#[test]
fn a_variant_overrides_even_with_a_default_reverts_and_follows_its_parent() {
    let (sandbox, mut window) = start("child");
    assert!(shown(&mut window).metallic == 1.0 && !window.shows("Revert metallic"));
    type_into(&mut window, "Metallic", "0");
    window.press(CTRL, Key::S);
    let text = fs::read_to_string(sandbox.project().join("child.material.ron")).unwrap();
    assert!(text.contains("metallic: 0.0") && !text.contains("roughness"), "{text}");

    sandbox.write("base.material.ron", material("roughness: 0.9, metallic: 0.5"));
    window.wait_until("the parent's change shows", |window| shown(window).roughness == 0.9);
    assert_eq!(shown(&mut window).metallic, 0.0);
    window.click("Revert metallic");
    assert_eq!(shown(&mut window).metallic, 0.5);

    type_into(&mut window, "Inherits", "Nothing");
    assert_eq!(shown(&mut window), Material { roughness: 0.9, metallic: 0.5, ..Material::default() });
}

#[test]
fn a_circle_of_inheritance_is_refused() {
    let (_sandbox, mut window) = start("base");
    for (name, refusal) in [("child", "child inherits from this material"), ("base", "cannot inherit from itself")] {
        type_into(&mut window, "Inherits", name);
        assert!(window.shows(refusal) && window.steps().is_empty());
    }
}

#[test]
fn a_packed_map_dragged_to_a_slot_gives_it_the_right_channel() {
    let (_sandbox, mut window) = start("base");
    window.double_click("maps");
    window.drag(window.place_of("tin_orm"), window.place_of("Roughness map"));
    window.release();
    let material = shown(&mut window);
    assert_eq!(
        (material.roughness_texture.id.to_string(), material.roughness_channel, material.roughness),
        (id(3), Channel::Green, 1.0)
    );
    assert!(!material.metallic_texture.is_set() && window.app().editor.live.surface.roughness_map.is_some());
}

#[test]
fn tabs_keep_their_own_history_and_quitting_asks_about_each() {
    let (sandbox, mut window) = start("base");
    type_into(&mut window, "Roughness", "0.5");
    window.command("Make a variant");
    assert!(window.app().title().starts_with("base variant.material.ron -") && window.steps().is_empty());
    type_into(&mut window, "Metallic", "0.25");
    window.click("Tab base");
    assert!(window.steps() == ["Change roughness"] && window.shows("base variant"));
    window.press(CTRL, Key::Q);
    window.click("Don't save");
    window.click("Save");
    let read = |name| fs::read_to_string(sandbox.project().join(name)).unwrap();
    assert!(
        read("base.material.ron").contains("roughness: 0.2")
            && read("base variant.material.ron").contains("metallic: 0.25")
    );
}

#[test]
fn a_dropped_set_with_a_direct_x_normal_map_becomes_a_material() {
    let (sandbox, mut window) = start("base");
    for (shade, role) in (0..).zip(["Color", "NormalDX", "Roughness", "Opacity", "Displacement"]) {
        write(&sandbox.outside("Fence 7"), &format!("Fence007_1K-PNG_{role}.png"), png([shade, 100, 250, 255]));
    }
    window.drop_files(&[sandbox.outside("Fence 7")]);
    assert!(window.app().title().starts_with("Fence007.material.ron -") && window.problems().is_empty());
    let surface = window.app().editor.live.surface.clone();
    assert!(surface.base_color_map.is_some() && surface.opacity_map.is_some() && surface.metallic == 0.0);
    assert_eq!(surface.roughness_map.as_ref().unwrap().channel, Channel::Red);
    assert_eq!(surface.normal_map.as_ref().unwrap().image.to_srgb().get_pixel(0, 0).0, [1, 156, 250, 255]);

    let green = |it: &mut Window| it.app().editor.live.surface.normal_map.as_ref().unwrap().image.to_srgb()[(0, 0)][1];
    window.click("OpenGL");
    window.wait_until("the map is loaded again", |it| green(it) == 100);
    assert_eq!(window.steps(), ["Switch the convention"]);
    window.press(CTRL, Key::Z);
    window.wait_until("the switch is undone", |it| green(it) == 156);
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn a_poly_haven_folder_becomes_a_material_in_one_drop() {
    let (_sandbox, mut window) = start("base");
    window.drop_files(&[
        std::path::PathBuf::from(std::env::var_os("QUINTET_CORPUS").unwrap()).join("textures/stone_tile_wall")
    ]);
    let material = shown(&mut window);
    let names = [
        &material.base_color_texture,
        &material.normal_texture,
        &material.occlusion_texture,
        &material.roughness_texture,
        &material.metallic_texture,
    ];
    let names = names.map(|texture| window.workspace().asset_name(texture).replace("stone_tile_wall_", ""));
    assert_eq!(names, ["diff_1k", "nor_gl_1k", "arm_1k", "arm_1k", "arm_1k"]);
    assert_eq!(
        [material.occlusion_channel, material.roughness_channel, material.metallic_channel],
        [Channel::Red, Channel::Green, Channel::Blue]
    );
}
