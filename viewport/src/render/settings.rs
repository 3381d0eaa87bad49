//! What a caller can choose about a picture.

use glam::Vec4;
use serde::{Deserialize, Serialize};

/// How a scene is pictured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// What shows where there is no object.
    pub backdrop: Backdrop,
    /// An editor's ground grid.
    pub grid: Option<Grid>,
    /// Whether the objects given to [`Scene::set_outlined`](crate::Scene::set_outlined) get their outlines.
    pub outlines: bool,
    /// Whether lights may cast shadows.
    pub shadows: bool,
    /// Whether each pixel takes four samples.
    pub antialiasing: bool,
    /// When off, a mesh that covers only a few pixels is drawn with fewer triangles.
    pub full_detail: bool,
    /// Which property of the surfaces is shown.
    pub mode: ViewMode,
    /// Whether an even light takes the place of the scene's lights, shadows, sky and exposure.
    pub work_light: bool,
    /// Whether lines mark silhouettes, creases and the boundaries between objects. With them, a flat view that faces
    /// the grid shows it over the objects.
    pub edges: bool,
    /// Whether the cuts, triggers and undrawn faces of a level that is being edited are shown.
    pub editing_aids: bool,
    /// Whether the level's bloom, ambient occlusion, fog and colour grading are shown.
    pub effects: bool,
    /// When off, the other effects are shown without this one, which costs the most.
    pub ambient_occlusion: bool,
    /// Whether the picture is of radiance, for [`RenderTarget::to_radiance`](crate::RenderTarget::to_radiance). It then
    /// has no exposure, effects, tone mapping, editing aids or other view modes.
    pub linear: bool,
    /// Whether the picture is a face of a probe. Only the renderer sets this.
    pub is_probe_capture: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            backdrop: Backdrop::Sky,
            grid: None,
            outlines: false,
            shadows: true,
            antialiasing: true,
            full_detail: true,
            mode: ViewMode::Lit,
            work_light: false,
            edges: false,
            editing_aids: true,
            effects: true,
            ambient_occlusion: true,
            linear: false,
            is_probe_capture: false,
        }
    }
}

impl Settings {
    /// Whether surfaces are shown under the scene's own lights.
    pub(crate) fn shows_light(&self) -> bool {
        self.mode == ViewMode::Lit && !self.work_light
    }

    /// Without what a picture of radiance cannot show, if it is one.
    pub(super) fn without_conflicts(&self) -> Self {
        if !self.linear {
            return *self;
        }
        Self { grid: None, outlines: false, mode: ViewMode::Lit, work_light: false, edges: false, ..*self }
    }
}

/// Which property of the surfaces a picture shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ViewMode {
    /// Materials under the scene's lights, as in a game.
    #[default]
    Lit,
    /// Base colours alone.
    Unlit,
    /// The edges of triangles, over dark faces.
    Wireframe,
    /// Normals in world space, with normal maps applied.
    Normals,
    /// Black for smooth, and white for rough.
    Roughness,
    /// A chequered pattern laid out by the first UV set.
    UvChecker,
}

/// How much views give up to stay quick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Quality {
    /// High on a graphics card. In software, medium, or low for a heavy scene.
    #[default]
    Automatic,
    /// No shadows, ambient occlusion or antialiasing, coarser meshes far away, and half the resolution while things move.
    Low,
    /// While things move: no antialiasing or ambient occlusion, and a resolution that the renderer keeps up with.
    Medium,
    /// Everything, always.
    High,
}

/// What shows where there is no object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backdrop {
    /// The background that the scene's environment asks for.
    Sky,
    /// One colour: sRGB, with premultiplied alpha.
    Color(Vec4),
}

/// Lines on the plane through the origin that faces along one world axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// Metres between the finest lines.
    pub spacing: f32,
    /// The plane's normal: 0, 1 or 2 for X, Y or Z.
    pub axis: usize,
}
