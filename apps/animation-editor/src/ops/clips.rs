//! Putting clips into a graph: as states, nodes, samples or choices, or in the place of another.

use authoring::{EditError, Transaction};
use engine_core::animation::components::*;
use engine_core::assets::AssetRef;
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::Hierarchy;
use glam::{Vec2, vec2};

use super::{Holder, Made, add, add_node, add_state, free_place, places_in, with};

/// A clip, with what it is called.
pub type NamedClip = (AssetRef, String);

/// A clip node, which loops or plays once as the clip's name suggests.
pub fn clip(asset: &AssetRef, name: &str) -> Clip {
    let has = |words: &str| words.split(' ').any(|word| name.to_lowercase().contains(word));
    let is_still = has("idle");
    let loops = is_still
        || has("loop fall")
        || !has("jump land attack hit death die throw dodge shoot reload start stop pick wave");
    Clip { clip: asset.clone(), loops, synced: !is_still, ..Clip::default() }
}

/// Adds each clip as whatever `parent` holds, from `at` onwards, and never on top of another.
pub fn add_clips(
    tx: &mut Transaction,
    parent: RecordId,
    clips: &[NamedClip],
    at: Vec2,
) -> Result<Vec<RecordId>, EditError> {
    let holder = Holder::of(tx.document(), parent).ok_or("Add a layer first")?;
    let mut made = Vec::new();
    for (asset, name) in clips {
        let record = with(&clip(asset, name));
        let document = tx.document();
        made.push(match holder {
            Holder::Machine => {
                let at = free_place(document, parent, at);
                add_state(tx, parent, name, at, Some(record))?
            }
            Holder::Tree => {
                let at = free_place(document, parent, at);
                add_node(tx, parent, at, record)?
            }
            Holder::Blendspace => {
                let at = free_sample_place(document, parent, at, clips.len());
                add(tx, Some(parent), record.with_component(&Sample { at }))?
            }
            Holder::Picker => add(tx, Some(parent), record.with_component(&PickerClip::default()))?,
        });
    }
    Ok(made)
}

/// The first place with no sample, going right from `start` and round, with room between for `count` of them.
pub fn free_sample_place(document: &Document, space: RecordId, start: Vec2, count: usize) -> Vec2 {
    let axis = document.component::<Blendspace>(space).unwrap_or_default().x;
    let hierarchy = Hierarchy::new(document);
    let taken: Vec<Sample> = hierarchy.children(Some(space)).filter_map(|id| document.component(id)).collect();
    let stops = (taken.len() + count).next_power_of_two().max(4);
    let step = (axis.max - axis.min) / stops as f32;
    let candidates = (0..=stops).map(|stop| {
        let x = start.x + stop as f32 * step;
        vec2(if x > axis.max && stop > 0 { x - (stops + 1) as f32 * step } else { x }, start.y)
    });
    let mut inside = candidates.map(|at| if at == start { at } else { at.with_x(at.x.max(axis.min)) });
    inside.find(|at| taken.iter().all(|sample| sample.at.distance(*at) > 1e-3)).unwrap_or(start)
}

/// Gives a clip node, a sample or a choice another clip. `old_name` is that of the one that it had.
///
/// Whether a node loops follows the new name, unless the user has set that.
pub fn replace_clip(tx: &mut Transaction, id: RecordId, old_name: &str, new: &NamedClip) -> Result<(), EditError> {
    let is_sample = tx.document().record(id).is_some_and(Record::has::<Sample>);
    let old_guess = clip(&new.0, old_name);
    let new_guess = clip(&new.0, &new.1);
    tx.update(id, |node: &mut Clip| {
        let was_guessed = node.loops == old_guess.loops && node.synced == old_guess.synced;
        if !node.clip.is_set() || (was_guessed && !is_sample) {
            node.loops = new_guess.loops;
            node.synced = new_guess.synced;
        }
        node.clip = new_guess.clip;
    })
}

/// Has a state play only this clip. The nodes that it played stay in its tree, with their wires to each other.
pub fn replace_motion(tx: &mut Transaction, state: RecordId, (asset, name): &NamedClip) -> Made {
    let places = places_in(tx.document(), Hierarchy::new(tx.document()).children(Some(state)));
    let below = places.iter().map(|at| at.y + 180.0).reduce(f32::max).unwrap_or(0.0);
    let node = add_node(tx, state, vec2(0.0, below), with(&clip(asset, name)))?;
    tx.update(state, |settings: &mut State| settings.motion = node)?;
    Ok(node)
}
