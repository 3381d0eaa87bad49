//! Some geometry, and the shape that is wanted of it.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use physics::{Geometry, Part};

use super::{brush, built_in, convex, named, triangles};
use crate::Bounds;
use crate::collision::fitting::fit;
use crate::level::{Blockout, BlockoutShape};
use crate::model::{self, ColliderShape, Figure, ModelCollision};
use crate::scene::BrushSolid;

/// Geometry in an entity's space.
pub enum Input {
    Figure(Arc<Figure>),
    BuiltIn(model::Shape),
    /// A model's meshes that are named for collision.
    Named(Arc<ModelCollision>),
    Blockout(BlockoutShape, Vec3),
    Brush(BrushSolid),
    /// Several, each in its place, for a primitive to be fitted to. With none, a primitive needs a size of its own.
    Group(Vec<(Input, Affine3A)>),
}

pub struct Recipe {
    pub input: Input,
    pub shape: ColliderShape,
    /// It must have an inside, as a trigger and a dynamic body must.
    pub is_filled: bool,
}

/// How long a shape takes to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// No time that a frame would miss.
    Trivial,
    /// It follows the size of a mesh.
    Some,
    /// A decomposition, which can take a second.
    Long,
}

fn address<T>(shared: &Arc<T>) -> u64 {
    Arc::as_ptr(shared).addr() as u64
}

fn add_numbers(key: &mut Vec<u64>, numbers: &[f32]) {
    key.extend(numbers.iter().map(|number| u64::from(number.to_bits())));
}

fn blockout(shape: BlockoutShape, size: Vec3) -> Blockout {
    Blockout { shape, size, ..Blockout::default() }
}

impl Input {
    /// The tightest box around it after `transform`.
    pub fn bounds(&self, transform: &Affine3A) -> Bounds {
        match self {
            Self::Figure(figure) => figure.exact_bounds(transform),
            Self::BuiltIn(shape) => shape.figure().exact_bounds(transform),
            Self::Named(model) => {
                let meshes = model.meshes.iter().flatten();
                meshes.map(|mesh| mesh.figure.exact_bounds(&(*transform * mesh.transform))).collect()
            }
            Self::Blockout(shape, size) => blockout(*shape, *size).figure().exact_bounds(transform),
            Self::Brush(solid) => brush::corners(solid).map(|corner| transform.transform_point3(corner)).collect(),
            Self::Group(members) => members.iter().map(|(input, place)| input.bounds(&(*transform * *place))).collect(),
        }
    }

    /// The shapes that follow it most closely.
    fn own_parts(&self) -> Vec<Part> {
        match self {
            Self::Figure(figure) => triangles::parts_of(figure),
            Self::BuiltIn(shape) => built_in::mesh_parts(*shape),
            Self::Named(model) => named::parts_of(model.meshes.as_deref().unwrap_or_default()),
            Self::Blockout(shape, size) => built_in::blockout_parts(&blockout(*shape, *size)),
            Self::Brush(solid) => Vec::from_iter(brush::part_of(solid)),
            Self::Group(_) => Vec::new(),
        }
    }

    fn add_to_key(&self, key: &mut Vec<u64>) {
        match self {
            Self::Figure(figure) => key.extend([0, address(figure)]),
            Self::BuiltIn(shape) => key.extend([1, *shape as u64]),
            Self::Named(model) => key.extend([2, address(model)]),
            Self::Blockout(shape, size) => {
                let is_ramp = *shape == BlockoutShape::Ramp;
                key.extend([3, u64::from(is_ramp), blockout(*shape, *size).steps() as u64]);
                add_numbers(key, size.as_ref());
            }
            Self::Brush(solid) => {
                key.extend([4, address(&solid.shape), solid.cutters.len() as u64]);
                key.extend(solid.cutters.iter().map(address));
            }
            Self::Group(members) => {
                key.extend([5, members.len() as u64]);
                for (input, place) in members {
                    input.add_to_key(key);
                    add_numbers(key, &place.to_cols_array());
                }
            }
        }
    }
}

impl Recipe {
    /// Equal for recipes that give the same parts. It holds addresses, so it counts only while the recipe lives.
    pub fn key(&self) -> Vec<u64> {
        let mut key = vec![u64::from(self.is_filled)];
        self.input.add_to_key(&mut key);
        match self.shape {
            ColliderShape::Auto => key.push(0),
            ColliderShape::Box { custom } => {
                key.push(1);
                if let Some(own) = custom {
                    add_numbers(&mut key, [own.offset, own.rotation, own.size].map(<[f32; 3]>::from).as_flattened());
                }
            }
            ColliderShape::Sphere { custom } => {
                key.push(2);
                if let Some(own) = custom {
                    add_numbers(&mut key, own.offset.extend(own.radius).as_ref());
                }
            }
            ColliderShape::Capsule { custom } => {
                key.push(3);
                if let Some(own) = custom {
                    add_numbers(&mut key, own.offset.extend(own.radius).as_ref());
                    add_numbers(&mut key, own.rotation.extend(own.height).as_ref());
                }
            }
            ColliderShape::ConvexHull => key.push(4),
            ColliderShape::ConvexDecomposition { max_hulls } => key.extend([5, max_hulls.into()]),
            ColliderShape::TriangleMesh => key.push(6),
            ColliderShape::None => key.push(7),
        }
        key
    }

    pub fn effort(&self) -> Effort {
        match (self.shape, &self.input) {
            (ColliderShape::ConvexDecomposition { .. }, _) => Effort::Long,
            (shape, _) if shape.is_primitive() && !shape.is_fitted() => Effort::Trivial,
            (_, Input::BuiltIn(_) | Input::Blockout(..) | Input::Brush(_)) => Effort::Trivial,
            _ => Effort::Some,
        }
    }

    pub fn cook(&self) -> Vec<Part> {
        let mut parts = self.unchecked_parts();
        parts.retain(|part| part.transform.is_finite() && part.transform.matrix3.determinant() != 0.0);
        parts
    }

    fn unchecked_parts(&self) -> Vec<Part> {
        let hull_of_all = || Vec::from_iter(convex::hull_of(&triangles::merged(&self.input.own_parts()).vertices));
        match self.shape {
            ColliderShape::None => Vec::new(),
            ColliderShape::Box { .. } | ColliderShape::Sphere { .. } | ColliderShape::Capsule { .. } => {
                let is_fitted = self.shape.is_fitted();
                let sized =
                    if is_fitted { fit(&self.shape, self.input.bounds(&Affine3A::IDENTITY)) } else { self.shape };
                Vec::from_iter(convex::primitive(&sized))
            }
            ColliderShape::ConvexHull => hull_of_all(),
            ColliderShape::ConvexDecomposition { max_hulls } => self.decomposed(max_hulls as usize),
            ColliderShape::TriangleMesh if self.is_filled => hull_of_all(),
            ColliderShape::TriangleMesh => self.input.own_parts().into_iter().map(triangles::as_mesh).collect(),
            ColliderShape::Auto if !self.is_filled => self.input.own_parts(),
            ColliderShape::Auto if matches!(self.input, Input::Figure(_)) => hull_of_all(),
            ColliderShape::Auto => self.input.own_parts().into_iter().filter_map(convex::filled).collect(),
        }
    }

    fn decomposed(&self, max_hulls: usize) -> Vec<Part> {
        let own = self.input.own_parts();
        let is_convex = |part: &Part| !matches!(part.shape.geometry(), Geometry::Mesh(_));
        if own.len() <= max_hulls && own.iter().all(is_convex) {
            return own;
        }
        let mesh = triangles::merged(&own);
        let hulls = physics::convex_decomposition(&mesh.vertices, &mesh.triangles, max_hulls);
        hulls.into_iter().map(|hull| convex::of_corners(hull.vertices)).collect()
    }
}
