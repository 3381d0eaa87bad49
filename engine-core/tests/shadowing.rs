//! A project that declares a component with a built-in's name.

use std::sync::Arc;

use engine_core::assets::{Catalog, Load, Sources};
use engine_core::declared::{self, Declarations};
use engine_core::document::{Component, Document, Format, Record, RecordId};
use engine_core::level::{self, ResolvedLevel, Summary};
use engine_core::reflect::Ron;
use engine_core::{Diagnostic, Reflect, Severity};

/// It shares `intensity` with the built-in, so that a typed read would find something.
#[derive(Debug, Default, PartialEq, Reflect)]
struct Light {
    intensity: f32,
    kind: String,
}

impl Component for Light {
    const NAME: &'static str = "Light";
}

#[derive(Default, Reflect)]
struct Camera {
    #[reflect(record = "Light")]
    lamp: RecordId,
    far: bool,
}

fn declare(schemas: &[engine_core::reflect::Schema]) -> (Arc<Format>, Vec<Diagnostic>) {
    let document = declared::document(schemas);
    let mut declarations = Declarations::new(&document, "game.components.ron".as_ref());
    let format = declarations.added_to(Format::clone(&level::format()));
    (Arc::new(format), declarations.problems)
}

fn format() -> Arc<Format> {
    declare(&[Light::schema(), Camera::schema()]).0
}

fn parse(text: &str, format: &Arc<Format>) -> Document {
    let loaded = Document::parse(text.as_bytes(), "a.level.ron".as_ref(), format).unwrap();
    assert_eq!(loaded.problems, []);
    loaded.document
}

fn id(number: u32) -> RecordId {
    fixtures::id(number).parse().unwrap()
}

/// As a release that had no such built-ins would have saved it.
fn saved_level() -> String {
    let text = r#"(
    kind: Level,
    version: 1,
    assets: {
    },
    records: {
        "@1": (
            name: "Torch",
            Light: (
                intensity: 2.0,
                kind: "flame",
            ),
            Camera: (
                lamp: "@1",
                far: true,
            ),
        ),
    },
)
"#;
    text.replace("@1", &fixtures::id(1))
}

#[test]
fn the_declaration_wins_with_a_warning_that_offers_the_rename() {
    let (_, problems) = declare(&[Light::schema(), Camera::schema()]);
    assert_eq!(problems.len(), 2);
    for (problem, name) in problems.iter().zip(["Light", "Camera"]) {
        assert_eq!(problem.severity, Severity::Warning);
        assert!(problem.record.is_some());
        assert!(problem.message.contains(name) && problem.message.contains("rename it in the Components panel"));
    }
}

#[test]
fn its_fields_are_written_back_byte_for_byte_and_no_built_in_reads_them() {
    let document = parse(&saved_level(), &format());
    assert_eq!(document.to_ron(), saved_level());
    let record = document.record(id(1)).unwrap();
    assert_eq!(record.component::<level::Light>(), None);
    assert!(!record.has::<level::Camera>());
    assert_eq!(record.component(), Some(Light { intensity: 2.0, kind: "flame".into() }));
    let counted = Summary::of(&document, &Catalog::default()).components;
    assert_eq!(Vec::from_iter(counted.keys()), ["Camera", "Light"]);
}

#[test]
fn it_is_edited_by_its_key_and_saved_by_its_name() {
    let format = format();
    let mut document = parse(&saved_level(), &format);
    let key = format.key_of("Light");
    assert_eq!(format.key_of_type(&Light::schema()), key);
    assert_eq!(format.key_of_type(&level::Light::schema()), "Light");
    let record = document.record(id(1)).unwrap();
    let (lamp, _) = format.field(record, &format!("{}.lamp", format.key_of("Camera"))).unwrap();
    assert_eq!(lamp.unwrap().hints.record, key);
    let edited = format.with_field(record, &format!("{key}.intensity"), &Ron("3.0".into()));
    document.replace(id(1), edited);
    assert_eq!(document.to_ron(), saved_level().replace("2.0", "3.0"));
}

#[test]
fn a_built_in_that_a_tool_adds_is_saved_apart() {
    let format = format();
    let mut document = parse(&saved_level(), &format);
    let both = document.record(id(1)).unwrap().with_component(&level::Light::default());
    document.replace(id(1), Some(both.clone()));
    assert_eq!(parse(&document.to_ron(), &format).record(id(1)), Some(&both));
}

#[test]
fn an_open_level_follows_the_declaration_as_if_it_were_read_again() {
    let text = fixtures::level(&[(1, "Light: (intensity: 2.0)")]);
    let mut document = parse(&text, &level::format());
    for format in [format(), level::format()] {
        document.set_format(format.clone());
        assert_eq!(document.record(id(1)), parse(&text, &format).record(id(1)));
    }
}

#[test]
fn an_override_reaches_it_and_keeps_its_spelling() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    fixtures::write(root, "project.ron", "()");
    let declarations = declared::document(&[Light::schema(), Camera::schema()]);
    fixtures::write_asset(root, "game.components.ron", 11, "Components", declarations.to_ron());
    fixtures::write_asset(root, "torch.level.ron", 12, "Level", saved_level());
    let placed = r#"Prefab: (level: "@12", overrides: [(entity: "@1", field: "Light.intensity", value: 5.0)])"#;
    let file = fixtures::write_asset(root, "main.level.ron", 13, "Level", fixtures::level(&[(2, placed)]));
    let level = ResolvedLevel::load(&file, &Sources::for_project(&file)).unwrap();
    assert_eq!(level.problems, []);
    let supplied: &Record = level.document.record(id(1).within(id(2))).unwrap();
    assert_eq!(supplied.component::<Light>().unwrap().intensity, 5.0);
    assert!(level.document.to_ron().contains(r#"field: "Light.intensity""#));
}

#[test]
fn a_transform_a_plain_field_and_a_second_declaration_are_refused() {
    let named = |name: &str| {
        let mut schema = Light::schema();
        schema.about.name = name.into();
        schema
    };
    let document = declared::document(&[named("Transform"), named("parent"), named("Light")]);
    let mut declarations = Declarations::new(&document, "more.components.ron".as_ref());
    assert_eq!(declarations.added_to(Format::clone(&format())), *format());
    let severities: Vec<_> = declarations.problems.iter().map(|problem| problem.severity).collect();
    assert_eq!(severities, [Severity::Error; 3]);
}
