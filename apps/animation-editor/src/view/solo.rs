//! A clip shown on its own. One from another file has its source beside it, at the same size and in step.

use std::sync::Arc;

use engine_core::Bounds;
use engine_core::assets::{AssetId, AssetRef};
use engine_core::model::retarget::Retargeter;
use engine_core::model::rig::{Bone, Rig};
use engine_core::model::{Clip, Model, Pose};
use glam::{Affine3A, Mat3, Vec3};

use super::actor::{Actor, rest_bounds};

/// One of the two models, with its version of the clip.
pub struct Performer {
    asset: AssetId,
    model: Arc<Model>,
    clip: Option<Clip>,
    t_pose: Pose,
    /// The joints whose mean place is where it stands.
    anchors: Vec<usize>,
    /// Stands it upright, facing as the character does and as large.
    fit: Affine3A,
    /// At rest, after `fit`.
    pub bounds: Bounds,
}

pub struct Solo {
    clip: AssetRef,
    /// The model that holds the clip.
    owner: Arc<Model>,
    pub result: Performer,
    /// `None` for a clip of the character's own.
    pub source: Option<Performer>,
    /// Why the character cannot play the clip.
    pub fault: Option<String>,
}

/// From a rig's own left, up and forward to its model's axes.
fn axes_of(rig: &Rig) -> Mat3 {
    Mat3::from_cols(rig.left(), rig.up(), rig.forward())
}

/// The height of a person, or the length of an animal. The span of the arms is left out, as poses at rest differ.
fn stature(bounds: &Bounds, rig: &Rig) -> f32 {
    let along = |axis: Vec3| bounds.size().dot(axis.abs());
    along(rig.up()).max(along(rig.forward())).max(1e-4)
}

impl Performer {
    fn new(asset: AssetId, model: &Arc<Model>, rig: &Rig, fit: Affine3A) -> Self {
        Self {
            asset,
            model: model.clone(),
            clip: None,
            t_pose: model.rest_pose(),
            anchors: rig.node(Bone::Hips).map_or_else(|| rig.joints().to_vec(), |hips| vec![hips]),
            fit,
            bounds: rest_bounds(model, &fit),
        }
    }

    /// At `time` in its clip, which repeats. With no time, in its T-pose.
    pub fn actor(&self, time: Option<f32>) -> Actor {
        let mut pose = if time.is_some() { self.model.rest_pose() } else { self.t_pose.clone() };
        if let (Some(clip), Some(time)) = (&self.clip, time) {
            clip.apply(if time > clip.duration { time % clip.duration.max(1e-3) } else { time }, &mut pose);
        }
        Actor { world_from_model: self.fit, ..Actor::in_pose(self.asset, &self.model, &pose) }
    }

    /// The point on the ground under its actor.
    pub fn footing(&self, actor: &Actor) -> Vec3 {
        let sum: Vec3 = self.anchors.iter().filter_map(|node| actor.joint(*node)).sum();
        sum.with_y(0.0) / self.anchors.len().max(1) as f32
    }
}

impl Solo {
    /// `owner` holds the clip. Without a character, the owner plays it alone.
    pub fn new(clip: &AssetRef, owner: &Arc<Model>, character_asset: AssetId, character: &Arc<Model>) -> Self {
        let own_clip = owner.clip(clip).cloned();
        let owner_rig = Rig::of(owner);
        if clip.id == character_asset || character.nodes.is_empty() {
            let result = Performer { clip: own_clip, ..Performer::new(clip.id, owner, &owner_rig, Affine3A::IDENTITY) };
            return Self { clip: clip.clone(), owner: owner.clone(), result, source: None, fault: None };
        }
        let rig = Rig::of(character);
        let mut result = Performer::new(character_asset, character, &rig, Affine3A::IDENTITY);
        let scale = stature(&result.bounds, &rig) / stature(&rest_bounds(owner, &Affine3A::IDENTITY), &owner_rig);
        let fit = Affine3A::from_mat3(axes_of(&rig) * axes_of(&owner_rig).transpose() * scale);
        let mut source = Performer { clip: own_clip, ..Performer::new(clip.id, owner, &owner_rig, fit) };
        let mut fault = None;
        match Retargeter::new(owner, character) {
            Ok(retargeter) => {
                result.clip = source.clip.as_ref().map(|clip| retargeter.clip(clip));
                [source.t_pose, result.t_pose] = retargeter.t_poses();
            }
            Err(error) => fault = Some(error.to_string()),
        }
        Self { clip: clip.clone(), owner: owner.clone(), result, source: Some(source), fault }
    }

    /// Whether it was made from these, so that the clip need not be retargeted again.
    pub fn is_of(&self, clip: &AssetRef, owner: &Arc<Model>, character: &Arc<Model>) -> bool {
        let player = if clip.id == self.result.asset && character.nodes.is_empty() { owner } else { character };
        self.clip == *clip && Arc::ptr_eq(&self.owner, owner) && Arc::ptr_eq(&self.result.model, player)
    }

    /// How far apart the two stand, so that their arms do not touch.
    pub fn gap(&self) -> f32 {
        let Some(source) = &self.source else { return 0.0 };
        let width = |performer: &Performer| {
            let size = performer.bounds.size();
            size.x.max(size.z).max(size.y * 0.8)
        };
        (width(source) + width(&self.result)) * 0.52
    }
}
