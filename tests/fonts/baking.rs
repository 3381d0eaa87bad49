use std::path::{Path, PathBuf};

use authoring::font::kern;
use engine_core::assets::Sources;
use engine_core::document::Document;
use engine_core::font::{self, Area, Bake, FontData, Icon, Outline, Shadow};
use glam::{IVec2, Vec2};
use image::RgbaImage;

use crate::common::{quintet, with_project};
use crate::{data, glyph};

pub fn bake(folder: &Path, typeface: &[u8], options: &str) -> PathBuf {
    fixtures::write(folder, "face.ttf", typeface);
    quintet(
        folder,
        &[&["font", "bake", "face.ttf", "-o", "game/a.font.ron"], &options.split(' ').collect::<Vec<_>>()[..]].concat(),
    )
    .ok();
    folder.join("game/a.font.ron")
}

fn picture(path: &Path, character: char) -> (Vec2, RgbaImage) {
    let data = data(path);
    let glyph = glyph(&data, character);
    (
        glyph.offset,
        glyph
            .cut_from(
                &data.load_pages(path, &Sources::for_project(path))[usize::from(glyph.page)].clone().unwrap(),
                &data.font,
            )
            .1,
    )
}

/// In a line of text.
fn ink(path: &Path, character: char) -> Vec<(IVec2, u8)> {
    let (offset, picture) = picture(path, character);
    picture
        .enumerate_pixels()
        .filter(|(.., it)| it[3] > 0)
        .map(|(x, y, it)| (offset.as_ivec2() + IVec2::new(x as i32, y as i32), it[3]))
        .collect()
}

fn rewrite(path: &Path, change: impl FnOnce(&mut FontData, &mut Bake)) {
    let mut data = data(path);
    let mut bake = Document::read(path, &font::format()).unwrap().document.all().next().unwrap().1;
    change(&mut data, &mut bake);
    let mut document = data.to_document();
    document.replace(data.id, document.record(data.id).map(|record| record.with_component(&bake)));
    std::fs::write(path, document.to_ron()).unwrap();
}

#[test]
fn kerning_comes_from_either_table_and_knows_its_order_and_the_space() {
    let old = data(&bake(with_project().path(), &fixtures::typeface(), "--size 100"));
    assert_eq!([[65, 86], [86, 65], [89, 32], [32, 89]].map(|pair| kern::amount(&old, pair)), [-7.0, -6.0, -4.0, 0.0]);
    // Inter has GPOS and no `kern` table.
    let new = data(&bake(with_project().path(), damascene_fonts_inter::INTER_VARIABLE, "--size 100 --chars AVToH"));
    assert!(
        kern::amount(&new, [65, 86]) < -3.0
            && kern::amount(&new, [84, 111]) < -3.0
            && kern::amount(&new, [72, 72]) == 0.0
    );
}

#[test]
fn padding_leaves_the_ink_in_the_same_place() {
    let folder = with_project();
    let padded =
        |padding| bake(folder.path(), &fixtures::typeface(), &format!("--size 24 --chars gA --padding {padding}"));
    let plain = ink(&padded(0), 'g');
    let width = glyph(&data(&padded(0)), 'g').width;
    for padding in 1..=8 {
        let path = padded(padding);
        assert_eq!((ink(&path, 'g'), glyph(&data(&path), 'g').width), (plain.clone(), width + 2 * padding));
    }
}

#[test]
fn every_mode_draws_the_same_shapes_though_their_contours_overlap() {
    let folder = with_project();
    let shapes = |mode: &str| {
        let path = bake(
            folder.path(),
            damascene_fonts_inter::INTER_VARIABLE,
            &format!("--size 48 --chars AB&ekx# --mode {mode}"),
        );
        "AB&ekx#".chars().map(|character| picture(&path, character)).collect::<Vec<_>>()
    };
    let count = |(_, picture): &(Vec2, RgbaImage), value: fn([u8; 4]) -> u8| {
        picture.pixels().filter(|it| value(it.0) >= 128).count() as f32
    };
    let smooth = shapes("bitmap");
    let mono = shapes("mono");
    let single = shapes("sdf");
    let multiple = shapes("msdf");
    assert!(mono.iter().all(|(_, it)| it.pixels().all(|pixel| matches!(pixel[3], 0 | 255))));
    for at in 0..smooth.len() {
        let wanted = count(&single[at], |it| it[3]);
        let cover = |(_, picture): &(Vec2, RgbaImage), gain: f32| {
            picture.pixels().map(|it| ((f32::from(it[3]) / 255.0 - 0.5) * gain + 0.5).clamp(0.0, 1.0)).sum::<f32>()
        };
        assert!((cover(&smooth[at], 1.0) / cover(&single[at], 4.0) - 1.0).abs() < 0.06, "{at}");
        assert!((count(&multiple[at], |[r, g, b, _]| r.min(g).max(r.max(g).min(b))) - wanted).abs() <= 2.0);
        assert!(multiple[at].1.pixels().any(|it| it[0] != it[1] || it[1] != it[2]));
    }
}

#[test]
fn baking_again_keeps_manual_changes_and_scales_them() {
    let folder = with_project();
    let path = bake(folder.path(), &fixtures::typeface(), "--size 50");
    rewrite(&path, |data, _| {
        for (_, it) in data.glyphs.iter_mut().filter(|(_, it)| it.character.0 == "A") {
            it.advance += 3.0;
        }
        data.font.line_height += 5.0;
        for (pair, amount) in [([65, 86], 0.0), ([66, 67], -2.0)] {
            kern::set(data, pair, amount);
        }
    });
    let again = data(&bake(folder.path(), &fixtures::typeface(), "--size 100"));
    let fresh = data(&bake(with_project().path(), &fixtures::typeface(), "--size 100"));
    assert_eq!(
        [glyph(&again, 'A').advance, glyph(&again, 'B').advance, again.font.line_height],
        [glyph(&fresh, 'A').advance + 6.0, glyph(&fresh, 'B').advance, fresh.font.line_height + 10.0]
    );
    assert_eq!([[65, 86], [66, 67], [86, 65]].map(|pair| kern::amount(&again, pair)), [0.0, -4.0, -6.0]);
    assert!(quintet(folder.path(), &["check", "game"]).ok().out.starts_with("0 problems"));
}

#[test]
fn effects_fallbacks_and_icons_share_pages_that_never_overlap() {
    let folder = with_project();
    let path = bake(folder.path(), &fixtures::typeface(), "--size 32");
    let game = folder.path().join("game");
    let plain = Area::around(ink(&path, 'H').into_iter().map(|(at, _)| at)).unwrap();
    fixtures::write_asset(&game, "inter.ttf", 1, "Typeface", damascene_fonts_inter::INTER_VARIABLE);
    fixtures::write_asset(&game, "coin.png", 2, "Texture", fixtures::png([255, 0, 0, 255]));
    fixtures::write(&game, "lines.txt", "Привет");
    rewrite(&path, |_, bake| {
        bake.fallbacks = vec![fixtures::id(1).parse().unwrap()];
        bake.text_file = "lines.txt".into();
        bake.page_size = 256;
        bake.icons.push(Icon { character: '¤'.into(), image: fixtures::id(2).parse().unwrap(), ..Icon::default() });
        bake.outline = Some(Outline::default());
        bake.shadow = Some(Shadow { blur: 0.0, ..Shadow::default() });
    });
    let baked = data(&bake(folder.path(), &fixtures::typeface(), "--size 32"));
    let grown = Area::around(ink(&path, 'H').into_iter().map(|(at, _)| at)).unwrap();
    assert!(
        (grown.min - plain.min + 2).abs().max_element() <= 1 && (grown.max - plain.max - 4).abs().max_element() <= 1
    );
    assert!(baked.font.pages.len() > 1 && glyph(&baked, 'é').width > 0 && glyph(&baked, 'П').width > 0);
    assert_eq!(picture(&path, '¤').1[(5, 5)].0, [255, 0, 0, 255]);
    assert!(quintet(folder.path(), &["check", "game"]).ok().out.starts_with("0 problems"));
}

#[test]
fn what_is_not_a_typeface_is_refused_by_name() {
    let folder = with_project();
    fixtures::write(folder.path(), "bad.ttf", "not a font");
    quintet(folder.path(), &["font", "bake", "bad.ttf", "--size", "9", "-o", "game/a.font.ron"])
        .fails_saying(&["bad.ttf", "not a TrueType"]);
    assert!(!folder.path().join("game/a.font.ron").exists());
}

#[test]
fn a_glyph_coloured_only_by_svg_is_named_when_baking_and_by_check() {
    let one_drawing_for_a = [0, 0, 10, 0, 0, 1, 34, 34, 0, 14, 0, 2, 0].map(u16::to_be_bytes).concat();
    let folder = with_project();
    bake(folder.path(), &fixtures::typeface_with((b"SVG ", one_drawing_for_a)), "--size 16");
    let again = quintet(folder.path(), &["font", "bake", "face.ttf", "-o", "game/a.font.ron", "--size", "16"]).ok().err;
    let checked = quintet(folder.path(), &["check", "game", "--json"]).ok().out;
    assert!([again, checked].iter().all(|said| said.contains("blank or plain for 1 character: A")));
}
