//! Names in other normal forms and code pages.

use engine_core::font::FontData;
use glam::Vec3;

use crate::obj::TRIANGLE;
use crate::{Studio, png};

#[test]
fn a_file_is_found_in_either_normal_form() {
    let forms = ["caf\u{e9}.png", "cafe\u{301}.png"];
    for (stated, stored) in [(forms[0], forms[1]), (forms[1], forms[0])] {
        let studio = Studio::new();
        studio.write(stored, png(&[[1, 2, 3, 255]]));
        let export = studio.there_and_back("a.gltf", fixtures::textured_square(stated).to_string());
        assert_eq!(export.model.materials[0].base_color_map.as_ref().unwrap().image.byte_pixels(), [[1, 2, 3, 255]]);
    }
}

#[test]
fn two_names_in_an_old_code_page_stay_two() {
    let studio = Studio::new();
    studio.write("a.mtl", b"newmtl \xe4\nKd 1 0 0\nnewmtl \xf6\nKd 0 0 1\n");
    let faces = b"usemtl \xe4\nf 1 2 3\nusemtl \xf6\nf 1 2 3\n";
    let model = studio.model("a.obj", [b"mtllib a.mtl\n", TRIANGLE.as_bytes(), faces].concat());
    let colors: Vec<_> = model.scene.slots.iter().map(|slot| slot.base_color.truncate()).collect();
    assert_eq!(colors, [Vec3::X, Vec3::Z]);
}

#[test]
fn a_bmfont_files_ids_are_in_the_charset_that_it_states() {
    let cases = [("RUSSIAN", 0, 'Ж'), ("EASTEUROPE", 0, 'Ć'), ("RUSSIAN", 1, 'Æ'), ("", 0, 'Æ')];
    for (charset, unicode, wanted) in cases {
        let text = format!("info size=8 charset=\"{charset}\" unicode={unicode}\nchar id=198 width=4 height=4\n");
        let data = FontData::read(&Studio::new().write("a.fnt", text)).unwrap().0;
        assert!(data.glyph(&wanted.into()).is_some(), "{charset}");
    }
}

#[test]
fn damaged_bmfont_json_names_its_cause() {
    let studio = Studio::new();
    studio.write("a.fnt", "{\n\"chars\": [{ \"id\": 65 }\n{ \"id\": 66 }] }");
    studio.run(&["info", "a.fnt"]).fails_saying(&["a.fnt", "JSON", "expected"]);
}
