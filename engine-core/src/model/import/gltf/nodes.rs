//! The node tree, with its lights and cameras.

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::data::Data;
use super::json::{self, item};
use super::physics;
use crate::geometry::decompose;
use crate::model::{Camera, Collider, Extras, Light, LightKind, Node, Projection, unique_names};

pub fn read(data: &Data) -> Result<Vec<Node>, String> {
    let root = data.root;
    let names = unique_names(root.nodes.iter().map(|node| node.name.as_deref()), "Node");
    let nodes = root.nodes.iter().zip(names).map(|(given, name)| node(data, given, name));
    let mut nodes = nodes.collect::<Result<Vec<_>, _>>()?;
    for (parent, given) in root.nodes.iter().enumerate() {
        for &child in &given.children {
            if item(&nodes, child, "node")?.parent.is_some_and(|other| other != parent) {
                return Err(format!("node {child} has two parents"));
            }
            nodes[child].parent = Some(parent);
        }
    }
    Ok(nodes)
}

fn node(data: &Data, given: &json::Node, name: String) -> Result<Node, String> {
    let root = data.root;
    let (scale, rotation, translation) = match given.matrix {
        Some(matrix) => decompose(&Affine3A::from_mat4(matrix), Vec3::ONE),
        None => (given.scale.unwrap_or(Vec3::ONE), normalized(given.rotation), given.translation),
    };
    let is_hidden = given.extensions.visibility.visible == Some(false);
    // Exporters scale a hidden node to nothing, for engines that do not read the extension.
    let scale = if is_hidden && scale == Vec3::ZERO { Vec3::ONE } else { scale };
    let mesh = match given.mesh {
        Some(index) => Some(item(&root.meshes, index, "mesh")?),
        None => None,
    };
    if let Some(index) = given.skin {
        item(&root.skins, index, "skin")?;
    }
    let lights = &root.extensions.punctual.lights;
    let own_light = given.extensions.punctual.as_ref().and_then(|used| lights.get(used.light));
    let own_camera = given.camera.and_then(|index| root.cameras.get(index));
    // Where two have the same property, the later one counts.
    let all_extras = [
        mesh.map(|mesh| &mesh.extras),
        own_light.map(|light| &light.extras),
        own_camera.map(|camera| &camera.extras),
        Some(&given.extras),
    ];
    let mut extras: Extras = all_extras.into_iter().flatten().flat_map(json::extras).collect();
    extras.shift_remove("targetNames");
    extras.shift_remove(Light::GLTF_EXTRAS);
    extras.shift_remove(Collider::GLTF_EXTRAS);
    Ok(Node {
        name,
        given_name: given.name.clone().unwrap_or_default(),
        parent: None,
        translation,
        rotation,
        scale,
        mesh: given.mesh,
        figure: None,
        skin: given.skin,
        weights: given.weights.clone(),
        instances: instances(data, given)?,
        light: own_light.map(light),
        camera: own_camera.and_then(camera),
        is_hidden,
        extras,
        physics: physics::read(root, given),
    })
}

fn instances(data: &Data, node: &json::Node) -> Result<Vec<Affine3A>, String> {
    let Some(instancing) = &node.extensions.instancing else { return Ok(Vec::new()) };
    let accessor = |name: &str| instancing.attributes.get(name).copied();
    let translations: Vec<Vec3> = data.elements(accessor("TRANSLATION"))?;
    let rotations: Vec<Vec4> = data.elements(accessor("ROTATION"))?;
    let scales: Vec<Vec3> = data.elements(accessor("SCALE"))?;
    let instance = |index| {
        Affine3A::from_scale_rotation_translation(
            scales.get(index).copied().unwrap_or(Vec3::ONE),
            rotations.get(index).map_or(Quat::IDENTITY, |given| normalized(Quat::from_vec4(*given))),
            translations.get(index).copied().unwrap_or_default(),
        )
    };
    let count = translations.len().max(rotations.len()).max(scales.len());
    Ok((0..count).map(instance).collect())
}

fn normalized(rotation: Quat) -> Quat {
    Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// `starts` and all below them, parents first, each once.
pub fn descend(root: &json::Root, starts: &[usize]) -> Result<Vec<usize>, String> {
    let mut order = Vec::new();
    let mut is_seen = vec![false; root.nodes.len()];
    let mut stack: Vec<usize> = starts.iter().rev().copied().collect();
    while let Some(index) = stack.pop() {
        let node = item(&root.nodes, index, "node")?;
        if !is_seen[index] {
            is_seen[index] = true;
            order.push(index);
            stack.extend(node.children.iter().rev());
        }
    }
    Ok(order)
}

/// A range that is not given is left at zero, for [`crate::model::Model`] to fill in.
fn light(given: &json::Light) -> Light {
    let intensity = given.intensity.unwrap_or(1.0);
    let range = given.range.unwrap_or(0.0);
    let kind = match given.r#type.as_str() {
        "directional" => LightKind::Sun,
        "spot" => LightKind::Spot {
            range,
            inner_angle: given.spot.inner_cone_angle.to_degrees(),
            outer_angle: given.spot.outer_cone_angle.map_or(45.0, f32::to_degrees),
        },
        _ => LightKind::Point { range },
    };
    // glTF has none of these, so an export puts them in the extras.
    let own = &given.extras[Light::GLTF_EXTRAS];
    let shadows = own["shadows"].as_bool().unwrap_or(true);
    let size = own["size"].as_f64().map(|size| size as f32).filter(|size| (0.0..f32::MAX).contains(size));
    let hidden = own["hidden"] == true;
    Light { kind, color: given.color.unwrap_or(Vec3::ONE), intensity, shadows, size, hidden, ..Light::default() }
}

fn camera(given: &json::Camera) -> Option<Camera> {
    let (lens, projection) = match (&given.perspective, &given.orthographic) {
        (Some(lens), _) => (lens, Projection::Perspective { field_of_view: lens.yfov.to_degrees() }),
        (_, Some(lens)) => (lens, Projection::Orthographic { height: lens.ymag * 2.0 }),
        _ => return None,
    };
    Some(Camera { projection, near: lens.znear, far: lens.zfar.unwrap_or(Camera::default().far) })
}
