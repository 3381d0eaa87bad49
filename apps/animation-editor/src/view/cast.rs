//! Who is in the preview: the character, and perhaps the source of its clip.

use std::sync::Arc;

use engine_core::Bounds;
use engine_core::assets::Asset;
use engine_core::document::RecordId;
use engine_core::model::{Model, rig};
use glam::{Affine3A, Vec3};
use shell::Workspace;
use viewport::Scene;

use super::actor::{Actor, rest_bounds};
use super::solo::Solo;
use crate::player::Player;
use crate::rig::Rig;

/// The switches that say who is shown, and how.
#[derive(Clone, Copy, PartialEq)]
pub struct Casting {
    pub shows_source: bool,
    pub shows_t_poses: bool,
}

pub struct Cast {
    pub character: Option<Actor>,
    pub source: Option<Actor>,
    pub solo: Option<Solo>,
    /// The character at rest.
    pub bounds: Bounds,
    /// The point on the ground under the character.
    pub footing: Vec3,
    /// The same for the source.
    pub source_footing: Vec3,
    /// The way that the character faces, in its model.
    pub forward: Vec3,
    /// The model that `bounds` and `forward` are of.
    measured: Arc<Model>,
    solo_model: Option<Asset<Model>>,
    /// The player's revision and the switches that the actors show.
    posed: Option<(u64, Casting)>,
    /// Of the character and the source, in the scene.
    ids: [RecordId; 2],
}

impl Default for Cast {
    fn default() -> Self {
        Self {
            character: None,
            source: None,
            solo: None,
            bounds: Bounds::default(),
            footing: Vec3::ZERO,
            source_footing: Vec3::ZERO,
            forward: Vec3::Z,
            measured: Arc::default(),
            solo_model: None,
            posed: None,
            ids: [RecordId::random(), RecordId::random()],
        }
    }
}

impl Cast {
    /// Poses the actors, if anything has changed.
    pub fn update(&mut self, workspace: &mut Workspace, rig: &Rig, player: &Player, casting: Casting) {
        self.load_solo(workspace, rig, player);
        if self.posed == Some((player.revision, casting)) {
            return;
        }
        self.posed = Some((player.revision, casting));
        self.character = None;
        self.source = None;
        match &player.solo {
            Some((_, time)) if self.solo.is_some() => self.pose_solo(*time, casting),
            _ if rig.graph.model.nodes.is_empty() => {}
            _ => self.pose_graph(player),
        }
        let Some(character) = &mut self.character else { return };
        character.hide(&rig.graph.appearance.hidden_meshes);
        if !Arc::ptr_eq(&self.measured, &character.model) {
            self.measured = character.model.clone();
            self.forward = rig::Rig::of(&character.model).forward().with_y(0.0).normalize_or(Vec3::Z);
            self.bounds = rest_bounds(&character.model, &Affine3A::IDENTITY);
        }
    }

    fn load_solo(&mut self, workspace: &mut Workspace, rig: &Rig, player: &Player) {
        self.solo_model = player.solo.as_ref().map(|(clip, _)| workspace.project.assets.load(clip.id));
        let owner = self.solo_model.as_ref().and_then(Asset::get);
        let character = &rig.graph.model;
        let (Some((clip, _)), Some(owner)) = (&player.solo, owner) else {
            if self.solo.take().is_some() {
                self.posed = None;
            }
            return;
        };
        // The graph takes in a changed model a moment after the store has it.
        let owner =
            if clip.id == rig.graph.character.model.id && !character.nodes.is_empty() { character } else { &owner };
        if !self.solo.as_ref().is_some_and(|solo| solo.is_of(clip, owner, character)) {
            self.solo = Some(Solo::new(clip, owner, rig.graph.character.model.id, character));
            self.posed = None;
        }
    }

    fn pose_graph(&mut self, player: &Player) {
        let animator = player.shown();
        let graph = animator.graph();
        let placed = animator.joints().to_vec();
        let actor = Actor::new(graph.character.model.id, &graph.model, placed, |node| animator.morph_weights(node));
        self.footing = player.place().translation.into();
        self.character = Some(Actor { world_from_model: player.place(), ..actor });
    }

    fn pose_solo(&mut self, time: f32, casting: Casting) {
        let Some(solo) = &self.solo else { return };
        let time = if casting.shows_t_poses && solo.source.is_some() { None } else { Some(time) };
        let character = solo.result.actor(time);
        self.footing = solo.result.footing(&character);
        self.character = Some(character);
        let Some(performer) = solo.source.as_ref() else { return };
        if casting.shows_source || casting.shows_t_poses {
            let source = performer.actor(time);
            // Some files have the hips at the origin until a clip lifts them.
            let floor = if time.is_none() { performer.bounds.min.y } else { 0.0 };
            self.source_footing = performer.footing(&source).with_y(floor);
            self.source = Some(source);
        }
    }

    /// How far the source stands from the character.
    pub fn gap(&self) -> f32 {
        if self.source.is_some() { self.solo.as_ref().map_or(0.0, Solo::gap) } else { 0.0 }
    }

    /// Keeps the source beside the character, on the side that `left` points to, however far their strides differ.
    pub fn show(&mut self, scene: &mut Scene, left: Vec3) {
        let wanted = self.footing + left * self.gap();
        if let Some(source) = &mut self.source
            && !wanted.abs_diff_eq(self.source_footing, 1e-6)
        {
            source.world_from_model =
                Affine3A::from_translation(wanted - self.source_footing) * source.world_from_model;
            self.source_footing = wanted;
        }
        for (id, actor) in self.ids.into_iter().zip([&self.character, &self.source]) {
            match actor {
                Some(actor) => scene.set(id, actor.world_from_model, Some(actor.look.clone()), None),
                None => scene.remove(id),
            }
        }
    }

    pub fn actors(&self) -> impl Iterator<Item = &Actor> {
        self.character.iter().chain(&self.source)
    }

    /// The way that the character faces in the world, before its clip turns it.
    pub fn facing(&self) -> Vec3 {
        self.character.as_ref().map_or(Vec3::Z, |actor| actor.world_from_model.transform_vector3(self.forward))
    }

    /// The character's height, or about half its length if that is more.
    pub fn size(&self) -> f32 {
        self.bounds.size().y.max(self.bounds.radius()).max(1e-3)
    }
}
