//! Plain shapes to rough a level out with.

use std::sync::{Arc, LazyLock, OnceLock};

use glam::{Affine3A, DAffine3, DMat3, DVec3, Vec2, Vec3};
use solids::{Solid, shapes};

use super::brush::{Brush, BrushFace, UvMapping};
use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::Component;
use crate::geometry::decompose;
use crate::hierarchy::as_typed;
use crate::material::{GRID_COLOR, Surface};
use crate::model::{Figure, Geometry, Part, Shape};

const MAX_STEPS: usize = 64;

/// A box, a ramp or stairs, which wears a material or a grid of metres. It stands on its origin and rises towards −Z.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "wall")]
pub struct Blockout {
    /// What fills its size.
    pub shape: BlockoutShape,
    /// Its width, height and depth, in metres.
    #[reflect(range = 0.01.., step = 0.02)]
    pub size: Vec3,
    /// Takes the place of the grid. Its textures repeat every metre, unless it sets a tiling of its own.
    #[reflect(asset = Material)]
    pub material: AssetRef,
    /// The material moves with the shape, as a door's should. Otherwise it lines up with that of its neighbours.
    pub texture_lock: bool,
    /// The colour under the grid.
    #[reflect(color, label = "Colour", unless = "material")]
    pub color: Vec3,
}

/// What fills a blockout's size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum BlockoutShape {
    /// A wall, a floor or a block.
    #[default]
    Box,
    /// An even slope.
    Ramp,
    /// A flight of equal steps.
    Stairs {
        /// The height of one step: as near to this as divides the whole height evenly.
        #[reflect(default = 0.2, range = 0.01.., step = 0.005, unit = "m")]
        rise: f32,
    },
}

crate::reflect::defaults!(Blockout { size: Vec3::ONE, color: GRID_COLOR; shape, material, texture_lock });
crate::document::components!(Blockout);

/// In a one-metre cube around the origin.
fn stairs(steps: usize) -> Geometry {
    let mut geometry = Geometry::default();
    let edge = |step: usize| step as f32 / steps as f32 - 0.5;
    let mut face = |corners: [[f32; 3]; 4]| geometry.add_face(&corners.map(|corner| (corner.into(), Vec2::ZERO)));
    for step in 0..steps {
        let low = edge(step);
        let high = edge(step + 1);
        let near = -low;
        let far = -high;
        // The riser, the tread and the two sides.
        face([[-0.5, low, near], [0.5, low, near], [0.5, high, near], [-0.5, high, near]]);
        face([[-0.5, high, near], [0.5, high, near], [0.5, high, far], [-0.5, high, far]]);
        face([[0.5, -0.5, near], [0.5, -0.5, far], [0.5, high, far], [0.5, high, near]]);
        face([[-0.5, -0.5, far], [-0.5, -0.5, near], [-0.5, high, near], [-0.5, high, far]]);
    }
    // The back and the underside.
    face([[0.5, -0.5, -0.5], [-0.5, -0.5, -0.5], [-0.5, 0.5, -0.5], [0.5, 0.5, -0.5]]);
    face([[-0.5, -0.5, -0.5], [0.5, -0.5, -0.5], [0.5, -0.5, 0.5], [-0.5, -0.5, 0.5]]);
    geometry
}

fn grid_surface(color: Vec3) -> Arc<Surface> {
    Arc::new(Surface {
        name: "Blockout".into(),
        base_color: color.extend(1.0),
        roughness: 0.9,
        has_grid: true,
        ..Surface::default()
    })
}

/// What [`Geometry::map_by_the_metre`] gives a face. On a floor it follows the one of `axes` that is nearest to X.
fn mapping_by_the_metre(normal: DVec3, axes: DMat3) -> UvMapping {
    let aligned = UvMapping::aligned(normal);
    if DVec3::Y.cross(normal).length() > 1e-3 {
        return aligned;
    }
    let edges = DVec3::AXES.map(|axis| (axes * axis).normalize_or_zero().reject_from_normalized(normal));
    let nearest = edges.into_iter().max_by(|a, b| a.x.abs().total_cmp(&b.x.abs())).unwrap_or(DVec3::X);
    let u = (nearest * nearest.x.signum()).normalize_or(DVec3::X);
    UvMapping { u, v: u.cross(normal), ..aligned }
}

impl Blockout {
    /// Its shape as the solids of brushes, in the world, with its material lying as it does now.
    pub fn solids(&self, world_from_local: DAffine3) -> Result<Vec<Solid<BrushFace>>, solids::Error> {
        let size = as_typed(self.size);
        let corner = size.with_y(0.0) * -0.5;
        let shape = match self.shape {
            BlockoutShape::Box => shapes::Shape::Box,
            BlockoutShape::Ramp => shapes::Shape::Wedge,
            BlockoutShape::Stairs { .. } => shapes::Shape::Stairs { steps: self.steps() },
        };
        let rounded = Affine3A::from_cols_array(&world_from_local.to_cols_array().map(|number| number as f32));
        let locked = self.texture_from_local(&rounded).as_daffine3();
        let texture_from_local = if self.texture_lock { locked } else { world_from_local };
        let textured = |solid: &Solid<()>| {
            let mapped = solid.transformed(texture_from_local)?.map(|face| BrushFace {
                material: self.material.clone(),
                uv: mapping_by_the_metre(face.plane.normal, texture_from_local.matrix3),
                ..BrushFace::on(face.plane)
            });
            Brush::transform_solid(&mapped, world_from_local * texture_from_local.inverse())
        };
        shape.solids(solids::Bounds { min: corner, max: corner + size })?.iter().map(textured).collect()
    }

    /// Its shape, wearing the grid.
    ///
    /// Shapes share their geometry, and those of the default colour their surface, so that they are drawn together.
    pub fn figure(&self) -> Figure {
        static STAIRS: [OnceLock<Arc<Geometry>>; MAX_STEPS] = [const { OnceLock::new() }; MAX_STEPS];
        static DEFAULT_SURFACE: LazyLock<Arc<Surface>> = LazyLock::new(|| grid_surface(Blockout::default().color));
        let geometry = match self.shape {
            BlockoutShape::Box => &Shape::Cube.figure().parts[0].geometry,
            BlockoutShape::Ramp => &Shape::Ramp.figure().parts[0].geometry,
            BlockoutShape::Stairs { .. } => {
                let steps = self.steps();
                STAIRS[steps - 1].get_or_init(|| Arc::new(stairs(steps)))
            }
        };
        let figure_from_part = Affine3A::from_scale(self.size) * Affine3A::from_translation(Vec3::Y * 0.5);
        let part =
            Part { geometry: geometry.clone(), figure_from_part, slot: 0, deform: None, facing: Default::default() };
        let has_default_color = self.color == Self::default().color;
        let surface = if has_default_color { DEFAULT_SURFACE.clone() } else { grid_surface(self.color) };
        Figure { parts: vec![part], slots: vec![surface], ..Figure::default() }
    }

    /// How many steps it has. Any shape but stairs has one.
    pub(crate) fn steps(&self) -> usize {
        let BlockoutShape::Stairs { rise } = self.shape else { return 1 };
        ((self.size.y / rise).round() as usize).clamp(1, MAX_STEPS)
    }

    /// From its own space to the one that its material is fixed in, which is in true metres.
    pub(crate) fn texture_from_local(&self, world_from_local: &Affine3A) -> Affine3A {
        if !self.texture_lock {
            return *world_from_local;
        }
        let (scale, ..) = decompose(world_from_local, Vec3::ONE);
        Affine3A::from_scale(scale) * Affine3A::from_translation(self.size.with_y(0.0) * 0.5)
    }

    /// Its shape, wearing `surface`.
    pub(crate) fn textured(&self, surface: Arc<Surface>, texture_from_local: &Affine3A) -> Figure {
        let mut figure = self.figure();
        for part in &mut figure.parts {
            let mut geometry = part.geometry.transformed(&part.figure_from_part);
            geometry.map_by_the_metre(texture_from_local);
            part.geometry = Arc::new(geometry);
            part.figure_from_part = Affine3A::IDENTITY;
        }
        figure.slots = vec![surface];
        figure
    }
}
