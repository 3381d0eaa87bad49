//! Glyphs with colours of their own, in typefaces that are put together here.

use engine_core::font::{Bake, BakeMode, EffectKind, FontData, Presets};
use glam::{Vec4, vec2};
use image::{Rgba, RgbaImage};
use skrifa::FontRef;
use skrifa::raw::TableProvider;

use crate::looks::{ink_of, picture};
use crate::studio::Studio;

/// Glyphs of [`fixtures::typeface`].
const A: u16 = 34;
const DASH: u16 = 14;
const BAR: u16 = 93;
const GLYPH_COUNT: u32 = 96;
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

type Table = ([u8; 4], Vec<u8>);

fn words(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

fn longs(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

/// The fixture's typeface with more tables. One with bitmaps loses its outlines.
fn typeface(mut tables: Vec<Table>) -> Vec<u8> {
    let plain = fixtures::typeface();
    let font = FontRef::new(&plain).unwrap();
    let has_outlines = tables.iter().any(|(tag, _)| tag == b"COLR");
    for tag in font.table_directory.table_records().iter().map(|record| record.tag()) {
        if has_outlines || (tag != "glyf" && tag != "loca") {
            tables.push((tag.to_be_bytes(), font.table_data(tag).unwrap().as_bytes().to_vec()));
        }
    }
    tables.sort();
    let mut directory = words(&[1, 0, tables.len() as u16, 0, 0, 0]);
    let mut body = Vec::new();
    for (tag, table) in &tables {
        directory.extend(tag);
        directory.extend(longs(&[0, (12 + 16 * tables.len() + body.len()) as u32, table.len() as u32]));
        body.extend(table);
        body.resize(body.len().next_multiple_of(4), 0);
    }
    [directory, body].concat()
}

/// Red and blue.
fn palette() -> Table {
    (*b"CPAL", [words(&[0, 2, 1, 2, 0, 14, 0]), vec![0, 0, 255, 255, 255, 0, 0, 255]].concat())
}

/// A is a red bar under a blue dash.
fn layers() -> Vec<Table> {
    vec![(*b"COLR", words(&[0, 1, 0, 14, 0, 20, 2, A, 0, 2, BAR, 0, DASH, 1])), palette()]
}

/// A is a bar that is red below the baseline, and blue from 500 units up.
fn gradient() -> Vec<Table> {
    let colr = [
        words(&[1, 0, 0, 0, 0, 0, 0]),
        longs(&[34, 0, 0, 0, 0, 1]),
        words(&[A, 0, 10]),
        [vec![10, 0, 0, 6], words(&[BAR])].concat(),
        [vec![4, 0, 0, 16], words(&[0, 0, 0, 500, 100, 0])].concat(),
        [vec![0], words(&[2, 0, 0, 0x4000, 0x4000, 1, 0x4000])].concat(),
    ];
    vec![(*b"COLR", colr.concat()), palette()]
}

/// 64 pixels square: red above and blue below.
fn flag() -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = RgbaImage::from_fn(64, 64, |_, y| Rgba(if y < 32 { RED } else { BLUE }));
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// In this and [`cbdt`], A is the flag at 80 pixels to the em, 8 right of the pen and 16 below the baseline.
fn sbix() -> Vec<Table> {
    let glyph = [words(&[8, -16_i16 as u16]), b"png ".to_vec(), flag()].concat();
    let start = 4 + 4 * (GLYPH_COUNT + 1);
    let offset = |id: u32| if id > A.into() { start + glyph.len() as u32 } else { start };
    let offsets: Vec<_> = (0..=GLYPH_COUNT).map(offset).collect();
    vec![(*b"sbix", [words(&[1, 1, 0, 1, 0, 12, 80, 72]), longs(&offsets), glyph].concat())]
}

fn cbdt() -> Vec<Table> {
    let glyph = [vec![64, 64, 8, 48, 80], longs(&[flag().len() as u32]), flag()].concat();
    let size = [longs(&[56, 24, 1, 0]), vec![0; 24], words(&[A, A]), vec![80, 80, 32, 1]].concat();
    let index = [words(&[A, A, 0, 8, 1, 17]), longs(&[4, 0, glyph.len() as u32])].concat();
    vec![(*b"CBDT", [words(&[3, 0]), glyph].concat()), (*b"CBLC", [words(&[3, 0, 0, 1]), size, index].concat())]
}

fn settings(studio: &Studio, tables: Vec<Table>) -> Bake {
    let typeface = studio.add("emoji.ttf", typeface(tables));
    Bake { typeface, size: 40.0, presets: Presets::empty(), characters: "A".into(), ..Bake::default() }
}

/// The colours of A's topmost and lowest opaque pixels.
fn ends(studio: &Studio, data: &FontData) -> [[u8; 4]; 2] {
    let picture = picture(studio, data, 'A');
    let opaque: Vec<_> = picture.pixels().filter(|pixel| pixel[3] == 255).collect();
    [opaque[0].0, opaque[opaque.len() - 1].0]
}

#[test]
fn layers_keep_their_colours_whatever_the_look_and_the_mode() {
    let studio = Studio::new();
    let green = EffectKind::Fill { color: Vec4::new(0.0, 1.0, 0.0, 1.0) };
    for mode in [BakeMode::Bitmap, BakeMode::Mono, BakeMode::Msdf { range: 4.0 }] {
        let plain = settings(&studio, layers());
        let data = studio.bake(&Bake { mode, characters: "AB".into(), effects: vec![green.clone().into()], ..plain });
        let is_colored = |letter: char| data.glyph(&letter.into()).unwrap().1.colored;
        assert!(is_colored('A') && !is_colored('B'));
        assert_eq!(ends(&studio, &data), [RED, RED]);
        assert!(picture(&studio, &data, 'A').pixels().any(|pixel| pixel.0 == BLUE));
        assert_eq!(data.font.uncolored, "");
    }
}

#[test]
fn a_gradient_runs_the_way_that_the_typeface_says() {
    let studio = Studio::new();
    let data = studio.bake(&settings(&studio, gradient()));
    assert_eq!(ends(&studio, &data), [BLUE, RED]);
}

#[test]
fn a_typeface_of_bitmaps_alone_is_scaled_and_placed() {
    // sbix counts from the glyph's left side bearing.
    let bearing = FontRef::new(&fixtures::typeface()).unwrap().hmtx().unwrap().side_bearing(A.into()).unwrap();
    for (tables, left) in [(cbdt(), 4.0), (sbix(), 4.0 + (f32::from(bearing) * 0.04).round())] {
        let studio = Studio::new();
        let data = studio.bake(&settings(&studio, tables));
        assert_eq!(ends(&studio, &data), [RED, BLUE]);
        assert_eq!(ink_of(&studio, &data, 'A'), [vec2(left, -24.0), vec2(left + 32.0, 8.0)]);
    }
}

#[test]
fn bitmaps_serve_as_a_fallback() {
    let studio = Studio::new();
    let emoji = settings(&studio, cbdt());
    let typeface = studio.add_noto("NotoSansThai-Regular.ttf");
    let data = studio.bake(&Bake { typeface, fallbacks: vec![emoji.typeface.clone()], ..emoji });
    assert_eq!(ends(&studio, &data), [RED, BLUE]);
}

#[test]
fn damaged_colour_tables_are_baked_or_refused_by_name() {
    let studio = Studio::new();
    let settings = settings(&studio, layers());
    let catalog = studio.index().catalog.clone();
    let mut random = fastrand::Rng::with_seed(24);
    for whole in [layers(), gradient(), sbix(), cbdt()] {
        for _ in 0..100 {
            let mut tables = whole.clone();
            for _ in 0..3 {
                let (_, table) = &mut tables[random.usize(..whole.len())];
                let place = random.usize(..table.len());
                table[place] = random.u8(..);
            }
            std::fs::write(studio.root().join("emoji.ttf"), typeface(tables)).unwrap();
            if let Err(problem) = authoring::font::bake::bake(&settings, &catalog, &studio.font()) {
                assert!(problem.path.ends_with("emoji.ttf"), "{problem}");
            }
        }
    }
}
