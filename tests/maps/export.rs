use engine_core::level::{Brush, BrushFace, CustomProperties, Light, LightKind, Transform};
use engine_core::solids::Bounds;
use engine_core::solids::shapes::Shape;
use fixtures::{brush, id, level, write_asset};
use glam::{DVec3, vec3};
use quake_formats::map::Map;

use crate::{Desk, cube, entity, named, of_class, same};

fn volume(map: &Map) -> f64 {
    let brushes = map.entities.iter().flat_map(|entity| &entity.brushes);
    brushes.map(|brush| same::solid(brush).unwrap().volume()).sum()
}

#[test]
fn prefabs_are_filled_in_cuts_are_applied_and_blockout_becomes_brushes() {
    let desk = Desk::new();
    let cut = brush([[-0.5, 0.0, -1.0], [0.5, 2.0, 1.0]], "role: Cut,", "");
    write_asset(&desk.path("game"), "door.level.ron", 50, "Level", level(&[(1, &cut)]));
    let wall = format!("order: \"A\", {}", brush([[-2.0, 0.0, 0.0], [2.0, 3.0, 0.5]], "", ""));
    let door = "order: \"B\", Prefab: (level: \"@50\")";
    let ramp = "order: \"C\", Transform: (position: (9, 0, 0), rotation: (0, 30, 0)), Blockout: (shape: Ramp, size: (2, 1, 4))";
    desk.write(Desk::LEVEL, level(&[(1, &wall), (2, door), (3, ramp), (4, "Mesh: ()"), (5, "Mesh: (), Camera: ()")]));
    let (map, warnings) = desk.export();
    assert!((volume(&map) - (6.0 - 1.0 + 4.0)).abs() < 1e-6, "{}", volume(&map));
    assert_eq!(map.entities.len(), 1);
    assert_eq!(map.entities[0].get("mapversion"), Some("220"));
    assert!(warnings.contains("1 camera and 2 meshes"), "{warnings}");
}

#[test]
fn a_brush_with_too_many_faces_for_qbsp_is_written_in_parts() {
    let desk = Desk::new();
    let bounds = Bounds { min: DVec3::ZERO, max: DVec3::splat(4.0) };
    for shape in [Shape::Sphere { sides: 24, rings: 12 }, Shape::Cylinder { sides: 64 }] {
        let solid = shape.solids(bounds).unwrap()[0].map(|face| BrushFace::on(face.plane));
        desk.write(Desk::LEVEL, level(&[(1, "name: \"A\"")]));
        desk.edit("A", |record| record.with_component(&Brush::from_solid(&solid)));
        let (map, _) = desk.export();
        assert!((volume(&map) - solid.volume()).abs() < 1e-6);
        for part in map.entities[0].brushes.iter().map(|brush| same::solid(brush).unwrap()) {
            assert!(part.faces().len() <= 72 && part.faces().iter().all(|face| face.corners.len() <= 56));
        }
    }
}

#[test]
fn roles_become_tool_textures_and_classes() {
    let desk = Desk::new();
    let with = |fields, on_faces| brush([[0.0; 3], [1.0; 3]], fields, on_faces);
    let records = [
        (1, with("role: Trigger,", "")),
        (2, with("role: Passable,", "")),
        (3, format!("Movable: (), {}", with("role: Undrawn,", ""))),
        (4, with("", "undrawn: true")),
    ];
    desk.write(Desk::LEVEL, level(&records.each_ref().map(|(number, text)| (*number, text.as_str()))));
    let (map, _) = desk.export();
    let classes = ["trigger_multiple", "func_illusionary", "func_wall", "worldspawn"];
    let textures = classes.map(|class| of_class(&map, class).brushes[0].faces[0].texture.as_str());
    assert_eq!(textures, ["trigger", "__TB_empty", "clip", "skip"]);
}

#[test]
fn a_material_is_named_and_measured_and_found_again() {
    let desk = Desk::new();
    let root = desk.path("game");
    write_asset(&root, "brick.png", 60, "Texture", fixtures::image(image::ImageFormat::Png, 128, [255; 4]));
    write_asset(
        &root,
        "materials/Red brick.material.ron",
        61,
        "Material",
        fixtures::material("base_color_texture: \"@60\""),
    );
    let wall = brush([[0.0; 3], [1.0; 3]], "", "material: \"@61\"");
    desk.write(Desk::LEVEL, level(&[(1, &wall), (2, "Blockout: (material: \"@61\")")]));
    let (map, _) = desk.export();
    for face in map.entities[0].brushes.iter().flat_map(|brush| &brush.faces) {
        assert_eq!(face.texture, "Red brick");
        assert_eq!(face.projection.axes.map(|axis| axis.gradient.length()), [4.0; 2]);
    }
    assert_eq!(desk.run(&["import", "out.map", "--into", "game/back"]).ok().err, "");
    assert!(desk.text("game/back/out.level.ron").contains(&id(61)));
}

#[test]
fn users_text_stays_text() {
    let desk = Desk::new();
    let nasty = "a\" \"b\"\n}\n{\n\"classname\" \"light\\";
    let json =
        serde_json::json!({ "classname": "note", "message": nasty, "}": "x", "long": "é".repeat(600) }).to_string();
    desk.write(Desk::LEVEL, level(&[(1, "name: \"A\"")]));
    desk.edit("A", |record| record.with_name(nasty).with_component(&CustomProperties { json }));
    let (map, warnings) = desk.export();
    assert_eq!(map.entities.len(), 2);
    assert_eq!(["message", "_name", "}"].map(|key| map.entities[1].get(key)), [Some(nasty), Some(nasty), Some("x")]);
    assert!(warnings.contains("\"long\""), "{warnings}");
    assert!(desk.text("out.map").lines().all(|line| line.len() < 1000 || line.starts_with("//")));
}

#[test]
fn what_was_moved_or_changed_gets_new_keys() {
    let desk = Desk::new();
    let link = "_tb_type=_tb_group; _tb_name=Pillar; _tb_id=1; _tb_linked_group_id=x";
    let text = entity("worldspawn", "", "")
        + entity("func_group", link, &cube(&["wall"])).as_str()
        + entity("monster", "origin=0 0 0; angle=0", "").as_str()
        + entity("light", "origin=8 8 8; delay=2", "").as_str();
    desk.import(text, &[]).ok();
    desk.edit("Pillar", |record| record.updated(|it: &mut Transform| it.position.y += 1.0));
    let turned = Transform { position: vec3(1.0, 2.0, 3.0), ..Transform::default() };
    desk.edit("monster", |record| record.with_component(&turned));
    let light = Light { kind: LightKind::Point { range: 4.0 }, intensity: 12.0, ..Light::default() };
    desk.edit("light", |record| record.with_component(&light));
    let (map, _) = desk.export();
    let pillar = of_class(&map, "func_group");
    assert_eq!(pillar.get("_tb_transformation"), Some("1 0 0 0 0 1 0 0 0 0 1 32 0 0 0 1"));
    assert_eq!(same::solid(&pillar.brushes[0]).unwrap().bounds().min, DVec3::Z);
    assert_eq!(["origin", "angle"].map(|key| of_class(&map, "monster").get(key)), [Some("32 -96 64"), Some("90")]);
    desk.import(desk.text("out.map"), &["--overwrite"]).ok();
    assert_eq!(named(&desk.level(), "light").1.component(), Some(light));
}

#[test]
fn an_export_replaces_its_own_map_but_not_an_editors() {
    let desk = Desk::new();
    let text = entity("worldspawn", "", &cube(&["wall"]));
    desk.import(&text, &[]).ok();
    for _ in 0..2 {
        desk.run(&["export", Desk::LEVEL, "-o", "game/out.map"]).ok();
    }
    desk.run(&["export", Desk::LEVEL, "-o", "art/maps/a.map"]).fails_saying(&["another program"]);
    assert_eq!(desk.text("art/maps/a.map"), text);
    let own = desk.text("game/out.map");
    let others = [
        (format!("iwmap 4\n{text}"), "another program"),
        (own.replace("wall", "rock"), "edited"),
        (own.clone() + text.as_str(), "edited"),
    ];
    for (other, words) in others {
        desk.write("out.map", &other);
        desk.run(&["export", Desk::LEVEL, "-o", "out.map"]).fails_saying(&[words]);
        assert_eq!(desk.text("out.map"), other);
    }
    for replaceable in [own.replace('\n', "\r\n"), String::new()] {
        desk.write("out.map", replaceable);
        desk.export();
        assert_eq!(desk.text("out.map"), own);
    }
}

#[test]
fn colliders_and_navigation_are_left_out_with_a_warning() {
    let desk = Desk::new();
    let records = [
        (1, "Blockout: (), Collider: (shape: None)"),
        (2, "Collider: (shape: Box(custom: Some((size: (1, 2, 3)))))"),
        (3, "NavigationVolume: ()"),
        (4, "NavigationLink: ()"),
    ];
    desk.write(Desk::LEVEL, level(&records));
    let (_, warnings) = desk.export();
    assert!(warnings.contains("2 colliders, 1 navigation link and 1 navigation volume"), "{warnings}");
}
