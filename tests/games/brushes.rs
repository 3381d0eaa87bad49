//! Brushes as a game gets them: through `Game`, scripts and exports.

use engine_core::Reflect;
use engine_core::level::BrushRole;
use fixtures::brush;
use glam::{Affine3A, Vec3, vec3};
use serde_json::{Value, json};

use crate::common::quintet;
use crate::{LEVEL, Project, assert_near};

const WALL: [[f64; 3]; 2] = [[-4.0, 0.0, 0.0], [4.0, 3.0, 1.0]];
const DOORWAY: [[f64; 3]; 2] = [[-0.5, 0.0, -1.0], [0.5, 2.0, 2.0]];
const CUBE: [[f64; 3]; 2] = [[0.0; 3], [1.0; 3]];

#[derive(Debug, Default, PartialEq, Reflect)]
struct Hurt {
    damage: f32,
}

fn at(name: &str, x: f32, components: &str) -> String {
    format!(r#"name: "{name}", Transform: (position: ({x}, 0, 0)), {components}"#)
}

fn write_level(project: &Project, records: &[String]) {
    project.level(&Vec::from_iter((1..).zip(records.iter().map(String::as_str))));
}

/// Two walls end to end, a lift, a fence that is only solid, and a trigger.
fn yard() -> Project {
    let project = Project::new();
    project.asset("brick.png", 90, fixtures::png([200, 80, 60, 255]));
    let bricks = brush(WALL, "", r#"material: "@90""#);
    let records = [
        at("West", 0.0, &bricks),
        at("East", 8.0, &bricks),
        at("Lift", 20.0, "Movable: ()"),
        format!(r#"parent: "@3", {}"#, at("Platform", 1.0, &brush(CUBE, "", r#"texture: "metal1_1""#))),
        at("Fence", 30.0, &brush(CUBE, "role: Undrawn,", "")),
        at("Lava", 40.0, "Hurt: (damage: 5)"),
        format!(r#"parent: "@6", {}"#, at("Pool", 0.0, &brush(CUBE, "role: Trigger,", ""))),
    ];
    write_level(&project, &records);
    project
}

#[test]
fn a_door_prefab_cuts_the_wall_that_it_is_put_in_and_not_its_own_leaf() {
    let project = Project::new();
    let leaf = at("Leaf", 0.0, &brush([[-0.5, 0.0, 0.25], [0.0, 2.0, 0.5]], "", ""));
    let opening = at("Opening", 0.0, &brush(DOORWAY, "role: Cut,", ""));
    project.asset(
        "door.level.ron",
        71,
        fixtures::level(&[(1, &format!(r#"order: "a", {opening}"#)), (2, &format!(r#"order: "b", {leaf}"#))]),
    );
    write_level(&project, &[at("Wall", 0.0, &brush(WALL, "", "")), at("Door", 2.0, r#"Prefab: (level: "@71")"#)]);
    let mut play = project.play(LEVEL);
    let hit_at = |game: &engine_core::runtime::Game, x: f32| {
        let hit = game.cast_ray(vec3(x, 1.0, 5.0), Vec3::NEG_Z, 10.0, |_| true);
        hit.map_or("nothing", |hit| game.name(hit.entity).unwrap()).to_owned()
    };
    assert_eq!([0.25, 1.75, 2.25].map(|x| hit_at(&play.game, x)), ["Wall", "Leaf", "nothing"]);
    play.game.set_position(play.entity("Door"), Vec3::ZERO);
    assert_eq!([0.25, 2.25].map(|x| hit_at(&play.game, x)), ["nothing", "Wall"]);
    play.game.spawn_prefab("door.level.ron", engine_core::level::Transform::at(Vec3::X * -2.0)).unwrap();
    assert_eq!(hit_at(&play.game, -1.75), "nothing");
}

#[test]
fn rays_meet_what_is_undrawn_and_pass_through_triggers() {
    let play = yard().play(LEVEL);
    let down_at = |x| play.game.cast_ray(vec3(x, 5.0, 0.5), Vec3::NEG_Y, 10.0, |_| true);
    assert_near(down_at(30.5).unwrap().point, [30.5, 1.0, 0.5]);
    assert_near(down_at(21.5).unwrap().point, [21.5, 1.0, 0.5]);
    assert_eq!(down_at(40.5), None);
    assert!(["Fence", "Pool"].iter().all(|name| play.game.look(play.entity(name)).is_none()));
    let meshes = play.game.brush_meshes();
    let counts: Vec<_> = meshes.iter().map(|it| (it.body, it.role, it.look.triangles())).collect();
    assert_eq!(
        counts,
        [
            (None, BrushRole::Solid, 20),
            (None, BrushRole::Undrawn, 12),
            (Some(play.entity("Lift").id()), BrushRole::Solid, 12)
        ]
    );
}

#[test]
fn a_game_and_a_script_find_the_triggers_around_a_place() {
    let project = yard();
    let mut play = project.play(LEVEL);
    let pool = play.entity("Pool");
    let game = &mut play.game;
    assert_eq!(game.triggers_at(vec3(40.5, 0.5, 0.5)), [pool]);
    assert_eq!(game.triggers_at(vec3(41.5, 0.5, 0.5)), []);
    assert_eq!([0.6, 0.8].map(|radius| game.triggers_in_sphere(vec3(41.5, 1.5, 0.5), radius).len()), [0, 1]);
    assert_eq!([41.4, 41.6].map(|x| game.triggers_in_box(Affine3A::from_translation(Vec3::X * x)).len()), [1, 0]);
    let (lava, hurt) = game.get_above::<Hurt>(pool).unwrap();
    assert_eq!(hurt, Hurt { damage: 5.0 });
    game.set_position(lava, Vec3::Y * 10.0);
    assert_eq!(game.triggers_at(vec3(0.5, 10.5, 0.5)), [pool]);

    let script = r#"fn start() {
        let pool = triggers_at(vec3(0.5, 0.5, 0.5))[0];
        let faces = pool.get("Brush.faces");
        faces[0].plane[3] = 2.000000001;
        pool.set("Brush.faces", faces);
    }"#;
    project.asset("grow.rhai", 91, script);
    write_level(
        &project,
        &[at("Pool", 0.0, &brush(CUBE, "role: Trigger,", "")), at("Logic", 0.0, r#"Script: (script: "@91")"#)],
    );
    let mut play = project.play(LEVEL);
    play.run(1);
    let grown: engine_core::level::Brush = play.game.get(play.entity("Pool")).unwrap();
    assert_eq!((grown.faces[0].plane.distance, play.game.triggers_at(vec3(1.5, 0.5, 0.5)).len()), (2.000000001, 1));
}

fn exported(project: &Project, ending: &str) -> Value {
    let out = format!("out/yard.{ending}");
    quintet(project.root(), &["export", LEVEL, "-o", &out]).ok();
    serde_json::from_slice(&std::fs::read(project.root().join(out)).unwrap()).unwrap()
}

#[test]
fn gltf_has_a_mesh_for_each_body_and_hidden_ones_for_what_is_not_drawn() {
    let project = yard();
    fixtures::write(project.root(), "project.ron", "(kind: Project, version: 1, exported_colliders: None)");
    let file = exported(&project, "gltf");
    let index = |value: &Value| value.as_u64().unwrap() as usize;
    let describe = |node: &Value| {
        let primitives = node.get("mesh").map(|mesh| file["meshes"][index(mesh)]["primitives"].as_array().unwrap());
        let material = |primitive: &Value| file["materials"][index(&primitive["material"])]["name"].clone();
        let materials: Value = primitives.into_iter().flatten().map(material).collect();
        json!([node["name"], materials, node["extras"]["Brush"]["role"], node["extensions"].is_object()])
    };
    let wanted = json!([
        ["Brushes", ["brick"], null, false],
        ["Brushes undrawn", ["Undrawn"], "Undrawn", true],
        ["Lift", ["metal1_1"], null, false],
        ["Lava", [], null, false],
        ["Pool", [], null, false],
        ["Pool trigger", ["Trigger"], "Trigger", true],
    ]);
    assert_eq!(file["nodes"].as_array().unwrap().iter().map(describe).collect::<Value>(), wanted);
}

#[test]
fn info_and_both_exports_agree() {
    let project = yard();
    let info = quintet(project.root(), &["info", LEVEL, "--json"]).json();
    assert_eq!([&info["brushes"], &info["patches"], &info["brush_volume"]], [&json!(5), &json!(0), &json!(51.0)]);
    assert_eq!(info["brush_bounds"], json!([[-4.0, 0.0, 0.0], [41.0, 3.0, 1.0]]));
    assert_eq!((&info["triangles"], &info["bounds"]), (&json!(32), &json!([[-4.0, 0.0, 0.0], [22.0, 3.0, 1.0]])));

    exported(&project, "gltf");
    let model = quintet(project.root(), &["info", "out/yard.gltf", "--json"]).json();
    assert_eq!((&model["triangles"], &model["bounds"]), (&info["triangles"], &info["bounds"]));

    let data = exported(&project, "json");
    let describe =
        |it: &Value| json!([it["body"], it["role"], it["material"], it["indices"].as_array().unwrap().len()]);
    let wanted =
        json!([[null, "Solid", "brick.png", 60], [null, "Undrawn", null, 36], [fixtures::id(3), "Solid", null, 36]]);
    assert_eq!(data["brush_meshes"].as_array().unwrap().iter().map(describe).collect::<Value>(), wanted);
}

#[test]
fn check_takes_a_texture_on_a_face_and_names_a_brush_with_no_volume() {
    let project = yard();
    let messages = || {
        let problems = quintet(project.root(), &["check", "--json"]).json();
        let all = problems.as_array().unwrap().iter().map(|problem| problem["message"].as_str().unwrap().to_owned());
        all.filter(|message| !message.contains("Hurt")).collect::<Vec<_>>()
    };
    assert_eq!(messages(), [""; 0]);
    write_level(
        &project,
        &[at("Lid", 0.0, "Brush: (faces: [(plane: (0, 1, 0, 1))])"), at("Wall", 0.0, &brush(WALL, "", ""))],
    );
    assert_eq!(messages(), ["\"Lid\": its brush is left out, as its faces do not close it"]);
    let play = project.play(LEVEL);
    assert_eq!(play.game.look(play.entity("Wall")).unwrap().triangles(), 12);
}

#[test]
fn a_diff_names_only_the_faces_that_changed() {
    let project = Project::new();
    for (name, height) in [("a.level.ron", 1.0), ("b.level.ron", 2.5)] {
        let wall = at("Wall", 0.0, &brush([[0.0; 3], [1.0, height, 1.0]], "", ""));
        fixtures::write(project.root(), name, fixtures::level(&[(1, &wall)]));
    }
    let said = quintet(project.root(), &["diff", "a.level.ron", "b.level.ron"]).out;
    assert_eq!(
        said.trim(),
        "changed \"Wall\", Brush.faces: (plane: (0.0, 1.0, 0.0, 1.0)) → (plane: (0.0, 1.0, 0.0, 2.5))"
    );
}

#[test]
fn two_people_who_edit_different_brushes_merge_cleanly_and_one_brush_is_never_mixed() {
    use engine_core::document::Document;
    use engine_core::level::{self, Brush};

    let text = fixtures::brush_rooms(50);
    let base = Document::parse(text.as_bytes(), LEVEL.as_ref(), &level::format()).unwrap().document;
    let id = |number| fixtures::id(number).parse().unwrap();
    let pushed = |from: &Document, number: u32, face: usize| {
        let push =
            |brush: &mut Brush| *brush = brush.with_solid(&brush.solid().unwrap().move_faces(&[face], 0.1).unwrap());
        let mut edited = from.clone();
        edited.replace(id(number), Some(from.record(id(number)).unwrap().updated(push)));
        Document::parse(edited.to_ron().as_bytes(), LEVEL.as_ref(), &level::format()).unwrap().document
    };
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let [one, other] = [rng.u32(1..=25), rng.u32(26..=50)];
        let face = rng.usize(..5);
        let ours = pushed(&base, one, face);
        let (merged, conflicts) = authoring::merge::merge(&base, &ours, &pushed(&base, other, face));
        assert_eq!((merged.to_ron(), conflicts.len()), (pushed(&ours, other, face).to_ron(), 0));
        let (merged, conflicts) = authoring::merge::merge(&base, &ours, &pushed(&base, one, face + 1));
        assert_eq!((merged.component::<Brush>(id(one)), conflicts.len()), (ours.component(id(one)), 1));
    }
}
