//! The export of msdf-atlas-gen's JSON.

use std::path::Path;

use authoring::font::export::{self, Variant};
use engine_core::font::{Bake, BakeMode, FontData, Presets, Style};
use serde_json::{Value, json};

use crate::studio::{Studio, shaped};

/// The grid that the strokes of the test typeface lie on, in ems.
const GRID_ORIGIN: [f64; 2] = [0.1, 0.048];
const GRID_STEP: f64 = 0.1;

fn exported(studio: &Studio, data: &FontData, out: &Path) -> Value {
    export::export(data, &studio.font(), &studio.index().catalog, &[], out, Variant::AtlasJson, &|_| ()).unwrap();
    serde_json::from_slice(&std::fs::read(out).unwrap()).unwrap()
}

fn keys(object: &Value) -> String {
    object.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
}

fn sides(bounds: &Value) -> [f64; 4] {
    ["left", "bottom", "right", "top"].map(|side| bounds[side].as_f64().unwrap())
}

#[test]
fn it_has_the_fields_of_msdf_atlas_gen_and_one_image_for_all_pages() {
    let studio = Studio::new();
    let typeface = studio.add("face.ttf", fixtures::typeface());
    let mode = BakeMode::Mtsdf { range: 4.0 };
    let data =
        studio.bake(&Bake { typeface, size: 100.0, mode, presets: Presets::Ascii, page_size: 256, ..Bake::default() });
    assert!(data.font.pages.len() > 2);
    let out = studio.root().join("out.json");
    let all = exported(&studio, &data, &out);
    let image = image::open(out.with_extension("png")).unwrap().into_rgba8();

    assert_eq!(keys(&all), "atlas metrics glyphs kerning");
    let atlas = json!({
        "type": "mtsdf", "distanceRange": 4, "distanceRangeMiddle": 0, "size": 100,
        "width": image.width(), "height": image.height(), "yOrigin": "bottom",
    });
    assert_eq!(all["atlas"].to_string(), atlas.to_string());
    assert_eq!(keys(&all["metrics"]), "emSize lineHeight ascender descender underlineY underlineThickness");
    assert_eq!([&all["metrics"]["lineHeight"], &all["metrics"]["descender"]], [1.15, -0.25]);
    assert_eq!(keys(&all["glyphs"][0]), "unicode advance");
    assert!(all["kerning"].as_array().unwrap().contains(&json!({ "unicode1": 65, "unicode2": 86, "advance": -0.07 })));

    // The middle of each of the typeface's strokes is ink, wherever the glyph's page went.
    for glyph in &all["glyphs"].as_array().unwrap()[1..] {
        assert_eq!(keys(glyph), "unicode advance planeBounds atlasBounds");
        let plane = sides(&glyph["planeBounds"]);
        let pixels = sides(&glyph["atlasBounds"]);
        assert!(((plane[2] - plane[0]) * 100.0 - (pixels[2] - pixels[0])).abs() < 1e-9 && pixels[0].fract() == 0.5);
        let character = char::from_u32(glyph["unicode"].as_u64().unwrap() as u32).unwrap();
        for [start, end] in fixtures::strokes(character) {
            let middle = [0, 1].map(|axis| GRID_ORIGIN[axis] + f64::from(start[axis] + end[axis]) / 2.0 * GRID_STEP);
            let [x, y] = [0, 1].map(|axis| (pixels[axis] + (middle[axis] - plane[axis]) * 100.0) as u32);
            assert_eq!(image[(x, image.height() - 1 - y)][3], 255, "{character}");
        }
    }

    exported(&studio, &data, &out);
    assert!(!studio.root().join("out_2.png").exists());
}

#[test]
fn a_shaped_font_has_indices_and_a_variant_for_each_style() {
    let studio = Studio::new();
    let styles = vec![Style { name: "big".to_owned(), size: Some(64.0), ..Style::default() }];
    let plain = shaped(studio.add("face.ttf", fixtures::typeface()), "AV");
    let data = studio.bake(&Bake { mode: BakeMode::Sdf { range: 4.0 }, styles, ..plain });
    let artwork = fixtures::write(studio.root(), "out.png", fixtures::png([1, 2, 3, 255]));
    let all = exported(&studio, &data, &studio.root().join("out.json"));

    assert_eq!(keys(&all), "atlas variants");
    let [plain, big] = &all["variants"].as_array().unwrap()[..] else { panic!("{all}") };
    assert_eq!(keys(big), "name metrics glyphs kerning");
    assert_eq!((&big["name"], &big["metrics"]["emSize"]), (&json!("big"), &json!(2)));
    assert!(big["glyphs"].as_array().unwrap().iter().any(|glyph| glyph["index"] == 34));
    assert_eq!([&plain["kerning"][0]["index1"], &plain["kerning"][0]["index2"]], [34, 55]);
    assert_eq!(std::fs::read(artwork).unwrap(), fixtures::png([1, 2, 3, 255]));
    assert_eq!(image::open(studio.root().join("out_2.png")).unwrap().color(), image::ColorType::L8);
}
