//! The node tree of an FBX or OBJ file, with its lights, cameras and custom properties.

use std::f32::consts::PI;

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::meshes::Meshes;
use super::{Source, finite_or, name_of, node_index, number, rotation, vector};
use crate::model::{Camera, Extras, Light, LightKind, Node, Projection};
use crate::text::UniqueNames;

/// Properties that programs mark as the user's own, though they write them for themselves.
const BOOKKEEPING: [&str; 5] = ["MaxHandle", "currentUVSet", "filmboxTypeID", "lockInfluenceWeights", "liw"];

pub fn read(source: &Source, meshes: &mut Meshes) -> Vec<Node> {
    let mut names = UniqueNames::default();
    let hidden = hidden_nodes(source);
    let node = |given: &ufbx::Node| Node {
        name: names.next(&name_of(&given.element), "Node"),
        given_name: name_of(&given.element),
        parent: given.parent.as_deref().and_then(node_index),
        translation: vector(given.local_transform.translation),
        rotation: rotation(given.local_transform.rotation),
        scale: vector(given.local_transform.scale),
        mesh: meshes.of_node(given),
        light: given.light.as_ref().map(|given| light(source, given)),
        camera: given.camera.as_deref().map(camera),
        is_hidden: hidden.contains(&given.element.typed_id),
        extras: extras(given),
        ..Node::default()
    };
    // The first is ufbx's own root.
    source.scene.nodes.iter().skip(1).map(|given| &**given).map(node).collect()
}

/// The custom properties of a node's mesh, light or camera, and then its own.
fn extras(node: &ufbx::Node) -> Extras {
    let attributes = node.all_attribs.iter().map(|attribute| &**attribute);
    attributes.chain([&node.element]).flat_map(custom_properties).collect()
}

/// The ufbx ids of the nodes that are hidden: by their own flag, their parent's or their display layer's.
///
/// Of the levels of detail in a group, only the finest shows.
fn hidden_nodes(source: &Source) -> FxHashSet<u32> {
    let layers = source.scene.display_layers.iter().filter(|layer| !layer.visible);
    let mut hidden: FxHashSet<_> =
        layers.flat_map(|layer| layer.nodes.iter()).map(|node| node.element.typed_id).collect();
    for group in source.scene.lod_groups.iter().flat_map(|group| group.element.instances.iter()) {
        hidden.extend(group.children.iter().skip(1).map(|level| level.element.typed_id));
    }
    // Files older than version 6 have a visibility property that is always zero.
    let states_visibility = source.scene.metadata.version >= 6000;
    for node in &source.scene.nodes {
        // In Blender each object is hidden by itself, whatever it writes.
        let inherits = !source.is_from_blender && number(&node.element, "Visibility Inheritance") != Some(0.0);
        let follows_parent = inherits || node.is_geometry_transform_helper;
        let is_parent_hidden = node.parent.as_ref().is_some_and(|parent| hidden.contains(&parent.element.typed_id));
        if (states_visibility && !node.visible) || (follows_parent && is_parent_hidden) {
            hidden.insert(node.element.typed_id);
        }
    }
    hidden
}

/// Its range is left at zero, for [`crate::model::Model`] to fill in.
fn light(source: &Source, given: &ufbx::Light) -> Light {
    let kind = match given.type_ {
        ufbx::LightType::Directional => LightKind::Sun,
        // FBX gives the whole width of a cone.
        ufbx::LightType::Spot => {
            let half_width = given.outer_angle as f32 / 2.0;
            let outer_angle = if half_width > 0.0 { half_width.min(90.0) } else { 22.5 };
            let inner_angle = (given.inner_angle as f32 / 2.0).max(0.0).min(outer_angle);
            LightKind::Spot { range: 0.0, inner_angle, outer_angle }
        }
        ufbx::LightType::Point => LightKind::Point { range: 0.0 },
        ufbx::LightType::Area | ufbx::LightType::Volume => {
            source.links.left_out.note("the shapes of area lights");
            LightKind::Point { range: 0.0 }
        }
    };
    // Blender writes watts. In other programs, 1 makes a white surface white.
    let unit = if !source.is_from_blender {
        PI
    } else if kind == LightKind::Sun {
        1.0
    } else {
        1.0 / (4.0 * PI)
    };
    Light {
        kind,
        color: vector(given.color),
        intensity: finite_or(given.intensity as f32 * unit, 0.0).max(0.0),
        shadows: given.cast_shadows,
        hidden: !given.cast_light,
        ..Light::default()
    }
}

fn positive_or(value: f64, otherwise: f32) -> f32 {
    let value = value as f32;
    if value.is_normal() && value > 0.0 { value } else { otherwise }
}

fn camera(given: &ufbx::Camera) -> Camera {
    let plain = Camera::default();
    let projection = match given.projection_mode {
        ufbx::ProjectionMode::Perspective => {
            Projection::Perspective { field_of_view: positive_or(given.field_of_view_deg.y, 50.0).clamp(1.0, 179.0) }
        }
        ufbx::ProjectionMode::Orthographic => {
            Projection::Orthographic { height: positive_or(given.orthographic_size.y, 10.0) }
        }
    };
    Camera { projection, near: positive_or(given.near_plane, plain.near), far: positive_or(given.far_plane, plain.far) }
}

pub fn custom_properties(element: &ufbx::Element) -> Extras {
    let is_custom = |property: &&ufbx::Prop| {
        property.flags.has_any(ufbx::PropFlags::USER_DEFINED) && !BOOKKEEPING.contains(&&*property.name)
    };
    let custom = element.props.props.iter().filter(is_custom);
    custom.map(|property| (property.name.to_string(), value_of(property))).collect()
}

fn value_of(property: &ufbx::Prop) -> Value {
    use ufbx::PropType::{
        Boolean, Color, ColorWithAlpha, Distance, Integer, Number, Rotation, Scaling, Translation, Vector,
    };
    let ufbx::Vec4 { x, y, z, w } = property.value_vec4;
    match property.type_ {
        Boolean => (property.value_int != 0).into(),
        Integer => property.value_int.into(),
        Number | Distance => x.into(),
        Vector | Color | Translation | Rotation | Scaling => json!([x, y, z]),
        ColorWithAlpha => json!([x, y, z, w]),
        _ if property.flags.has_any(ufbx::PropFlags::VALUE_REAL) => x.into(),
        _ => (*property.value_str).into(),
    }
}
