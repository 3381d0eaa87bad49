//! The `Brush` component, and the way between it and a solid.

use glam::{DAffine3, Vec3};
use solids::{Error, Solid};

use super::face::BrushFace;
use crate::Reflect;
use crate::document::Component;
use crate::material::GRID_COLOR;

/// A convex solid, with a material and a UV mapping on each face.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "polygon")]
pub struct Brush {
    /// What it does in the level.
    pub role: BrushRole,
    /// Faces that meet at no more than this angle are shaded as one curve.
    #[reflect(range = 0.0..=180.0, step = 0.5, unit = "°")]
    pub smoothing: f32,
    /// The colour under the grid, on faces with no material.
    #[reflect(color, label = "Colour")]
    pub color: Vec3,
    /// It is what lies behind all their planes.
    pub faces: Vec<BrushFace>,
}

/// What a brush does in the level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
pub enum BrushRole {
    /// It is drawn and solid.
    #[default]
    Solid,
    /// It carves the brushes that come before it in its group, and can be moved afterwards.
    Cut,
    /// It is solid, but not drawn.
    Undrawn,
    /// It is drawn but not solid, as water is.
    Passable,
    /// It is neither drawn nor solid. The game asks what is inside it.
    Trigger,
}

impl BrushRole {
    /// Whether a game draws it.
    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Solid | Self::Passable)
    }

    /// Whether rays and overlaps meet it.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Solid | Self::Undrawn)
    }

    /// Whether cuts carve it. That is so if it is drawn or solid.
    pub fn is_carved(self) -> bool {
        self.is_drawn() || self.is_solid()
    }
}

/// The game moves, hides or removes this entity, as it does a door. The brushes at and below it are kept apart from
/// the level's: neither hides the other's faces. A script, an animator or an attachment has the same effect.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "door-open")]
pub struct Movable {}

crate::reflect::defaults!(Brush { color: GRID_COLOR; role, smoothing, faces });
crate::document::components!(Brush Movable);

impl Brush {
    /// A solid brush of this shape. See [`Self::with_solid`].
    pub fn from_solid(solid: &Solid<BrushFace>) -> Self {
        Self::default().with_solid(solid)
    }

    /// With the faces of `solid`, which is in the entity's space, cleared of rounding noise.
    /// A face that has not changed keeps its numbers.
    #[must_use]
    pub fn with_solid(&self, solid: &Solid<BrushFace>) -> Self {
        let faces = solid.faces().iter().map(|face| face.data.settled(face.plane, &self.faces));
        Self { faces: faces.collect(), ..*self }
    }

    /// As [`Self::with_solid`], for a solid in the world.
    pub fn with_world_solid(&self, solid: &Solid<BrushFace>, world_from_local: DAffine3) -> Result<Self, Error> {
        Ok(self.with_solid(&Self::transform_solid(solid, world_from_local.inverse())?))
    }

    /// Its shape in the entity's space. Each face holds its index in [`Self::faces`].
    ///
    /// The two differ only after a plane that bounds nothing, which a solid leaves out.
    pub fn shape(&self) -> Result<Solid<usize>, Error> {
        let planes = self.faces.iter().enumerate().map(|(index, face)| Some((face.unit_plane()?, index)));
        Solid::from_planes(planes.collect::<Option<Vec<_>>>().ok_or(Error::NotFinite)?)
    }

    /// Its shape in the entity's space, with what is on each face.
    pub fn solid(&self) -> Result<Solid<BrushFace>, Error> {
        Ok(self.shape()?.map(|face| BrushFace { plane: face.plane, ..self.faces[face.data].clone() }))
    }

    /// As [`Self::solid`], with planes and mappings in the world.
    pub fn world_solid(&self, world_from_local: DAffine3) -> Result<Solid<BrushFace>, Error> {
        Self::transform_solid(&self.solid()?, world_from_local)
    }

    /// Transforms a solid with its textures locked to it.
    pub fn transform_solid(solid: &Solid<BrushFace>, matrix: DAffine3) -> Result<Solid<BrushFace>, Error> {
        let moved = solid.transformed(matrix)?;
        Ok(moved.map(|face| BrushFace { plane: face.plane, uv: face.data.uv.transformed(matrix), ..face.data.clone() }))
    }
}
