use std::sync::Arc;

use engine_core::Reflect;
use engine_core::document::RecordId;
use engine_core::level::{Text, Transform};
use engine_core::runtime::{Entity, Game};
use glam::{Affine3A, Vec3, vec3};

use crate::{LEVEL, Project, assert_near};

#[derive(Debug, Default, PartialEq, Reflect)]
struct Health {
    points: u32,
    healer: RecordId,
}

fn names(game: &Game, entities: impl IntoIterator<Item = Entity>) -> Vec<&str> {
    entities.into_iter().map(|it| game.name(it).unwrap()).collect()
}

#[test]
fn entities_are_found_in_the_outliners_order_and_searches_follow_changes() {
    let project = Project::new();
    project.level(&[
        (1, r#"name: "Twin", order: "B", Light: ()"#),
        (2, r#"name: "Group", order: "A", Light: ()"#),
        (3, r#"name: "Twin", parent: "@2", Light: (), Health: (points: 3)"#),
    ]);
    let game = &mut project.play(LEVEL).game;
    let [late, group, inner] = [1, 2, 3].map(|number| game.entity(fixtures::id(number).parse().unwrap()).unwrap());
    assert_eq!(game.having("Light").collect::<Vec<_>>(), [group, inner, late]);
    assert_eq!(game.entities().collect::<Vec<_>>(), [group, inner, late]);
    assert_eq!((game.find("Twin"), game.find("Nobody")), (Some(inner), None));

    game.set(late, &Health::default());
    game.destroy(group);
    assert_eq!(game.find("Twin"), Some(late));
    assert_eq!(game.all::<Health>().collect::<Vec<_>>(), [(late, Health::default())]);
    game.remove::<Health>(late);
    assert_eq!(game.having("Health").count(), 0);
}

#[test]
fn a_games_own_struct_reads_declared_defaults_and_spares_fields_that_it_lacks() {
    #[derive(Default, Reflect)]
    struct Door {
        swing: f32,
    }
    mod whole {
        #[derive(Default, engine_core::Reflect)]
        pub struct Door {
            pub trigger: engine_core::document::RecordId,
            pub swing: f32,
            pub speed: f32,
        }
    }
    let project = Project::demo();
    let game = &mut project.play(authoring::project::DEMO_LEVEL).game;
    let [left, right] = ["Left leaf", "Right leaf"].map(|name| game.find(name).unwrap());
    let door: whole::Door = game.get(right).unwrap();
    assert_eq!((door.swing, door.speed), (-90.0, 120.0));
    assert_eq!(names(game, game.entity(door.trigger)), ["Trigger"]);

    assert!(game.set(left, &Door { swing: 0.0 }));
    let door: whole::Door = game.get(left).unwrap();
    assert_eq!((door.swing, door.speed), (0.0, 150.0));
}

#[test]
fn a_component_that_nothing_declares_is_read_and_written_too() {
    mod partial {
        #[derive(Default, engine_core::Reflect)]
        pub struct Health {
            pub points: u32,
        }
    }
    let project = Project::new();
    project.level(&[(1, r#"name: "Knight", Health: (points: 7, healer: "@1")"#)]);
    let game = &mut project.play(LEVEL).game;
    let knight = game.find("Knight").unwrap();
    assert_eq!(game.get(knight), Some(Health { points: 7, healer: knight.id() }));
    game.set(knight, &partial::Health { points: 2 });
    assert_eq!(game.get(knight), Some(Health { points: 2, healer: knight.id() }));
}

#[test]
fn a_handle_never_outlives_its_entity_or_its_level() {
    let project = Project::new();
    project.level(&[(1, r#"name: "Top""#), (2, r#"name: "Child", parent: "@1""#), (3, r#"name: "Other""#)]);
    let game = &mut project.play(LEVEL).game;
    let [top, child, other] = ["Top", "Child", "Other"].map(|name| game.find(name).unwrap());
    assert!(game.destroy(top) && !game.destroy(top) && !game.is_alive(child));
    assert!(!game.set_parent(other, Some(child)));

    game.load_level(LEVEL).unwrap();
    for stale in [top, child, other] {
        assert_eq!((game.name(stale), game.position(stale), game.get::<Transform>(stale)), (None, None, None));
        assert!(!game.set(stale, &Transform::default()) && !game.set_position(stale, Vec3::X) && !game.destroy(stale));
    }
    assert_eq!(game.entities().count(), 3);
}

#[test]
fn reparenting_keeps_the_place_in_the_world_and_refuses_cycles() {
    let project = Project::new();
    project.level(&[(1, r#"name: "Cart", Transform: (position: (1, 0, 0), rotation: (0, 90, 0), scale: (2, 2, 2))"#)]);
    let game = &mut project.play(LEVEL).game;
    let cart = game.find("Cart").unwrap();
    let load = game.spawn("Load", Transform::at(vec3(1.0, 0.0, -4.0)));
    assert!(game.set_parent(load, Some(cart)) && !game.set_parent(cart, Some(load)));
    assert_near(game.position(load).unwrap(), [1.0, 0.0, -4.0]);
    assert_near(game.get::<Transform>(load).unwrap().position, [2.0, 0.0, 0.0]);

    game.take_changes();
    game.set_position(cart, Vec3::ZERO);
    assert_near(game.position(load).unwrap(), [0.0, 0.0, -4.0]);
    assert_eq!((game.take_changes().len(), game.take_changes().len()), (2, 0));
}

#[test]
fn each_spawned_prefab_has_its_own_entities_and_references() {
    let project = Project::new();
    project.level(&[]);
    let parts = [(1, r#"name: "Body", Transform: (position: (0, 1, 0)), Mesh: (), Script: ()"#)];
    project.asset("inner.level.ron", 72, fixtures::level(&parts));
    project.asset("outer.level.ron", 71, fixtures::level(&[(1, r#"name: "Inner", Prefab: (level: "@72")"#)]));
    let game = &mut project.play(LEVEL).game;
    let [a, b] = [1.0, 5.0].map(|x| game.spawn_prefab("outer.level.ron", Transform::at(Vec3::X * x)).unwrap());
    game.destroy(a);
    let bodies: Vec<_> = game.having("Mesh").collect();
    assert!(bodies.len() == 1 && game.is_within(bodies[0], b) && game.look(bodies[0]).is_some());
    assert_near(game.position(bodies[0]).unwrap(), [5.0, 1.0, 0.0]);
    assert!(game.spawn_prefab("absent.level.ron", Transform::default()).unwrap_err().to_string().contains("absent"));
}

#[test]
fn switching_levels_keeps_shared_assets_frees_the_rest_and_survives_a_bad_file() {
    let project = Project::new();
    project.asset("shared.gltf", 50, fixtures::square([1.0; 3]).to_string());
    project.asset("own.gltf", 51, fixtures::square([0.5; 3]).to_string());
    let shared = (1, r#"name: "Shared", Mesh: (model: "@50")"#);
    project.level(&[shared, (2, r#"name: "Own", Mesh: (model: "@51")"#)]);
    project.asset("next.level.ron", 71, fixtures::level(&[shared, (3, r#"name: "Lost", Mesh: (model: "@52")"#)]));
    project.asset("cut.level.ron", 72, "(kind: Level, version: 1, records: {");
    let game = &mut project.play(LEVEL).game;
    let geometry =
        |game: &Game, name| Arc::downgrade(&game.look(game.find(name).unwrap()).unwrap().figure().parts[0].geometry);
    let [kept, freed] = ["Shared", "Own"].map(|name| geometry(game, name));
    assert!(game.cast_ray(Vec3::Z, Vec3::NEG_Z, 2.0, |_| true).is_some());

    assert!(game.load_level("cut.level.ron").unwrap_err().path.ends_with("cut.level.ron"));
    assert!(game.find("Own").is_some() && game.problems().is_empty());
    game.load_level("next.level.ron").unwrap();
    assert!(kept.ptr_eq(&geometry(game, "Shared")) && freed.upgrade().is_none());
    assert_eq!((game.problems().len(), game.level()), (1, fixtures::id(71).parse().ok()));
}

#[test]
fn rays_and_overlaps_meet_meshes_and_blockout_where_they_are() {
    let project = Project::new();
    project.level(&[
        (1, r#"name: "Cube", Transform: (position: (0, 0, -5), scale: (-2, 2, 2)), Mesh: ()"#),
        (2, r#"name: "Wall", Transform: (position: (0, -1, -10)), Blockout: (size: (8, 3, 1))"#),
    ]);
    let game = &mut project.play(LEVEL).game;
    let cube = game.find("Cube").unwrap();
    let hit = game.cast_ray(Vec3::ZERO, Vec3::NEG_Z * 3.0, 100.0, |_| true).unwrap();
    assert_eq!(hit.entity, cube);
    assert_near(hit.point + hit.normal * hit.distance, [0.0; 3]);
    assert_near(hit.point, [0.0, 0.0, -4.0]);
    assert_near(game.cast_ray(Vec3::ZERO, Vec3::NEG_Z, 100.0, |it| it != cube).unwrap().point, [0.0, 0.0, -9.5]);
    for (direction, reach) in [(Vec3::NEG_Z, 3.9), (Vec3::Z, 100.0), (Vec3::ZERO, 100.0), (Vec3::NAN, 100.0)] {
        assert_eq!(game.cast_ray(Vec3::ZERO, direction, reach, |_| true), None);
    }

    let contacts = game.overlap_sphere(vec3(0.0, 0.0, -8.0), 2.25, |_| true);
    assert_eq!(names(game, contacts.iter().map(|it| it.entity)), ["Wall", "Cube"]);
    assert_near(contacts[0].normal * contacts[0].depth, [0.0, 0.0, 0.75]);
    let boxed = |game: &Game, z| game.overlap_box(Affine3A::from_translation(Vec3::Z * z), |_| true);
    assert_eq!((boxed(game, -3.6), boxed(game, -3.4)), (vec![cube], vec![]));
    game.set_position(cube, Vec3::Z * -4.0);
    assert_eq!(boxed(game, -3.4), [cube]);
    game.destroy(cube);
    assert_eq!(boxed(game, -3.4), []);
}

#[test]
fn rays_agree_with_arithmetic_while_entities_come_move_and_go() {
    let project = Project::new();
    project.level(&[]);
    let game = &mut project.play(LEVEL).game;
    let mut random = fastrand::Rng::with_seed(8);
    let mut cubes = Vec::new();
    let mut hits = 0;
    for round in 0..1500 {
        let at = Vec3::from([(); 3].map(|()| random.i32(-6..6) as f32));
        match round % 5 {
            3 => _ = game.set_position(cubes[random.usize(..cubes.len())], at),
            4 => _ = game.destroy(cubes.swap_remove(random.usize(..cubes.len()))),
            _ => {
                cubes.push(game.spawn("Cube", Transform::at(at)));
                game.set(cubes[cubes.len() - 1], &engine_core::level::Mesh::default());
            }
        }
        let x = random.i32(-6..6) as f32;
        let z = random.i32(-6..6) as f32;
        let below = cubes.iter().filter_map(|it| game.position(*it)).filter(|it| (it.x, it.z) == (x, z));
        let wanted = below.map(|it| it.y + 0.5).reduce(f32::max);
        let found = game.cast_ray(vec3(x + 0.25, 16.0, z), Vec3::NEG_Y, 100.0, |_| true).map(|hit| hit.point.y);
        assert_eq!(found, wanted, "round {round}");
        hits += usize::from(found.is_some());
    }
    assert!(hits > 500);
}

#[test]
fn a_tick_plays_animators_attachments_and_emitters() {
    let project = Project::new().with_walker();
    project.level(&[
        (1, r#"name: "Walker", Mesh: (model: "@90"), Animator: (graph: "@93")"#),
        (2, r#"name: "Sparks", parent: "@1", Attachment: (joint: "arm"), ParticleEmitter: (autoplay: false)"#),
    ]);
    let game = &mut project.play(LEVEL).game;
    let [walker, sparks] = ["Walker", "Sparks"].map(|name| game.find(name).unwrap());
    let living = |game: &Game| game.particles().map(|(_, it, _)| it.living().count()).sum::<usize>();
    game.tick(0.25);
    assert_near(game.animator(walker).unwrap().root_motion().translation, [0.0, 0.0, 0.25]);
    assert_near(game.position(sparks).unwrap(), [0.25, 0.0, 0.0]);
    game.set_position(walker, Vec3::Y);
    assert_near(game.position(sparks).unwrap(), [0.25, 1.0, 0.0]);
    assert_eq!(living(game), 0);
    game.fire(walker);
    game.tick(0.1);
    assert_eq!(living(game), 4);
    game.remove::<engine_core::level::Animator>(walker);
    assert!(game.animator(walker).is_none());
}

#[test]
fn text_is_laid_out_again_when_it_changes_and_textures_are_decoded() {
    let project = Project::demo();
    let game = &mut project.play(authoring::project::DEMO_LEVEL).game;
    let title = game.find("Title").unwrap();
    assert_eq!(game.look(title).unwrap().triangles(), "Quintet".len() * 2);
    let text = Text { text: "Hi".into(), ..game.get(title).unwrap() };
    game.set(title, &text);
    let look = game.look(title).unwrap().clone();
    assert!(look.triangles() == 4 && look.surfaces()[0].base_color_map.as_ref().unwrap().image.width > 0);
    assert_eq!(game.load::<engine_core::font::LoadedFont>(text.font.id).get().unwrap().layout(&text).quads.len(), 2);
}

#[test]
fn a_game_can_be_loaded_on_another_thread() {
    let project = Project::new();
    project.level(&[(1, r#"name: "Crate", Mesh: ()"#)]);
    let game = std::thread::spawn(move || project.play(LEVEL).game).join().unwrap();
    assert!(game.find("Crate").is_some());
}
