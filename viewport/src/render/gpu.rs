//! What every pass draws with.

use super::resources::Resources;
use super::shaders::Programs;
use crate::gl::{Buffer, ErrorLog, Gl, GlError, Mesh};

/// Work counted since the renderer was made, and what it holds now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    /// How often a scene was drawn. Drawing only its outlines again does not count.
    pub pictures: usize,
    /// Batches and emitters drawn, for shadows, outlines and picks too.
    pub draw_calls: usize,
    /// The parts of objects in all those batches.
    pub instances: usize,
    /// Copies of the picture that were made for glass to refract.
    pub glass_copies: usize,
    /// The pictures that were drawn to capture probes.
    pub probe_faces: usize,
    /// Particles drawn.
    pub particles: usize,
    /// Meshes on the GPU now.
    pub meshes: usize,
    /// Images on the GPU now.
    pub textures: usize,
    /// The lights that the last picture lacks, because too many overlap there.
    pub lights_left_out: usize,
    /// Shadow maps drawn: one for the sun or a spot light, and up to six for a point light.
    pub shadow_faces: usize,
    /// The memory that the shadow maps of point and spot lights take now.
    pub shadow_bytes: usize,
}

/// The context, and the objects in it that all views share.
pub struct Gpu {
    pub gl: Gl,
    pub programs: Programs,
    pub resources: Resources,
    /// Filled anew for each list of batches.
    pub instances: Buffer,
    /// Has no vertices: shaders place its corners.
    pub quad: Mesh,
    pub stats: Stats,
    pub errors: ErrorLog,
}

impl Gpu {
    pub fn new(gl: Gl, is_anisotropic: bool) -> Result<Self, GlError> {
        Ok(Self {
            programs: Programs::new(&gl),
            resources: Resources::new(&gl, is_anisotropic),
            instances: Buffer::new(&gl)?,
            quad: Mesh::empty(&gl)?,
            stats: Stats::default(),
            errors: ErrorLog::default(),
            gl,
        })
    }
}
