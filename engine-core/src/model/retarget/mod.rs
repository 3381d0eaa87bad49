//! Makes the clips of one skeleton into clips of another.
//!
//! ```no_run
//! use engine_core::model::Model;
//! use engine_core::model::retarget::Retargeter;
//!
//! let capture = Model::load_untextured("walk.bvh".as_ref())?;
//! let knight = Model::load_untextured("knight.glb".as_ref())?;
//! let walk = Retargeter::new(&capture, &knight)?.clip(&capture.clips[0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod actor;
mod creature;
mod error;
mod geometry;
mod humanoid;
mod link;
mod namesakes;
mod puppet;
mod travel;

use self::actor::{Actor, even_times, frame_times};
use self::creature::{CreatureTransfer, has_named_chains};
pub use self::error::RetargetError;
use self::humanoid::{Body, HumanoidTransfer};
use self::link::Link;
use self::namesakes::Namesakes;
use super::rig::{Bone, MAX_JOINTS};
use super::{Clip, Model, Pose, Property};

/// How the clips of one model come to play on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// One rig in two files. Keys go to the joints of the same names, with units and axes converted.
    SameRig,
    /// Bone by bone, from a common T-pose, with planted feet kept so.
    Humanoid,
    /// Chain by chain.
    Chains,
}

impl Relation {
    /// How the clips of `source` would play on `target`, or why they cannot.
    pub fn between(source: &Model, target: &Model) -> Result<Self, RetargetError> {
        Retargeter::new(source, target).map(|retargeter| retargeter.relation())
    }
}

enum Method {
    SameRig,
    Humanoid(Box<HumanoidTransfer>),
    Chains(Box<CreatureTransfer>),
}

/// The map between two skeletons. One serves all the clips of its source.
pub struct Retargeter<'a> {
    source: Actor<'a>,
    target: Actor<'a>,
    namesakes: Namesakes,
    method: Method,
}

impl<'a> Retargeter<'a> {
    /// Recognises both skeletons, as their import settings correct that, and matches them.
    pub fn new(source: &'a Model, target: &'a Model) -> Result<Self, RetargetError> {
        let source = Actor::new(source);
        let target = Actor::new(target);
        let namesakes = Namesakes::of(&source, &target);
        let method = choose_method([&source, &target], &namesakes)?;
        Ok(Self { source, target, namesakes, method })
    }

    /// How the two are matched.
    pub fn relation(&self) -> Relation {
        match self.method {
            Method::SameRig => Relation::SameRig,
            Method::Humanoid(_) => Relation::Humanoid,
            Method::Chains(_) => Relation::Chains,
        }
    }

    /// A clip of the source, as one of the target. It keeps its name and its length.
    pub fn clip(&self, clip: &Clip) -> Clip {
        if clip.is_additive {
            return clip.additive_through(self.source.model, self.target.model, |plain| self.convert(plain, true));
        }
        self.convert(clip, false)
    }

    /// A clip that `is_difference` from the rest pose has no feet to plant, and no start to bring to the origin.
    fn convert(&self, clip: &Clip, is_difference: bool) -> Clip {
        let actors @ [source, target] = [&self.source, &self.target];
        let by_names = clip.retargeted(source.model, target.model);
        let node_count = source.model.nodes.len().max(target.model.nodes.len());
        let sampled = |times: Vec<f32>| {
            let mut given: Vec<_> = times.iter().map(|time| source.frame_at(clip, *time)).collect();
            if is_difference {
                // Travel is measured from the first frame.
                given.insert(0, source.rest.clone());
            }
            (times, given)
        };
        let (puppet, times, mut frames) = match &self.method {
            Method::SameRig => return by_names,
            Method::Humanoid(transfer) => {
                let (times, given) = sampled(frame_times(clip, node_count));
                let mut frames = transfer.frames(actors, &given);
                if !is_difference {
                    let (even_times, even) = sampled(even_times(clip, node_count));
                    let steps = transfer.steps(actors, even_times, &even);
                    transfer.ground(actors, &steps, &times, &given, &mut frames);
                }
                transfer.twist(&mut frames);
                (&transfer.puppet, times, frames)
            }
            Method::Chains(transfer) => {
                let (times, given) = sampled(frame_times(clip, node_count));
                (&transfer.puppet, times, transfer.frames(actors, &given))
            }
        };
        if is_difference {
            frames.remove(0);
        }
        for frame in &mut frames {
            puppet.settle(target, frame);
        }
        let mut channels = puppet.channels(target, &times, &frames);
        if by_names.channels.iter().any(|channel| channel.property == Property::Weights) {
            channels.extend(by_names.trimmed_channels().filter(|channel| channel.property == Property::Weights));
        }
        Clip { start: 0.0, channels: channels.into(), ..by_names }
    }

    /// Each joint of the target that is moved, after the source's joint that does most to move it.
    pub fn pairs(&self) -> Vec<(usize, usize)> {
        let (links, roots) = match &self.method {
            Method::SameRig => return self.namesakes.pairs().collect(),
            Method::Humanoid(transfer) => (&transfer.links, transfer.travel.root.zip(transfer.puppet.root)),
            Method::Chains(transfer) => (&transfer.links, transfer.travel.root.zip(transfer.puppet.root)),
        };
        let pair = |link: &Link| (link.source(), link.target);
        roots.into_iter().chain(links.iter().map(pair)).collect()
    }

    /// The target's metres for each of the source's, by which travel is multiplied.
    pub fn scale(&self) -> f32 {
        match &self.method {
            Method::Humanoid(transfer) => transfer.travel.scale,
            Method::Chains(transfer) => transfer.travel.scale,
            Method::SameRig => self.namesakes.size_ratio([&self.source, &self.target]),
        }
    }

    /// The source and the target in the poses that are matched: a T-pose for humanoids, and otherwise at rest.
    pub fn t_poses(&self) -> [Pose; 2] {
        match &self.method {
            Method::Humanoid(transfer) => transfer.t_poses([&self.source, &self.target]),
            _ => [self.source.model.rest_pose(), self.target.model.rest_pose()],
        }
    }
}

fn choose_method(actors: [&Actor; 2], namesakes: &Namesakes) -> Result<Method, RetargetError> {
    let [source, target] = actors;
    let is_covered = namesakes.cover(actors);
    if is_covered && actors.iter().any(|actor| actor.rig.joints().len() > MAX_JOINTS) {
        return Ok(Method::SameRig);
    }
    let is_one_rig = is_covered && namesakes.have_same_build(actors);
    let owners = ["in the clip's skeleton", "in the character"];
    let mut faults = Vec::new();
    for (owner, actor) in owners.into_iter().zip(actors) {
        faults.extend(actor.rig.problems().iter().map(|problem| format!("{owner}, {problem}")));
    }
    if !faults.is_empty() {
        return if is_one_rig {
            Ok(Method::SameRig)
        } else {
            Err(RetargetError { faults, ..RetargetError::default() })
        };
    }
    if let (Some(given), Some(own)) = (Body::of(source), Body::of(target)) {
        let bodies = [given, own];
        let is_namesake =
            |bone: Bone| source.rig.node(bone).and_then(|joint| namesakes.target_of(joint)) == target.rig.node(bone);
        let has_same_bones = Bone::ALL.into_iter().filter(|bone| bone.is_required()).all(is_namesake);
        if is_one_rig && has_same_bones && humanoid::have_same_axes(actors, &bodies) {
            return Ok(Method::SameRig);
        }
        return Ok(Method::Humanoid(Box::new(HumanoidTransfer::new(actors, bodies, namesakes))));
    }
    let has_humanoid = actors.iter().any(|actor| actor.rig.is_humanoid());
    if is_one_rig || (is_covered && !has_humanoid && namesakes.are_few()) {
        return Ok(Method::SameRig);
    }
    let is_chosen = actors.into_iter().any(has_named_chains);
    if is_covered
        && !has_humanoid
        && !is_chosen
        && let Some(transfer) = CreatureTransfer::by_names(actors, namesakes)
    {
        return Ok(Method::Chains(Box::new(transfer)));
    }
    let have_chains = actors.iter().all(|actor| !actor.rig.chains().is_empty());
    if is_chosen || (have_chains && !has_humanoid) {
        return CreatureTransfer::by_chains(actors).map(|transfer| Method::Chains(Box::new(transfer)));
    }
    Err(mismatch(actors, namesakes))
}

/// Names the bones that would make both humanoids, or if neither is one, the source's joints.
fn mismatch(actors: [&Actor; 2], namesakes: &Namesakes) -> RetargetError {
    let [source, _] = actors;
    if actors.iter().any(|actor| actor.rig.is_humanoid()) {
        let [missing_in_source, missing_in_target] =
            actors.map(|actor| actor.rig.missing().into_iter().map(Bone::label).collect());
        return RetargetError { missing_in_source, missing_in_target, faults: Vec::new() };
    }
    let lacking = namesakes.moved.iter().filter(|node| namesakes.target_of(**node).is_none());
    let missing_in_target: Vec<_> = lacking.map(|node| format!("\"{}\"", source.model.nodes[*node].name)).collect();
    let mut error = RetargetError { missing_in_target, ..RetargetError::default() };
    if error.missing_in_target.is_empty() {
        error.faults.push("the two skeletons share no run of joints".to_owned());
    }
    error
}
