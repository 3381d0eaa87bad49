//! Who plays a level, and where they begin.

use super::*;

/// Four walls 3 m high, on the edges of [`FLOOR`].
const WALLS: [(u32, &str); 4] = [
    (11, "Transform: (position: (0, 0, 9.9)), Blockout: (size: (20, 3, 0.2))"),
    (12, "Transform: (position: (0, 0, -9.9)), Blockout: (size: (20, 3, 0.2))"),
    (13, "Transform: (position: (9.9, 0, 0)), Blockout: (size: (0.2, 3, 20))"),
    (14, "Transform: (position: (-9.9, 0, 0)), Blockout: (size: (0.2, 3, 20))"),
];
const TURNED_START: (u32, &str) =
    (3, r#"name: "East", order: "b", Transform: (position: (5, 0, 1), rotation: (0, 90, 0)), PlayerStart: ()"#);
const CAMERA: (u32, &str) = (4, r#"name: "Camera", Transform: (position: (1, 5, 2)), Camera: ()"#);

fn from_editor(camera: &str) -> Arguments {
    Arguments { or_from: viewpoint(camera), ..Arguments::default() }
}

fn scripted(records: &[(u32, &str)], script: &str) -> Walk {
    let project = project_with(records);
    project.asset("a.rhai", 60, script);
    Walk::open(project, LEVEL, Arguments::default())
}

#[test]
fn the_walker_begins_at_the_chosen_start_or_else_the_first_and_shift_f5_passes_both_by() {
    let level = [FLOOR, TURNED_START, START];
    assert_at(Walk::with(&level, from_editor("3,9,3,0,0")).feet(), [0.0; 3]);
    for name in ["East".to_owned(), fixtures::id(3).to_string()] {
        let mut walk = Walk::with(&level, Arguments { start: Some(name), ..Arguments::default() });
        assert_at(walk.hold(&["W"], 60), [1.0, 0.0, 1.0]);
    }
    let from_here = Arguments { from: viewpoint("3,9,3,0,0"), ..Arguments::default() };
    assert_at(Walk::with(&level, from_here).feet(), [3.0, 0.0, 3.0]);

    let project = project_with(&level);
    let arguments = Arguments { level: project.root().join(LEVEL), start: Some("West".into()), ..Arguments::default() };
    assert!(Session::start(arguments).err().unwrap().message.contains("no Player start named \"West\""));
}

#[test]
fn from_a_camera_anywhere_the_walker_lands_on_the_floor_of_the_room() {
    let pillar = (15, "Transform: (position: (4, 0, 4)), Blockout: (size: (1, 3, 1))");
    let level = [&[FLOOR, pillar], &WALLS[..]].concat();
    assert_at(Walk::with(&level, from_editor("2,6,-3,0,0")).feet(), [2.0, 0.0, -3.0]);
    assert_at(Walk::with(&level, from_editor("0,20,20,0,-45")).feet(), [0.0; 3]);
    let cameras = [
        ("through the outside of a wall", "0,2,14,0,-10"),
        ("level with the walls", "0,1.5,30,0,0"),
        ("over the top of a wall", "9.9,8,0,0,-89"),
        ("inside a wall", "9.9,1,0,90,0"),
        ("inside a pillar", "4,1,4,0,0"),
        ("facing away", "0,5,40,180,20"),
    ];
    for (what, camera) in cameras {
        let mut walk = Walk::with(&level, from_editor(camera));
        let begun = walk.feet();
        let feet = walk.hold(&[], 30);
        let game = &walk.session.game;
        assert!(feet.y.abs() < 0.02 && feet.abs().max_element() < 9.52, "{what}: {feet}");
        assert!(feet.distance(begun) < 0.02 && game.overlap_walker(feet) == [walk.entity("Walker")], "{what}: {feet}");
    }
}

#[test]
fn a_roof_seen_from_afar_gives_the_room_below_but_a_bridge_is_stood_on() {
    let roof = (15, "Transform: (position: (0, 3, 0)), Blockout: (size: (20, 0.2, 20))");
    let room = [&[FLOOR, roof], &WALLS[..]].concat();
    assert_at(Walk::with(&room, from_editor("0,23.2,20,0,-45")).feet(), [0.0; 3]);
    assert_at(Walk::with(&room, from_editor("2,15,2,0,-45")).feet(), [2.0, 0.0, 2.0]);
    assert_at(Walk::with(&room, from_editor("2,5,2,0,0")).feet(), [2.0, 3.2, 2.0]);
    assert_at(Walk::with(&[FLOOR, roof], from_editor("2,15,2,0,-45")).feet(), [2.0, 3.2, 2.0]);
}

#[test]
fn with_nothing_to_stand_on_the_walker_flies_and_says_why() {
    for level in [&[CAMERA][..], &[START]] {
        let mut walk = Walk::of(level);
        assert_eq!(walk.feet(), walk.hold(&[], 60));
        assert!(walk.session.hint().unwrap().contains("no floor"));
    }
}

#[test]
fn a_plain_camera_is_no_player_but_can_still_be_looked_through() {
    assert_at(Walk::of(&[FLOOR, CAMERA]).feet(), [1.0, 0.0, 2.0]);
    let walk = Walk::with(&[FLOOR, CAMERA], Arguments { no_walker: true, ..Arguments::default() });
    assert!(!walk.has_walker());
    assert_at(walk.camera(), [1.0, 5.0, 2.0]);

    let mut walk = Walk::with(&[FLOOR], Arguments { fly: true, from: viewpoint("0,7,0,0,0"), ..Arguments::default() });
    walk.run(30);
    assert_at(walk.camera(), [0.0, 7.0, 0.0]);
}

#[test]
fn a_levels_own_player_is_put_at_the_start_and_gets_no_walker() {
    let hero = (5, r#"name: "Hero", Transform: (position: (-4, 0, 0)), Mesh: ()"#);
    assert_at(Walk::with(&[FLOOR, hero], from_editor("3,9,3,0,0")).position("Hero"), [-4.0, 0.0, 0.0]);
    let walk = Walk::of(&[FLOOR, hero, TURNED_START]);
    assert_at(walk.position("Hero"), [5.0, 0.0, 1.0]);
    let facing = walk.session.game.world_from_local(walk.entity("Hero")).unwrap().transform_vector3(Vec3::Z);
    assert_at(facing, [-1.0, 0.0, 0.0]);
    assert!(!walk.has_walker());

    // Its own mesh is not the ground.
    let from_above = Arguments { from: viewpoint("-4,9,0,0,0"), ..Arguments::default() };
    assert_at(Walk::with(&[FLOOR, hero], from_above).position("Hero"), [-4.0, 0.0, 0.0]);
}

#[test]
fn a_script_that_is_steered_or_drives_the_camera_is_a_player_and_a_guard_is_not() {
    let person = (5, r#"name: "Person", Transform: (position: (3, 0, 3)), Character: (), Script: (script: "@60")"#);
    let thing = (5, r#"name: "Thing", Script: (script: "@60")"#);
    let update = |body: &str| format!("fn update(seconds) {{ {body}\n}}");
    let cases = [
        (person, r#"this.entity.walk(vec3(0, 0, axis("W")));"#, false),
        (person, "this.entity.walk(vec3(1, 0, 0)); // Not axis(\"W\").", true),
        (thing, r#"if pressed("E") { this.entity.rotation.y += 90; }"#, true),
        (thing, r#"this.entity.rotation.y += axis("MouseX");"#, false),
        (thing, r#"let camera = find("Camera"); camera.position.x += seconds;"#, false),
    ];
    for (entity, body, has_walker) in cases {
        assert_eq!(scripted(&[FLOOR, START, CAMERA, entity], &update(body)).has_walker(), has_walker, "{body}");
    }

    let project = project_with(&[FLOOR, TURNED_START, thing]);
    project.asset("a.rhai", 60, r#"fn start() { spawn_prefab("hero.level.ron", vec3(0, 0, 0)); }"#);
    project.asset("hero.level.ron", 71, fixtures::level(&[(1, r#"name: "Hero""#)]));
    let walk = Walk::open(project, LEVEL, Arguments::default());
    assert!(!walk.has_walker());
    assert_at(walk.position("Hero"), [5.0, 0.0, 1.0]);
}

#[test]
fn the_walker_sets_off_a_trigger_whose_script_finds_it_and_loads_a_level_where_it_begins_again() {
    let exit = r#"Transform: (position: (0, 1, -3)), Script: (script: "@60"),
        Collider: (trigger: true, shape: Box(custom: Some((size: (2, 2, 1)))))"#;
    let project = project_with(&[FLOOR, START, (5, exit)]);
    let script = r#"fn start() { this.who = find("Walker"); }
        fn on_enter(other) { if other == this.who { load_level("next.level.ron"); } }"#;
    project.asset("a.rhai", 60, script);
    project.asset("next.level.ron", 71, fixtures::level(&[FLOOR, TURNED_START]));
    let mut walk = Walk::open(project, LEVEL, Arguments { start: Some("Start".into()), ..Arguments::default() });
    walk.tap("V");
    walk.session.input.set_key("W", true);
    walk.run_until("the next level", |walk| walk.session.game.find("East").is_some());
    assert!(walk.feet().distance(Vec3::new(5.0, 0.0, 1.0)) < 0.2, "{}", walk.feet());
    assert!(walk.camera().x > 8.0, "the view is kept");
}

#[test]
fn saves_of_the_level_and_of_the_settings_reach_the_walker_where_it_is() {
    let mut walk = Walk::of(&[FLOOR, START]);
    let here = walk.hold(&["D"], 30).to_array();
    walk.project.level(&[FLOOR, TURNED_START]);
    walk.run_until("the level", |walk| walk.session.game.find("East").is_some());
    let settings = r#"(walker: (height: 1, speed: 1), actions: { "walker.return": ["B"] })"#;
    fixtures::write(walk.project.root(), "project.ron", settings);
    walk.run_until("the settings", |walk| walk.session.game.settings().walker.speed == 1.0);
    assert_at(walk.camera(), [here[0], 0.92, 0.0]);
    assert_at(walk.hold(&["W", "R"], 60), [here[0], 0.0, -1.0]);
    walk.tap("B");
    assert_at(walk.feet(), [5.0, 0.0, 1.0]);
}

#[test]
fn a_build_is_played_by_its_folder_or_by_either_name_of_a_level() {
    let project = project_with(&[FLOOR, START]);
    let built = tempfile::tempdir().unwrap();
    authoring::build::build(project.root(), built.path()).unwrap();
    drop(project);
    for name in ["", LEVEL, "main.level.json"] {
        let session = Session::start(Arguments { level: built.path().join(name), ..Arguments::default() }).unwrap();
        assert!(session.game.find("Floor").is_some(), "{name}");
    }
}
