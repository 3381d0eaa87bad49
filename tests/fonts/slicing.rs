use authoring::font::slice::{self, Ink, Slicing};
use engine_core::assets::Sources;
use engine_core::font::Area;
use engine_core::image::{Image, Pixels};
use image::RgbaImage;
use serde_json::Value;

use crate::common::{corpus, quintet, with_project};
use crate::{data, glyph};

fn areas(image: RgbaImage, characters: &str) -> Vec<Area> {
    let image = Image::new(image.width(), image.height(), Pixels::Bytes(image.into_raw()));
    slice::slice(&image, &Slicing { characters: characters.into(), ..Slicing::default() })
        .glyphs
        .iter()
        .map(|it| it.area())
        .collect()
}

#[test]
fn real_letters_keep_their_parts_with_a_count_or_without_and_on_any_ground() {
    let folder = with_project();
    let rows = ["Hij%\"É:o", "Ñü!?=;gÅ", "xä.,-÷ABC"];
    fixtures::write(folder.path(), "inter.ttf", damascene_fonts_inter::INTER_VARIABLE);
    quintet(folder.path(), &["font", "bake", "inter.ttf", "--size", "32", "-o", "game/a.font.ron"]).ok();
    let path = folder.path().join("game/a.font.ron");
    let font = data(&path);
    let mut sheet = RgbaImage::from_pixel(360, 140, [9, 200, 9, 0].into());
    let mut wanted = Vec::new();
    let page = font.load_pages(&path, &Sources::for_project(&path)).remove(0).unwrap();
    for (row, characters) in (0..).zip(rows) {
        let mut x = 4;
        for character in characters.chars() {
            let letter = glyph(&font, character);
            let y = 4 + row * 42 + letter.offset.y as i32;
            image::imageops::replace(&mut sheet, &letter.cut_from(&page, &font.font).1, x.into(), y.into());
            wanted.push(Area::new(x, y, letter.width, letter.height));
            x += letter.width + 6;
        }
    }
    let mut solid = RgbaImage::from_pixel(360, 140, [20, 40, 90, 255].into());
    image::imageops::overlay(&mut solid, &sheet, 0, 0);
    for (sheet, characters) in [(sheet.clone(), rows.concat()), (sheet, String::new()), (solid, rows.concat())] {
        let found = areas(sheet, &characters);
        assert_eq!(found.len(), wanted.len(), "{found:?}");
        assert!(
            found.iter().zip(&wanted).all(|(a, b)| a.grown(1).union(*b) == a.grown(1) && a.union(*b) == *b),
            "{found:?}"
        );
    }
}

#[test]
fn touching_halos_are_split() {
    let alpha = |x: u32, y: u32| {
        if x % 10 > 2 && x % 10 < 8 && (3..13).contains(&y) { 255 } else { u8::from(y > 0 && y < 15) * 90 }
    };
    assert_eq!(areas(RgbaImage::from_fn(30, 16, |x, y| [0, 0, 0, alpha(x, y)].into()), "").len(), 3);
}

#[test]
fn too_few_glyphs_are_an_error_and_a_key_colour_is_exported_as_alpha() {
    let folder = with_project();
    let pixel = |x: u32, y: u32| {
        if x.is_multiple_of(6) { [255, 0, 255, 255] } else { [255, 255, 255, u8::from(x > 6 && y > 1) * 255] }
    };
    RgbaImage::from_fn(19, 8, |x, y| pixel(x, y).into()).save(folder.path().join("strip.png")).unwrap();
    let slice = |characters| {
        quintet(folder.path(), &["font", "slice", "strip.png", "--chars", characters, "-o", "game/a.font.ron"])
    };
    slice(" ABC").fails_saying(&["strip.png", "3 glyphs for 4 characters"]);
    slice(" AB").ok();
    assert_eq!(glyph(&data(&folder.path().join("game/a.font.ron")), ' ').area(), Area::new(1, 0, 5, 8));
    quintet(folder.path(), &["export", "game/a.font.ron", "-o", "a.fnt"]).ok();
    let page = image::open(folder.path().join("a_0.png")).unwrap().into_rgba8();
    assert_eq!([page[(6, 4)][3], page[(7, 4)][3]], [0, 255]);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs QUINTET_CORPUS")]
fn every_real_sheet_slices_from_its_characters() {
    let all: serde_json::Map<String, Value> =
        serde_json::from_slice(&std::fs::read(corpus().join("sheets/expected.json")).unwrap()).unwrap();
    let known: Vec<_> =
        all.iter().filter_map(|(name, wanted)| Some((name, wanted, wanted["order"].as_str()?))).collect();
    assert!(known.len() >= 6);
    for (name, wanted, order) in known {
        let folder = with_project();
        let source = corpus().join("sheets").join(name);
        let cell = format!("{}x{}", wanted["cell"][0], wanted["cell"][1]);
        let mut arguments = vec!["font", "slice", source.to_str().unwrap(), "--chars", order, "-o", "game/a.font.ron"];
        if wanted.get("cell").is_some() {
            arguments.extend(["--grid", &cell]);
        }
        assert_eq!(quintet(folder.path(), &arguments).ok().err, "", "{name}");
        let path = folder.path().join("game/a.font.ron");
        let font = data(&path);
        let found: Vec<_> = order.chars().map(|it| glyph(&font, it).area()).collect();
        let ink = Ink::of(&font.load_pages(&path, &Sources::for_project(&path))[0].clone().unwrap());
        assert_areas(name, &found, wanted, &ink);
        let is_free = wanted.get("cell").or(wanted.get("rects")).is_none();
        assert!(
            !is_free
                || ink
                    .whole
                    .pixels()
                    .all(|at| ink.at(at) < 32 || found.iter().filter(|it| it.contains(at)).count() == 1),
            "{name}"
        );
        assert!(
            font.glyphs.iter().all(|(_, it)| it.advance > 0.0)
                && (0.5..=1.0).contains(&(font.font.base / font.font.line_height)),
            "{name}"
        );
    }
}

/// Compares with the rectangles or the grid that `wanted` gives. With neither, each area must be shaped like a letter.
fn assert_areas(name: &str, found: &[Area], wanted: &Value, ink: &Ink) {
    let number = |it: &Value| it.as_i64().unwrap() as i32;
    for (at, area) in found.iter().enumerate() {
        if let Some(rect) = wanted["rects"].get(at) {
            assert_eq!(
                *area,
                Area::new(number(&rect[0]), number(&rect[1]), number(&rect[2]), number(&rect[3])),
                "{name}"
            );
        } else if let Some([width, height]) = wanted.get("cell").map(|cell| [number(&cell[0]), number(&cell[1])]) {
            let across = ink.whole.max.x / width;
            assert_eq!(
                *area,
                Area::new(at as i32 % across * width, at as i32 / across * height, width, height),
                "{name}"
            );
        } else {
            assert!(area.size().y * 4 >= found[0].size().y * 3 && area.size().x < area.size().y, "{name}: {area:?}");
        }
    }
}
