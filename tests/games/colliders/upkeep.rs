//! The colliders follow each change, at a cost that goes by the change.

use engine_core::collision::{Colliders, Feed, LayerNames};
use engine_core::level::{Blockout, Character, Collider, ColliderMotion, ColliderShape, Mesh, Movable, Transform};
use engine_core::runtime::{Entity, Game};
use engine_core::work;
use glam::{Vec3, vec3};

use super::{bounds, collider, kind_of};
use crate::{LEVEL, Project};

/// All that can be told about the colliders, by id.
fn described(colliders: &Colliders) -> Vec<String> {
    let describe = |(id, it): (_, &std::sync::Arc<engine_core::collision::EntityCollider>)| {
        let shapes = Vec::from_iter(it.parts().iter().map(kind_of));
        format!("{id} {:?}", (shapes, bounds(it), it.motion, it.trigger, it.body, it.mover, colliders.members(id)))
    };
    let mut all = Vec::from_iter(colliders.iter().map(describe));
    all.sort();
    all
}

fn change_something(game: &mut Game, random: &mut fastrand::Rng) {
    let all: Vec<Entity> = game.entities().collect();
    let [entity, other] = [(); 2].map(|()| all[random.usize(..all.len())]);
    let shapes =
        [ColliderShape::Auto, ColliderShape::Box { custom: None }, ColliderShape::ConvexHull, ColliderShape::None];
    let motions = [ColliderMotion::Auto, ColliderMotion::Static, ColliderMotion::Dynamic];
    let place = Transform::at(vec3(random.i8(-3..3).into(), random.i8(-3..3).into(), 0.0));
    match random.u8(..13) {
        0..=2 => {
            let shape = shapes[random.usize(..4)];
            let motion = motions[random.usize(..3)];
            game.set(entity, &Collider { shape, motion, trigger: random.u8(..5) == 0, ..Collider::default() })
        }
        3 => game.remove::<Collider>(entity),
        4 => game.set(entity, &place),
        5 | 6 => game.set_parent(entity, Some(other).filter(|_| random.u8(..4) > 0)),
        7 => game.remove::<Movable>(entity) || game.set(entity, &Movable {}),
        8 => game.remove::<Mesh>(entity) || game.set(entity, &Mesh::default()),
        9 => game.remove::<Blockout>(entity) || game.set(entity, &Blockout::default()),
        10 => game.remove::<Character>(entity) || (random.bool() && game.set(entity, &Character::default())),
        11 if all.len() > 8 && game.parent(entity).is_some() => game.destroy(entity),
        _ => {
            let new = game.spawn("New", place);
            game.set_parent(new, Some(other))
        }
    };
}

#[test]
fn after_any_changes_they_equal_those_that_are_made_afresh() {
    let project = Project::new();
    fixtures::write_asset(project.root(), LEVEL, 70, "Level", fixtures::brush_rooms(10));
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut game = project.play(LEVEL).game;
        let mut feed = Feed::default();
        let mut followed = std::collections::BTreeMap::new();
        for step in 0..120 {
            change_something(&mut game, &mut random);
            let colliders = game.colliders();
            let afresh = Colliders::of(game.document(), game.catalog().clone(), LayerNames::default());
            assert_eq!(described(&colliders), described(&afresh), "seed {seed}, step {step}");
            for id in colliders.take_changes(&mut feed) {
                followed.remove(&id);
                followed.extend(colliders.get(id).map(|collider| (id, collider.clone())));
            }
            assert_eq!(followed, colliders.iter().map(|(id, collider)| (id, collider.clone())).collect());
        }
    }
}

#[test]
fn placements_share_one_hull_which_is_made_when_it_is_asked_for() {
    let project = Project::new().with_arch("collider: Some((shape: ConvexDecomposition(max_hulls: 3)))");
    let records = Vec::from_iter(
        (100..2100).map(|number| (number, format!(r#"name: "{number}", Mesh: (model: "{}")"#, fixtures::id(90)))),
    );
    let mut game = project.game_of(&Vec::from_iter(records.iter().map(|(number, fields)| (*number, fields.as_str()))));
    let [first, last] = ["100", "2099"].map(|name| collider(&game, name));
    assert!(!first.is_ready());
    let shape = first.parts()[0].shape.id();
    assert!(last.is_ready() && last.parts()[0].shape.id() == shape);

    let mut feed = Feed::default();
    assert_eq!(game.colliders().take_changes(&mut feed).len(), 2000);
    let moved = game.find("100").unwrap();
    game.set_position(moved, Vec3::X);
    let before = work::done();
    assert_eq!(game.colliders().take_changes(&mut feed), [moved.id()]);
    assert!(work::done() - before < 20);
    assert!(collider(&game, "100").differs_only_in_place(&first));
    game.set(moved, &Transform { scale: Vec3::splat(2.0), ..Transform::default() });
    assert!(!collider(&game, "100").differs_only_in_place(&first));
}
