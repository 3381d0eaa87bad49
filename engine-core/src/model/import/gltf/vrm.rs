//! The table of a humanoid's bones that a VRM avatar or a VRM animation has.

use serde_json::Value;

use super::json;
use crate::model::rig::Bone;

/// Each bone with its node. An entry that names no such bone or node is passed over.
pub fn bones(root: &json::Root) -> Vec<(Bone, usize)> {
    let extensions = &root.extensions;
    let entry = |name: &str, given: &Value, is_version_1| {
        let node = usize::try_from(given["node"].as_u64()?).ok().filter(|node| *node < root.nodes.len())?;
        Some((Bone::from_vrm(name, is_version_1)?, node))
    };
    let mut bones = Vec::new();
    for extension in [&extensions.vrm_1, &extensions.vrm_animation] {
        let table = extension["humanoid"]["humanBones"].as_object().into_iter().flatten();
        bones.extend(table.filter_map(|(name, given)| entry(name, given, true)));
    }
    let list = extensions.vrm_0["humanoid"]["humanBones"].as_array().into_iter().flatten();
    bones.extend(list.filter_map(|given| entry(given["bone"].as_str()?, given, false)));
    bones
}
