//! Characters, dynamic bodies and triggers, through `Game` and scripts.

use engine_core::level::{Character, Mesh, Transform};
use fixtures::brush;
use glam::{Vec3, vec3};

use crate::common::corpus;
use crate::live::{until, watching};
use crate::{LEVEL, Play, Project, STEP, assert_near};

const FLOOR: (u32, &str) = (1, r#"name: "Floor", Transform: (position: (0, -1, 0)), Blockout: (size: (60, 1, 60))"#);
const HERO: (u32, &str) = (2, r#"name: "Hero", Character: ()"#);

fn playing(records: &[(u32, &str)]) -> (Project, Play) {
    let project = Project::new();
    project.level(records);
    let play = project.play(LEVEL);
    (project, play)
}

#[track_caller]
fn assert_within(found: Vec3, wanted: [f32; 3], tolerance: f32) {
    assert!(found.abs_diff_eq(wanted.into(), tolerance), "{found} is not {wanted:?}");
}

/// Runs some steps, and describes their trigger events.
fn events(play: &mut Play, steps: usize) -> Vec<String> {
    let mut all = Vec::new();
    for _ in 0..steps {
        play.run(1);
        let name = |entity| play.game.name(entity).unwrap_or("gone");
        for event in play.game.trigger_events() {
            let verb = if event.entered { "enters" } else { "leaves" };
            all.push(format!("{} {verb} {}", name(event.other), name(event.trigger)));
        }
    }
    all
}

#[test]
fn a_character_climbs_blockout_stairs_and_is_stopped_by_a_brush() {
    let stairs =
        r#"name: "Stairs", Transform: (position: (0, 0, -3)), Blockout: (shape: Stairs(rise: 0.25), size: (2, 2, 4))"#;
    let wall = brush([[-5.0, 0.0, -6.0], [5.0, 9.0, -5.0]], "", "");
    let body = r#"parent: "@2", Transform: (position: (0, 1, 0)), Mesh: (), Collider: ()"#;
    let (_project, mut play) = playing(&[FLOOR, HERO, (3, stairs), (4, &wall), (5, body)]);
    let hero = play.entity("Hero");
    assert!(play.game.walk(hero, Vec3::NEG_Z * 4.0) && !play.game.walk(play.entity("Floor"), Vec3::X));
    play.run(60);
    assert_near(play.position("Hero").with_y(0.0), [0.0, 0.0, -4.0]);
    play.run(30);
    assert_near(play.position("Hero"), [0.0, 2.0, -4.7]);
    assert_eq!(play.game.ground(hero).unwrap().entity, play.entity("Stairs"));
    assert_eq!(play.game.velocity(hero), Vec3::ZERO);
    play.game.take_changes();
    play.run(5);
    assert_eq!(play.game.take_changes(), []);

    let hit = play.game.cast_sphere(vec3(0.0, 3.0, -4.7), Vec3::NEG_Z, 0.1, 9.0, Some(hero)).unwrap();
    assert!((hit.distance - 0.2).abs() < 1e-3 && hit.normal.abs_diff_eq(Vec3::Z, 1e-3), "{hit:?}");
}

#[test]
fn a_character_can_be_turned_in_the_air_teleported_and_unmade() {
    let (_project, mut play) = playing(&[FLOOR, HERO]);
    let hero = play.entity("Hero");
    play.run(1);
    assert!(play.game.jump(hero, 1.0) && !play.game.jump(hero, 1.0));
    for _ in 0..27 {
        let transform = play.game.get::<Transform>(hero).unwrap_or_default();
        play.game.set(hero, &Transform { rotation: transform.rotation + Vec3::Y, ..transform });
        play.run(1);
    }
    assert_near(play.position("Hero"), [0.0, 1.0, 0.0]);
    assert_near(play.game.get::<Transform>(hero).unwrap().rotation, [0.0, 27.0, 0.0]);

    play.game.set_position(hero, vec3(9.0, -0.8, 9.0));
    play.run(30);
    assert_near(play.position("Hero"), [9.0, 0.0, 9.0]);
    play.game.remove::<Character>(hero);
    play.game.set_position(hero, Vec3::Y);
    play.run(30);
    assert_near(play.position("Hero"), [0.0, 1.0, 0.0]);
}

#[test]
fn platforms_carry_and_turn_what_is_on_them_whether_or_not_it_is_their_child() {
    for (mark, parent) in [("Movable: (),", ""), ("Movable: (),", r#"parent: "@1","#), ("", "")] {
        let platform = format!(r#"name: "Platform", {mark} Blockout: (size: (9, 1, 9))"#);
        let hero = format!(r#"name: "Hero", {parent} Transform: (position: (2, 1, 0)), Character: ()"#);
        let cargo = format!(
            r#"name: "Crate", {parent} Transform: (position: (0, 1, 0)), Blockout: (), Collider: (motion: Dynamic)"#
        );
        let (_project, mut play) = playing(&[(1, &platform), (2, &hero), (3, &cargo)]);
        play.run(5);
        for step in 1..=180_u8 {
            let share = f32::from(step) / 180.0;
            let transform = Transform { rotation: Vec3::Y * 90.0 * share, ..Transform::at(Vec3::X * 3.0 * share) };
            play.game.set(play.entity("Platform"), &transform);
            play.run(1);
        }
        // An unmarked platform is known to move only from its second step.
        let tolerance = if mark.is_empty() { 0.04 } else { 0.002 };
        assert_within(play.position("Hero"), [3.0, 1.0, -2.0], tolerance);
        assert_within(play.position("Crate"), [3.0, 1.0, 0.0], 0.2);
        let facing = play.game.world_from_local(play.entity("Hero")).unwrap().transform_vector3(Vec3::X);
        assert_within(facing, [0.0, 0.0, -1.0], tolerance);
    }
}

#[test]
fn a_dynamic_group_falls_as_one_and_keeps_its_scale() {
    let table = r#"name: "Table", Transform: (position: (0, 3, 0), scale: (-2, 1, 1)), Collider: (motion: Dynamic, mass: Some(10))"#;
    let leg = |x| format!(r#"name: "Leg", parent: "@2", Transform: (position: ({x}, -1, 0)), Blockout: ()"#);
    let (_project, mut play) = playing(&[FLOOR, (2, table), (3, &leg(1)), (4, &leg(-1))]);
    let table = play.entity("Table");
    play.run(120);
    assert_within(play.position("Table"), [0.0, 1.0, 0.0], 0.01);
    assert_eq!(play.game.get::<Transform>(table).unwrap().scale, vec3(-2.0, 1.0, 1.0));
    play.game.take_changes();
    play.run(5);
    assert_eq!(play.game.take_changes(), []);

    assert!(play.game.apply_impulse(play.entity("Leg"), Vec3::Y * 50.0));
    assert!(!play.game.apply_impulse(play.entity("Floor"), Vec3::Y));
    assert_near(play.game.velocity(table), [0.0, 5.0, 0.0]);
    play.game.set_position(table, vec3(5.0, 20.0, 0.0));
    play.game.set_angular_velocity(table, Vec3::Y * 90.0);
    play.run(30);
    assert_within(play.position("Table"), [5.0, 21.27, 0.0], 0.05);
    assert_within(play.game.get::<Transform>(table).unwrap().rotation, [0.0, 42.0, 0.0], 1.0);
}

#[test]
fn what_is_spawned_and_destroyed_counts_at_once_and_a_new_level_starts_afresh() {
    let project = Project::new();
    project.asset(
        "ball.level.ron",
        71,
        fixtures::level(&[(1, r#"name: "Ball", Mesh: (shape: Sphere), Collider: (motion: Dynamic)"#)]),
    );
    project.level(&[FLOOR, HERO]);
    let mut play = project.play(LEVEL);
    let hero = play.entity("Hero");
    play.game.walk(hero, Vec3::X * 4.0);
    play.run(1);
    let block = play.game.spawn("Block", Transform::at(vec3(2.0, 0.5, 0.0)));
    play.game.set(block, &Mesh::default());
    play.game.spawn_prefab("ball.level.ron", Transform::at(vec3(0.0, 0.5, 9.0))).unwrap();
    assert!(play.game.set_velocity(play.entity("Ball"), Vec3::Y * 9.81));
    play.run(60);
    assert_near(play.position("Hero"), [1.2, 0.0, 0.0]);
    assert_within(play.position("Ball"), [0.0, 5.4, 9.0], 0.05);
    play.game.destroy(block);
    play.run(15);
    assert_near(play.position("Hero"), [2.2, 0.0, 0.0]);

    play.game.load_level(LEVEL).unwrap();
    play.run(15);
    assert_near(play.position("Hero"), [0.0; 3]);
    assert!(!play.game.walk(hero, Vec3::X));
}

#[test]
fn trigger_colliders_and_brushes_report_visitors_but_not_their_own_parts() {
    let pool = format!(r#"name: "Pool", {}"#, brush([[2.0, 0.0, -1.0], [3.0, 1.0, 1.0]], "role: Trigger,", ""));
    let door = r#"name: "Door", Transform: (position: (6, 0, 0)), Movable: ()"#;
    let zone = r#"name: "Zone", parent: "@4", Blockout: (size: (2, 2, 4)), Collider: (trigger: true)"#;
    let leaf = r#"name: "Leaf", parent: "@4", Transform: (position: (0, 0, 1.5)), Blockout: ()"#;
    let aura = r#"name: "Aura", parent: "@2", Blockout: (size: (0.1, 1, 0.1)), Collider: (trigger: true)"#;
    let (_project, mut play) = playing(&[FLOOR, HERO, (3, &pool), (4, door), (5, zone), (6, leaf), (7, aura)]);
    let hero = play.entity("Hero");
    play.game.walk(hero, Vec3::X * 4.0);
    assert_eq!(events(&mut play, 90), ["Hero enters Pool", "Hero leaves Pool", "Hero enters Zone"]);
    assert_eq!(play.game.inside(play.entity("Door")), [hero]);
    play.game.destroy(hero);
    assert_eq!(events(&mut play, 2), ["gone leaves Zone"]);
}

#[test]
fn a_script_walks_jumps_and_hears_of_visitors_once_for_all_its_brushes() {
    let project = Project::new();
    let hero = r#"fn update(seconds) {
        let me = this.entity;
        me.walk(vec3(4, 0, 0));
        if pressed("Space") && me.on_ground && me.jump() { print(me.ground); me.scale = me.velocity; }
        for event in trigger_events() { if event.other == me && event.entered { me.rotation.y += 1; } }
    }"#;
    let pad = r#"fn on_enter(other) { find("Crate").impulse(vec3(0, 50, 0)); this.entity.scale.z += this.entity.inside.len(); }
        fn on_leave(other) { this.entity.scale.y += 1; }"#;
    project.asset("hero.rhai", 60, hero);
    project.asset("pad.rhai", 61, pad);
    project.asset(
        "coin.rhai",
        62,
        "fn on_enter(other) { this.entity.destroy(); } fn update(seconds) { this.entity.rotation.y += 1; }",
    );
    let part = |x| format!(r#"parent: "@3", {}"#, brush([[x, 0.0, -1.0], [x + 1.0, 1.0, 1.0]], "role: Trigger,", ""));
    project.level(&[
        FLOOR,
        (2, r#"name: "Hero", Character: (), Script: (script: "@60")"#),
        (3, r#"name: "Pad", Script: (script: "@61")"#),
        (4, &part(1.0)),
        (5, &part(2.0)),
        (6, r#"name: "Crate", Transform: (position: (0, 0, 9)), Blockout: (), Collider: (motion: Dynamic, mass: Some(5))"#),
        (7, r#"name: "Coin", Transform: (position: (4, 1, 0)), Mesh: (), Collider: (trigger: true), Script: (script: "@62")"#),
    ]);
    let mut play = project.play(LEVEL);
    play.run(70);
    let transform = |play: &Play, name| play.game.get::<Transform>(play.entity(name)).unwrap();
    assert_eq!((transform(&play, "Pad").scale, transform(&play, "Hero").rotation.y), (vec3(1.0, 2.0, 2.0), 3.0));
    assert!(play.position("Crate").y > 5.0 && play.game.find("Coin").is_none());
    play.input.set_key("Space", true);
    play.run(1);
    assert_near(transform(&play, "Hero").scale, [4.0, (2.0_f32 * 9.81).sqrt(), 0.0]);
}

#[test]
fn a_script_is_told_what_its_entity_lacks() {
    let calls = [
        ("me.walk(vec3(1, 0, 0))", "has no Character"),
        ("me.on_ground", "has no Character"),
        ("me.velocity = vec3(1, 0, 0)", "no dynamic Collider"),
        ("me.impulse(vec3(1, 0, 0) / 0)", "not finite"),
    ];
    for (call, cause) in calls {
        let (_project, mut play) = crate::scripts::scripted(&format!("fn start() {{ let me = this.entity; {call}; }}"));
        let errors = play.step();
        assert!(errors.len() == 1 && errors[0].message.contains(cause), "{call}: {errors:?}");
    }
}

#[test]
fn saved_levels_and_settings_reach_the_running_simulation() {
    let project = Project::new();
    let wall = |x| format!(r#"name: "Wall", Transform: (position: ({x}, 0, 0)), Blockout: (size: (1, 3, 9))"#);
    project.level(&[FLOOR, HERO, (3, &wall(2))]);
    let play = &mut watching(&project);
    play.game.walk(play.entity("Hero"), Vec3::X * 4.0);
    play.run(30);
    assert_near(play.position("Hero"), [1.2, 0.0, 0.0]);
    project.level(&[FLOOR, HERO, (3, &wall(20))]);
    until(play, |it| it.position("Wall").x == 20.0);
    play.run(300);
    assert_near(play.position("Hero"), [19.2, 0.0, 0.0]);
    std::fs::write(project.root().join("project.ron"), "(kind: Project, version: 1, walker: (radius: 0.5))").unwrap();
    until(play, |it| it.game.settings().walker.radius == 0.5);
    play.run(2);
    assert_near(play.position("Hero"), [19.0, 0.0, 0.0]);
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn real_kit_tiles_neither_catch_a_character_nor_let_it_sink() {
    let tiles = [
        ("floor_tile_small", 2.0),
        ("floor_tile_large", 4.0),
        ("floor_wood_small", 2.0),
        ("floor_dirt_small_A", 2.0),
        ("floor_tile_small_broken_A", 2.0),
        ("floor_tile_big_grate", 4.0),
    ];
    for (name, size) in tiles {
        let project = Project::new();
        let file = corpus().join(format!("kits/kaykit-dungeon-remastered/gltf/{name}.gltf.glb"));
        project.asset("tile.glb", 90, std::fs::read(file).unwrap());
        for origin in [0.0, 1000.0] {
            let tile = |index: u8| {
                let [x, z] = [index % 7, index / 7].map(|cell| origin + f32::from(cell) * (size + 0.001));
                format!(
                    r#"Transform: (position: ({x}, 0, {z}), rotation: (0, {}, 0)), Mesh: (model: "@90")"#,
                    u32::from(index % 4) * 90
                )
            };
            let records: Vec<String> = (0..49).map(tile).collect();
            project.level(&Vec::from_iter((3..).zip(records.iter().map(String::as_str)).chain([HERO])));
            let mut play = project.play(LEVEL);
            let hero = play.entity("Hero");
            for (start, velocity) in [
                (0.0, Vec3::X * 4.0),
                (size / 2.0, Vec3::X * 4.0),
                (0.0, vec3(3.0, 0.0, 3.0)),
                (0.3, vec3(0.9, 0.0, 0.4)),
            ] {
                play.game.set_position(hero, vec3(origin, 0.3, origin + start));
                play.game.walk(hero, Vec3::ZERO);
                play.run(30);
                play.game.walk(hero, velocity);
                for _ in 0..170 {
                    let before = play.position("Hero");
                    play.run(1);
                    let now = play.position("Hero");
                    let is_at_pace = (now - before).with_y(0.0).abs_diff_eq(velocity * STEP, 5e-4);
                    assert!(is_at_pace && play.game.ground(hero).is_some(), "{name}: from {before} to {now}");
                    // The round foot dips into the holes of a grate.
                    let lowest = if name.ends_with("grate") { -0.2 } else { -0.06 };
                    assert!((lowest..0.15).contains(&now.y), "{name}: {now}");
                }
            }
        }
    }
}
