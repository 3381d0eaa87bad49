//! The cameras that an asset holds, and how a name picks one.

use engine_core::assets::Assets;
use engine_core::document::{Document, RecordId};
use engine_core::level::{Camera, Hierarchy, Mesh};
use engine_core::model::Model;
use glam::{Affine3A, Vec2};
use rustc_hash::FxHashMap;

use crate::CameraView;

const MAX_LISTED: usize = 12;

/// A camera of a level, of a prefab in it, or of a model.
#[derive(Clone, Debug)]
pub struct NamedCamera {
    /// The names of the entities above it and then its own, with slashes between.
    pub path: String,
    /// `None` for a node of a model.
    id: Option<RecordId>,
    lens: Camera,
    world_from_camera: Affine3A,
}

impl NamedCamera {
    /// What it sees in a square picture.
    pub fn view(&self) -> CameraView {
        CameraView::through(self.lens, &self.world_from_camera, Vec2::ONE)
    }

    fn ends_in(&self, name: &str) -> bool {
        self.path.strip_suffix(name).is_some_and(|above| above.is_empty() || above.ends_with('/'))
    }

    fn lies_within(&self, name: &str) -> bool {
        format!("/{}", self.path).contains(&format!("/{name}/"))
    }
}

pub fn of_model(model: &Model) -> Vec<NamedCamera> {
    let placed = model.model_from_nodes(&model.rest_pose());
    let mut cameras = Vec::new();
    for &index in &model.scene_nodes {
        let node = &model.nodes[index];
        if let Some(lens) = node.camera {
            cameras.push(NamedCamera { path: node.name.clone(), id: None, lens, world_from_camera: placed[index] });
        }
    }
    cameras
}

/// `assets` holds the level's models.
pub fn of_level(level: &Document, hierarchy: &Hierarchy, assets: &Assets) -> Vec<NamedCamera> {
    let mut in_models: FxHashMap<_, _> = assets.held::<Model>().map(|(id, model)| (id, of_model(&model))).collect();
    in_models.retain(|_, cameras| !cameras.is_empty());
    let mut cameras = Vec::new();
    for (id, lens) in level.all::<Camera>() {
        let world_from_camera = hierarchy.world_from_local(id);
        cameras.push(NamedCamera { path: path_of(level, hierarchy, id), id: Some(id), lens, world_from_camera });
    }
    if !in_models.is_empty() {
        for (id, mesh) in level.all::<Mesh>().filter(|(_, mesh)| mesh.model.part.is_none()) {
            for camera in in_models.get(&mesh.model.id).into_iter().flatten() {
                let path = format!("{}/{}", path_of(level, hierarchy, id), camera.path);
                let world_from_camera = hierarchy.world_from_local(id) * camera.world_from_camera;
                cameras.push(NamedCamera { path, world_from_camera, ..*camera });
            }
        }
    }
    cameras.sort_by(|a, b| a.path.cmp(&b.path).then(a.id.cmp(&b.id)));
    cameras
}

fn path_of(level: &Document, hierarchy: &Hierarchy, id: RecordId) -> String {
    let mut names: Vec<&str> = hierarchy.lineage(id).filter_map(|id| Some(level.record(id)?.name())).collect();
    names.reverse();
    names.join("/")
}

/// The one camera that `name` means, or else why there is none.
pub fn find<'a>(cameras: &'a [NamedCamera], name: &str) -> Result<&'a NamedCamera, String> {
    // From the closest way to name one, to the loosest.
    let ways: [&dyn Fn(&NamedCamera) -> bool; 5] = [
        &|camera| camera.id.is_some_and(|id| id.to_string() == name),
        &|camera| camera.path == name,
        &|camera| camera.id.is_some() && camera.ends_in(name),
        &|camera| camera.ends_in(name),
        &|camera| camera.lies_within(name),
    ];
    for is_meant in ways {
        let meant: Vec<_> = cameras.iter().filter(|camera| is_meant(camera)).collect();
        match meant[..] {
            [] => {}
            [only] => return Ok(only),
            _ => return Err(format!("\"{name}\" fits {} cameras; name one of {}", meant.len(), listed(&meant))),
        }
    }
    if cameras.is_empty() {
        return Err(format!("it has no camera named \"{name}\", nor any other"));
    }
    Err(format!("it has no camera named \"{name}\"; it has {}", listed(&Vec::from_iter(cameras))))
}

/// By their paths, or by their ids where those are the same.
fn listed(cameras: &[&NamedCamera]) -> String {
    let mut names = Vec::new();
    for camera in cameras.iter().take(MAX_LISTED) {
        let is_doubled = cameras.iter().filter(|other| other.path == camera.path).count() > 1;
        match camera.id {
            Some(id) if is_doubled => names.push(format!("{id} ({})", camera.path)),
            _ => names.push(format!("\"{}\"", camera.path)),
        }
    }
    if cameras.len() > MAX_LISTED {
        names.push(format!("and {} more", cameras.len() - MAX_LISTED));
    }
    names.join(", ")
}
