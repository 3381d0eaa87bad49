//! What entities collide as: in a game, from their models, and in exports.

mod exports;
mod models;
mod rules;
mod upkeep;

use engine_core::Bounds;
use engine_core::collision::{EntityCollider, Geometry, Part};
use engine_core::runtime::Game;
use glam::{Affine3A, Vec3};

use crate::{LEVEL, Project, assert_near};

/// An OBJ object of boxes, each by its lowest and its highest corner.
fn boxes(name: &str, all: &[[[f32; 3]; 2]]) -> String {
    const FACES: [[i32; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let mut text = format!("o {name}\n");
    for [min, max] in all {
        for corner in (Bounds { min: Vec3::from(*min), max: Vec3::from(*max) }).corners() {
            text += &format!("v {} {} {}\n", corner.x, corner.y, corner.z);
        }
        for [a, b, c, d] in FACES.map(|face| face.map(|corner| corner - 8)) {
            text += &format!("f {a} {b} {c} {d}\n");
        }
    }
    text
}

const ARCH: [[[f32; 3]; 2]; 3] =
    [[[-1.5, 0.0, 0.0], [-1.0, 2.0, 0.5]], [[1.0, 0.0, 0.0], [1.5, 2.0, 0.5]], [[-1.5, 2.1, 0.0], [1.5, 2.5, 0.5]]];

impl Project {
    /// Model 90: two posts and a lintel, 3 m wide and 2.5 m high, in one mesh.
    fn with_arch(self, settings: &str) -> Self {
        self.model("arch.obj", 90, &boxes("Arch", &ARCH), settings);
        self
    }

    fn model(&self, name: &str, number: u32, contents: &str, settings: &str) {
        let id = fixtures::id(number);
        let handle = format!("(id: \"{id}\", path: {name:?}, kind: Model, settings: Some(({settings})))");
        fixtures::write(self.root(), name, contents);
        fixtures::write(self.root(), &format!("{name}.handle"), handle);
    }

    fn set_settings(&self, fields: &str) {
        fixtures::write(self.root(), "project.ron", format!("(kind: Project, version: 1, {fields})"));
    }

    fn game_of(&self, records: &[(u32, &str)]) -> Game {
        self.level(records);
        self.play(LEVEL).game
    }
}

#[track_caller]
fn collider(game: &Game, name: &str) -> std::sync::Arc<EntityCollider> {
    game.collider(game.find(name).unwrap()).unwrap()
}

fn kind_of(part: &Part) -> &'static str {
    match part.shape.geometry() {
        Geometry::Box { .. } => "box",
        Geometry::Sphere { .. } => "sphere",
        Geometry::Capsule { .. } => "capsule",
        Geometry::Hull(_) => "hull",
        Geometry::Mesh(_) => "mesh",
    }
}

/// The kind of each of an entity's shapes, as words.
#[track_caller]
fn kinds(game: &Game, name: &str) -> String {
    let parts = game.collider(game.find(name).unwrap()).map(|collider| collider.parts()).unwrap_or_default();
    parts.iter().map(kind_of).collect::<Vec<_>>().join(" ")
}

fn part_bounds(part: &Part, world_from_local: &Affine3A) -> Bounds {
    let world_from_shape = *world_from_local * part.transform;
    part.shape.triangles().vertices.iter().map(|vertex| world_from_shape.transform_point3(*vertex)).collect()
}

/// In the world.
fn bounds(collider: &EntityCollider) -> Bounds {
    collider.parts().iter().map(|part| part_bounds(part, &collider.world_from_local)).collect()
}

/// In the entity's space.
fn volume(collider: &EntityCollider) -> f32 {
    collider
        .parts()
        .iter()
        .map(|part| part.shape.triangles().volume() * part.transform.matrix3.determinant().abs())
        .sum()
}

#[track_caller]
fn assert_spans(game: &Game, name: &str, min: [f32; 3], max: [f32; 3]) {
    let found = bounds(&collider(game, name));
    assert_near(found.min, min);
    assert_near(found.max, max);
}
