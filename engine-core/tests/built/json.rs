use engine_core::glam::Vec3;
use engine_core::level::{Light, LightKind, Mesh, Transform};
use engine_core::reflect::Value;
use engine_core::runtime::{Entity, Game};
use engine_core::{Reflect, json};
use fixtures::json;
use tempfile::TempDir;

use crate::demo;

/// A game with one entity that has these fields, in a project that has the model `a#b.gltf`.
fn game_with(fields: &str) -> (Game, Entity, TempDir) {
    let project = tempfile::tempdir().unwrap();
    fixtures::write(project.path(), "project.ron", "()");
    fixtures::write_asset(project.path(), "a#b.gltf", 71, "Model", fixtures::square([1.0; 3]).to_string());
    fixtures::write_asset(project.path(), "a.level.ron", 70, "Level", fixtures::level(&[(1, fields)]));
    let mut game = Game::open(project.path()).unwrap();
    game.load_level("a.level.ron").unwrap();
    let entity = game.entities().next().unwrap();
    (game, entity, project)
}

#[test]
fn every_component_of_the_demo_reads_back_as_it_was_written() {
    for level in ["levels/courtyard.level.ron", "levels/crypt.level.ron"] {
        let game = demo(level);
        let catalog = game.catalog();
        for (_, record) in game.document().records() {
            // A prefab's overrides have no type, and are never given as JSON.
            for component in game.document().format().components().filter(|it| it.about.name != "Prefab") {
                let Some(value) = record.get(&component.about.name) else { continue };
                let schema = &component.schema;
                let again = json::read(schema, &json::write(schema, value, catalog), catalog).unwrap();
                assert_eq!(schema.filled(&again), schema.filled(value));
            }
        }
    }
}

#[test]
fn setting_changes_only_the_fields_that_are_given() {
    let (mut game, lamp, _project) = game_with("Light: (intensity: 7, kind: Spot(range: 3), note: [A, B])");
    let before = game.get_json(lamp, "Light").unwrap();
    assert_eq!(game.set_json(lamp, "Light", &json!({ "kind": { "Spot": { "range": 5 } } })), Ok(true));
    let mut wanted = before.clone();
    wanted["kind"]["Spot"]["range"] = 5.0.into();
    assert_eq!(game.get_json(lamp, "Light"), Some(wanted));

    game.set_json(lamp, "Light", &before).unwrap();
    let stored = game.document().record(lamp.id()).unwrap().get("Light").unwrap().as_fields().unwrap();
    assert_eq!(stored.get("note"), Some(&Value::Raw("[A, B]".into())));
    game.set_json(lamp, "Light", &json!({ "kind": "Sun" })).unwrap();
    let light: Light = game.get(lamp).unwrap();
    assert_eq!((light.kind, light.intensity), (LightKind::Sun, 7.0));
}

#[test]
fn a_component_is_added_with_its_defaults_and_the_scene_follows() {
    let (mut game, entity, _project) = game_with("");
    game.set_json(entity, "Transform", &json!({ "position": [1, 2, 3] })).unwrap();
    assert_eq!(game.get(entity), Some(Transform::at(Vec3::new(1.0, 2.0, 3.0))));
    game.set_json(entity, "Mesh", &json!({ "model": "a#b.gltf#mesh/Square" })).unwrap();
    assert_eq!(game.get::<Mesh>(entity).unwrap().model.split_part(), Some(("mesh", "Square")));
    assert_eq!(game.look(entity).unwrap().triangles(), 2);
    assert_eq!(Vec::from_iter(game.component_names(entity)), ["Mesh", "Transform"]);
    assert!(game.remove_named(entity, "Mesh") && game.look(entity).is_none());
    game.destroy(entity);
    assert_eq!(game.set_json(entity, "Mesh", &json!({})), Ok(false));
}

#[test]
fn a_misfit_names_its_field_and_changes_nothing() {
    let (mut game, entity, _project) = game_with("Light: ()");
    let before = game.document().record(entity.id()).cloned();
    for (component, fields, message) in [
        ("Light", json!(3), "`Light` should be an object"),
        ("Light", json!({ "intensity": 2, "color": [1, 1] }), "`Light.color` should be an array of 3 finite numbers"),
        ("Light", json!({ "intensity": 1e300 }), "`Light.intensity` should be a finite number"),
        ("Light", json!({ "kind": "Moon" }), "`Light.kind` should be one of "),
        ("Light", json!({ "kind": { "Point": { "range": "far" } } }), "`Light.kind.Point.range` should be a finite"),
        ("Light", json!({ "intensty": 2 }), "`Light.intensty` is not known; the fields here are "),
        ("Mesh", json!({ "materials": [null, "b.png"] }), "`Mesh.materials.1` names \"b.png\", and there is no such"),
        ("ParticleEmitter", json!({ "max_count": 1.5 }), "`ParticleEmitter.max_count` should be a whole number"),
        ("Mine", json!({ "a: 1, b": 2 }), "`Mine.a: 1, b` cannot be a field's name"),
        ("parent", json!(null), "`parent` is not a component"),
    ] {
        let misfit = game.set_json(entity, component, &fields).unwrap_err().to_string();
        assert!(misfit.starts_with(message), "{misfit}");
    }
    assert_eq!(game.document().record(entity.id()).cloned(), before);
}

#[test]
fn a_component_that_nothing_declares_can_be_set_and_then_read_by_a_type() {
    #[derive(Debug, Default, PartialEq, Reflect)]
    enum Mood {
        #[default]
        Calm,
        Angry,
    }
    #[derive(Debug, Default, PartialEq, Reflect)]
    struct Foe {
        mood: Mood,
        home: Vec3,
        cry: String,
        loot: Vec<i32>,
    }
    let (mut game, foe, _project) = game_with("Foe: (mood: Angry, home: (0, 0, 0))");
    let fields = json!({ "mood": "Angry", "home": [1, 2.5, 3], "cry": "\"Ha\"), x: (", "loot": [4, 5] });
    game.set_json(foe, "Foe", &fields).unwrap();
    let wanted =
        Foe { mood: Mood::Angry, home: Vec3::new(1.0, 2.5, 3.0), cry: "\"Ha\"), x: (".into(), loot: vec![4, 5] };
    assert_eq!(game.get(foe), Some(wanted));
    assert_eq!(game.get_json(foe, "Foe"), Some(fields));
}

#[test]
fn flags_are_an_array_of_their_names() {
    bitflags::bitflags! {
        #[derive(Debug, Default, PartialEq, Reflect)]
        #[reflect(flags)]
        struct Sides: u8 {
            const LEFT = 1;
            const RIGHT = 2;
        }
    }
    let read = |names| json::read(&Sides::schema(), &names, &Default::default());
    assert_eq!(read(json!(["RIGHT", "LEFT"])), Ok(Sides::all().to_value()));
    let misfit = read(json!(["UP"])).unwrap_err();
    assert_eq!(misfit.to_string(), "the value has no flag \"UP\"; its flags are LEFT and RIGHT");
}

#[test]
fn a_double_comes_back_from_text_to_its_last_digit() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1000 {
        let double = random.f64() * 100.0;
        let text = serde_json::Value::from(double).to_string();
        assert_eq!(serde_json::from_str::<serde_json::Value>(&text).unwrap().as_f64(), Some(double));
    }
}
