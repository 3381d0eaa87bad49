//! Small levels to test in.

use glam::{Affine3A, Quat, Vec3};

use crate::{Body, BodyId, Character, Geometry, Mesh, Motion, Part, Pose, World, convex_hull};

pub const TICK: f32 = 1.0 / 60.0;

pub fn cuboid(min: [f32; 3], max: [f32; 3]) -> Body {
    let min = Vec3::from(min);
    let max = Vec3::from(max);
    let parts = vec![Geometry::Box { half_extents: (max - min) / 2.0 }.into()];
    Body { parts, pose: Pose::at((min + max) / 2.0), ..Body::default() }
}

pub fn floor() -> Body {
    cuboid([-50.0, -1.0, -50.0], [50.0, 0.0, 50.0])
}

pub fn dynamic_cube(centre: Vec3, size: f32) -> Body {
    Body { motion: Motion::Dynamic, ..cuboid((centre - size / 2.0).into(), (centre + size / 2.0).into()) }
}

pub fn box_mesh(min: [f32; 3], max: [f32; 3]) -> Mesh {
    prism(&[[min[0], min[1]], [max[0], min[1]], [max[0], max[1]], [min[0], max[1]]], [min[2], max[2]])
}

/// A box whose faces look inwards.
pub fn room(min: [f32; 3], max: [f32; 3]) -> Mesh {
    let mut mesh = box_mesh(min, max);
    for triangle in &mut mesh.triangles {
        triangle.reverse();
    }
    mesh
}

/// A convex outline in X and Y, drawn out along Z.
pub fn prism(outline: &[[f32; 2]], depth: [f32; 2]) -> Mesh {
    let points: Vec<Vec3> = outline.iter().flat_map(|&[x, y]| depth.map(|z| Vec3::new(x, y, z))).collect();
    convex_hull(&points, 64).unwrap()
}

pub fn mesh_body(mesh: Mesh) -> Body {
    Body { parts: vec![Part::from(Geometry::Mesh(mesh))], ..Body::default() }
}

/// Rises along X from the origin.
pub fn ramp(degrees: f32, height: f32) -> Body {
    let run = height / degrees.to_radians().tan();
    mesh_body(prism(&[[0.0, 0.0], [run, height], [run + 30.0, height], [run + 30.0, 0.0]], [-30.0, 30.0]))
}

/// A world whose bodies are given about a place, which may be far off and turned.
pub struct Stage {
    pub world: World,
    pub place: Pose,
    pub walker: BodyId,
}

/// At the origin, and turned a kilometre away.
pub fn places() -> [Pose; 2] {
    [Pose::IDENTITY, Pose { position: Vec3::new(1000.0, 300.0, -1000.0), rotation: Quat::from_rotation_y(0.7) }]
}

impl Stage {
    pub fn new(place: Pose, bodies: impl IntoIterator<Item = Body>, feet: [f32; 3]) -> Self {
        Self::with(Character::default(), place, bodies, feet)
    }

    pub fn with(character: Character, place: Pose, bodies: impl IntoIterator<Item = Body>, feet: [f32; 3]) -> Self {
        let mut world = World::new();
        let walker = world.add_character(character, place.to_affine().transform_point3(feet.into()));
        let mut stage = Self { world, place, walker };
        for body in bodies {
            stage.add(body);
        }
        stage.run(Vec3::ZERO, 2);
        stage
    }

    pub fn in_world(&self, pose: Pose) -> Pose {
        Pose {
            position: self.place.position + self.place.rotation * pose.position,
            rotation: self.place.rotation * pose.rotation,
        }
    }

    pub fn add(&mut self, body: Body) -> BodyId {
        self.world.add(Body { pose: self.in_world(body.pose), ..body })
    }

    pub fn position(&self, id: BodyId) -> Vec3 {
        self.place.rotation.inverse() * (self.world.pose(id).unwrap().position - self.place.position)
    }

    pub fn feet(&self) -> Vec3 {
        self.position(self.walker)
    }

    pub fn is_grounded(&self) -> bool {
        self.world.ground(self.walker).is_some()
    }

    /// Walks for some ticks, and returns where the feet were at the start and after each.
    pub fn run(&mut self, velocity: Vec3, ticks: usize) -> Track {
        self.world.walk(self.walker, self.place.rotation * velocity);
        let mut track = Track { points: vec![self.feet()], ticks_in_air: 0 };
        for _ in 0..ticks {
            self.world.step(TICK);
            track.points.push(self.feet());
            track.ticks_in_air += usize::from(!self.is_grounded());
        }
        track
    }
}

pub struct Track {
    pub points: Vec<Vec3>,
    pub ticks_in_air: usize,
}

impl Track {
    pub fn end(&self) -> Vec3 {
        self.points[self.points.len() - 1]
    }

    /// The lowest speed along a direction in any tick.
    pub fn slowest(&self, direction: Vec3) -> f32 {
        let speed = |pair: &[Vec3]| (pair[1] - pair[0]).dot(direction.normalize()) / TICK;
        self.points.windows(2).map(speed).fold(f32::MAX, f32::min)
    }

    pub fn highest(&self) -> f32 {
        self.points.iter().map(|point| point.y).fold(f32::MIN, f32::max)
    }

    pub fn lowest(&self) -> f32 {
        self.points.iter().map(|point| point.y).fold(f32::MAX, f32::min)
    }

    /// The whole way gone, to and fro.
    pub fn length(&self) -> f32 {
        self.points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }
}

pub fn scaled(part: &Part, scale: Vec3, position: Vec3) -> Body {
    Body::placed(vec![part.clone()], Affine3A::from_scale_rotation_translation(scale, Quat::IDENTITY, position))
}

pub fn run(world: &mut World, ticks: usize) {
    for _ in 0..ticks {
        world.step(TICK);
    }
}
