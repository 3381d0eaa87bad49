use engine_core::assets::AssetRef;
use engine_core::declared::{self, Declarations};
use engine_core::document::{Document, Format, RecordId, value_from_ron, value_to_ron};
use engine_core::{Reflect, level};
use glam::{Vec3, Vec4};

#[derive(Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "door", tint = "#ff8800")]
struct Door {
    /// How far it swings.
    #[reflect(range = 0.0..=180.0, unit = "°", label = "Swing")]
    angle: f32,
    uses: u8,
    locked: bool,
    #[reflect(multiline)]
    note: String,
    #[reflect(color)]
    glow: Vec4,
    #[reflect(draw = Path)]
    route: Vec<Vec3>,
    #[reflect(draw = Arrow, record = "Light")]
    lamp: RecordId,
    #[reflect(asset = Model)]
    handle: AssetRef,
    latch: Option<Latch>,
    opens: Opens,
}

#[derive(Debug, Default, PartialEq, Reflect)]
struct Latch {
    keys: Vec<String>,
}

#[derive(Debug, Default, PartialEq, Reflect)]
enum Opens {
    Never,
    #[default]
    ByHand,
    After {
        #[reflect(default = 2.0)]
        seconds: f32,
    },
}

fn declare(text: &str) -> (Format, Vec<String>) {
    let document = Document::parse(text.as_bytes(), "game".as_ref(), &declared::format()).unwrap().document;
    let mut declarations = Declarations::new(&document, "game".as_ref());
    let format = declarations.added_to(Format::clone(&level::format()));
    (format, declarations.problems.into_iter().map(|it| it.message).collect())
}

#[test]
fn a_file_written_from_types_describes_the_same_values() {
    let text = declared::document(&[Door::schema()]).to_ron();
    assert_eq!(text, declared::document(&[Door::schema()]).to_ron());
    let (format, problems) = declare(&text);
    let own = Door::schema();
    let read = &format.components().last().unwrap().schema;
    assert_eq!((&read.about, &read.icon, &read.tint, problems), (&own.about, &own.icon, &own.tint, vec![]));
    for (read, own) in read.fields().iter().zip(own.fields()).filter(|(it, _)| it.about.name != "uses") {
        assert_eq!((&read.about, &read.hints, &read.default), (&own.about, &own.hints, &own.default));
    }
    let door = Door {
        uses: 3,
        route: vec![Vec3::X],
        lamp: RecordId::random(),
        latch: Some(Latch { keys: vec!["a".into()] }),
        opens: Opens::After { seconds: 2.0 },
        ..Door::default()
    };
    let value = value_from_ron(&value_to_ron(&door.to_value(), Some(&own)), read).unwrap();
    assert_eq!(Door::from_value(&value), Some(door));
}

#[test]
fn a_bad_declaration_is_named_and_the_others_stand() {
    let records = [
        (1, r#"name: "Light", Declaration: ()"#),
        (2, r#"name: "Good", Declaration: ()"#),
        (3, r#"name: "two words", parent: "@2", Property: ()"#),
        (4, r#"name: "size", parent: "@2", Property: (default: "big")"#),
    ];
    let (format, problems) = declare(&fixtures::level(&records).replace("kind: Level", "kind: Components"));
    assert_eq!(format.components().last().unwrap().schema.fields().len(), 1);
    let causes = ["already a component named Light", "cannot be a name", "the default of size"];
    assert!(problems.len() == 3 && causes.iter().zip(&problems).all(|(cause, it)| it.contains(cause)), "{problems:?}");
}
