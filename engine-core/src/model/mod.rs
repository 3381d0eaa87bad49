//! Models: what a glTF, OBJ or FBX file holds, decoded and posed at rest.

mod camera;
mod clip;
mod deform;
mod figure;
mod import;
mod light;
pub mod link;
mod pose;
mod shapes;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

pub use camera::{Camera, Projection};
#[doc(hidden)]
pub use clip::{Channel, Interpolation, Property};
pub use clip::{Clip, ClipCut};
pub use deform::{Deform, Deformation};
pub use figure::{Facing, Figure, Part};
use glam::{Affine3A, Quat, Vec3};
#[doc(hidden)]
pub use import::LUMENS_PER_WATT;
pub use import::split_glb;
pub use light::{Light, LightKind};
pub use pose::Pose;
pub use shapes::Shape;

use self::deform::{Primitive, Skin};
use crate::assets::{AssetRef, Load, Sources};
pub use crate::geometry::{Geometry, Topology};
pub use crate::material::Extras;
use crate::material::Surface;
use crate::text::UniqueNames;
use crate::{Diagnostic, Reflect};

/// A node of the model, by name.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Joint(pub String);

/// A model's import settings, kept in its handle.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct ModelSettings {
    /// Multiplies the size. An OBJ file in centimetres needs 0.01.
    #[reflect(range = 0.000001.., step = 0.01)]
    pub scale: f32,
    /// For a file that lies on its back because its Z axis is up, and does not say so.
    #[reflect(label = "Z is up")]
    pub z_is_up: bool,
    /// For an FBX or OBJ file whose vertex colours are not sRGB, and so look too dark.
    #[reflect(label = "Linear colours")]
    pub linear_vertex_colors: bool,
    /// Trims clips, or splits them into parts.
    pub cuts: Vec<ClipCut>,
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self { scale: 1.0, z_is_up: false, linear_vertex_colors: false, cuts: Vec::new() }
    }
}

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
    /// The other files that it reads, found or not, by the names it knows them by.
    pub files: BTreeMap<String, PathBuf>,
    /// What the import settings do. Figures and poses have it applied; nodes do not.
    pub model_from_file: Affine3A,
    /// The stops that its nodes' lights are meant to be seen at. The lights of its figures have that applied.
    pub exposure: f32,
    /// Its maker's credit.
    pub copyright: String,
    /// Those of its scene.
    pub extras: Extras,
    skins: Vec<Skin>,
    /// Every node, parents first.
    pub(crate) node_order: Vec<usize>,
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
    /// Its mesh is not drawn, and its light is off.
    pub is_hidden: bool,
    /// Its own, and those of its mesh, light and camera.
    pub extras: Extras,
    skin: Option<usize>,
    #[doc(hidden)]
    pub weights: Vec<f32>,
    instances: Vec<Affine3A>,
}

#[derive(Debug)]
pub struct Mesh {
    pub name: String,
    pub figure: Arc<Figure>,
    #[doc(hidden)]
    pub primitives: Vec<Primitive>,
    /// Empty if its morph targets have none.
    pub morph_names: Vec<String>,
    /// One for each morph target.
    weights: Vec<f32>,
}

/// A mesh as one node shows it.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct MeshUse<'a> {
    pub mesh: &'a Mesh,
    pub weights: &'a [f32],
    pub instances: &'a [Affine3A],
}

impl Mesh {
    fn new(name: String, primitives: Vec<Primitive>, mut weights: Vec<f32>) -> Self {
        weights.resize(primitives.iter().map(|it| it.deformation.morphs.len()).max().unwrap_or(0), 0.0);
        Self { name, figure: Arc::default(), primitives, morph_names: Vec::new(), weights }
    }
}

impl Model {
    /// Loads everything but the images, and finds files only where the model itself says.
    pub fn load_untextured(path: &Path) -> Result<Self, Diagnostic> {
        Self::load(path, &Sources::default())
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

    #[doc(hidden)]
    pub fn mesh_of_node<'a>(&'a self, node: &'a Node) -> Option<MeshUse<'a>> {
        Some(MeshUse { mesh: &self.meshes[node.mesh?], weights: &node.weights, instances: &node.instances })
    }

    /// What `mesh/NAME` or `node/NAME` names.
    #[doc(hidden)]
    pub fn mesh_use(&self, reference: &AssetRef) -> Option<MeshUse<'_>> {
        match reference.split_part()? {
            ("mesh", name) => {
                let mesh = self.meshes.iter().find(|mesh| mesh.name == name)?;
                Some(MeshUse { mesh, weights: &mesh.weights, instances: &[] })
            }
            ("node", name) => self.mesh_of_node(self.nodes.iter().find(|node| node.name == name)?),
            _ => None,
        }
    }

    /// The material that `material/NAME` names.
    pub fn surface(&self, reference: &AssetRef) -> Option<&Arc<Surface>> {
        let ("material", name) = reference.split_part()? else { return None };
        self.materials.iter().find(|surface| surface.name == name)
    }

    /// The clip that `clip/NAME` names.
    pub fn clip(&self, reference: &AssetRef) -> Option<&Clip> {
        let ("clip", name) = reference.split_part()? else { return None };
        self.clips.iter().find(|clip| clip.name == name)
    }

    /// The kind and name of everything in it that can be referred to.
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let meshes = self.meshes.iter().map(|mesh| ("mesh", mesh.name.as_str()));
        let nodes = self.nodes.iter().filter(|node| node.figure.is_some()).map(|node| ("node", node.name.as_str()));
        let materials = self.materials.iter().map(|surface| ("material", surface.name.as_str()));
        meshes.chain(nodes).chain(materials).chain(self.clips.iter().map(|clip| ("clip", clip.name.as_str())))
    }
}

impl ModelSettings {
    /// What these settings do to the file's positions.
    pub fn model_from_file(&self) -> Affine3A {
        let upright =
            if self.z_is_up { glam::Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y) } else { glam::Mat3::IDENTITY };
        Affine3A::from_mat3(upright * self.scale.max(1e-6))
    }
}

/// For primitives that name no material.
fn plain_surface() -> Arc<Surface> {
    static PLAIN: LazyLock<Arc<Surface>> =
        LazyLock::new(|| Arc::new(Surface { name: "Default".into(), ..Surface::default() }));
    PLAIN.clone()
}

/// Gives the nameless a name, and repeats a number.
fn unique_names<'a>(given: impl Iterator<Item = Option<&'a str>>, noun: &str) -> Vec<String> {
    let mut names = UniqueNames::default();
    given.map(|name| names.next(name.unwrap_or_default(), noun)).collect()
}
