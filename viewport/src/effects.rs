//! A level's particle emitters, as an editor shows them: caught at a typical moment, until they are played.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::{Asset, AssetId, Assets};
use engine_core::document::{Document, RecordId};
use engine_core::image::Image;
use engine_core::level::ParticleEmitter;
use engine_core::particles::{self, Particles};
use glam::Affine3A;

use crate::{Scene, fault_of};

struct Effect {
    particles: Particles,
    place: Affine3A,
    texture: Option<Asset<Arc<Image>>>,
    problem: Option<Diagnostic>,
    was_ticked: bool,
    /// The seconds that it is yet to be played for. `None` once the scene shows it.
    pending: Option<f64>,
}

#[derive(Default)]
pub struct Effects {
    all: BTreeMap<RecordId, Effect>,
    has_changed: bool,
}

impl Effect {
    fn show(&self, id: RecordId, scene: &mut Scene) {
        scene.set_particles(id, Some(&self.particles), self.texture.as_ref().and_then(Asset::get).as_deref().cloned());
    }
}

impl Effects {
    /// `place` is `None` for an entity that is hidden. A run of these ends with [`Self::settle`].
    pub(crate) fn update(
        &mut self,
        id: RecordId,
        place: Option<Affine3A>,
        document: &Document,
        assets: &mut Assets,
        scene: &mut Scene,
    ) {
        let old = self.all.remove(&id);
        self.has_changed |= old.is_some();
        let Some((settings, place)) = document.component::<ParticleEmitter>(id).zip(place) else {
            return old.map_or((), |_| scene.set_particles(id, None, None));
        };
        let texture = settings.texture.is_set().then(|| assets.load(settings.texture.id));
        let problem =
            texture.as_ref().and_then(|it| fault_of(it, &settings.texture, document, assets)).map(|it| it.about(id));
        // One that was updated earlier in this run has not caught up yet.
        let behind = old.as_ref().and_then(|old| old.pending).unwrap_or(0.0);
        let playing = old.filter(|old| old.was_ticked).map(|old| old.particles);
        let typical = if settings.looping && settings.interval > 0.0 {
            settings.lifetime + settings.lifetime_spread
        } else {
            settings.lifetime * 0.4
        };
        let time = playing.as_ref().map_or(typical.into(), |particles| particles.time() + behind);
        let was_ticked = playing.is_some();
        let (particles, pending) = match playing {
            Some(particles) if *particles.settings() == settings => (particles, behind),
            _ => {
                let mut particles = Particles::new(settings);
                particles.fire();
                (particles, time)
            }
        };
        self.all.insert(id, Effect { particles, place, texture, problem, was_ticked, pending: Some(pending) });
        self.has_changed = true;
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

    pub fn iter(&self) -> impl Iterator<Item = (RecordId, &Particles)> {
        self.all.iter().map(|(id, effect)| (*id, &effect.particles))
    }

    pub(crate) fn users_of(&self, textures: &[AssetId]) -> impl Iterator<Item = RecordId> {
        self.all
            .iter()
            .filter(|(_, it)| it.texture.as_ref().is_some_and(|it| textures.contains(&it.id())))
            .map(|(id, _)| *id)
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        self.all.values().filter_map(|effect| effect.problem.clone())
    }
}
