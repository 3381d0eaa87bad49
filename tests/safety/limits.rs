use std::fs;

use engine_core::document::Document;
use fixtures::json;

use crate::common::{quintet, with_project};
use crate::{level, with_samples};

#[test]
fn brackets_nest_64_deep_and_far_more_are_refused() {
    for (open, close) in [("[", "]"), ("(a: ", ")"), ("Some(", ")"), ("A(", ")"), ("{1: ", "}")] {
        let parsed = |depth: usize| {
            let text = fixtures::level(&[(1, &format!("X: {}1{}", open.repeat(depth), close.repeat(depth)))]);
            Document::parse(text.as_bytes(), "a.ron".as_ref(), level(&[]).format()).map(|it| it.document.len())
        };
        // The file, its records and the record are three levels.
        assert_eq!(parsed(61), Ok(1), "{open}");
        assert_eq!(parsed(10_000).unwrap_err().to_string(), "a.ron:2: brackets are nested deeper than the limit of 64");
    }
}

#[test]
fn a_file_declares_2000_components_and_more_are_refused() {
    let folder = with_project();
    let check = |count: u32| {
        let records: Vec<_> = (1..=count).map(|id| (id, format!(r#"name: "C{id}", Declaration: ()"#))).collect();
        let records: Vec<_> = records.iter().map(|(id, fields)| (*id, fields.as_str())).collect();
        fixtures::write(
            folder.path(),
            "game/many.components.ron",
            fixtures::level(&records).replace("kind: Level", "kind: Components"),
        );
        quintet(folder.path(), &["scan", "game"]);
        quintet(folder.path(), &["check", "game"])
    };
    check(2000).ok();
    let refused = check(2001);
    assert!(refused.status == 1 && refused.out.contains("C2001 is past the limit of 2000"), "{}", refused.out);
}

#[test]
fn a_file_over_a_gibibyte_and_an_image_that_is_too_wide_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::File::create(folder.path().join("a.level.ron")).unwrap().set_len((1 << 30) + 1).unwrap();
    quintet(folder.path(), &["info", "a.level.ron"]).fails_saying(&["a.level.ron", "limit of 1 GiB"]);
    fixtures::write(folder.path(), "a.png", fixtures::blocks([16_384, 1], &[]));
    quintet(folder.path(), &["info", "a.png"]).ok();
    fixtures::write(folder.path(), "a.png", fixtures::blocks([16_385, 1], &[]));
    quintet(folder.path(), &["info", "a.png"]).fails_saying(&["a.png", "limit of 16384 pixels"]);
}

/// 10,000 records, each the child of the one before.
fn chain(kind: &str, fields: impl Fn(u32) -> String) -> String {
    let record = |at: u32| {
        format!(
            "\"{}\": (parent: \"{}\", {}),\n",
            fixtures::id(at),
            if at > 1 { fixtures::id(at - 1) } else { String::new() },
            fields(at)
        )
    };
    format!("(kind: {kind}, records: {{\n{}}})", (1..=10_000).map(record).collect::<String>())
}

#[test]
fn a_hierarchy_10_000_deep_goes_through_every_command() {
    let folder = with_project();
    let root = folder.path().join("game");
    let text = chain("Level", |at| {
        format!("name: \"N{at}\", Transform: (position: (1, 0, 0)), {}", if at == 10_000 { "Mesh: ()" } else { "" })
    });
    for (name, text) in
        [("deep.level.ron", &text), (".ours", &text.replace("N5\"", "Five\"")), (".theirs", &fixtures::level(&[]))]
    {
        fixtures::write(&root, name, text);
    }
    for line in [
        "scan",
        "check",
        "diff deep.level.ron .theirs",
        "export deep.level.ron -o ../deep.json",
        "export deep.level.ron -o ../deep.glb",
        "import ../deep.glb --into back --level",
    ] {
        quintet(&root, &line.split(' ').collect::<Vec<_>>()).ok();
    }
    for file in ["deep.level.ron", "back/deep.level.ron"] {
        assert_eq!(quintet(&root, &["info", file, "--json"]).json()["bounds"][1][0], 10_000.5);
    }
    quintet(&root, &["merge", "deep.level.ron", ".ours", ".theirs"]).fails_saying(&["\"Five\""]);
}

#[test]
fn machines_blend_trees_and_declarations_10_000_deep_are_refused() {
    let model = format!("Character: (model: \"{}\"), Layer: (), Machine: ()", fixtures::id(907));
    let cases = [
        (
            "deep.anim.ron",
            chain(
                "Graph",
                |at| if at == 1 { model.clone() } else { format!("name: \"S{at}\", State: (), Machine: ()") },
            ),
        ),
        (
            "deep.anim.ron",
            chain("Graph", |at| match at {
                1 => model.clone(),
                2 => format!("name: \"S\", State: (motion: \"{}\")", fixtures::id(3)),
                _ => format!("Speed: (base: \"{}\")", fixtures::id(at + 1)),
            }),
        ),
        (
            "deep.components.ron",
            chain("Components", |at| {
                format!("name: \"N{at}\", {}", if at == 1 { "Declaration: ()" } else { "Property: (kind: Struct)" })
            }),
        ),
    ];
    for (name, text) in cases {
        let (_folder, root) = with_samples();
        fixtures::write_asset(&root, name, 950, "Graph", text);
        let said = quintet(&root, &["check"]).out;
        assert!(
            said.lines().any(|line| line.contains(name)
                && ["too large", "32 deep", "limit of 16"].iter().any(|it| line.contains(it))),
            "{said:.2000}"
        );
    }
}

#[test]
fn counts_in_gltf_and_bmfont_files_are_not_trusted() {
    let folder = tempfile::tempdir().unwrap();
    for accessor in [
        json!({ "bufferView": 0, "count": 1_u64 << 40 }),
        json!({ "count": 4_000_000_000_u64 }),
        json!({ "count": u64::MAX }),
    ] {
        let mut model = fixtures::square([1.0; 3]);
        model["accessors"][0] = accessor;
        model["accessors"][0]["componentType"] = 5126.into();
        model["accessors"][0]["type"] = "VEC3".into();
        fixtures::write(folder.path(), "a.gltf", model.to_string());
        quintet(folder.path(), &["info", "a.gltf"]).fails_saying(&["a.gltf", "far more data"]);
    }
    let text = "common lineHeight=8 pages=4000000000\nchars count=4000000000\nchar id=65 width=900000000 height=900000000\nkernings count=4000000000";
    fixtures::write(folder.path(), "text.fnt", text);
    fixtures::write(folder.path(), "binary.fnt", [&b"BMF\x03\x04\xff\xff\xff\xff\x41"[..], &[0; 19]].concat());
    for name in ["text.fnt", "binary.fnt"] {
        assert_eq!(quintet(folder.path(), &["info", name, "--json"]).json()["glyphs"], 1);
    }
}

#[test]
fn nested_prefabs_cannot_multiply_without_bound() {
    let folder = with_project();
    let root = folder.path().join("game");
    for number in 1..=40 {
        let fields = if number == 40 { String::new() } else { format!("Prefab: (level: \"@{}\")", number + 1) };
        fixtures::write_asset(
            &root,
            &format!("{number}.level.ron"),
            number,
            "Level",
            fixtures::level(&[1, 2, 3, 4].map(|it| (it, &*fields))),
        );
    }
    quintet(&root, &["info", "1.level.ron"]).fails_saying(&["1.level.ron", "limit of 4000000 entities"]);
    assert_eq!(quintet(&root, &["info", "39.level.ron", "--json"]).json()["entities"], 20);
}

#[test]
#[cfg(unix)]
fn loops_of_links_end() {
    let (folder, root) = with_samples();
    for (link, target) in [("here", "."), ("up", ".."), ("a.png", "b.png"), ("b.png", "a.png")] {
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
    }
    quintet(&root, &["scan"]).ok();
    assert_eq!(quintet(&root, &["list", "--json"]).json().as_array().unwrap().len(), 11);
    quintet(folder.path(), &["new", ".other"]).ok();
    quintet(folder.path(), &["import", "game", "--into", ".other"]).ok();
}

#[test]
#[cfg(unix)]
fn a_path_in_an_asset_neither_leads_out_of_the_target_nor_brings_in_a_private_file() {
    let folder = with_project();
    let top = folder.path();
    let private = "private ".repeat(20);
    for name in ["notes.txt", "notes.png"] {
        fixtures::write(top, name, &private);
    }
    fixtures::write(top, "real.png", fixtures::png([255; 4]));
    let mut model = fixtures::textured_square("../../real.png");
    model["images"]
        .as_array_mut()
        .unwrap()
        .extend(["../../notes.txt", "../../notes.png", "link.bin"].map(|uri| json!({ "uri": uri })));
    fixtures::write(top, "a/b/sign.gltf", model.to_string());
    std::os::unix::fs::symlink("../../notes.txt", top.join("a/b/link.bin")).unwrap();
    fixtures::write(top, "a/b/sign.obj", "mtllib ../../notes.txt\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    fixtures::write(
        top,
        "a/b/sign.fnt",
        "common lineHeight=8\npage id=0 file=\"%2e%2e/%2e%2e/notes.png\"\npage id=1 file=\"../../up.png\"\nchar id=65",
    );
    let files = || engine_core::assets::files_under(top).map(|it| it.strip_prefix(top).unwrap().display().to_string());
    let before: Vec<_> = files().collect();

    quintet(top, &["import", "a/b/sign.gltf", "a/b/sign.obj", "a/b/sign.fnt", "--into", "game/kit"]).ok();
    quintet(top, &["export", "a/b/sign.fnt", "-o", "out/in/sign.fnt"]).ok();
    let new: Vec<_> = files().filter(|file| !before.contains(file) && !file.ends_with(".handle")).collect();
    assert_eq!(
        new,
        ["game/kit/real.png", "game/kit/sign.font.ron", "game/kit/sign.gltf", "game/kit/sign.obj", "out/in/sign.fnt"]
    );

    for uri in ["../../notes.txt", "link.bin"] {
        model["buffers"][0]["uri"] = uri.into();
        fixtures::write(top, "a/b/sign.gltf", model.to_string());
        quintet(top, &["export", "a/b/sign.gltf", "-o", "out/sign.glb"]).fails_saying(&[uri, "not a buffer"]);
    }
}
