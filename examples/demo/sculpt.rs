//! Builds a flat-shaded model from simple solids.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use engine_core::model::Geometry;
use engine_core::text::content_hash;
use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use crate::substance::Substance;

pub type Build = fn(&mut Sculpt);

pub struct Sculpt {
    pub parts: BTreeMap<Substance, Geometry>,
    /// The joint that each vertex follows.
    pub joints: BTreeMap<Substance, Vec<u8>>,
    /// The joint that new vertices will follow.
    pub joint: u8,
    model_from_here: Affine3A,
    pub random: fastrand::Rng,
}

impl Sculpt {
    pub fn new(name: &str) -> Self {
        let random = fastrand::Rng::with_seed(content_hash(name.as_bytes()));
        Self { parts: BTreeMap::new(), joints: BTreeMap::new(), joint: 0, model_from_here: Affine3A::IDENTITY, random }
    }

    /// A random number from −1 to 1.
    pub fn spread(&mut self) -> f32 {
        self.random.f32() * 2.0 - 1.0
    }

    pub fn within(&mut self, transform: Affine3A, build: impl FnOnce(&mut Self)) {
        let outer = self.model_from_here;
        self.model_from_here = outer * transform;
        build(self);
        self.model_from_here = outer;
    }

    pub fn at(&mut self, offset: Vec3, build: impl FnOnce(&mut Self)) {
        self.within(Affine3A::from_translation(offset), build);
    }

    /// Runs `build` `count` times, evenly spaced about Y.
    pub fn around(&mut self, count: usize, mut build: impl FnMut(&mut Self)) {
        for turn in 0..count {
            self.within(Affine3A::from_rotation_y(TAU * turn as f32 / count as f32), &mut build);
        }
    }

    /// A random brightness for one piece, up to 1.
    pub fn shade(&mut self, substance: Substance) -> f32 {
        1.0 - self.random.f32() * substance.variation()
    }

    /// Corners go counter-clockwise. A unit of UV is four metres, and things darken towards the ground.
    pub fn face(&mut self, substance: Substance, shade: f32, corners: &[Vec3]) {
        let mut corners: Vec<_> =
            corners.iter().map(|at| (self.model_from_here.transform_point3(*at) * 1024.0).round() / 1024.0).collect();
        corners.dedup();
        if corners.first() == corners.last() {
            corners.pop();
        }
        let [a, b, c, ..] = corners[..] else { return };
        // UVs are projected along the axis that the face is most nearly square to.
        let axis = (b - a).cross(c - a).abs().max_position();
        let uv = |at: Vec3| [vec2(at.z, -at.y), vec2(at.x, at.z), vec2(at.x, -at.y)][axis] / 4.0;
        let geometry = self.parts.entry(substance).or_default();
        geometry.add_face(&corners.iter().map(|at| (*at, uv(*at))).collect::<Vec<_>>());
        self.joints.entry(substance).or_default().resize(geometry.positions.len(), self.joint);
        let ground_shade = |at: &Vec3| if axis == 1 { 1.0 } else { 0.72 + 0.28 * (at.y / 0.9).clamp(0.0, 1.0) };
        geometry.colors.extend(corners.iter().map(|at| Vec3::splat(shade * ground_shade(at)).extend(1.0)));
    }

    /// Joins rings of equal length, given from bottom to top and counter-clockwise from above, and closes the ends.
    pub fn loft(&mut self, substance: Substance, rings: &[Vec<Vec3>]) {
        let shade = self.shade(substance);
        for pair in rings.windows(2) {
            for this in 0..pair[0].len() {
                let next = (this + 1) % pair[0].len();
                self.face(substance, shade, &[pair[0][this], pair[0][next], pair[1][next], pair[1][this]]);
            }
        }
        self.face(substance, shade, &rings[0].iter().rev().copied().collect::<Vec<_>>());
        self.face(substance, shade, &rings[rings.len() - 1]);
    }

    /// A box. `foot` is the centre of its bottom face.
    pub fn block(&mut self, substance: Substance, foot: Vec3, size: Vec3) {
        self.loft(substance, &[rectangle(foot, size), rectangle(foot + Vec3::Y * size.y, size)]);
    }

    /// A low block with dark, sloping sides, like a stone set in mortar.
    pub fn bevelled_block(&mut self, substance: Substance, foot: Vec3, size: Vec3) {
        let low = rectangle(foot, size);
        let high = rectangle(foot + Vec3::Y * size.y, size - 0.07);
        let shade = self.shade(substance);
        for at in 0..4 {
            self.face(substance, shade * 0.62, &[low[at], low[(at + 1) % 4], high[(at + 1) % 4], high[at]]);
        }
        self.face(substance, shade, &high);
    }

    /// Sweeps a profile of `(radius, height)` about Y.
    pub fn lathe(&mut self, substance: Substance, sides: usize, profile: &[(f32, f32)]) {
        self.loft(
            substance,
            &profile.iter().map(|(radius, height)| ring(sides, *radius, *height, 0.5)).collect::<Vec<_>>(),
        );
    }

    /// A rough ball.
    pub fn clump(&mut self, substance: Substance, center: Vec3, radii: Vec3, sides: usize) {
        let bands = sides * 2 / 3;
        let mut band = |index: usize| -> Vec<Vec3> {
            let (radius, depth) = (TAU * 0.5 * index as f32 / bands as f32).sin_cos();
            let points = ring(sides, radius, -depth, index as f32 * 0.5).into_iter();
            points.map(|at| center + at * radii * (1.0 + 0.13 * radius * self.spread())).collect()
        };
        let rings: Vec<_> = (0..=bands).map(&mut band).collect();
        let shade = self.shade(substance);
        for pair in rings.windows(2) {
            for this in 0..sides {
                let next = (this + 1) % sides;
                let facet = shade * (1.0 - self.random.f32() * 0.15);
                self.face(substance, facet, &[pair[0][this], pair[0][next], pair[1][this]]);
                self.face(substance, facet, &[pair[0][next], pair[1][next], pair[1][this]]);
            }
        }
    }

    /// Courses of stones over a rectangle of the ground plane, from its least corner.
    pub fn masonry(&mut self, substance: Substance, corner: Vec2, size: Vec2, stone: Vec2) {
        let courses = (size.y / stone.y).round().max(1.0);
        let across = (size.x / stone.x).round().max(1.0);
        for course in 0..courses as usize {
            // Every other course is shifted by half a stone.
            let joint = |index: usize| ((index as f32 - (course % 2) as f32 * 0.5) / across).clamp(0.0, 1.0) * size.x;
            for index in 0..=across as usize {
                let from = joint(index);
                let to = joint(index + 1);
                if to <= from {
                    continue;
                }
                let foot = vec3(corner.x + (from + to) * 0.5, 0.0, corner.y + (course as f32 + 0.5) * size.y / courses);
                let height = 0.03 + 0.008 * self.spread();
                self.bevelled_block(substance, foot, vec3(to - from, height, size.y / courses));
            }
        }
    }
}

pub fn rectangle(center: Vec3, size: Vec3) -> Vec<Vec3> {
    [(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)].map(|(x, z)| center + vec3(x, 0.0, z) * size).to_vec()
}

fn ring(sides: usize, radius: f32, height: f32, phase: f32) -> Vec<Vec3> {
    let point = |index: usize| (TAU * (index as f32 + phase) / sides as f32).sin_cos();
    (0..sides).map(point).map(|(sin, cos)| vec3(sin * radius, height, cos * radius)).collect()
}
