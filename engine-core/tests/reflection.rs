use engine_core::Reflect;
use engine_core::document::{value_from_ron, value_to_ron};
use engine_core::reflect::{Kind, Step, Value};
use glam::Vec3;
use serde::Deserialize;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
    #[reflect(flags)]
    struct Layers: u8 {
        const PLAYER = 1;
        const FLYING_ENEMY = 4;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Deserialize)]
enum Team {
    #[default]
    Red = 10,
    #[reflect(label = "Navy")]
    Blue = 25,
    Green,
}

#[derive(Clone, Debug, Default, PartialEq, Reflect, Deserialize)]
enum Order {
    #[default]
    Wait,
    Say(String, u8),
    Walk {
        to: Vec3,
        #[reflect(default = 1.5)]
        speed: f32,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Reflect, Deserialize)]
#[serde(default)]
struct Loot {
    gold: i32,
    owner: Option<Team>,
}

/// Walks a route.
#[derive(Clone, Debug, Default, PartialEq, Reflect, Deserialize)]
#[serde(default)]
struct Guard {
    /// How far it
    /// can see.
    #[reflect(label = "Sight", range = 0.0..=50.0, unit = "m")]
    view_distance: f32,
    orders: Vec<Order>,
    drops: Option<Vec<Option<Loot>>>,
    #[serde(skip)]
    sees: Layers,
    #[reflect(skip)]
    cache: u64,
}

fn guard() -> Guard {
    Guard {
        view_distance: 0.1,
        orders: vec![Order::Wait, Order::Say("a \"b\"\n".into(), 3), Order::Walk { to: Vec3::NEG_ONE, speed: 0.0 }],
        drops: Some(vec![None, Some(Loot::default()), Some(Loot { gold: -5, owner: Some(Team::Blue) })]),
        sees: Layers::all(),
        cache: 0,
    }
}

#[test]
fn the_schema_holds_names_docs_ranges_and_numbers() {
    let schema = Guard::schema();
    let labels: Vec<&str> = schema.fields().iter().map(|field| field.about.label.as_str()).collect();
    assert_eq!((schema.about.doc.as_str(), labels), ("Walks a route.", vec!["Sight", "Orders", "Drops", "Sees"]));
    let sight = &schema.fields()[0];
    assert_eq!(
        (sight.about.doc.as_str(), sight.hints.max, sight.hints.unit.as_str()),
        ("How far it can see.", Some(50.0), "m")
    );
    let Kind::Enum(teams) = Team::schema().kind else { panic!() };
    let teams: Vec<_> = teams.iter().map(|team| (team.about.label.as_str(), team.number)).collect();
    assert_eq!(teams, [("Red", 10), ("Navy", 25), ("Green", 26)]);
    let Kind::Flags(flags) = Layers::schema().kind else { panic!() };
    assert_eq!((flags[1].about.label.as_str(), flags[1].bits), ("Flying enemy", 4));
}

#[test]
fn any_nesting_survives_values_and_text() {
    let schema = Guard::schema();
    let value = guard().to_value();
    assert_eq!(Guard::from_value(&value), Some(guard()));
    assert_eq!(value_from_ron(&value_to_ron(&value, Some(&schema)), &schema), Some(value));
    assert_eq!(value_to_ron(&Guard::default().to_value(), Some(&schema)), "(\n)");
}

#[test]
fn plain_serde_reads_what_is_written() {
    let text = value_to_ron(&guard().to_value(), Some(&Guard::schema()));
    assert_eq!(ron::from_str::<Guard>(&text).unwrap(), Guard { sees: Layers::empty(), ..guard() });
}

#[test]
fn a_path_reaches_into_a_list_of_enums() {
    let path = [Step::Field("orders".into()), Step::Index(2), Step::Field("to".into()), Step::Index(1)];
    let schema = Guard::schema();
    let before = guard().to_value();
    let after = schema.edited(&before, &path, &|_| Value::Float(7.0)).unwrap();
    assert_eq!(
        Guard::from_value(&after).unwrap().orders[2],
        Order::Walk { to: Vec3::new(-1.0, 7.0, -1.0), speed: 0.0 }
    );
    let mut differences = Vec::new();
    schema.differences(&before, &after, &mut Vec::new(), &mut |path| differences.push(path.to_vec()));
    assert_eq!(differences, [path]);
}
