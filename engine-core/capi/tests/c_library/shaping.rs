//! Shaped text in a C program, against what Rust lays out.

use std::path::Path;

use authoring::OpenDocument;
use authoring::font::bake;
use authoring::project::{self, Scanner};
use engine_core::font::{Bake, Direction, FontData, Justify, LoadedFont, Presets, Shaping, Text};

use crate::program::Program;

const WORDS: &str = "go [color=#f80]سلام[/color] ۴۷\nfi";

/// Makes a project that has `a.font.ron`.
fn bake_into(root: &Path) -> FontData {
    project::create(root).unwrap();
    let names = ["NotoSans-Regular.ttf", "NotoSansArabic-Regular.ttf"];
    for name in names {
        std::fs::copy(Path::new("/usr/share/fonts/truetype/noto").join(name), root.join(name)).unwrap();
    }
    let (index, _) = Scanner::new(root).repair();
    let [typeface, fallback] = names.map(|name| index.catalog.at(name).unwrap().id.into());
    let settings = Bake {
        typeface,
        fallbacks: vec![fallback],
        presets: Presets::empty(),
        characters: WORDS.into(),
        shaping: Shaping::On,
        language: "ur".into(),
        ..Bake::default()
    };
    let file = root.join("a.font.ron");
    let mut document = OpenDocument::begun(file.clone(), FontData::default().to_document());
    bake::bake(&settings, &index.catalog, &file).unwrap().apply(&mut document, &index).unwrap();
    document.save(&file, &index.catalog).unwrap();
    Scanner::new(root).repair();
    FontData::of(&document)
}

#[test]
fn shaped_text_is_as_rust_lays_it_out_in_a_project_and_in_its_build() {
    let folder = tempfile::tempdir().unwrap();
    let [project, built] = ["project", "built"].map(|name| folder.path().join(name));
    let font = LoadedFont::without_pages(&bake_into(&project));
    authoring::build::build(&project, &built).unwrap();
    let direction = Direction::RightToLeft;
    let text = Text { text: WORDS.into(), markup: true, direction, justify: Justify::Start, ..Text::default() };
    let mut expected = String::new();
    for quad in font.layout(&text).quads {
        let is_marked = ('س'..='م').contains(&quad.character) || quad.character == 'ا';
        let color = if is_marked { "ff8800ff" } else { "ffffffff" };
        let [x, y] = quad.corners[0].to_array();
        expected +=
            &format!("{} {} {} {x:.2} {y:.2} {color}\n", quad.index.unwrap(), quad.cluster, u8::from(quad.is_rtl));
    }
    let program = Program::named("shaping.c");
    for game in [project, built] {
        assert_eq!(program.run([game.to_str().unwrap(), WORDS]), expected);
    }
}
