//! Models: what a glTF, OBJ, FBX or BVH file holds, decoded and posed at rest.

mod built;
mod camera;
mod choices;
mod clip;
mod collision;
mod deform;
mod figure;
mod import;
mod light;
#[doc(hidden)]
pub mod link;
mod material_links;
mod pose;
mod repose;
pub mod retarget;
pub mod rig;
mod shapes;
mod skeleton;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

#[doc(hidden)]
pub use built::BuiltModel;
pub use camera::{Camera, Projection};
pub use choices::{HiddenMeshes, MaterialVariant, PartMask};
pub use clip::{AdditiveBase, Clip, ClipCut, ClipEdit, ClipName, RootMotionEdit};
#[doc(hidden)]
pub use clip::{Channel, Interpolation, Property, packed};
pub use collision::{BoxSize, CapsuleSize, Collider, ColliderMotion, ColliderShape, CollisionLayer, SphereSize};
#[doc(hidden)]
pub use collision::{CollisionMesh, MeshShape, ModelCollision, NodePhysics, NodeShape, PlacedMesh, ShapeSource};
pub use deform::{Deform, Deformation};
pub use figure::{Facing, Figure, Part};
use glam::{Affine3A, Mat3, Quat, Vec3};
pub use import::{BvhFirstFrame, BvhSettings, BvhUnits, BvhUp};
#[doc(hidden)]
pub use import::{LUMENS_PER_WATT, split_glb};
pub use light::{Light, LightKind};
pub use material_links::{MaterialLink, MaterialSlot};
pub use pose::Pose;
pub use shapes::Shape;
pub use skeleton::SkeletonJoint;

use self::deform::{Primitive, Skin};
use self::rig::{Bone, RigSettings};
use crate::assets::{AssetRef, Load, Sources};
pub use crate::geometry::{Geometry, Lod, Topology};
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
    /// Meshes named like UCX_Door, Door-col or Door-colonly are what it collides as. Only those with -col are drawn.
    #[reflect(label = "Collision by name")]
    pub collision_names: bool,
    /// Every placement has this, unless it has a collider of its own.
    pub collider: Option<Collider>,
    /// What a BVH file does not say of itself.
    #[reflect(label = "BVH")]
    pub bvh: BvhSettings,
    /// Trims clips, or splits them into parts.
    pub cuts: Vec<ClipCut>,
    /// Mirrors clips, closes their loops, changes their root motion or makes them additive. They follow the cuts.
    pub clip_edits: Vec<ClipEdit>,
    /// Corrects how its skeleton is recognised, for clips that come from other rigs or go to them.
    pub rig: RigSettings,
    /// The material files that are used in place of its own materials.
    #[reflect(hidden)]
    pub materials: Vec<MaterialLink>,
}

crate::reflect::defaults!(ModelSettings {
    scale: 1.0;
    z_is_up, linear_vertex_colors, collision_names, collider, bvh, cuts, clip_edits, rig, materials
});

/// A loaded glTF, OBJ, FBX or BVH file: a tree of nodes, with meshes, materials, skins and clips.
///
/// Its lists are in file order. Names are made unique within each list, as references go by name.
#[derive(Debug, Default)]
pub struct Model {
    /// The whole default scene at rest, ready to draw.
    pub scene: Arc<Figure>,
    /// Every node of the file, whether or not it is in the default scene.
    pub nodes: Vec<Node>,
    /// The default scene's nodes, as indices into `nodes`, parents first.
    pub scene_nodes: Vec<usize>,
    /// The meshes, which several nodes may share.
    pub meshes: Vec<Mesh>,
    /// The materials, with their textures. Where the import settings name a file for one, this holds the file's look.
    pub materials: Vec<Arc<Surface>>,
    /// One for each of `materials`, and one more if some faces have no material.
    pub material_slots: Vec<MaterialSlot>,
    /// The names of its material variants. [`Self::variant_figure`] shows one.
    pub variants: Vec<String>,
    /// How many nodes are joints: of some skin, or of a skeleton that has no mesh.
    pub joints: usize,
    /// The animations, with the cuts and edits of the import settings applied.
    pub clips: Vec<Clip>,
    /// The other files that it reads, found or not, by the names that the model's file gives them.
    pub files: BTreeMap<String, PathBuf>,
    /// The scale and rotation of the import settings. Figures and poses have it applied; nodes do not.
    pub model_from_file: Affine3A,
    /// The exposure, in stops, that its nodes' lights are meant to be seen at. Its figures' lights have it applied.
    pub exposure: f32,
    /// How a BVH file was read, with a guess in the place of each `Auto`. `None` for other formats.
    pub bvh: Option<BvhSettings>,
    /// The credit that the file gives its maker. It may be empty.
    pub copyright: String,
    /// The custom properties of its default scene.
    pub extras: Extras,
    /// That of the import settings.
    pub collider: Option<Collider>,
    /// The meshes that are named for collision, if the import settings honour such names.
    #[doc(hidden)]
    pub collision_meshes: Vec<CollisionMesh>,
    /// Those of the import settings. [`rig::Rig::of`] goes by them.
    pub rig_settings: RigSettings,
    /// The nodes that the file itself gives for a humanoid's bones, as a VRM does.
    declared_bones: Vec<(Bone, usize)>,
    /// A built model says so itself, as it has no import settings.
    has_collision_names: bool,
    skins: Vec<Skin>,
    /// For each of `materials`, a hash of the textures that it names, or 0. It needs no image to be decoded.
    texture_marks: Vec<u64>,
    /// Every node, parents first.
    #[doc(hidden)]
    pub node_order: Vec<usize>,
    /// Faults that did not stop it from loading, such as a missing texture.
    pub warnings: Vec<Diagnostic>,
    /// Those of the warnings that are about a missing or damaged file or image.
    #[doc(hidden)]
    pub unread: Vec<Diagnostic>,
}

/// A node of a model's tree: a transform that may carry a mesh, a light or a camera, or be a joint.
#[derive(Debug, Default)]
pub struct Node {
    /// Unique within its model.
    pub name: String,
    /// The name in the file, which may be empty or shared.
    pub given_name: String,
    /// An index into [`Model::nodes`]. `None` for a root.
    pub parent: Option<usize>,
    /// Its position at rest, relative to its parent.
    pub translation: Vec3,
    /// Its rotation at rest, relative to its parent.
    pub rotation: Quat,
    /// Its scale at rest, relative to its parent.
    pub scale: Vec3,
    /// An index into [`Model::meshes`].
    pub mesh: Option<usize>,
    /// What it draws, if that is more than its mesh alone: instances, or morph weights of its own.
    pub figure: Option<Arc<Figure>>,
    /// Its light, as bright as the file says. See [`Model::exposed_light`].
    pub light: Option<Light>,
    /// Its camera, which looks along its −Z axis.
    pub camera: Option<Camera>,
    /// Its mesh is not drawn, and its light is off.
    pub is_hidden: bool,
    /// Its custom properties, with those of its mesh, light and camera.
    pub extras: Extras,
    /// What a glTF file's physics extensions say of it.
    #[doc(hidden)]
    pub physics: Option<Box<NodePhysics>>,
    /// An index into the model's skins.
    skin: Option<usize>,
    /// Its weight at rest for each morph target of its mesh.
    #[doc(hidden)]
    pub weights: Vec<f32>,
    /// Where copies of its mesh are drawn, relative to it. If empty, the mesh is drawn once.
    instances: Vec<Affine3A>,
}

/// A mesh of a model: one or more primitives, each a geometry with a material.
#[derive(Debug)]
pub struct Mesh {
    /// Unique within its model.
    pub name: String,
    /// The mesh alone, at the origin and unskinned, ready to draw.
    pub figure: Arc<Figure>,
    /// As the file has them, before morphing and skinning.
    #[doc(hidden)]
    pub primitives: Vec<Primitive>,
    /// The name of each morph target. Empty if they have no names.
    pub morph_names: Vec<String>,
    /// The default weight of each morph target.
    #[doc(hidden)]
    pub weights: Vec<f32>,
}

/// A mesh as one node shows it.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct MeshUse<'a> {
    pub mesh: &'a Mesh,
    /// One for each morph target.
    pub weights: &'a [f32],
    /// Where its copies are, relative to the node. If empty, it is drawn once.
    pub instances: &'a [Affine3A],
}

impl Mesh {
    fn new(name: String, primitives: Vec<Primitive>, mut weights: Vec<f32>) -> Self {
        let morph_targets = primitives.iter().map(|primitive| primitive.deformation.morphs.len()).max().unwrap_or(0);
        weights.resize(morph_targets, 0.0);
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

    /// `None` if the node has no mesh.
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
        let clips = self.clips.iter().map(|clip| ("clip", clip.name.as_str()));
        meshes.chain(nodes).chain(materials).chain(clips)
    }
}

impl ModelSettings {
    /// What a model gets when it comes into a project. The defaults are those of handles that were saved earlier.
    #[doc(hidden)]
    pub fn for_new_model() -> Self {
        Self { collision_names: true, ..Self::default() }
    }

    /// What these settings do to the file's positions.
    pub fn model_from_file(&self) -> Affine3A {
        let upright = if self.z_is_up { Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y) } else { Mat3::IDENTITY };
        Affine3A::from_mat3(upright * self.scale.max(1e-6))
    }
}

/// The material of primitives that name none.
fn plain_surface() -> Arc<Surface> {
    static PLAIN: LazyLock<Arc<Surface>> =
        LazyLock::new(|| Arc::new(Surface { name: "Default".into(), ..Surface::default() }));
    PLAIN.clone()
}

/// Makes names unique: a missing one becomes `noun`, and a repeated one gets a number.
fn unique_names<'a>(given: impl Iterator<Item = Option<&'a str>>, noun: &str) -> Vec<String> {
    let mut names = UniqueNames::default();
    given.map(|name| names.next(name.unwrap_or_default(), noun)).collect()
}
