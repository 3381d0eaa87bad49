use std::fs;

use engine_core::document::Document;
use engine_core::level::Transform;

use crate::common::quintet;
use crate::{DOCUMENTS, fuzzed, id, level, open, sample, with_samples};

#[test]
fn a_file_that_cannot_be_read_is_named_with_its_line_and_cause() {
    let (_folder, root) = with_samples();
    for name in DOCUMENTS {
        let text = fs::read_to_string(sample(name)).unwrap();
        let start: String = text.split_inclusive('\n').take(12).collect();
        let cases = [
            (String::new(), ": the file is empty"),
            (" \n".to_owned(), ": the file is empty"),
            (start.trim_end().to_owned(), ":12: the file is cut off"),
            (
                text.replacen(&start, &format!("{start}<<<<<<< HEAD\n=======\n>>>>>>> theirs\n"), 1),
                ":13: the file holds git conflict markers",
            ),
            (
                "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n".to_owned(),
                ": this is a Git LFS pointer",
            ),
        ];
        for (bad, cause) in cases {
            fixtures::write(&root, name, bad);
            quintet(&root, &["info", name]).fails_saying(&[name, cause]);
            let checked = quintet(&root, &["check"]);
            assert!(
                checked.status == 1 && checked.out.lines().any(|it| it.contains(name) && it.contains(cause)),
                "{}",
                checked.out
            );
        }
        fixtures::write(&root, name, text);
    }
}

#[test]
fn a_file_that_is_cut_off_anywhere_says_so() {
    for name in DOCUMENTS {
        let bytes = fs::read(sample(name)).unwrap();
        let format = open(&sample(name)).format().clone();
        for end in 40..bytes.len() - 1 {
            let problem = Document::parse(&bytes[..end], name.as_ref(), &format).unwrap_err();
            assert!(problem.message == "the file is cut off" && problem.line.is_some(), "at {end}: {problem}");
        }
    }
}

#[test]
fn a_bad_value_is_reported_on_its_line_and_kept_while_the_rest_opens() {
    for (name, field) in
        DOCUMENTS.into_iter().zip(["intensity: 40.0", "uv_rotation: 90.0", "fade: 0.1", "advance: 6.0"])
    {
        let text = fs::read_to_string(sample(name)).unwrap();
        let whole = open(&sample(name));
        let key = field.split(':').next().unwrap();
        let line = text.lines().position(|line| line.contains(field)).unwrap() + 1;
        for value in ["NaN", "inf", "1e99", "\"high\"", "[1, 2]", "High(by: 1)"] {
            let bad = text.replace(field, &format!("{key}: {value}"));
            let loaded = Document::parse(bad.as_bytes(), name.as_ref(), whole.format()).unwrap();
            let said: Vec<_> = loaded.problems.iter().map(ToString::to_string).collect();
            assert_eq!(said, [format!("{name}:{line}: `{key}` should be a finite number; it is kept as written")]);
            assert_eq!(loaded.document.to_ron(), bad);
        }
    }
}

#[test]
fn bad_ids_and_a_parent_cycle_are_reported_and_lose_no_entity() {
    let (_folder, root) = with_samples();
    let records =
        [(1, r#"name: "A", parent: "@2""#), (2, r#"name: "B", parent: "@1""#), (3, ""), (3, ""), (4, "Transform: ()")];
    let text = fixtures::level(&records)
        .replace(&fixtures::id(4), "crate")
        .replace("records:", r#"assets: {"x": "y"}, records:"#);
    fixtures::write(&root, "yard.level.ron", &text);
    let said = quintet(&root, &["check"]).out;
    for part in [
        ":2: \"A\", parent: it is missing, or is the entity's own child",
        ":5: an earlier record has the same id",
        ":6: the record id \"crate\" is not a UUID",
    ] {
        assert!(said.contains(&format!("yard.level.ron{part}")), "{said}");
    }
    let read = Document::parse(text.as_bytes(), "a.ron".as_ref(), level(&[]).format()).unwrap().document;
    assert_eq!(
        (read.len(), read.all::<Transform>().count(), read.record(id(1)).unwrap().parent()),
        (5, 1, Some(id(2)))
    );
}

#[test]
fn a_newer_version_can_be_read_but_is_never_merged() {
    let (_folder, root) = with_samples();
    for name in DOCUMENTS {
        let newer = fs::read_to_string(sample(name)).unwrap().replace("version: 1", "version: 2");
        fixtures::write(&root, name, &newer);
        assert!(quintet(&root, &["info", name]).ok().err.contains("newer Quintet (format version 2)"), "{name}");
        quintet(&root, &["merge", name, name, name]).fails_saying(&[name, "newer Quintet"]);
        assert_eq!(fs::read_to_string(root.join(name)).unwrap(), newer);
    }
}

/// A short seeded run of what the fuzzers check.
#[test]
fn damaged_files_keep_the_promises_of_the_fuzz_targets() {
    let font = "info face=\"A\" size=8\ncommon lineHeight=9\npage id=0 file=\"a.png\"\nchar id=65 x=1 width=5 height=6\nkerning first=65 second=65 amount=1";
    type Case = (Vec<u8>, fn(&[u8]));
    let mut cases: Vec<Case> =
        vec![(font.into(), fuzzed::bmfont), (fixtures::walker().to_string().into(), fuzzed::model)];
    let obj = "mtllib a.mtl\no A #1\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 1\ns 1\nusemtl B\nf 1/1 2/1 3/1\nf 3 2 1\nl 1 2\n";
    cases.push((obj.into(), fuzzed::model));
    cases.push((fixtures::typeface(), fuzzed::typeface));
    cases.push((["A [color=#f80]V[/color] (א)\n".as_bytes(), &fixtures::typeface()].concat(), fuzzed::text));
    cases.push((r#"{"en": {"a": "<b>%s</b> {0}"}}"#.into(), fuzzed::strings::table));
    cases.push(("(effects: [(kind: Outline(width: 5.0)), (enabled: false)])".into(), fuzzed::looks::preset));
    cases.push((fixtures::capture(0.1, |_| [0.0, 88.0, 0.0], fixtures::walking).into(), fuzzed::bvh));
    let map = "{\n\"a\" \"b\"\n{\n( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) c [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1 2 3 4\n}\n}\n";
    cases.push((map.into(), fuzzed::quake::map));
    let fgd = "@BaseClass = a [ b(flags) = [ 1 : \"c\" : 1 ] ] @PointClass base(a) = d : \"e\" [ f(float) : : 1 ]";
    cases.push((fgd.into(), fuzzed::quake::fgd));
    cases.push(([&b"WAD2\x01\0\0\0\x0c\0\0\0"[..], &[0; 12], &[0x44], &[0; 40]].concat(), fuzzed::quake::wad));
    cases.push((fixtures::Dds::dxgi(98, [5, 5]).file(&[0x40; 64]), fuzzed::image));
    cases.push((include_bytes!("../artists/files/etc1s.ktx2").into(), fuzzed::image));
    cases.push((include_bytes!("../artists/files/uastc.ktx2").into(), fuzzed::image));
    cases.extend(DOCUMENTS.map(|name| (fs::read(sample(name)).unwrap(), fuzzed::document as fn(&[u8]))));
    let cubes =
        Document::parse(fixtures::cubes(3, 0).as_bytes(), "cubes".as_ref(), &engine_core::level::format()).unwrap();
    cases.push((engine_core::built::pack(&cubes.document), fuzzed::built::packed));
    cases.push((engine_core::built::Manifest::new(Default::default()).to_bytes(), fuzzed::built::manifest));
    let held = engine_core::model::Channel::constant(3, engine_core::model::Property::Scale, &[0.3, 1.0, 2.0], 1.5);
    cases.push((engine_core::model::packed::write(&[held]), fuzzed::built::packed_clip));
    let mut random = fastrand::Rng::with_seed(1);
    for (whole, check) in cases {
        for _ in 0..300 {
            let at = random.usize(..whole.len());
            let piece = random.choice(["", "(", "\"", "//", "/*a*/", "-", "99999999999", "x:1,"]).unwrap();
            check(&[&whole[..at], piece.as_bytes(), &whole[at + random.usize(..2)..]].concat());
        }
    }
}
