//! Files as people and their tools really save them.

use std::fs;

use engine_core::document::Document;
use fixtures::json;

use crate::common::{quintet, with_project};
use crate::{DOCUMENTS, contents, level, open, sample, with_samples};

fn encodings(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    vec![
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes),
        text.replace('\n', "\r").into(),
        text.replace("    ", "\t").into(),
        windows.into(),
        marked.into(),
    ]
}

#[test]
fn every_spelling_of_a_document_gives_the_same_records() {
    let (_folder, root) = with_samples();
    for name in DOCUMENTS {
        let text = fs::read_to_string(sample(name)).unwrap();
        let wanted = contents(&open(&sample(name)));
        let head = text.lines().find(|line| line.starts_with("    kind")).unwrap();
        let spellings = [
            text.replace(",\n", ", // beside\n/* between */"),
            text.replace(".0,", ",").replace(".0)", ",)").replace("value: 25,", "value: 25.0,"),
            text.lines()
                .filter(|line| !line.contains("//"))
                .map(str::trim)
                .collect::<String>()
                .replace(",)", ")")
                .replace(",}", "}"),
            text.replacen(head, "", 1).replace("    version: 1,", "").replace("\n)", &format!("{head})")),
            format!("#![enable(implicit_some)]\n{text}"),
        ];
        for bytes in encodings(&text).into_iter().chain(spellings.map(String::into_bytes)) {
            assert_eq!(contents(&open(&fixtures::write(&root, &name.to_uppercase(), bytes))), wanted);
        }
    }
}

#[test]
fn text_that_is_not_valid_is_refused_with_its_cause() {
    let (_folder, root) = with_samples();
    let text = fs::read_to_string(sample("lamp.level.ron")).unwrap();
    let unmarked: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    fixtures::write(&root, "lamp.level.ron", unmarked);
    quintet(&root, &["info", "lamp.level.ron"]).fails_saying(&["lamp.level.ron", "UTF-16 with no byte order mark"]);

    let latin: Vec<u8> = text.replace("Post", "Pöst").chars().map(|letter| letter as u8).collect();
    fixtures::write(&root, "lamp.level.ron", latin);
    quintet(&root, &["info", "lamp.level.ron"]).fails_saying(&["lamp.level.ron", "UTF-8"]);
}

#[test]
fn fields_may_be_in_any_order_left_out_or_spelled_out() {
    let plain = level(&[(1, r#"name: "A", Transform: (position: (1.0, 0.0, 0.0)), Text: (wrap: Some(2.0))"#)]);
    let other =
        level(&[(1, r#"Text: Text(wrap: 2), Transform: (scale: (1, 1, 1), position: (1e0, 0, 0)), name: r"A""#)]);
    assert_eq!(other.to_ron(), plain.to_ron());
}

#[test]
fn handles_and_the_project_file_may_be_in_any_encoding() {
    let (_folder, root) = with_samples();
    let texts =
        ["project.ron", "hero.gltf.handle", "hero.gltf"].map(|name| (name, fs::read_to_string(sample(name)).unwrap()));
    let facts = || quintet(&root, &["info", "yard.level.ron", "--json"]).json();
    let wanted = facts();
    for variant in 0..encodings("").len() {
        for (name, text) in &texts {
            fixtures::write(&root, name, &encodings(text)[variant]);
        }
        assert_eq!(facts(), wanted);
        assert_eq!(engine_core::runtime::ProjectSettings::read(&root).unwrap().player, "Hero");
    }
}

#[test]
fn each_comment_is_saved_once_however_often_the_file_is() {
    let text = fixtures::level(&[(1, "Lock: (code: 1, // inside\n key: '\"', /* also */ url: \"a//b\")"), (2, "")]);
    let mut text = format!(
        "// above the file\n{}// below it\n",
        text.replace(&format!("\"{}", fixtures::id(2)), &format!("// above 2\n\"{}", fixtures::id(2)))
    );
    for _ in 0..2 {
        text = Document::parse(text.as_bytes(), "a.ron".as_ref(), level(&[]).format()).unwrap().document.to_ron();
        let counts = ["// above the file", "// inside", "/* also */", "a//b", "// above 2", "// below it"]
            .map(|it| text.matches(it).count());
        assert_eq!(counts, [1; 6], "{text}");
    }
    assert!(
        text.starts_with("// above the file") && text.contains(&format!("// above 2\n        \"{}", fixtures::id(2)))
    );
}

#[test]
fn a_texture_is_found_however_its_path_is_spelled_and_whatever_its_ending_claims() {
    let spellings =
        ["Tür maps/Öl 1.JPG", "T%C3%BCr%20maps/%C3%96l%201.JPG", r"Tür maps\Öl 1.JPG", "./tÜr MAPS/öl 1.jpg"];
    for uri in spellings {
        let folder = with_project();
        fixtures::write(folder.path(), "my kit/Tür maps/Öl 1.JPG", fixtures::png([255; 4]));
        fixtures::write(folder.path(), "my kit/SIGN.GLTF", fixtures::textured_square(uri).to_string());
        assert_eq!(quintet(folder.path(), &["import", "my kit/SIGN.GLTF", "--into", "game/kit"]).ok().err, "");
        assert_eq!(quintet(folder.path(), &["check", "game", "--json"]).json(), json!([]));
        assert_eq!(quintet(folder.path(), &["info", "game/kit/Tür maps/Öl 1.JPG", "--json"]).json()["width"], 4);
    }
}

#[test]
fn whole_numbers_may_have_a_point_in_gltf_and_bmfont() {
    let folder = tempfile::tempdir().unwrap();
    let mut model = fixtures::square([1.0; 3]);
    model["accessors"][0]["count"] = 4.0.into();
    model["nodes"][0]["mesh"] = 0.0.into();
    fixtures::write(folder.path(), "a.gltf", model.to_string());
    fixtures::write(folder.path(), "a.fnt", json!({ "chars": [{ "id": 65.0, "width": 5.0 }] }).to_string());
    assert_eq!(quintet(folder.path(), &["info", "a.gltf", "--json"]).json()["triangles"], 2);
    assert_eq!(quintet(folder.path(), &["info", "a.fnt", "--json"]).json()["glyphs"], 1);
}
