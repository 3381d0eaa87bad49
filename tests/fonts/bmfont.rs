use std::fs;

use engine_core::font::FontData;
use serde_json::Value;

use crate::common::{corpus, quintet, with_project};
use crate::{data, glyph, loaded};

const FORMATS: [&str; 4] = ["bmfont-text", "bmfont-xml", "bmfont-binary", "bmfont-json"];

const QUIRKY: &[u8] = b"\xEF\xBB\xBFinfo face=\"A \"b\" \\ <&> c\" size=-12 charset= unicode=0\r
common lineHeight=14 pages=9\r
page id=0 file=\"C:\\fonts\\Page.TGA\"\r
chars count=99999999999\r
char id=34 x=0 y=0 width=2height=3 xoffset=0 yoffset=1 xadvance=4 letter=\"\"\"\r
char id=65 x=2 y=0 width=2 height=4 xoffset=0 yoffset=7 xadvance=5 chnl=0 letter=\"\xA9\"\r
char id=66 x=oops y=0\r
char id=-1 x=0 y=0 width=1 height=1 xadvance=3\r
kerning first=65 second=34 amount=-3\r
kerning first=65 second=34 amount=-1\r
kerning first=65 second=90 amount=-2\r
";

#[test]
fn a_quirky_file_imports_and_comes_back_alike_from_every_variant() {
    let folder = with_project();
    fixtures::write(folder.path(), "odd.fnt", QUIRKY);
    fixtures::write(folder.path(), "page.tga", fixtures::image(image::ImageFormat::Tga, 4, [255; 4]));
    let ran = quintet(folder.path(), &["import", "odd.fnt", "--into", "game/fonts"]).ok();
    assert!(ran.err.contains("odd.fnt:7") && ran.out == "fonts/odd.font.ron\n", "{}", ran.err);
    let imported = data(&folder.path().join("game/fonts/odd.font.ron"));
    assert_eq!(
        (imported.name.as_str(), imported.glyphs.len(), imported.font.base, glyph(&imported, '"').height),
        (r#"A "b" \ <&> c"#, 3, 11.0, 3)
    );
    for format in FORMATS {
        quintet(folder.path(), &["export", "game/fonts/odd.font.ron", "-o", "out/new.fnt", "--format", format]).ok();
        let back = data(&folder.path().join("out/new.fnt"));
        assert_eq!((&back.name, &back.glyphs, back.font.size), (&imported.name, &imported.glyphs, 12.0), "{format}");
        assert_eq!(
            (back.pairs.len(), back.pairs[0].1.amount, back.font.pages[0].file.as_str()),
            (1, -1.0, "new_0.png")
        );
        assert!(loaded(&folder.path().join("out/new.fnt")).warnings.is_empty());
        let bytes = fs::read(folder.path().join("out/new.fnt")).unwrap();
        match format {
            "bmfont-text" => assert!(
                ["unicode=1", "chars count=3", "kernings count=1", "pages=1"]
                    .iter()
                    .all(|it| String::from_utf8_lossy(&bytes).contains(it))
            ),
            "bmfont-binary" => assert_eq!(bytes[11], 0xC0),
            _ => {}
        }
    }
}

#[test]
fn other_formats_are_refused_by_name_and_a_missing_page_is_a_warning() {
    let folder = with_project();
    for (bytes, name) in
        [(&b"\0\x03\x10\0"[..], "Windows raster"), (b"BMF\x01", "version 1"), (b"hello", "not a BMFont")]
    {
        fixtures::write(folder.path(), "x.fnt", bytes);
        quintet(folder.path(), &["import", "x.fnt", "--into", "game"]).fails_saying(&["x.fnt", name]);
    }
    fixtures::write(folder.path(), "x.fnt", QUIRKY);
    assert!(quintet(folder.path(), &["import", "x.fnt", "--into", "game"]).ok().err.contains("Page.TGA is missing"));
    assert!(
        quintet(folder.path(), &["export", "game/x.font.ron", "-o", "y.xml"]).ok().err.contains("page 0 is missing")
    );
    assert!(quintet(folder.path(), &["check", "game"]).ok().out.contains("warning"));
}

#[test]
fn check_finds_each_fault_of_a_font() {
    let folder = with_project();
    let game = folder.path().join("game");
    fixtures::write_asset(
        &game,
        "page.png",
        50,
        "Texture",
        fixtures::image(image::ImageFormat::Png, 16, [255, 255, 255, 200]),
    );
    fixtures::write(&game, "lines.txt", "AB?");
    let boxed =
        |letter: char, x: i32, y: i32| format!("Glyph: (character: \"{letter}\", x: {x}, y: {y}, width: 4, height: 4)");
    let glyphs = [
        boxed('A', 0, 0),
        boxed('B', 2, 2),
        boxed('C', 0, 10),
        boxed('D', 4, 10),
        boxed('E', 14, 0),
        boxed('E', 10, 10),
    ];
    let font = (1, r#"Font: (pages: [(image: "@50")], covers: ["lines.txt"])"#);
    let records: Vec<_> = [font].into_iter().chain((2..).zip(glyphs.iter().map(String::as_str))).collect();
    fixtures::write_asset(&game, "a.font.ron", 51, "Font", fixtures::level(&records).replace("Level", "Font"));
    let ran = quintet(&game, &["check"]);
    for words in [
        "\"A\" and \"B\" overlap",
        "\"C\" and \"D\" are close enough to bleed",
        "off its page",
        "duplicate",
        "lacks 1 character: ?",
        "5 problems",
    ] {
        assert!(ran.status == 1 && ran.out.contains(words), "{words} not in {}", ran.out);
    }
}

fn assert_matches(name: &str, found: &FontData, wanted: &Value) {
    let figures = [
        found.glyphs.len() as f32,
        found.pairs.len() as f32,
        found.font.line_height,
        found.font.base,
        found.font.pages.len() as f32,
    ];
    assert_eq!(
        figures,
        ["glyphs", "kernings", "lineHeight", "base", "pages"].map(|key| wanted[key].as_f64().unwrap() as f32),
        "{name}"
    );
    let own = found.glyph(&'A'.into()).map(|(_, it)| {
        [it.x as f32, it.y as f32, it.width as f32, it.height as f32, it.offset.x, it.offset.y, it.advance]
    });
    let keys = ["x", "y", "width", "height", "xoffset", "yoffset", "xadvance"];
    assert_eq!(own, wanted["glyph65"].as_object().map(|it| keys.map(|key| it[key].as_f64().unwrap() as f32)), "{name}");
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs QUINTET_CORPUS")]
fn every_real_file_imports_and_exports() {
    let all: serde_json::Map<String, Value> =
        serde_json::from_slice(&fs::read(corpus().join("bmfont/expected.json")).unwrap()).unwrap();
    assert!(all.len() > 40);
    for (number, (name, wanted)) in all.iter().enumerate() {
        let folder = with_project();
        let source = corpus().join("bmfont").join(name);
        let path = format!(
            "game/{}",
            quintet(folder.path(), &["import", source.to_str().unwrap(), "--into", "game"]).ok().out.trim()
        );
        let imported = data(&folder.path().join(&path));
        assert_matches(name, &imported, wanted);
        assert_eq!(
            Value::from_iter(imported.font.pages.iter().map(|page| page.image.is_set())),
            wanted["page_images_present"],
            "{name}"
        );
        let is_fractional = wanted["quirks"].to_string().contains("fractional");
        quintet(
            folder.path(),
            &["export", &path, "-o", "out.fnt", "--format", FORMATS[if is_fractional { 3 } else { number % 4 }]],
        )
        .ok();
        assert_eq!(data(&folder.path().join("out.fnt")).glyphs, imported.glyphs, "{name}");
        assert!(loaded(&folder.path().join(path)).characters().len() + 1 >= imported.glyphs.len());
    }
}

#[test]
fn the_distances_on_an_opaque_page_are_not_stretched() {
    let folder = with_project();
    let page = image::GrayImage::from_raw(3, 1, vec![0, 100, 160]).unwrap();
    page.save(folder.path().join("a.png")).unwrap();
    let font = fixtures::json!({
        "pages": ["a.png"],
        "distanceField": { "fieldType": "sdf", "distanceRange": 4 },
        "chars": [{ "id": 65, "width": 3, "height": 1 }],
    });
    fixtures::write(folder.path(), "a.fnt", font.to_string());
    quintet(folder.path(), &["import", "a.fnt", "--into", "game"]).ok();
    quintet(folder.path(), &["export", "game/a.font.ron", "-o", "out/a.fnt"]).ok();
    let exported = image::open(folder.path().join("out/a_0.png")).unwrap().to_rgba8();
    let distance = |pixel: &image::Rgba<u8>| pixel[0].min(pixel[3]);
    assert_eq!(exported.pixels().map(distance).collect::<Vec<_>>(), [0, 100, 160]);
}
