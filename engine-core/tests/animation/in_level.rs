//! A game's tick changes poses and places where they lie. The results must be those of building them anew.

use std::path::Path;

use engine_core::level::{Attachment, Collider, Decal, HiddenMeshes, Mesh, Text, Transform};
use engine_core::model::Figure;
use engine_core::runtime::{Entity, Game};
use glam::{Affine3A, Mat4, Vec3, vec3};

const STEP: f32 = 1.0 / 60.0;

fn running_hero() -> (Game, Entity) {
    let mut game = Game::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("../assets")).unwrap();
    game.load_level("levels/courtyard.level.ron").unwrap();
    let hero = game.find("Hero").unwrap();
    game.animator(hero).unwrap().set("forward", 4.0);
    (game, hero)
}

fn tick_for(game: &mut Game, ticks: usize) {
    for _ in 0..ticks {
        game.tick(STEP);
    }
}

fn pose_of(figure: &Figure) -> Vec<(Affine3A, Vec<Mat4>)> {
    let joints = |part: &engine_core::model::Part| part.deform.as_ref().map_or(Vec::new(), |it| it.joints.to_vec());
    figure.parts.iter().map(|part| (part.figure_from_part, joints(part))).collect()
}

fn held_by(game: &Game, hero: Entity) -> Entity {
    game.children(hero).find(|child| game.get::<Attachment>(*child).is_some()).unwrap()
}

#[test]
fn a_look_has_its_animators_pose_after_every_tick_and_every_edit() {
    let (mut game, hero) = running_hero();
    for tick in 0..20 {
        game.tick(STEP);
        if tick % 3 == 0 {
            game.set(hero, &Transform::at(vec3(4.0, 0.0, 13.0 + tick as f32 * 0.01)));
        }
        let anew = game.animator(hero).unwrap().figure();
        let look = game.look(hero).unwrap();
        assert_eq!((pose_of(look.figure()), Some(look.bounds())), (pose_of(&anew), anew.reach), "{tick}");
        assert!(game.take_changes().contains(&hero));
    }
}

#[test]
fn a_look_that_a_renderer_holds_stays_as_it_was() {
    let (mut game, hero) = running_hero();
    tick_for(&mut game, 3);
    let held = game.look(hero).unwrap().clone();
    let before = pose_of(held.figure());
    tick_for(&mut game, 3);
    assert_eq!(pose_of(held.figure()), before);
    assert_ne!(pose_of(game.look(hero).unwrap().figure()), before);
}

#[test]
fn hidden_meshes_and_added_text_stay_while_it_plays() {
    let (mut game, hero) = running_hero();
    let font = game.catalog().at("fonts/rounded.font.ron").unwrap().id.into();
    game.set(hero, &Text { text: "Hi".into(), font, ..Text::default() });
    tick_for(&mut game, 3);
    let anew = pose_of(&game.animator(hero).unwrap().figure());
    let shown = pose_of(game.look(hero).unwrap().figure());
    assert_eq!((&shown[..anew.len()], shown.len()), (&anew[..], anew.len() + 1));

    game.remove::<Text>(hero);
    let model = game.animator(hero).unwrap().graph().model.clone();
    let hidden_meshes = HiddenMeshes(vec![model.drawn_nodes().next().unwrap().name.clone()]);
    let mask = hidden_meshes.mask(&model).unwrap();
    game.set(hero, &Mesh { hidden_meshes, ..game.get(hero).unwrap() });
    tick_for(&mut game, 3);
    let anew = mask.apply(&game.animator(hero).unwrap().figure());
    assert_eq!(pose_of(game.look(hero).unwrap().figure()), pose_of(&anew));
}

#[test]
fn rays_colliders_and_decals_find_what_a_walking_character_holds() {
    let (mut game, hero) = running_hero();
    let held = held_by(&game, hero);
    // With a decal in the level, all that can take one is filed by its place.
    let decal = game.spawn("Decal", Transform::at(Vec3::Y * 100.0));
    game.set(decal, &Decal::default());
    game.set(held, &Collider { trigger: true, ..Collider::default() });
    let start = game.position(held).unwrap();
    game.walk(hero, Vec3::X);
    tick_for(&mut game, 60);

    let world_from_held = game.world_from_local(held).unwrap();
    let center = game.look(held).unwrap().bounds().transformed(&world_from_held).center();
    assert!(game.position(held).unwrap().x > start.x + 0.5);
    assert_eq!(game.collider(held).unwrap().world_from_local, world_from_held);
    assert_eq!(game.overlap_sphere(center, 0.3, |it| it == held).len(), 1);
    let stored = game.get::<Transform>(hero).unwrap().position;
    let world_from_parent = game.world_from_local(game.parent(hero).unwrap()).unwrap();
    assert_eq!(game.position(hero), Some(world_from_parent.transform_point3(stored)));
    assert!(game.look(decal).is_none());
    game.set(decal, &Transform { position: center, scale: Vec3::splat(0.5), ..Transform::default() });
    assert!(game.look(decal).is_some());
}
