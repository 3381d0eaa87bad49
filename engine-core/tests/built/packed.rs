use std::path::Path;

use engine_core::assets::Catalog;
use engine_core::built::{pack, unpack};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level;
use engine_core::model::{Channel, Interpolation, Property, packed as clips};
use engine_core::reflect::Value;

use crate::{DEMO, demo, fuzzed, with_damage};

fn parsed(text: &str) -> Document {
    Document::parse(text.as_bytes(), Path::new("a.level.ron"), &level::format()).unwrap().document
}

fn unpacked(bytes: &[u8]) -> Result<Document, String> {
    unpack(bytes, Path::new("a.level.bin"), &level::format()).map_err(|problem| problem.to_string())
}

/// It has every kind of value.
fn sample() -> Document {
    let mesh = r#"Mesh: (model: "@70#mesh/Tür", materials: ["@71", ""], hidden: true)"#;
    let light = r#"parent: "@1", Light: (kind: Point(range: 3), shadows: false), Odd: (a: [B, C(1)])"#;
    let rest = r#"name: "A name that is too long to be held in place", ParticleEmitter: (max_count: 7)"#;
    let brush = fixtures::brush([[0.0; 3], [1.0; 3]], "", "");
    let mut document = parsed(&fixtures::level(&[(1, mesh), (2, mesh), (3, light), (4, rest), (5, &brush)]));
    let options = Value::List([Value::Option(None), Value::Option(Some(Value::Double(-0.1).into()))].into());
    document.replace(RecordId::derived(b"more"), Some(Record::default().with("More", Some(options))));
    document.asset_paths.insert(fixtures::id(70).parse().unwrap(), "door.glb".into());
    document
}

#[track_caller]
fn assert_survives(document: &Document) {
    let again = unpack(&pack(document), Path::new("packed"), document.format()).unwrap();
    assert_eq!(again.sorted(), document.sorted());
    assert_eq!(again.asset_paths, document.asset_paths);
}

#[test]
fn every_kind_of_document_comes_back_as_it_was() {
    assert_survives(&sample());
    assert_survives(&Document::new(level::format()));
    assert_survives(demo("levels/courtyard.level.ron").document());
    let (catalog, _) = Catalog::read(Path::new(DEMO));
    for entry in catalog.entries() {
        if let Some(format) = entry.kind.format_in(&catalog) {
            assert_survives(&Document::read(&catalog.file(entry.id).unwrap(), &format).unwrap().document);
        }
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_order_of_the_records() {
    let document = parsed(&fixtures::cubes(2500, 100));
    let mut reversed = Document::new(level::format());
    for (id, record) in document.sorted().into_iter().rev() {
        reversed.replace(id, Some(record.clone()));
    }
    assert!(pack(&reversed) == pack(&document));
    assert_survives(&document);
}

#[test]
fn equal_components_are_written_once() {
    let text = r#"Text: (text: "The same words")"#;
    let bytes = pack(&parsed(&fixtures::level(&[(1, text), (2, text), (3, text)])));
    assert_eq!(String::from_utf8_lossy(&bytes).matches("The same words").count(), 1);
}

#[test]
fn a_file_that_is_cut_off_foreign_or_newer_is_refused_by_name() {
    let whole = pack(&sample());
    for length in 0..whole.len() {
        assert!(unpacked(&whole[..length]).unwrap_err().starts_with("a.level.bin: "));
    }
    assert!(unpacked(&[&whole[..], &[0]].concat()).unwrap_err().contains("damaged"));
    assert!(unpacked(b"(kind: Level)").unwrap_err().contains("not a packed document"));
    assert!(unpacked(b"QuintetPacked\n\x02").unwrap_err().contains("another version"));
}

#[test]
fn vast_counts_and_endless_nesting_are_refused() {
    let heading = b"QuintetPacked\n\x01";
    assert!(unpacked(&[&heading[..], b"\xFF\xFF\xFF\xFF\x0F"].concat()).is_err());
    let some_within_some = [12; 1 << 20];
    assert!(unpacked(&[&heading[..], &[0, 0, 1], &some_within_some, &[11, 0]].concat()).is_err());
    assert!(unpacked(&[&heading[..], &[0, 0, 1], &some_within_some[..9], &[11, 0]].concat()).is_ok());
}

#[test]
fn damaged_files_keep_the_promise_of_the_fuzz_target() {
    with_damage(&pack(&sample()), fuzzed::packed);
}

#[test]
fn damaged_clips_keep_the_promise_of_the_fuzz_target() {
    let times: Vec<_> = (0..12_u8).map(|key| f32::from(key) / 30.0).collect();
    let values = (0..48_u8).map(|number| (f32::from(number).sin() * 512.0).round() / 512.0).collect();
    let interpolation = Interpolation::Linear;
    let turning = Channel { node: 2, property: Property::Rotation, interpolation, width: 4, times, values };
    let held = Channel::constant(70, Property::Weights, &[0.3, 1.0], 0.5);
    with_damage(&clips::write(&[turning, held]), fuzzed::packed_clip);
}
