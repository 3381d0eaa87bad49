//! Reads BVH files, which hold a skeleton and its motion, in metres with Y up.

mod capture;
mod frames;
mod guesses;
mod hierarchy;
mod rest;
mod settings;
mod words;

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::Encoding;
use glam::{Quat, Vec3};

use self::capture::{Capture, Local};
pub use self::settings::{BvhFirstFrame, BvhSettings, BvhUnits, BvhUp};
use self::words::Words;
use crate::model::clip::{Channel, Interpolation, Property};
use crate::model::link::Links;
use crate::model::{Clip, Model, ModelSettings, Node};
use crate::text::UniqueNames;
use crate::{Diagnostic, text};

/// Whether the file is BVH, by its extension.
pub fn reads(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bvh"))
}

/// A file outside a project has no `settings`.
pub(super) fn read(path: &Path, links: &Links, settings: Option<&ModelSettings>) -> Result<Model, Diagnostic> {
    let bytes = text::read_file_from(links.files(), path)?;
    let text = decode(&bytes, path)?;
    let mut words = Words::new(&text, path);
    let joints = hierarchy::read(&mut words)?;
    let width = joints.iter().map(|joint| joint.columns.len()).sum();
    let mut warnings = Vec::new();
    let frames = frames::read(&mut words, width, &mut warnings)?;
    for warning in warnings {
        links.report(warning);
    }
    Ok(build(&Capture::new(joints, frames), settings))
}

/// The format states no encoding, and names in Shift JIS or Latin-1 are common.
fn decode<'a>(bytes: &'a [u8], path: &Path) -> Result<Cow<'a, str>, Diagnostic> {
    if Encoding::for_bom(bytes).is_some() || str::from_utf8(bytes).is_ok() {
        return text::decode(bytes, path);
    }
    let escaped = text::escaped(bytes);
    text::refuse_binary(&escaped, path)?;
    Ok(text::with_plain_line_ends(escaped.into()))
}

fn build(capture: &Capture, settings: Option<&ModelSettings>) -> Model {
    let mut given = settings.map(|settings| settings.bvh).unwrap_or_default();
    let mut up = Vec3::Y;
    if settings.is_some_and(|settings| settings.z_is_up) {
        // That setting turns the whole model, so it must not be turned here too.
        given.up = BvhUp::Y;
        up = Vec3::Z;
    }
    let settled = guesses::settled(capture, given);
    let metres = settled.units.metres().unwrap_or(1.0);
    let mut model = Model { bvh: Some(settled), ..Model::default() };
    let mut names = UniqueNames::default();
    for (joint, local) in capture.joints.iter().zip(rest::rest_pose(capture, settled, up)) {
        model.nodes.push(Node {
            name: names.next(&joint.name, "Joint"),
            given_name: joint.name.clone(),
            parent: joint.parent,
            translation: local.translation * metres,
            rotation: local.rotation.normalize(),
            scale: local.scale,
            ..Node::default()
        });
    }
    model.node_order = (0..model.nodes.len()).collect();
    model.scene_nodes = model.node_order.clone();
    model.make_joints((0..capture.joints.len()).filter(|joint| !capture.joints[*joint].is_end_site));
    // With no settings to bring a frame back, none is left out.
    let skips_first_frame = settled.first_frame == BvhFirstFrame::RestPose && settings.is_some();
    model.clips.extend(clip(capture, settled, skips_first_frame));
    model
}

/// `None` if there are no frames.
fn clip(capture: &Capture, settings: BvhSettings, skips_first_frame: bool) -> Option<Clip> {
    let metres = settings.units.metres().unwrap_or(1.0);
    let last = capture.frames.count().checked_sub(1)?;
    let frame_time = f64::from(capture.frames.frame_time.max(0.0));
    let times: Vec<_> = (0..=last).map(|frame| (frame as f64 * frame_time) as f32).collect();
    let first = usize::from(skips_first_frame).min(last);
    let mut channels = Vec::new();
    for (node, joint) in capture.joints.iter().enumerate() {
        let turn = if joint.parent.is_none() { rest::upright(settings) } else { Quat::IDENTITY };
        let is_turned = turn != Quat::IDENTITY;
        if joint.columns.is_empty() && !is_turned {
            continue;
        }
        let keys: Vec<Local> = (0..=last).map(|frame| capture.local(node, frame.max(first)).turned(turn)).collect();
        if joint.has(Property::Translation) || is_turned {
            let values = keys.iter().flat_map(|key| (key.translation * metres).to_array());
            channels.push(channel(node, Property::Translation, &times, values.collect()));
        }
        if joint.has(Property::Rotation) || is_turned {
            channels.push(channel(node, Property::Rotation, &times, continuous_rotations(&keys)));
        }
        if joint.has(Property::Scale) {
            let values = keys.iter().flat_map(|key| key.scale.to_array());
            channels.push(channel(node, Property::Scale, &times, values.collect()));
        }
    }
    // It is not named after the file, since graphs refer to it by name and files get renamed.
    Some(Clip::new(Clip::BVH_NAME.to_owned(), times[last], channels))
}

/// An angle that wraps round flips a quaternion's sign, and some engines would then turn the long way.
fn continuous_rotations(keys: &[Local]) -> Vec<f32> {
    let mut values = Vec::with_capacity(keys.len() * 4);
    let mut previous = Quat::IDENTITY;
    for key in keys {
        let rotation = key.rotation.normalize();
        previous = if rotation.dot(previous) < 0.0 { -rotation } else { rotation };
        values.extend(previous.to_array());
    }
    values
}

/// A value that never changes gets one key.
fn channel(node: usize, property: Property, times: &[f32], mut values: Vec<f32>) -> Channel {
    let width = values.len() / times.len();
    let is_constant = values.chunks(width).all(|value| *value == values[..width]);
    let keys = if is_constant { 1 } else { times.len() };
    values.truncate(keys * width);
    values.shrink_to_fit();
    Channel { node, property, interpolation: Interpolation::Linear, width, times: times[..keys].to_vec(), values }
}
