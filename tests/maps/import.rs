use engine_core::level::{BrushRole, Hierarchy, Layer, Light, LightKind, Movable};
use glam::{Vec3, vec3};
use quake_formats::map;
use serde_json::json;

use crate::{Desk, brush, brush_with, cube, entity, named, properties, same};

#[test]
fn a_map_is_turned_upright_and_scaled_and_an_export_has_its_scale() {
    let desk = Desk::new();
    let text = entity("worldspawn", "", &brush([0, 64, 128], [64, 128, 256], &["wall"]));
    assert_eq!(desk.import(&text, &[]).ok().out, "a.level.ron\n");
    assert_eq!(desk.info()["brush_bounds"], json!([[0.0, 4.0, -4.0], [2.0, 8.0, -2.0]]));
    desk.import(&text, &["--units", "64", "--overwrite"]).ok();
    assert_eq!(desk.info()["brush_volume"], 2.0);
    same::assert_same(&map::read(text.as_bytes()).unwrap(), &desk.export().0);
    assert_eq!(desk.import(&text, &["--units", "0"]).status, 2);
}

#[test]
fn importing_again_changes_nothing_and_a_changed_map_needs_leave() {
    let desk = Desk::new();
    let text = entity("worldspawn", "", &cube(&["wall"]));
    desk.import(&text, &[]).ok();
    let first = desk.text(Desk::LEVEL);
    desk.import(&text, &[]).ok();
    let more = text + entity("light", "origin=1 2 3", "").as_str();
    desk.import(&more, &[]).fails_saying(&["a.level.ron", "--overwrite"]);
    assert_eq!(desk.text(Desk::LEVEL), first);
    let (brush, _) = named(&desk.level(), "Brush");
    desk.import(&more, &["--overwrite"]).ok();
    assert_eq!(named(&desk.level(), "Brush").0, brush);
}

#[test]
fn a_degenerate_brush_is_a_warning_with_its_line_and_a_broken_map_leaves_nothing() {
    let desk = Desk::new();
    desk.import("{\n\"classname\" \"worldspawn\"\n{\n( 0 0", &[]).fails_saying(&["a.map:4", "cut off"]);
    assert!(!desk.path(Desk::LEVEL).exists());
    let open = cube(&["wall"]).replacen("( 0 0 64 )", "// ", 1);
    let brushes = brush([0; 3], [64, 64, 0], &["wall"])
        + open.as_str()
        + cube(&["wall"]).replace("64", "nan").as_str()
        + cube(&["wall"]).as_str();
    let warnings = desk.import(entity("worldspawn", "", &brushes), &[]).ok().err;
    for line in [3, 11, 19] {
        assert!(warnings.contains(&format!("a.map:{line}: a brush is left out")), "{warnings}");
    }
    assert_eq!(desk.info()["brushes"], 1);
    desk.assert_sound();
}

#[test]
fn groups_and_layers_become_parents_and_every_key_is_kept() {
    let desk = Desk::new();
    let text = [
        entity("worldspawn", "message=Say \\\"hi\\\"\\nthen go", ""),
        entity("func_door", "angle=-1; targetname=gate; _tb_group=3", &cube(&["wall"])),
        entity("func_group", "_tb_type=_tb_layer; _tb_name=Cellar; _tb_id=1; _tb_layer_locked=1", ""),
        entity("func_group", "_tb_type=_tb_group; _tb_name=Inner; _tb_id=3; _tb_group=2", ""),
        entity("func_group", "_tb_type=_tb_group; _tb_name=Outer; _tb_id=2; _tb_layer=1", &cube(&["wall"])),
        entity("item", "origin=32 64 96; angle=180; a=1; a=2; _tb_group=2", ""),
    ]
    .concat();
    desk.import(&text, &[]).ok();
    let level = desk.level();
    let hierarchy = Hierarchy::new(&level);
    let (gate, record) = named(&level, "gate");
    let lineage: Vec<_> = hierarchy.lineage(gate).map(|id| level.record(id).unwrap().name()).collect();
    assert_eq!(lineage, ["gate", "Inner", "Outer", "Cellar"]);
    assert!(record.has::<Movable>());
    assert_eq!(named(&level, "Cellar").1.component::<Layer>().unwrap().name, "Cellar");
    assert_eq!(properties(&named(&level, "worldspawn").1)["message"], "Say \"hi\"\nthen go");
    let (item, record) = named(&level, "item");
    assert_eq!(
        properties(&record),
        json!({ "classname": "item", "angle": "180", "a": ["1", "2"], "_quintet_facing": "180 0 0" })
    );
    let world_from_item = hierarchy.world_from_local(item);
    assert_eq!(Vec3::from(world_from_item.translation), vec3(1.0, 3.0, -2.0));
    assert!(world_from_item.transform_vector3(Vec3::NEG_Z).abs_diff_eq(Vec3::NEG_X, 1e-6));
    same::assert_same(&map::read(text.as_bytes()).unwrap(), &desk.export().0);
}

#[test]
fn groups_that_hold_each_other_go_to_the_top() {
    let desk = Desk::new();
    let group = |keys| entity("func_group", &format!("_tb_type=_tb_group; {keys}"), &cube(&["wall"]));
    desk.import(group("_tb_id=1; _tb_group=2") + group("_tb_id=2; _tb_group=1").as_str(), &[]).ok();
    assert_eq!(desk.info()["brushes"], 2);
    desk.assert_sound();
}

#[test]
fn tool_textures_give_brushes_their_roles() {
    let desk = Desk::new();
    let cases = [
        (&["clip"][..], BrushRole::Undrawn),
        (&["common/weapclip"], BrushRole::Undrawn),
        (&["sky4"], BrushRole::Undrawn),
        (&["hint", "skip"], BrushRole::Trigger),
        (&["*water1", "*waterskip"], BrushRole::Passable),
        (&["base/floor", "common/caulk"], BrushRole::Solid),
        (&["city/skyscraper"], BrushRole::Solid),
        (&["props/ladder"], BrushRole::Solid),
        (&["eclipse"], BrushRole::Solid),
    ];
    let world: String = cases.iter().map(|(textures, _)| cube(textures)).collect();
    let text = entity("worldspawn", "", &world)
        + entity("trigger_once", "", &cube(&["wall"])).as_str()
        + entity("func_illusionary", "", &cube(&["{vines"])).as_str();
    desk.import(&text, &[]).ok();
    let level = desk.level();
    for (textures, role) in
        cases.into_iter().chain([(&["wall"][..], BrushRole::Trigger), (&["{vines"], BrushRole::Passable)])
    {
        assert_eq!(brush_with(&level, textures[0]).role, role, "{textures:?}");
    }
    let undrawn: Vec<_> = brush_with(&level, "base/floor").faces.iter().map(|face| face.undrawn).collect();
    assert_eq!(undrawn, [false, true, true, true, true, true]);
    same::assert_same(&map::read(text.as_bytes()).unwrap(), &desk.export().0);
}

#[test]
fn lights_have_their_reach_colour_and_aim() {
    let desk = Desk::new();
    let text = [
        entity("worldspawn", "_sunlight=256; _sun_mangle=0 -90 0", ""),
        entity("light", "targetname=bulb; light=320; wait=2; _color=255 0 0", ""),
        entity("light", "targetname=spot; origin=0 0 64; target=mark; angle=60", ""),
        entity("info_null", "targetname=mark; origin=0 64 64", ""),
    ]
    .concat();
    desk.import(&text, &[]).ok();
    let level = desk.level();
    let hierarchy = Hierarchy::new(&level);
    let light = |name| {
        let (id, record) = named(&level, name);
        (record.component::<Light>().unwrap(), hierarchy.world_from_local(id).transform_vector3(Vec3::NEG_Z))
    };
    let (bulb, _) = light("bulb");
    assert_eq!((bulb.kind, bulb.color), (LightKind::Point { range: 5.0 }, Vec3::X));
    let (spot, aim) = light("spot");
    assert!(matches!(spot.kind, LightKind::Spot { outer_angle: 30.0, .. }) && aim.abs_diff_eq(Vec3::NEG_Z, 1e-6));
    let (sun, aim) = light("Sun");
    assert!((3.0..3.3).contains(&sun.intensity) && aim.abs_diff_eq(Vec3::NEG_Y, 1e-6));
    same::assert_same(&map::read(text.as_bytes()).unwrap(), &desk.export().0);
}

#[test]
fn a_player_start_stands_on_the_floor_and_goes_back_out_at_the_height_of_a_players_origin() {
    use engine_core::level::{PlayerStart, Transform};
    let desk = Desk::new();
    let start = entity("info_player_start", "origin=32 16 88; angle=90", "");
    let text = [entity("worldspawn", "", &cube(&["stone"])), start].concat();
    desk.import(&text, &[]).ok();
    let (_, start) = named(&desk.level(), "info_player_start");
    let place: Transform = start.component().unwrap();
    assert!(start.has::<PlayerStart>());
    assert_eq!((place.position, place.rotation), (Vec3::new(1.0, 2.0, -0.5), Vec3::ZERO));
    same::assert_same(&map::read(text.as_bytes()).unwrap(), &desk.export().0);

    // As Create makes one.
    let made = engine_core::document::Record::default().with_name("Gate").with_component(&PlayerStart {});
    desk.edit("info_player_start", |_| made.with_component(&Transform::at(Vec3::new(0.5, 2.0, -1.0))));
    let (map, _) = desk.export();
    let keys = &crate::of_class(&map, "info_player_start").keys;
    for pair in [("origin", "16 32 88"), ("angle", "90"), ("_name", "Gate")] {
        assert!(keys.iter().any(|(key, value)| (key.as_str(), value.as_str()) == pair), "{keys:?}");
    }
}

#[test]
fn a_wall_that_never_moves_blocks_paths_and_is_exported_without_a_warning() {
    for (class, keys, blocks) in [
        ("func_wall", "", true),
        ("func_static", "", true),
        ("func_detail", "", true),
        ("func_wall", "spawnflags=3", false),
        ("func_illusionary", "", false),
        ("func_door", "", false),
    ] {
        let desk = Desk::new();
        let floor = entity("worldspawn", "", &brush([-320, -96, -32], [320, 96, 0], &["wall"]));
        let wall = entity(class, keys, &brush([-16, -128, 0], [16, 128, 128], &["wall"]));
        desk.import(floor + wall.as_str(), &[]).ok();
        let ran = desk.run(&["path", Desk::LEVEL, "--from=-4,0,0", "--to=4,0,0"]);
        assert_eq!(ran.out.contains("8.00 m"), !blocks, "{class} {keys}: {}{}", ran.out, ran.err);
        let (map, warnings) = desk.export();
        assert_eq!((map.entities[1].class(), warnings.as_str()), (class, ""));
    }
}
