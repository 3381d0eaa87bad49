//! The takes of an FBX file, as clips.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::deformers::{self, Shape};
use super::{Source, node_index, rotation, vector};
use crate::model::clip::{Channel, Interpolation, Property};
use crate::model::link::LeftOut;
use crate::model::{Clip, unique_names};

/// The property of a blend channel that holds its weight, from 0 to 100.
const BLEND_WEIGHT: &str = "DeformPercent";

/// For motion that repeats past its keys. Frames at 24, 30 and 60 a second all fall on a sample.
const SAMPLE_RATE: f64 = 120.0;
const MAX_SAMPLED_SECONDS: f64 = 120.0;

/// Takes with no motion, such as Mixamo's "Take 001", are left out.
pub fn read(source: &Source) -> Result<Vec<Clip>, Box<ufbx::Error>> {
    let scene = source.scene;
    let names = unique_names(scene.anim_stacks.iter().map(|stack| Some(&*stack.element.name)), "Clip");
    // Blender repeats a shape's keys in a property of the shape's name.
    let shape_names = scene.blend_channels.iter().map(|channel| &*channel.element.name);
    let weight_properties: FxHashSet<&str> = shape_names.chain([BLEND_WEIGHT]).collect();
    let mut clips = Vec::new();
    for (stack, name) in scene.anim_stacks.iter().zip(names) {
        let baked = ufbx::bake_anim(scene, &stack.anim, ufbx::BakeOpts::default())?;
        let take = Take { baked: &baked, range: range_of(stack, &baked) };
        let channels = take.channels(source, stack);
        take.note_unsupported_properties(&weight_properties, &source.links.left_out);
        if !channels.is_empty() {
            let duration = (take.range.end - take.range.start) as f32;
            clips.push(Clip::new(name, duration, channels));
        }
    }
    Ok(clips)
}

/// The range that a take states, or else that of its keys. Several takes may share one long set of keys.
fn range_of(stack: &ufbx::AnimStack, baked: &ufbx::BakedAnim) -> Range<f64> {
    let holds_keys = stack.time_begin <= baked.key_time_max && stack.time_end >= baked.key_time_min;
    if stack.time_begin < stack.time_end && holds_keys {
        return stack.time_begin..stack.time_end;
    }
    baked.key_time_min..baked.key_time_max.max(baked.key_time_min)
}

/// One animation of an FBX file, baked into linear keys.
struct Take<'a> {
    baked: &'a ufbx::BakedAnim,
    /// In the file's seconds.
    range: Range<f64>,
}

impl Take<'_> {
    /// All that it animates: transforms, and then morph weights.
    fn channels(&self, source: &Source, stack: &ufbx::AnimStack) -> Vec<Channel> {
        let mut channels: Vec<_> = self.baked.nodes.iter().flat_map(|keys| self.transform_channels(keys)).collect();
        for element in self.repeated_elements(stack) {
            match ufbx::as_node(element).and_then(|node| self.sampled_channels(&stack.anim, node)) {
                Some(sampled) => {
                    channels.retain(|channel| channel.node != sampled[0].node);
                    channels.extend(sampled);
                }
                None => source.links.left_out.note("motion that repeats past its keys"),
            }
        }
        channels.extend(source.scene.nodes.iter().filter_map(|node| self.morph_channel(node)));
        channels.retain(|channel| !channel.times.is_empty());
        channels
    }

    /// Notes each animated property that is neither a transform nor one of `weight_properties`.
    fn note_unsupported_properties(&self, weight_properties: &FxHashSet<&str>, left_out: &LeftOut) {
        for property in self.baked.elements.iter().flat_map(|element| &element.props) {
            if !property.constant_value && !weight_properties.contains(&*property.name) {
                left_out.note(format!("the animation of {}", property.name));
            }
        }
    }

    /// A linear channel from `keys`, whose times are the file's.
    fn channel<V>(&self, node: usize, property: Property, keys: impl Iterator<Item = (f64, V)>) -> Channel
    where
        V: AsRef<[f32]>,
    {
        let interpolation = Interpolation::Linear;
        let mut channel = Channel { node, property, interpolation, width: 0, times: Vec::new(), values: Vec::new() };
        for (time, value) in keys {
            channel.width = value.as_ref().len();
            channel.times.push((time - self.range.start) as f32);
            channel.values.extend(value.as_ref());
        }
        channel
    }

    fn transform_channels(&self, keys: &ufbx::BakedNode) -> Vec<Channel> {
        let Some(node) = (keys.typed_id as usize).checked_sub(1) else { return Vec::new() };
        let vector_key = |key: &ufbx::BakedVec3| (key.time, vector(key.value).to_array());
        let rotation_key = |key: &ufbx::BakedQuat| (key.time, rotation(key.value).to_array());
        vec![
            self.channel(node, Property::Translation, keys.translation_keys.iter().map(vector_key)),
            self.channel(node, Property::Scale, keys.scale_keys.iter().map(vector_key)),
            self.channel(node, Property::Rotation, keys.rotation_keys.iter().map(rotation_key)),
        ]
    }

    /// The elements with a curve that goes on past its keys within the take, as Maya's cycles do.
    /// ufbx bakes only the keys.
    fn repeated_elements<'a>(&self, stack: &'a ufbx::AnimStack) -> Vec<&'a ufbx::Element> {
        let goes_on = |end: &ufbx::Extrapolation| end.mode != ufbx::ExtrapolationMode::Constant;
        let repeats = |curve: &ufbx::Ref<ufbx::AnimCurve>| {
            (goes_on(&curve.pre_extrapolation) && curve.min_time > self.range.start)
                || (goes_on(&curve.post_extrapolation) && curve.max_time < self.range.end)
        };
        let properties = stack.layers.iter().flat_map(|layer| layer.anim_props.iter());
        let repeated = properties.filter(|property| property.anim_value.curves.iter().flatten().any(repeats));
        let mut elements: Vec<_> = repeated.map(|property| &*property.element).collect();
        elements.sort_by_key(|element| element.element_id);
        elements.dedup_by_key(|element| element.element_id);
        elements
    }

    /// A node's transform at every frame of the take. `None` if the take is too long.
    fn sampled_channels(&self, anim: &ufbx::Anim, node: &ufbx::Node) -> Option<[Channel; 3]> {
        let seconds = self.range.end - self.range.start;
        if seconds.is_nan() || seconds > MAX_SAMPLED_SECONDS {
            return None;
        }
        let times =
            (0..=(seconds * SAMPLE_RATE).ceil() as u32).map(|frame| self.range.start + f64::from(frame) / SAMPLE_RATE);
        let poses: Vec<_> = times.map(|time| (time, ufbx::evaluate_transform(anim, node, time))).collect();
        let node = node_index(node)?;
        let translations = poses.iter().map(|(time, pose)| (*time, vector(pose.translation).to_array()));
        let scales = poses.iter().map(|(time, pose)| (*time, vector(pose.scale).to_array()));
        let rotations = poses.iter().map(|(time, pose)| (*time, rotation(pose.rotation).to_array()));
        Some([
            self.channel(node, Property::Translation, translations),
            self.channel(node, Property::Scale, scales),
            self.channel(node, Property::Rotation, rotations),
        ])
    }

    /// The keys of a shape's blend channel, in percent.
    fn weight_keys(&self, shape: &Shape) -> &[ufbx::BakedVec3] {
        let id = shape.channel.element.element_id;
        let elements = &self.baked.elements;
        let Ok(index) = elements.binary_search_by_key(&id, |element| element.element_id) else { return &[] };
        let keys = elements[index].props.iter().find(|property| property.name == BLEND_WEIGHT);
        keys.map_or(&[], |property| &property.keys)
    }

    /// The weights of all of a node's shapes, at the keys of each. It has no keys if the take moves none.
    fn morph_channel(&self, node: &ufbx::Node) -> Option<Channel> {
        let shapes: Vec<_> = deformers::shapes(node.mesh.as_deref()?).collect();
        let tracks: Vec<_> = shapes.iter().map(|shape| self.weight_keys(shape)).collect();
        let mut times: Vec<_> = shapes.iter().zip(&tracks).flat_map(|(shape, keys)| bends(shape, keys)).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        let weight = |shape: &Shape, keys: &[ufbx::BakedVec3], time: f64| match keys {
            [] => shape.rest_weight(),
            _ => shape.weight_at(ufbx::evaluate_baked_vec3(keys, time).x / 100.0),
        };
        let weights =
            |time: f64| shapes.iter().zip(&tracks).map(|(shape, keys)| weight(shape, keys, time)).collect::<Vec<_>>();
        let keys = times.into_iter().map(|time| (time, weights(time)));
        Some(self.channel(node_index(node)?, Property::Weights, keys))
    }
}

/// The times that a shape's weight needs keys at: those of its blend channel, and where that passes an in-between.
fn bends(shape: &Shape, keys: &[ufbx::BakedVec3]) -> Vec<f64> {
    let mut times: Vec<_> = keys.iter().map(|key| key.time).collect();
    for [from, to] in keys.array_windows() {
        for keyframe in &shape.channel.keyframes {
            let share = (keyframe.target_weight * 100.0 - from.value.x) / (to.value.x - from.value.x);
            if share > 0.0 && share < 1.0 {
                times.push(from.time + (to.time - from.time) * share);
            }
        }
    }
    times
}
