//! The clips of the models in a level.

use std::sync::Arc;

use engine_core::assets::{AssetId, AssetKind};
use engine_core::model::{Channel, Clip, Interpolation, Model, Property};
use engine_core::runtime::{Entity, Game};
use engine_core::text::UniqueNames;
use glam::Quat;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::Exporter;
use super::nodes::unit;

/// Where a model's nodes are in the file, by their indices in the model.
pub type Placed = FxHashMap<usize, PlacedNode>;

#[derive(Clone, Copy)]
pub struct PlacedNode {
    pub node: usize,
    pub morphing: Option<Morphing>,
}

/// The node that holds a mesh, and how many morph targets that has.
#[derive(Clone, Copy)]
pub struct Morphing {
    pub node: usize,
    pub targets: usize,
}

/// The lists of one animation.
#[derive(Default)]
struct Keyed {
    channels: Vec<Value>,
    samplers: Vec<Value>,
}

/// One set of nodes for a model's clips to move: a character, or the entities of one unpacked model.
struct Cast {
    /// The first, which its clips are named after.
    entity: Entity,
    model: Arc<Model>,
    placed: Placed,
}

#[derive(Default)]
pub struct Casts {
    all: Vec<Cast>,
    characters: FxHashMap<Entity, usize>,
    /// For each unpacked model, its casts. The second entity to stand for one node is in the second.
    unpacked: FxHashMap<AssetId, Vec<usize>>,
    counts: FxHashMap<(AssetId, usize), usize>,
}

impl Casts {
    pub fn add_character(&mut self, entity: Entity, model: Arc<Model>, placed: Placed) {
        self.characters.insert(entity, self.all.len());
        self.all.push(Cast { entity, model, placed });
    }

    /// Adds an entity that stands for the node `index` of a model.
    pub fn add_unpacked(&mut self, entity: Entity, id: AssetId, model: &Arc<Model>, index: usize, placed: PlacedNode) {
        let earlier = self.counts.entry((id, index)).or_default();
        let casts = self.unpacked.entry(id).or_default();
        if casts.len() == *earlier {
            casts.push(self.all.len());
            self.all.push(Cast { entity, model: model.clone(), placed: Placed::default() });
        }
        self.all[casts[*earlier]].placed.insert(index, placed);
        *earlier += 1;
    }

    /// The node of a character's joint.
    pub fn joint(&self, character: Entity, name: &str) -> Option<usize> {
        let Cast { model, placed, .. } = &self.all[*self.characters.get(&character)?];
        Some(placed.get(&model.nodes.iter().position(|node| node.name == name)?)?.node)
    }
}

/// The clips that an entity's graph takes from other files, each named after its file.
fn borrowed_clips(game: &mut Game, entity: Entity) -> Vec<Clip> {
    let Some(graph) = game.animator(entity).map(|animator| animator.graph().clone()) else { return Vec::new() };
    let mut clips = Vec::new();
    for borrowed in graph.borrowed_clips() {
        if let Some(entry) = game.catalog().entry(borrowed.source.id) {
            let mut own = borrowed.clip;
            own.name = format!("{} {}", AssetKind::title(&entry.path), own.name);
            clips.push(own);
        }
    }
    clips.sort_by(|a, b| a.name.cmp(&b.name));
    clips
}

impl Exporter {
    pub(super) fn animations(&mut self, game: &mut Game) {
        let mut playing = Vec::new();
        for cast in std::mem::take(&mut self.casts).all {
            let clips = [cast.model.clips.clone(), borrowed_clips(game, cast.entity)].concat();
            if !clips.is_empty() {
                playing.push((cast, clips));
            }
        }
        let mut names = UniqueNames::default();
        for (cast, clips) in &playing {
            let owner = if playing.len() > 1 { game.name(cast.entity) } else { None };
            for clip in clips {
                let name = owner.map_or(clip.name.clone(), |owner| format!("{owner} {}", clip.name));
                self.animation(&names.next(&name, "Clip"), clip, &cast.placed);
            }
        }
    }

    fn animation(&mut self, name: &str, clip: &Clip, placed: &Placed) {
        let Keyed { channels, samplers } = self.keyed(clip.trimmed_channels().collect(), placed);
        if !channels.is_empty() {
            self.out.add(
                "animations",
                json!({ "name": name, "channels": channels, "samplers": samplers, "extras": extras_of(clip) }),
            );
        }
    }

    /// Writes the keys of those channels that move something in the file.
    fn keyed(&mut self, channels: Vec<Channel>, placed: &Placed) -> Keyed {
        let mut keyed = Keyed::default();
        let mut seen = FxHashSet::default();
        // Of two channels for one property, the last counts.
        for channel in channels.into_iter().rev() {
            let Some(node) = placed.get(&channel.node).and_then(|placed| target_of(&channel, placed)) else { continue };
            let path = channel.property.gltf_path();
            if seen.insert((node, path)) {
                let target = json!({ "node": node, "path": path });
                keyed.channels.push(json!({ "sampler": keyed.samplers.len(), "target": target }));
                keyed.samplers.push(self.sampler(channel));
            }
        }
        keyed
    }

    fn sampler(&mut self, Channel { property, interpolation, width, times, mut values, .. }: Channel) -> Value {
        if (property, interpolation) == (Property::Rotation, Interpolation::Cubic) {
            for rotation in values.chunks_mut(4).skip(1).step_by(3) {
                unit(Quat::from_slice(rotation)).write_to_slice(rotation);
            }
        }
        let input = self.shared_floats(times, 1);
        let output = self.shared_floats(values, if property == Property::Weights { 1 } else { width });
        let interpolation = ["STEP", "LINEAR", "CUBICSPLINE"][interpolation as usize];
        json!({ "input": input, "output": output, "interpolation": interpolation })
    }

    fn shared_floats(&mut self, floats: Vec<f32>, width: usize) -> usize {
        let key = (engine_core::text::long_hash(bytemuck::cast_slice(&floats)), width);
        *self.keys.entry(key).or_insert_with(|| self.out.floats(floats, width, None))
    }
}

/// What glTF has no field for.
pub(super) fn extras_of(clip: &Clip) -> Option<Value> {
    clip.is_additive.then(|| json!({ Clip::GLTF_EXTRAS: { "additive": true } }))
}

fn target_of(channel: &Channel, placed: &PlacedNode) -> Option<usize> {
    match channel.property {
        Property::Weights => placed.morphing.filter(|morphing| morphing.targets == channel.width).map(|it| it.node),
        _ => Some(placed.node),
    }
}
