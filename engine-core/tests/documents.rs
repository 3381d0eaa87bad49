use engine_core::Diagnostic;
use engine_core::document::{Document, Loaded, Record, RecordId};
use engine_core::level::{self, Light, LightKind, Transform};
use glam::Vec3;

fn parse(text: impl AsRef<[u8]>) -> Result<Loaded, Diagnostic> {
    Document::parse(text.as_ref(), "a.level.ron".as_ref(), &level::format())
}

fn id(number: u32) -> RecordId {
    fixtures::id(number).parse().unwrap()
}

fn random_record(random: &mut fastrand::Rng) -> Record {
    let mut float = || Some(f32::from_bits(random.u32(..))).filter(|float| float.is_finite()).unwrap_or(-1.0);
    let transform =
        Transform { position: Vec3::new(float(), float(), 0.0), scale: Vec3::splat(float()), ..Transform::default() };
    let light =
        Light { kind: LightKind::Spot { range: float(), inner_angle: 0.0, outer_angle: 35.0 }, ..Light::default() };
    let name: String = (0..random.usize(..6))
        .map(|_| random.choice("a\"\\\n\r\0é木/*)".chars().collect::<Vec<_>>()).unwrap())
        .collect();
    Record::default().with_name(&name).with_component(&transform).with_component(&light)
}

#[test]
fn what_is_written_reads_back_exactly() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut document = Document::new(level::format());
    for number in 1..500 {
        document.replace(id(number), Some(random_record(&mut random)));
    }
    let text = document.to_ron();
    let read = parse(&text).unwrap().document;
    assert!(document.records().all(|(id, record)| read.record(id) == Some(record)));
    assert_eq!(read.to_ron(), text);
}

#[test]
fn adding_an_entity_only_adds_lines_and_one_edit_changes_one_line() {
    let mut document =
        parse(fixtures::level(&[(1, "Transform: (position: (1, 2, 3))"), (5, "name: \"Last\"")])).unwrap().document;
    let before = document.to_ron();
    for number in [3, 9] {
        let mut more = document.clone();
        more.replace(id(number), Some(Record::default().with_name("New")));
        let after = more.to_ron();
        let mut lines = after.lines();
        assert!(before.lines().all(|old| lines.any(|new| new == old)));
    }
    document.replace(id(1), Some(document.record(id(1)).unwrap().updated(|it: &mut Transform| it.position.x = 4.5)));
    assert_eq!(document.to_ron(), before.replace("(1.0, 2.0, 3.0)", "(4.5, 2.0, 3.0)"));
}

#[test]
fn a_mirror_and_a_turn_past_full_come_back_as_typed() {
    let text = fixtures::level(&[(1, "Transform: (rotation: (0, 370, 0), scale: (-1, 1, 1))")]);
    let transform: Transform =
        parse(parse(text).unwrap().document.to_ron()).unwrap().document.component(id(1)).unwrap();
    assert_eq!((transform.rotation.y, transform.scale), (370.0, Vec3::new(-1.0, 1.0, 1.0)));
}

#[test]
fn unknown_and_ill_typed_data_and_comments_survive_an_edit() {
    let text = fixtures::level(&[(
        1,
        "Door: Swing(angle: 90, keys: {\"a\": 'b'}), Light: (intensity: \"bright\", flicker: Some(0.5))",
    )]);
    let text = format!("// Mind the gap\n{}", text.replace("version: 1", "version: 1, fog: [1, 2]"));
    let Loaded { mut document, problems, .. } = parse(text).unwrap();
    assert_eq!((problems.len(), problems[0].line, problems[0].record), (1, Some(3), Some(id(1))));
    document.replace(id(1), Some(document.record(id(1)).unwrap().updated(|light: &mut Light| light.shadows = false)));
    let saved = document.to_ron();
    for kept in [
        "// Mind the gap",
        "fog: [1, 2]",
        "Swing(angle: 90, keys: {\"a\": 'b'})",
        "\"bright\"",
        "flicker: Some(0.5)",
        "shadows: false",
    ] {
        assert!(saved.contains(kept), "{kept} not in {saved}");
    }
    assert_eq!(parse(&saved).unwrap().document.to_ron(), saved);
}

#[test]
fn encodings_and_line_ends_read_alike() {
    let text = fixtures::level(&[(1, "name: \"Tür\"")]);
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.replace('\n', "\r\n").into_bytes(), format!("\u{feff}{text}").into_bytes(), utf16] {
        assert_eq!(parse(bytes).unwrap().document.record(id(1)).unwrap().name(), "Tür");
    }
}

#[test]
fn a_repeated_id_keeps_both_records_and_a_newer_version_is_flagged() {
    let loaded =
        parse(fixtures::level(&[(1, "name: \"A\""), (1, "name: \"B\"")]).replace("version: 1", "version: 99")).unwrap();
    assert_eq!((loaded.document.len(), loaded.problems.len(), loaded.is_newer), (2, 2, true));
}

#[test]
fn damaged_text_is_an_error_or_a_fixed_point_and_never_a_panic() {
    let mut random = fastrand::Rng::with_seed(5);
    let text = fixtures::level(&[(
        1,
        "name: \"A\", Light: (kind: Spot(range: 2)), Mesh: (materials: [\"@2#material/é\"]), X: [(1, 2)]",
    )]);
    for _ in 0..3000 {
        let mut bytes = text.clone().into_bytes();
        let at = random.usize(..bytes.len());
        match random.u8(..3) {
            0 => bytes.truncate(at),
            1 => _ = bytes.remove(at),
            _ => bytes[at] = *random.choice(b"()[]{},:\"/*\n-.9e\xff").unwrap(),
        }
        match parse(&bytes).map(|loaded| loaded.document.to_ron()) {
            Ok(saved) => assert_eq!(parse(&saved).unwrap().document.to_ron(), saved),
            Err(problem) => assert!(problem.to_string().starts_with("a.level.ron")),
        }
    }
    assert!(parse(fixtures::level(&[(1, &format!("X: {}", "[".repeat(100_000)))])).is_err());
}

#[test]
fn a_large_document_reads_the_same_in_pieces_whatever_its_strings_hold() {
    let read = |text: &str| Document::parse(text.as_bytes(), "big".as_ref(), &engine_core::level::format()).unwrap();
    let text = read(&fixtures::cubes(8000, 100)).document.to_ron();
    assert!(text.len() > 1 << 20 && read(&text).document.to_ron() == text);
    let trapped = read(&text.replace("name: \"Crate", "name: \"\n        ),\n        ),Crate"));
    assert_eq!((trapped.document.len(), trapped.problems.len()), (8080, 0));
    let doubled = read(&text.replace(&fixtures::id(7999), &fixtures::id(1)));
    assert_eq!((doubled.document.len(), doubled.problems.len()), (8080, 1));
}

#[test]
fn a_repeated_field_a_shapeless_record_and_an_odd_version_lose_nothing() {
    let read = |text: &str| Document::parse(text.as_bytes(), "odd".as_ref(), &engine_core::level::format()).unwrap();
    let text =
        fixtures::level(&[(1, "Light: (intensity: 3,\nintensity: 44)"), (2, "shapeless")]).replace("(shapeless)", "55");
    let loaded = read(&text);
    let saved = loaded.document.to_ron();
    assert!(["intensity: 3.0", ": 44", "unreadable: 55"].iter().all(|kept| saved.contains(kept)), "{saved}");
    assert_eq!(loaded.problems.iter().map(|it| it.line).collect::<Vec<_>>(), [Some(3), Some(4)]);
    let is_newer = |version: &str| read(&text.replace("version: 1", &format!("version: {version}"))).is_newer;
    assert_eq!(["1.0", "\"1\"", "Next"].map(is_newer), [false, false, true]);
}
