//! What is edited in a level reaches its map.

use engine_core::document::Record;
use engine_core::level::{Brush, BrushRole, Light, Transform};
use engine_core::reflect::Value;
use fixtures::{brush, level};
use quake_formats::map::Map;

use crate::{Desk, cube, entity, named, of_class, properties};

const DEFINITIONS: &str = "@SolidClass = worldspawn [ _sunlight(integer) ]
@PointClass = light [ light(integer) delay(integer) ]
@PointClass = monster [ angle(integer) ]";

fn key<'a>(map: &'a Map, class: &str, key: &str) -> Option<&'a str> {
    of_class(map, class).get(key)
}

fn with_field(record: &Record, component: &str, field: &str, number: i64) -> Record {
    let fields = record.get(component).unwrap().as_fields().unwrap();
    record.with(component, Some(Value::Struct(fields.with(field, Some(Value::Int(number))))))
}

fn block(role: &str) -> String {
    brush([[0.0; 3], [1.0; 3]], &format!("role: {role},"), "")
}

#[test]
fn keys_that_were_edited_are_exported_as_typed() {
    let desk = Desk::new();
    desk.write("game.fgd", DEFINITIONS);
    let text = entity("worldspawn", "_sunlight=100", &cube(&["wall"]))
        + entity("light", "origin=0 0 64; light=300; delay=2", "").as_str()
        + entity("monster", "origin=64 0 24; angle=90", "").as_str();
    desk.import(text, &["game.fgd"]).ok();
    let edits = [("worldspawn", "_sunlight", 250), ("light", "light", 600), ("monster", "angle", 180)];
    for (class, field, number) in edits {
        desk.edit(class, |record| with_field(record, class, field, number));
    }
    let (map, _) = desk.export();
    for (class, field, number) in edits {
        assert_eq!(key(&map, class, field), Some(number.to_string().as_str()));
    }
    assert_eq!(key(&map, "light", "delay"), Some("2"));
}

#[test]
fn hidden_lights_and_suns_give_no_light() {
    let desk = Desk::new();
    let text = entity("worldspawn", "_sunlight=100", &cube(&["wall"]))
        + entity("light", "origin=0 0 64", "").as_str()
        + entity("light_globe", "origin=0 0 32; targetname=lamp", "").as_str();
    desk.import(text, &[]).ok();
    for name in ["Sun", "light", "lamp"] {
        desk.edit(name, |record| record.updated(|light: &mut Light| light.hidden = true));
    }
    let (map, warnings) = desk.export();
    assert_eq!(map.entities.len(), 2);
    assert_eq!([key(&map, "worldspawn", "_sunlight"), key(&map, "light_globe", "spawnflags")], [None, Some("1")]);
    assert!(warnings.contains("1 hidden light"), "{warnings}");
}

#[test]
fn a_brush_entity_takes_its_direction_and_its_pivot_along() {
    let desk = Desk::new();
    let text = entity("worldspawn", "", &cube(&["wall"]))
        + entity("func_door", "angle=90", &cube(&["wall"])).as_str()
        + entity("func_button", "angle=-2", &cube(&["wall"])).as_str()
        + entity("func_wall", "origin=0 0 0", &cube(&["wall"])).as_str()
        + entity("func_rotating", "origin=32 32 32", &(cube(&["wall"]) + cube(&["origin"]).as_str())).as_str();
    desk.import(text, &[]).ok();
    for name in ["func_door", "func_button"] {
        desk.edit(name, |record| record.updated(|it: &mut Transform| it.rotation.y = 90.0));
    }
    for name in ["func_wall", "func_rotating"] {
        desk.edit(name, |record| record.updated(|it: &mut Transform| it.position.x += 2.0));
    }
    let (map, _) = desk.export();
    assert_eq!(["func_door", "func_button"].map(|class| key(&map, class, "angle")), [Some("180"), Some("-2")]);
    let origins = ["func_wall", "func_rotating"].map(|class| key(&map, class, "origin"));
    assert_eq!(origins, [Some("0 0 0"), Some("96 32 32")]);
}

#[test]
fn triggers_and_passable_brushes_keep_their_roles_and_keys() {
    let desk = Desk::new();
    let records = [
        (1, format!(r#"order: "A", CustomProperties: (json: "{{\"target\": \"d\"}}"), {}"#, block("Trigger"))),
        (2, format!("order: \"B\", Movable: (), {}", block("Solid"))),
        (3, format!("parent: \"@2\", {}", block("Trigger"))),
        (4, format!("parent: \"@2\", {}", block("Passable"))),
        (5, r#"name: "Gate", Movable: (), CustomProperties: (json: "{\"classname\": \"func_door\"}")"#.to_owned()),
    ];
    desk.write(Desk::LEVEL, level(&records.each_ref().map(|(number, text)| (*number, text.as_str()))));
    let (map, warnings) = desk.export();
    let mut found: Vec<_> =
        map.entities[1..].iter().map(|it| (it.class(), it.brushes.len(), it.get("target"))).collect();
    found.sort();
    let wanted = [
        ("func_door", 0, None),
        ("func_illusionary", 1, None),
        ("func_wall", 1, None),
        ("trigger_multiple", 1, None),
        ("trigger_multiple", 1, Some("d")),
    ];
    assert_eq!(found, wanted);
    assert!(warnings.contains("no brush in \"Gate\"") && warnings.contains("will not move"), "{warnings}");
}

#[test]
fn layers_of_one_name_stay_apart() {
    let desk = Desk::new();
    let layer = |keys| entity("func_group", &format!("_tb_type=_tb_layer; _tb_name=A; {keys}"), &cube(&["wall"]));
    desk.import(layer("_tb_id=1") + layer("_tb_id=2; _tb_layer_omit_from_export=1").as_str(), &[]).ok();
    let (map, _) = desk.export();
    let layers = map.entities[1..].iter().map(|it| [it.get("_tb_name"), it.get("_tb_layer_omit_from_export")]);
    assert_eq!(Vec::from_iter(layers), [[Some("A"), None], [Some("A 2"), Some("1")]]);
}

#[test]
fn references_and_further_components_survive_a_round_trip() {
    let desk = Desk::new();
    let declarations = level(&[
        (11, r#"name: "Door", order: "A", Declaration: ()"#),
        (12, r#"name: "trigger", parent: "@11", Property: (kind: Entity(with: ""))"#),
        (13, r#"name: "Health", order: "B", Declaration: ()"#),
        (14, r#"name: "hp", parent: "@13", Property: (kind: Float)"#),
    ]);
    let declarations = declarations.replacen("Level", "Components", 1);
    fixtures::write_asset(&desk.path("game"), "game.components.ron", 10, "Components", declarations);
    let door = format!(r#"name: "Gate", order: "A", Door: (trigger: "@2"), Health: (hp: 5.0), {}"#, block("Solid"));
    let plate = format!(r#"name: "Plate", order: "B", {}"#, block("Trigger"));
    let fog = format!(r#"name: "Fog", order: "C", Health: (hp: 3.0), {}"#, block("Passable"));
    desk.write(Desk::LEVEL, level(&[(1, &door), (2, &plate), (3, &fog)]));
    let (map, _) = desk.export();
    assert_eq!(key(&map, "trigger_multiple", "targetname"), Some("Plate"));
    let warnings = desk.import(desk.text("out.map"), &["--overwrite"]).ok().err;
    assert!(!warnings.contains("does not fit"), "{warnings}");
    let level = desk.level();
    let field = |name, component, field| named(&level, name).1.get(component)?.as_fields()?.get(field).cloned();
    assert_eq!(field("Gate", "Door", "trigger"), Some(Value::Record(named(&level, "Plate").0)));
    assert_eq!(field("Gate", "Health", "hp"), Some(Value::Float(5.0)));
    assert_eq!(field("Fog", "Health", "hp"), Some(Value::Float(3.0)));
    assert_eq!(properties(&named(&level, "Gate").1), serde_json::json!({}));
    assert!(level.all::<Brush>().any(|(_, brush)| brush.role == BrushRole::Passable));
}
