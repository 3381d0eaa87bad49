use glam::{DVec2, DVec3, dvec2, dvec3};
use quake_formats::Encoding;
use quake_formats::map::{self, Entity, Face, Fragment, Map, Surface};

/// Faces +X, at x = 64.
const WALL: &str = "( 64 0 0 ) ( 64 0 1 ) ( 64 1 0 )";
/// Faces up, at z = 16.
const FLOOR: &str = "( 0 0 16 ) ( 0 1 16 ) ( 1 0 16 )";
const PATCH: &str = "{\npatchDef2\n{\nbase/arch\n( 3 5 0 0 0 )\n(
( ( 0 0 0 0 0 ) ( 0 1 0 0 1 ) ( 0 2 0 0 2 ) ( 0 3 0 0 3 ) ( 0 4 0 0 4 ) )
( ( 1 0 8 1 0 ) ( 1 1 8 1 1 ) ( 1 2 8 1 2 ) ( 1 3 8 1 3 ) ( 1 4 8 1 4 ) )
( ( 2 0 0 2 0 ) ( 2 1 0 2 1 ) ( 2 2 0 2 2 ) ( 2 3 0 2 3 ) ( 2 4 0 2 4 ) )\n)\n}\n}";

fn world(inside: &str) -> Map {
    map::read(format!("{{\n\"classname\" \"worldspawn\"\n{inside}\n}}\n").as_bytes()).unwrap()
}

fn face(line: &str) -> Face {
    let mut map = world(&format!("{{\n{line}\n}}"));
    assert_eq!(map.warnings, []);
    map.entities.remove(0).brushes.remove(0).faces.remove(0)
}

#[track_caller]
fn assert_uv(face: &Face, point: DVec3, expected: DVec2) {
    let found = DVec2::from(face.projection.axes.map(|axis| axis.at(point)));
    assert!(found.abs_diff_eq(expected, 1e-9), "{found} is not {expected}");
}

#[test]
fn a_quake_face_is_projected_along_the_nearest_axis() {
    let wall = face(&format!("{WALL} brick 3 5 0 2 0.5"));
    assert_eq!(map::normal_of(wall.points), DVec3::X);
    assert_uv(&wall, dvec3(64.0, 10.0, 4.0), dvec2(8.0, -3.0));
    assert_uv(&face(&format!("{FLOOR} brick 0 0 90 1 1")), dvec3(10.0, 4.0, 16.0), dvec2(4.0, 10.0));
    assert_uv(&face(&format!("{FLOOR} brick 0 0 0 0 0")), dvec3(10.0, 4.0, 16.0), dvec2(10.0, -4.0));
    // At 45 degrees the floor's axes win.
    assert_uv(&face("( 0 0 0 ) ( 0 1 0 ) ( 1 0 1 ) a 0 0 0 1 1"), dvec3(3.0, 5.0, 3.0), dvec2(3.0, -5.0));
}

#[test]
fn valve_axes_are_not_turned_again() {
    let wall = face(&format!("{WALL} {{fence [ 0 1 0 3 ] [ 0 0 -1 5 ] 45 2 .5"));
    assert_eq!(wall.texture, "{fence");
    assert_uv(&wall, dvec3(64.0, 10.0, 4.0), dvec2(8.0, -3.0));
}

#[test]
fn quark_takes_the_texture_from_the_three_points() {
    let first = face("( 8 0 0 ) ( 8 256 0 ) ( 136 0 0 ) a 0 0 0 1 1 //TX1");
    assert_uv(&first, dvec3(136.0, 256.0, 0.0), dvec2(128.0, -128.0));
    let second = face("( 8 0 0 ) ( 8 256 0 ) ( 136 0 0 ) a 0 0 0 1 1 ;TX2");
    assert_uv(&second, dvec3(8.0, 256.0, 0.0), dvec2(128.0, 0.0));
}

#[test]
fn brush_primitives_count_in_repeats() {
    let wall = face(&format!("brushDef\n{{\n{WALL} ( ( 0.5 0 1 ) ( 0 0.25 2 ) ) base/wall 134217728 0 0\n}}"));
    assert!(wall.projection.is_in_repeats);
    assert_eq!(wall.surface.contents, 1 << 27);
    assert_uv(&wall, dvec3(64.0, 10.0, 4.0), dvec2(6.0, 1.0));
    let floor = face(&format!("brushDef\n{{\n{FLOOR} ( ( 1 0 0 ) ( 0 1 0 ) ) a\n}}"));
    assert_uv(&floor, dvec3(10.0, 4.0, 16.0), dvec2(4.0, 10.0));
}

#[test]
fn a_doom_3_brush_is_measured_from_its_entity() {
    let text = "Version 2\n{\n\"origin\" \"100 0 0\"\n{\nbrushDef3\n{\n( 1 0 0 -8 ) ( ( 1 0 0 ) ( 0 1 0 ) ) \"a/b\" 0 0 0\n}\n}\n}";
    let map = map::read(text.as_bytes()).unwrap();
    let face = &map.entities[0].brushes[0].faces[0];
    assert_eq!(map::normal_of(face.points), DVec3::X);
    assert_eq!(face.points.map(|point| point.x), [108.0; 3]);
}

#[test]
fn what_each_game_adds_to_a_face_is_taken() {
    let flagged = Surface { contents: 1 << 31, flags: 16, value: 300 };
    for (ending, surface) in [
        ("-2147483648 16 300", flagged),
        ("2147483648 16 300 255 128 0", flagged),
        ("-2147483648 16 300.0 +surfaceparm detail // note", flagged),
        ("-1", Surface::default()),
    ] {
        assert_eq!(face(&format!("{WALL} a 0 0 0 1 1 {ending}")).surface, surface, "{ending}");
    }
    let tight = face("(64 0 0)(64 0 1)(64 1 0) \"red brick\" [0 1 0 3][0 0 -1 5] 0 2 0,5");
    assert_eq!(tight.texture, "red brick");
    assert_uv(&tight, dvec3(64.0, 10.0, 4.0), dvec2(8.0, -3.0));
    assert_uv(&face(&format!("{WALL} a -1.#IND nan 0 1 1")), dvec3(64.0, 10.0, 4.0), dvec2(10.0, -4.0));
}

#[test]
fn a_patch_is_read_into_rows() {
    let map = world(PATCH);
    let patch = &map.entities[0].patches[0];
    assert_eq!(patch.columns, 3);
    assert_eq!(patch.points[1].position, dvec3(1.0, 0.0, 8.0));
    assert_eq!(patch.points[14].uv, dvec2(2.0, 4.0));
}

#[test]
fn an_unreadable_brush_is_a_warning_with_its_line() {
    let good = format!("{{\n{WALL} {{a 0 0 0 1 1\n}}");
    let map = world(&format!("{{\n{WALL} {{a 0 0 oops 1 1\n}}\n{{\nterrainDef\n{{\n1 2\n}}\n}}\n{good}"));
    assert_eq!(map.warnings.iter().map(|warning| warning.line).collect::<Vec<_>>(), [4, 7]);
    assert_eq!(map.entities[0].brushes.len(), 1);
    assert_eq!(map.entities[0].brushes[0].line, 12);
}

#[test]
fn a_broken_file_is_refused_with_its_line_and_cause() {
    let many_keys = format!("{{\n{}}}", "\"a\" \"b\"\n".repeat(map::MAX_KEYS + 1));
    let many_entities = "{ }".repeat(map::MAX_OBJECTS + 1);
    for (text, line, cause) in [
        ("{\n\"a\" \"b\"\n{\n( 0 0", 4, "cut off"),
        ("{\n\"a\" \"b\n\"c\" \"d\"\n}", 3, "expected a key"),
        ("{\n<<<<<<< HEAD\n}", 2, "conflict"),
        ("Archive member included", 1, "not a Quake map"),
        ("// nothing", 1, "no entities"),
        (&many_keys, 1, "limit"),
        (&many_entities, 1, "limit"),
    ] {
        let problem = map::read(text.as_bytes()).unwrap_err();
        assert!(problem.line == line && problem.cause.contains(cause), "{problem}");
    }
}

#[test]
fn text_is_read_in_any_encoding_and_high_bytes_come_back() {
    let bytes = b"{\r\"message\" \"caf\xe9 \x81\x90\xff\"\r}\x1a";
    let map = map::read(bytes).unwrap();
    assert!(map.entities[0].get("message").unwrap().starts_with("café"));
    let written = map.encoding.encode(map::write(&map));
    assert!(written.windows(5).any(|part| part == b"\xe9 \x81\x90\xff"));
    let wide: Vec<u8> = "\u{feff}{ \"a\" \"é\" }".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let map = map::read(&wide).unwrap();
    assert_eq!(map.entities[0].get("a"), Some("é"));
    assert_eq!(map.encoding, Encoding::Utf8);
}

#[test]
fn windows_paths_keep_their_backslashes() {
    let map = world("\"wad\" \"c:\\new\\a.wad;\\\\nas\\\"\n\"noise\" \"a\\night.wav\"\n\"message\" \"a\\nb\"");
    assert_eq!(map.entities[0].get("wad"), Some("c:\\new\\a.wad;\\\\nas\\"));
    assert_eq!(map.entities[0].get("noise"), Some("a\\night.wav"));
    assert_eq!(map.entities[0].get("message"), Some("a\nb"));
}

#[test]
fn any_text_stays_text() {
    let letters = ['"', '\\', '\n', 'n', '}', ' '];
    for number in 0..letters.len().pow(5) {
        let text: String = (0..5).map(|place| letters[number / letters.len().pow(place) % letters.len()]).collect();
        let keys = vec![(text.clone(), text), ("}".to_owned(), "x".repeat(2000))];
        let map = Map { entities: vec![Entity { keys: keys.clone(), ..Entity::default() }], ..Map::default() };
        let written = map::write(&map);
        assert_eq!(written.lines().filter(|line| !line.starts_with("//")).count(), 3, "{written}");
        assert_eq!(map::read(written.as_bytes()).unwrap().entities[0].keys, keys, "{written}");
    }
}

#[test]
fn what_is_written_is_read_back_and_patches_and_flags_are_hidden_from_compilers() {
    let map = world(&format!("{{\n{FLOOR} \"a b\" 3 5 30 0.3 -2 1 2 3\n}}\n{PATCH}"));
    let written = map::write(&map);
    assert!(written.lines().all(|line| line.starts_with("//") || !line.contains("patchDef")));
    assert!(written.contains(" //quintet 1 2 3\n"), "{written}");
    let again = map::read(written.as_bytes()).unwrap();
    assert_eq!(again.entities[0].patches[0].points, map.entities[0].patches[0].points);
    let [before, after] = [&map, &again].map(|map| &map.entities[0].brushes[0].faces[0]);
    assert_eq!((after.points, &after.texture, after.surface), (before.points, &before.texture, before.surface));
    let point = dvec3(900.0, -700.0, 16.0);
    assert_uv(after, point, before.projection.axes.map(|axis| axis.at(point)).into());
}

#[test]
fn copied_text_may_be_entities_brushes_or_faces() {
    let face = format!("{WALL} a 0 0 0 1 1\n");
    assert!(matches!(map::read_fragment(&face.repeat(2)), Ok(Fragment::Faces(faces)) if faces.len() == 2));
    let brushes = format!("// brush 0\n{{\n{face}}}\n{PATCH}");
    let Ok(Fragment::Objects(bare)) = map::read_fragment(&brushes) else { panic!() };
    assert_eq!((bare.entities[0].class(), bare.entities[0].patches.len()), ("worldspawn", 1));
    let Ok(Fragment::Objects(whole)) = map::read_fragment("{\n\"classname\" \"light\"\n}") else { panic!() };
    assert_eq!(whole.entities[0].class(), "light");
    for other in ["", "hello", "{\"a\": 1}", "(kind: Level)", "(1 2 3)", "{ return 1; }"] {
        assert!(!map::looks_like_map(other), "{other}");
    }
}
