//! How a texture lies on a face. Each dialect has its own numbers, and all come to two axes.

use glam::{DVec2, DVec3};

/// One texture coordinate, as a function of position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    /// How fast the coordinate grows along X, Y and Z.
    pub gradient: DVec3,
    pub offset: f64,
}

impl Axis {
    pub fn at(&self, point: DVec3) -> f64 {
        self.gradient.dot(point) + self.offset
    }

    /// Compilers take a scale of zero for one.
    pub(super) fn scaled(direction: DVec3, scale: f64, offset: f64) -> Self {
        Self { gradient: if scale == 0.0 { direction } else { direction / scale }, offset }
    }
}

/// U runs to the right of the picture, and V down it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    pub axes: [Axis; 2],
    /// Brush primitives count in repeats of the texture. The other dialects count in its pixels.
    pub is_in_repeats: bool,
}

impl Projection {
    /// Quake's: along the two world axes that the face turns least to, turned by `rotation` degrees.
    pub fn paraxial(normal: DVec3, offset: DVec2, rotation: f64, scale: DVec2) -> Self {
        // At 45° the floor wins over a wall, and X over Y. Rounding must not decide that.
        const TIE: f64 = 1e-9;
        let lean = normal.abs();
        let (across, up) = if lean.z + TIE >= lean.x.max(lean.y) {
            (DVec3::X, DVec3::Y)
        } else if lean.x + TIE >= lean.y {
            (DVec3::Y, DVec3::Z)
        } else {
            (DVec3::X, DVec3::Z)
        };
        let (sine, cosine) = sin_cos(rotation);
        let u = Axis::scaled(across * cosine + up * sine, scale.x, offset.x);
        let v = Axis::scaled(across * sine - up * cosine, scale.y, offset.y);
        Self { axes: [u, v], is_in_repeats: false }
    }

    /// Radiant's brush primitives: a matrix over two axes that lie in the face.
    pub(super) fn from_matrix(normal: DVec3, rows: [[f64; 3]; 2]) -> Self {
        let normal = normal.map(|part| if part.abs() < 1e-6 { 0.0 } else { part });
        let across = DVec3::Z.cross(normal).normalize_or(DVec3::Y);
        let down = across.cross(normal);
        let axes = rows.map(|[first, second, offset]| Axis { gradient: across * first + down * second, offset });
        Self { axes, is_in_repeats: true }
    }

    /// QuArK's: the texture begins at `corner`, and the other points are 128 pixels along it and up it.
    pub(super) fn from_points(corner: DVec3, along: DVec3, up: DVec3) -> Self {
        const PIXELS: f64 = 128.0;
        let along = (along - corner) / PIXELS;
        let down = (corner - up) / PIXELS;
        let normal = along.cross(down);
        let gradients = [down.cross(normal), normal.cross(along)].map(|it| it / normal.length_squared());
        Self { axes: gradients.map(|gradient| Axis { gradient, offset: -gradient.dot(corner) }), is_in_repeats: false }
    }

    /// The axes in repeats of a texture of this size.
    pub fn in_repeats(&self, size: DVec2) -> [Axis; 2] {
        if self.is_in_repeats {
            return self.axes;
        }
        std::array::from_fn(|index| {
            let axis = self.axes[index];
            Axis { gradient: axis.gradient / size[index], offset: axis.offset / size[index] }
        })
    }

    pub(super) fn is_finite(&self) -> bool {
        self.axes.iter().all(|axis| axis.gradient.is_finite() && axis.offset.is_finite())
    }
}

/// Exact at quarter turns.
fn sin_cos(degrees: f64) -> (f64, f64) {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    if degrees % 90.0 == 0.0 { (sine.round(), cosine.round()) } else { (sine, cosine) }
}
