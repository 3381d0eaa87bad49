//! A level's particle emitters, as an editor shows them: caught at a typical moment, until they are played.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::{Asset, AssetId};
use engine_core::document::RecordId;
use engine_core::image::Image;
use engine_core::level::ParticleEmitter;
use engine_core::particles::{self, Particles};
use engine_core::scene::{EntityContext, fault_of};
use glam::Affine3A;

use super::Scene;

struct Effect {
    particles: Particles,
    place: Affine3A,
    texture: Option<Asset<Arc<Image>>>,
    problem: Option<Diagnostic>,
    /// Whether the last tick played it.
    was_ticked: bool,
    /// The seconds that it is yet to be played for. `None` once the scene shows it.
    pending: Option<f64>,
}

/// The emitters of the entities that are shown.
#[derive(Default)]
pub struct Effects {
    all: BTreeMap<RecordId, Effect>,
    has_changed: bool,
}

impl Effect {
    fn show(&self, id: RecordId, scene: &mut Scene) {
        let texture = self.texture.as_ref().and_then(Asset::get);
        scene.set_particles(id, Some(&self.particles), texture.as_deref().cloned());
    }
}

/// The seconds after which an emitter looks as it mostly does.
fn typical_moment(settings: &ParticleEmitter) -> f64 {
    let is_steady = settings.looping && settings.interval > 0.0;
    f64::from(if is_steady { settings.lifetime + settings.lifetime_spread } else { settings.lifetime * 0.4 })
}

/// The particles for `settings`, and the seconds to play them for. An emitter that is playing keeps its time.
fn resumed(old: Option<Effect>, settings: ParticleEmitter) -> (Particles, f64) {
    let mut time = typical_moment(&settings);
    if let Some(old) = old.filter(|old| old.was_ticked) {
        // It is behind if it has been updated since it was last settled.
        let behind = old.pending.unwrap_or(0.0);
        if *old.particles.settings() == settings {
            return (old.particles, behind);
        }
        time = old.particles.time() + behind;
    }
    let mut particles = Particles::new(settings);
    particles.fire();
    (particles, time)
}

impl Effects {
    /// Catches up with an entity that is shown. A run of these ends with [`Self::settle`].
    pub(crate) fn update(&mut self, entity: &mut EntityContext, scene: &mut Scene) {
        let id = entity.id;
        let Some(settings) = entity.component::<ParticleEmitter>() else { return self.remove(id, scene) };
        let texture = settings.texture.is_set().then(|| entity.assets.load(settings.texture.id));
        let fault =
            texture.as_ref().and_then(|texture| fault_of(texture, &settings.texture, entity.document, entity.assets));
        let problem = fault.map(|fault| fault.about(id));
        let old = self.all.remove(&id);
        let was_ticked = old.as_ref().is_some_and(|old| old.was_ticked);
        let (particles, pending) = resumed(old, settings);
        let place = entity.world_from_local();
        self.all.insert(id, Effect { particles, place, texture, problem, was_ticked, pending: Some(pending) });
        self.has_changed = true;
    }

    pub(crate) fn remove(&mut self, id: RecordId, scene: &mut Scene) {
        if self.all.remove(&id).is_some() {
            scene.set_particles(id, None, None);
            self.has_changed = true;
        }
    }

    /// Makes the particles of the emitters that have changed. It comes last, as their share depends on all the others.
    pub(crate) fn settle(&mut self, scene: &mut Scene) {
        if !std::mem::take(&mut self.has_changed) {
            return;
        }
        let limit = particles::limit_for_each(self.all.values().map(|effect| effect.particles.settings().max_count));
        for (id, effect) in &mut self.all {
            if effect.particles.set_limit(limit) {
                effect.pending.get_or_insert(0.0);
            }
            if let Some(seconds) = effect.pending.take() {
                effect.particles.step(seconds, &effect.place);
                effect.show(*id, scene);
            }
        }
    }

    /// Plays those that `plays` picks. One that has ended starts again.
    pub(crate) fn tick(&mut self, seconds: f32, plays: impl Fn(RecordId) -> bool, scene: &mut Scene) -> bool {
        for (id, effect) in &mut self.all {
            effect.was_ticked = plays(*id);
            if effect.was_ticked {
                if !effect.particles.is_playing() {
                    effect.particles.fire();
                }
                effect.particles.step(seconds.into(), &effect.place);
                effect.show(*id, scene);
            }
        }
        self.all.values().any(|effect| effect.was_ticked)
    }

    pub(crate) fn restart(&mut self, id: RecordId, scene: &mut Scene) {
        if let Some(effect) = self.all.get_mut(&id) {
            effect.particles.fire();
            effect.show(id, scene);
        }
    }

    /// Each emitter's entity and particles, by id.
    pub fn iter(&self) -> impl Iterator<Item = (RecordId, &Particles)> {
        self.all.iter().map(|(id, effect)| (*id, &effect.particles))
    }

    pub(crate) fn users_of(&self, textures: &[AssetId]) -> impl Iterator<Item = RecordId> {
        let is_user = |effect: &Effect| effect.texture.as_ref().is_some_and(|texture| textures.contains(&texture.id()));
        self.all.iter().filter(move |(_, effect)| is_user(effect)).map(|(id, _)| *id)
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        self.all.values().filter_map(|effect| effect.problem.clone())
    }
}
