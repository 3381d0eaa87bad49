//! Baking and slicing a font that exists.

use std::fs;
use std::path::{Path, PathBuf};

use authoring::OpenDocument;
use engine_core::assets::Catalog;
use engine_core::font::{Area, Field, FontData};

use crate::common::{Ran, quintet, with_project};
use crate::{data, glyph};

const BLOCKS: [[u32; 4]; 3] = [[4, 6, 10, 20], [24, 6, 6, 20], [44, 6, 12, 20]];

fn run(root: &Path, line: &str) -> Ran {
    quintet(root, &line.split(' ').collect::<Vec<_>>())
}

fn project() -> (tempfile::TempDir, PathBuf) {
    let folder = with_project();
    let root = folder.path().join("game");
    fixtures::write(&root, "a.ttf", fixtures::typeface());
    fixtures::write(&root, "sheet.png", fixtures::blocks([64, 32], &BLOCKS));
    (folder, root)
}

fn edit(file: &Path, change: impl FnOnce(&mut FontData)) {
    let mut font = OpenDocument::open(file, &engine_core::font::format()).unwrap().0;
    font.transact("Edit", |tx| authoring::font::edit(tx, change)).unwrap();
    font.save(file, &Catalog::default()).unwrap();
}

#[test]
fn baking_again_keeps_each_setting_that_is_not_given() {
    let (_folder, root) = project();
    run(&root, "font bake a.ttf --size 16 --mode msdf --range 6 --chars 012 -o a.font.ron").ok();
    for (options, field, glyphs) in [
        ("--size 20", Field::Msdf { range: 6.0 }, 3),
        ("--size 20 --range 8", Field::Msdf { range: 8.0 }, 3),
        ("--size 20 --mode sdf", Field::Sdf { range: 8.0 }, 3),
        ("--size 20 --chars AB", Field::Sdf { range: 8.0 }, 2),
        ("--size 20 --mode bitmap", Field::Bitmap, 2),
    ] {
        run(&root, &format!("font bake a.ttf {options} -o a.font.ron")).ok();
        let font = data(&root.join("a.font.ron"));
        assert_eq!((font.font.size, font.font.field, font.glyphs.len()), (20.0, field, glyphs), "{options}");
    }
}

#[test]
fn an_export_follows_settings_that_have_changed_since_the_bake() {
    let (folder, root) = project();
    run(&root, "font bake a.ttf --size 24 -o wanted.font.ron").ok();
    run(&root, "font bake a.ttf --size 16 -o a.font.ron").ok();
    let text = fs::read_to_string(root.join("a.font.ron")).unwrap();
    let (font, bake) = text.split_once("Bake: (").unwrap();
    fs::write(root.join("a.font.ron"), format!("{font}Bake: ({}", bake.replacen("size: 16.0", "size: 24.0", 1)))
        .unwrap();
    assert!(run(&root, "check --json").out.contains("settings have changed since it was baked"));
    run(&root, "export a.font.ron -o ../got/a.fnt").ok();
    run(&root, "export wanted.font.ron -o ../wanted/a.fnt").ok();
    for name in ["a.fnt", "a_0.png"] {
        let [got, wanted] = ["got", "wanted"].map(|side| fs::read(folder.path().join(side).join(name)).unwrap());
        assert!(got == wanted, "{name}");
    }
}

#[test]
fn slicing_again_keeps_manual_changes_and_follows_the_sheet() {
    let (_folder, root) = project();
    let file = root.join("a.font.ron");
    let slice = "font slice sheet.png --chars AVT -o a.font.ron";
    run(&root, slice).ok();
    let first = data(&file);
    edit(&file, |font| {
        font.font.line_height += 5.0;
        font.glyphs[0].1.advance += 3.0;
        font.glyphs[1].1.width += 2;
    });
    let fixed = data(&file);
    assert!(run(&root, slice).ok().err.contains("manual changes to 2 glyphs were kept"));
    assert_eq!(data(&file), fixed);

    fixtures::write(&root, "sheet.png", fixtures::blocks([64, 32], &[[2, 6, 14, 20], BLOCKS[1], BLOCKS[2]]));
    run(&root, slice).ok();
    let repainted = data(&file);
    assert_eq!(glyph(&repainted, 'A').area(), Area::new(2, 6, 14, 20));
    assert_eq!(glyph(&repainted, 'A').advance, glyph(&first, 'A').advance + 4.0 + 3.0);
    assert_eq!(glyph(&repainted, 'T'), glyph(&fixed, 'T'));

    fixtures::write(&root, "sheet.png", fixtures::blocks([64, 32], &BLOCKS));
    run(&root, &format!("{slice} --afresh")).ok();
    assert_eq!(data(&file), first);
}

#[test]
fn slicing_leaves_a_font_from_another_source_alone() {
    let (_folder, root) = project();
    run(&root, "font bake a.ttf --size 16 -o a.font.ron").ok();
    let before = data(&root.join("a.font.ron"));
    run(&root, "font slice sheet.png --chars AVT -o a.font.ron").fails_saying(&["a.font.ron", "--afresh"]);
    assert_eq!(data(&root.join("a.font.ron")), before);
    run(&root, "font slice sheet.png --chars AVT --afresh -o a.font.ron").ok();
    assert_eq!(data(&root.join("a.font.ron")).glyphs.len(), 3);
}

#[test]
fn slicing_again_keeps_each_setting_that_is_not_given() {
    let (_folder, root) = project();
    let file = root.join("a.font.ron");
    run(&root, "font slice sheet.png --chars AVT --grid 20x32 --monospace -o a.font.ron").ok();
    let first = data(&file);
    run(&root, "font slice sheet.png --chars AVT -o a.font.ron").ok();
    assert_eq!(data(&file), first);
    run(&root, "font slice sheet.png --chars AVT --afresh -o a.font.ron").ok();
    assert!(glyph(&data(&file), 'V').advance < glyph(&data(&file), 'T').advance);
}

#[test]
fn baking_leaves_a_painted_font_alone() {
    let (_folder, root) = project();
    run(&root, "font slice sheet.png --chars AVT -o a.font.ron").ok();
    let before = data(&root.join("a.font.ron"));
    run(&root, "font bake a.ttf --size 16 -o a.font.ron").fails_saying(&["a.font.ron", "painted"]);
    assert_eq!(data(&root.join("a.font.ron")), before);
}
