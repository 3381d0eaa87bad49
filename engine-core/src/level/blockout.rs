//! Plain shapes to rough a level out with.

use std::sync::{Arc, LazyLock, OnceLock};

use glam::{Affine3A, Vec2, Vec3, vec3};

use crate::Reflect;
use crate::document::Component;
use crate::material::Surface;
use crate::model::{Figure, Geometry, Part, Shape};

const MAX_STEPS: usize = 64;

/// A box, a ramp or stairs, which wears a grid of the world's metres. It stands on its origin and rises towards −Z.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(icon = "wall")]
pub struct Blockout {
    pub shape: BlockoutShape,
    #[reflect(range = 0.01.., step = 0.02)]
    pub size: Vec3,
    #[reflect(color, label = "Colour")]
    pub color: Vec3,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum BlockoutShape {
    #[default]
    Box,
    Ramp,
    Stairs {
        /// As near to this as divides the height evenly.
        #[reflect(default = 0.2, range = 0.01.., step = 0.005, unit = "m")]
        rise: f32,
    },
}

crate::reflect::defaults!(Blockout { size: Vec3::ONE, color: vec3(0.42, 0.45, 0.5); shape });
crate::document::components!(Blockout);

/// In a one-metre cube around the origin.
fn stairs(steps: usize) -> Geometry {
    let (mut geometry, edge) = (Geometry::default(), |step: usize| step as f32 / steps as f32 - 0.5);
    let mut face = |corners: [[f32; 3]; 4]| geometry.add_face(&corners.map(|corner| (corner.into(), Vec2::ZERO)));
    for step in 0..steps {
        let (low, high, near, far) = (edge(step), edge(step + 1), -edge(step), -edge(step + 1));
        face([[-0.5, low, near], [0.5, low, near], [0.5, high, near], [-0.5, high, near]]);
        face([[-0.5, high, near], [0.5, high, near], [0.5, high, far], [-0.5, high, far]]);
        face([[0.5, -0.5, near], [0.5, -0.5, far], [0.5, high, far], [0.5, high, near]]);
        face([[-0.5, -0.5, far], [-0.5, -0.5, near], [-0.5, high, near], [-0.5, high, far]]);
    }
    face([[0.5, -0.5, -0.5], [-0.5, -0.5, -0.5], [-0.5, 0.5, -0.5], [0.5, 0.5, -0.5]]);
    face([[-0.5, -0.5, -0.5], [0.5, -0.5, -0.5], [0.5, -0.5, 0.5], [-0.5, -0.5, 0.5]]);
    geometry
}

impl Blockout {
    /// Shapes share their geometry, and those of the default colour their surface, so that they are drawn together.
    pub fn figure(&self) -> Figure {
        fn surface(color: Vec3) -> Arc<Surface> {
            Arc::new(Surface {
                name: "Blockout".into(),
                base_color: color.extend(1.0),
                roughness: 0.9,
                has_grid: true,
                ..Surface::default()
            })
        }
        static STAIRS: [OnceLock<Arc<Geometry>>; MAX_STEPS] = [const { OnceLock::new() }; MAX_STEPS];
        static USUAL: LazyLock<Arc<Surface>> = LazyLock::new(|| surface(Blockout::default().color));
        let geometry = match self.shape {
            BlockoutShape::Box => &Shape::Cube.figure().parts[0].geometry,
            BlockoutShape::Ramp => &Shape::Ramp.figure().parts[0].geometry,
            BlockoutShape::Stairs { rise } => {
                let steps = ((self.size.y / rise).round() as usize).clamp(1, MAX_STEPS);
                STAIRS[steps - 1].get_or_init(|| Arc::new(stairs(steps)))
            }
        };
        let figure_from_part = Affine3A::from_scale(self.size) * Affine3A::from_translation(Vec3::Y * 0.5);
        let part =
            Part { geometry: geometry.clone(), figure_from_part, slot: 0, deform: None, facing: Default::default() };
        Figure {
            parts: vec![part],
            slots: vec![if self.color == Self::default().color { USUAL.clone() } else { surface(self.color) }],
            ..Figure::default()
        }
    }
}
