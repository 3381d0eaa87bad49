//! Undo steps that change files as well as the material.

use egui::Key;
use engine_core::image::{NormalConvention, TextureSettings};
use fixtures::{id, material, png, write_asset};
use shell::keys::CTRL;
use shell::testing::{Driver, Sandbox};

use crate::MaterialEditor;

#[test]
fn using_a_directx_normal_map_and_changing_its_setting_are_one_step() {
    let sandbox = Sandbox::default();
    let file = write_asset(&sandbox.project(), "tin.material.ron", 1, "Material", material(""));
    write_asset(&sandbox.project(), "tin_nor_dx.png", 2, "Texture", png([128, 128, 255, 255]));
    let mut window = Driver::<MaterialEditor>::start(&sandbox, Some(&file));
    let state = |window: &mut Driver<MaterialEditor>| {
        let settings: TextureSettings = window.workspace().project.import_settings(id(2).parse().unwrap()).unwrap();
        (window.app().editor.live.material.normal_texture.is_set(), settings.normals)
    };
    window.workspace().use_textures(vec!["tin_nor_dx.png".into()]);
    window.settle();
    assert_eq!(state(&mut window), (true, NormalConvention::DirectX));
    window.press(CTRL, Key::Z);
    assert_eq!(state(&mut window), (false, NormalConvention::OpenGl));
    window.press(CTRL, Key::Y);
    assert_eq!(state(&mut window), (true, NormalConvention::DirectX));
}
