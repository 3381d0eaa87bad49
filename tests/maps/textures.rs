use engine_core::assets::{Load, Sources};
use engine_core::material::{Alpha, LoadedMaterial, Surface};

use crate::{Desk, brush_with, cube, entity};

/// A WAD2 file with one texture of 16 by 32 pixels, all of one of Quake's colours.
fn wad(name: &str, color: u8) -> Vec<u8> {
    let name: Vec<_> = name.bytes().chain([0; 16]).take(16).collect();
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let texture = [&name, &words(&[16, 32, 40, 0, 0, 0])[..], &[color; 512]].concat();
    [b"WAD2", &words(&[1, 564])[..], &texture, &words(&[12, 552, 552, 0x44]), &name].concat()
}

fn surface(desk: &Desk, texture: &str) -> Surface {
    let material = brush_with(&desk.level(), texture).faces[0].material.id;
    let file = desk.catalog().file(material).unwrap();
    Surface::clone(&LoadedMaterial::load(&file, &Sources::for_project(&file)).unwrap().surface)
}

fn first_pixel(surface: &Surface) -> [u8; 4] {
    surface.base_color_map.as_ref().unwrap().image.byte_pixels()[0]
}

#[test]
fn textures_come_from_named_wads_wads_beside_the_map_and_folders() {
    let desk = Desk::new();
    desk.write("art/gfx/Old.wad", wad("wall", 1));
    desk.write("art/gfx/new.wad", wad("WALL", 15));
    desk.write("art/maps/other.wad", wad("*water", 2));
    desk.write("art/textures/Base/Floor.png", fixtures::png([9, 8, 7, 255]));
    desk.write("art/textures/Base/floor_normal.png", fixtures::png([128, 128, 255, 255]));
    let brushes =
        ["wall", "*water", "base/floor", "BASE/gone", "{vines", "../../up"].map(|name| cube(&[name])).concat();
    let warnings =
        desk.import(entity("worldspawn", "wad=c:\\quake\\old.wad;gfx/new.wad;lost.wad", &brushes), &[]).ok().err;
    assert!(["3 missing textures", "BASE/gone", "lost.wad"].iter().all(|words| warnings.contains(words)), "{warnings}");
    assert_eq!(first_pixel(&surface(&desk, "wall")), [235, 235, 235, 255]);
    assert_eq!(surface(&desk, "*water").alpha, Alpha::Blend);
    assert_eq!(surface(&desk, "{vines").alpha, Alpha::CutOut(0.5));
    let floor = surface(&desk, "base/floor");
    assert!(first_pixel(&floor) == [9, 8, 7, 255] && floor.normal_map.is_some());
    assert!(desk.path("game/materials/_/_/up.material.ron").exists());
    desk.assert_sound();
}

#[test]
fn a_placeholder_gives_way_to_its_texture_but_an_edited_material_stays() {
    let desk = Desk::new();
    let text = entity("worldspawn", "", &(cube(&["wall"]) + cube(&["floor"]).as_str()));
    desk.import(&text, &[]).ok();
    let level = desk.text(Desk::LEVEL);
    let edited = fixtures::material("metallic: 1.0");
    desk.write("game/materials/floor.material.ron", &edited);
    desk.write("art/maps/a.wad", wad("wall", 15));
    assert_eq!(desk.import(&text, &[]).ok().err, "");
    assert_eq!(first_pixel(&surface(&desk, "wall")), [235, 235, 235, 255]);
    assert_eq!(desk.text("game/materials/floor.material.ron"), edited);
    assert_eq!(desk.text(Desk::LEVEL), level);
    desk.write("art/maps/a.wad", wad("wall", 1));
    for options in [&[][..], &["--overwrite"]] {
        desk.import(&text, options).ok();
        assert_eq!(first_pixel(&surface(&desk, "wall")), [235, 235, 235, 255]);
    }
    for name in ["game/materials/wall.material.ron", "game/textures/wall.png"] {
        std::fs::remove_file(desk.path(name)).unwrap();
    }
    desk.import(&text, &[]).ok();
    assert_ne!(first_pixel(&surface(&desk, "wall")), [235, 235, 235, 255]);
}

#[test]
fn two_copies_of_a_project_import_a_texture_alike() {
    let [first, second] = ["wall", "floor"].map(|other| {
        let desk = Desk::new();
        desk.write("art/maps/a.wad", wad("rock", 15));
        desk.import(entity("worldspawn", "", &cube(&[other, "rock"])), &[]).ok();
        ["materials/rock.material.ron", "materials/rock.material.ron.handle", "textures/rock.png.handle"]
            .map(|name| desk.text(&format!("game/{name}")))
    });
    assert_eq!(first, second);
}

#[test]
fn a_folder_brings_its_textures_once_and_a_damaged_wad_is_a_warning() {
    let desk = Desk::new();
    desk.write("mod/textures/wall.png", fixtures::png([1, 2, 3, 255]));
    desk.write("mod/maps/bad.wad", "WAD2");
    desk.write("mod/maps/a.map", entity("func_wall", "alpha=0.5", &cube(&["wall"])));
    let ran = desk.run(&["import", "mod", "--into", "game"]).ok();
    assert!(
        ran.out.contains("mod/maps/a.level.ron") && ran.err.contains("bad.wad: the file is cut off"),
        "{}",
        ran.err
    );
    let textures = desk.run(&["list", "game", "--kind", "texture", "--json"]).json();
    assert_eq!(textures.as_array().unwrap().len(), 1);
    assert!(desk.text("game/mod/maps/materials/wall 50%.material.ron").contains("Blend"));
    desk.assert_sound();
}
