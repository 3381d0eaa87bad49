//! Image-based lighting. The work is done on the processor as a sky loads, so that no window waits for it.

mod beam_tree;
mod diffuse;
mod panorama;
mod prefilter;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use engine_core::Diagnostic;
use engine_core::assets::{Load, Sources};
use engine_core::image::{Image, Pixels};
use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use self::beam_tree::BeamTree;
use self::diffuse::Diffuse;
use self::panorama::{Beam, Panorama};
pub(super) use self::panorama::{direction_at, pixel_uv};

/// How many blurs a panorama gets. [`roughness_of`] says what each is for.
const LEVELS: usize = 6;
/// What the sharpest level stands for. No surface is drawn smoother.
const MIRROR_ROUGHNESS: f32 = 0.045;
/// The width of the grid that the other levels are blurred from.
const BEAMS_ACROSS: usize = 512;

/// A panorama made ready to light a scene: its diffuse light, and a cube map blurred for each roughness.
#[derive(Debug)]
pub struct Sky {
    pub(crate) panorama: Arc<Image>,
    pub(crate) diffuse: Diffuse,
    /// Each level's six faces, in OpenGL's order.
    pub(crate) levels: Vec<Vec<Vec4>>,
}

impl Load for Sky {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        Arc::<Image>::load(path, sources).map(Self::new)
    }
}

impl Sky {
    /// In texels, of the sharpest level.
    pub(crate) const CUBE_SIDE: usize = 256;

    fn new(image: Arc<Image>) -> Self {
        let mipmaps = mipmaps(&image);
        let levels = levels(&mipmaps, BEAMS_ACROSS, |level| prefilter::cube_directions(Self::CUBE_SIDE >> level));
        Self { diffuse: Diffuse::of(beams(&mipmaps, 128)), levels, panorama: image }
    }

    /// A sky from a formula, which gives the linear light seen in each direction.
    pub fn from_fn(light: impl Fn(Vec3) -> Vec3) -> Self {
        const WIDTH: usize = 512;
        const HEIGHT: usize = 256;
        let pixel = |index| light(direction_at(pixel_uv(index, WIDTH, HEIGHT))).extend(1.0).to_array();
        let floats = (0..WIDTH * HEIGHT).flat_map(pixel).collect();
        Self::new(Arc::new(Image::new(WIDTH as u32, HEIGHT as u32, Pixels::Floats(floats))))
    }

    /// A grey room with a key, a fill and a rim light, all white.
    pub fn studio() -> &'static Arc<Self> {
        static STUDIO: LazyLock<Arc<Sky>> = LazyLock::new(|| Arc::new(Sky::from_fn(studio_light)));
        &STUDIO
    }
}

/// A panorama blurred for each roughness, along the directions that a level's texels have.
pub(super) fn prefiltered(image: &Image, directions_of: impl Fn(usize) -> Vec<Vec3>) -> Vec<Vec<Vec4>> {
    let beams_across = (image.height as usize).next_power_of_two().clamp(64, BEAMS_ACROSS);
    levels(&mipmaps(image), beams_across, directions_of)
}

fn levels(mipmaps: &[Panorama], beams_across: usize, directions_of: impl Fn(usize) -> Vec<Vec3>) -> Vec<Vec<Vec4>> {
    let beams = BeamTree::new(&beams(mipmaps, beams_across), beams_across);
    let level = |level: usize| match level {
        0 => prefilter::sharp(&mipmaps[0], &directions_of(level)),
        _ => prefilter::blurred(&beams, &directions_of(level), roughness_of(level)),
    };
    (0..LEVELS).map(level).collect()
}

/// The levels lie closer among low roughnesses, where a blur changes fastest. `common.glsl` has the inverse.
fn roughness_of(level: usize) -> f32 {
    let smoothest = MIRROR_ROUGHNESS.sqrt();
    (smoothest + (1.0 - smoothest) * level as f32 / (LEVELS - 1) as f32).powi(2)
}

fn beams(mipmaps: &[Panorama], width: usize) -> Vec<Beam> {
    mipmaps.iter().rfind(|it| it.width >= width).unwrap_or(&mipmaps[0]).beams(width)
}

/// Ever smaller copies of a panorama, from the smallest that is sharp enough for the cube map.
fn mipmaps(image: &Image) -> Vec<Panorama> {
    let mut mipmaps = vec![Panorama::of(image)];
    while let Some(last) = mipmaps.last()
        && last.width > 16
    {
        mipmaps.push(last.halved());
    }
    let first_needed = mipmaps.iter().rposition(|mipmap| mipmap.width >= Sky::CUBE_SIDE * 4).unwrap_or(0);
    mipmaps.drain(..first_needed);
    mipmaps
}

/// A rectangular studio lamp.
struct Softbox {
    towards: Vec3,
    /// At a distance of one.
    half_size: Vec2,
    power: f32,
}

impl Softbox {
    fn light(&self, direction: Vec3) -> f32 {
        let center = self.towards.normalize();
        let across = self.towards.cross(Vec3::Y).normalize();
        let up = across.cross(center);
        let from_center = vec2(direction.dot(across), direction.dot(up)).abs() / direction.dot(center).max(1e-3);
        self.power * ((self.half_size - from_center).min_element() / 0.04).clamp(0.0, 1.0)
    }
}

fn studio_light(direction: Vec3) -> Vec3 {
    const LAMPS: [Softbox; 3] = [
        Softbox { towards: vec3(-0.35, 0.65, 0.8), half_size: vec2(0.36, 0.26), power: 11.0 },
        Softbox { towards: vec3(1.0, 0.15, 0.2), half_size: vec2(0.14, 0.55), power: 3.5 },
        Softbox { towards: vec3(-0.5, 0.4, -1.0), half_size: vec2(0.5, 0.1), power: 9.0 },
    ];
    let room = 0.2 + 0.12 * (direction.y * 3.0).tanh();
    let lamps: f32 = LAMPS.iter().map(|lamp| lamp.light(direction)).sum();
    Vec3::splat(room + lamps)
}
