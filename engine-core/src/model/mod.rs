//! Models: what a glTF file holds, decoded and posed at rest.

mod geometry;
mod gltf;
pub mod link;
mod shapes;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use geometry::{Geometry, Topology};
use glam::{Affine3A, Quat, Vec3};
pub use gltf::split_glb;
pub use shapes::Shape;

use crate::assets::{AssetRef, Load};
use crate::image::ImageCache;
use crate::level::{Camera, Light};
use crate::material::Surface;
use crate::{Bounds, Diagnostic};

#[derive(Debug, Default)]
pub struct Model {
    /// The default scene, whole.
    pub scene: Arc<Figure>,
    /// In file order. Names are made unique within each list, as references go by name.
    pub nodes: Vec<Node>,
    /// The default scene's nodes, parents first.
    pub scene_nodes: Vec<usize>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Arc<Surface>>,
    /// How many nodes are joints of some skin.
    pub joints: usize,
    pub clips: Vec<Clip>,
    /// The other files that it reads, found or not.
    pub files: Vec<PathBuf>,
    /// Faults that did not stop it from loading, such as a missing texture.
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Default)]
pub struct Node {
    pub name: String,
    /// The name in the file, which may be empty or shared.
    pub given_name: String,
    pub parent: Option<usize>,
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    pub mesh: Option<usize>,
    /// What it draws, if that is more than its mesh alone: instances, or morph weights of its own.
    pub figure: Option<Arc<Figure>>,
    pub light: Option<Light>,
    pub camera: Option<Camera>,
}

#[derive(Debug)]
pub struct Mesh {
    pub name: String,
    pub figure: Arc<Figure>,
}

#[derive(Debug)]
pub struct Clip {
    pub name: Option<String>,
    pub duration: f32,
}

/// Something that an entity can show: a whole model, one of its meshes, or a built-in shape.
#[derive(Debug, Default)]
pub struct Figure {
    pub parts: Vec<Part>,
    /// The material of each distinct primitive. An entity can replace any of them.
    pub slots: Vec<Arc<Surface>>,
    pub lights: Vec<(Affine3A, Light)>,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub geometry: Arc<Geometry>,
    pub figure_from_part: Affine3A,
    pub slot: usize,
}

impl Figure {
    pub fn single(geometry: Geometry, surface: Surface) -> Self {
        let part = Part { geometry: Arc::new(geometry), figure_from_part: Affine3A::IDENTITY, slot: 0 };
        Self { parts: vec![part], slots: vec![Arc::new(surface)], lights: Vec::new() }
    }

    pub fn triangles(&self) -> usize {
        self.parts.iter().map(|part| part.geometry.triangles()).sum()
    }

    /// The tightest box around the vertices in use.
    pub fn exact_bounds(&self, world_from_figure: &Affine3A) -> Bounds {
        let bounds_of = |part: &Part| {
            let world_from_part = *world_from_figure * part.figure_from_part;
            part.geometry
                .used_positions()
                .map(|position| world_from_part.transform_point3(position))
                .collect::<Bounds>()
        };
        self.parts.iter().map(bounds_of).collect()
    }
}

impl Model {
    /// Loads everything but the images.
    pub fn load_untextured(path: &Path) -> Result<Self, Diagnostic> {
        gltf::load(path, None)
    }

    /// The figure that a reference to this model names: the scene, `mesh/NAME` or `node/NAME`.
    pub fn figure(&self, reference: &AssetRef) -> Option<&Arc<Figure>> {
        match reference.split_part() {
            None => Some(&self.scene),
            Some(("mesh", name)) => self.meshes.iter().find(|mesh| mesh.name == name).map(|mesh| &mesh.figure),
            Some(("node", name)) => {
                let node = self.nodes.iter().find(|node| node.name == name)?;
                node.figure.as_ref().or_else(|| Some(&self.meshes[node.mesh?].figure))
            }
            Some(_) => None,
        }
    }

    /// The material that `material/NAME` names.
    pub fn surface(&self, reference: &AssetRef) -> Option<&Arc<Surface>> {
        let ("material", name) = reference.split_part()? else { return None };
        self.materials.iter().find(|surface| surface.name == name)
    }
}

impl Load for Model {
    fn load(path: &Path, images: &ImageCache) -> Result<Self, Diagnostic> {
        gltf::load(path, Some(images))
    }
}
