//! A chequered card behind the preview's body, by which glass shows how it bends light.

use std::sync::{Arc, LazyLock};

use engine_core::image::{Image, Pixels};
use engine_core::material::{Alpha, Map, Surface};
use engine_core::model::{Facing, Figure, Geometry};
use glam::{Vec4, vec2, vec3};
use viewport::Look;

const SQUARES: u32 = 16;
const PIXELS_PER_SQUARE: u32 = 32;
/// In radii of the body.
const HALF_SIDE: f32 = 1.2;

fn checks() -> Image {
    let side = SQUARES * PIXELS_PER_SQUARE;
    let mut bytes = Vec::new();
    for y in 0..side {
        for x in 0..side {
            let is_light = (x / PIXELS_PER_SQUARE + y / PIXELS_PER_SQUARE).is_multiple_of(2);
            bytes.extend(if is_light { [150, 150, 150, 255] } else { [88, 88, 88, 255] });
        }
    }
    Image::new(side, side, Pixels::Bytes(bytes))
}

/// For a body of radius 1 about the origin. It turns with the camera, and so stays behind.
pub fn look() -> Arc<Look> {
    static CARD: LazyLock<Arc<Look>> = LazyLock::new(|| {
        let corner =
            |u: f32, v: f32| (vec3((u * 2.0 - 1.0) * HALF_SIDE, (1.0 - v * 2.0) * HALF_SIDE, -1.0), vec2(u, v));
        let mut geometry = Geometry::default();
        geometry.add_face(&[corner(0.0, 1.0), corner(1.0, 1.0), corner(1.0, 0.0), corner(0.0, 0.0)]);
        // As a decal, it is drawn before glass and casts no shadow.
        let surface = Surface {
            base_color: Vec4::ONE,
            base_color_map: Some(Map::new(Arc::new(checks()))),
            unlit: true,
            alpha: Alpha::Blend,
            decal_order: Some(0),
            ..Surface::default()
        };
        let mut figure = Figure::single(geometry, surface);
        figure.parts[0].facing = Facing::Camera;
        Look::of(figure)
    });
    CARD.clone()
}
