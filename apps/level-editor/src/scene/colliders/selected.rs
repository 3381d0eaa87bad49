//! What the selected entities collide as. Each is asked for alone, so a level is not read for the sake of one click.

use std::sync::Arc;

use engine_core::collision::{Colliders, EntityCollider, Motion, Source, fit_to_entity};
use engine_core::document::{Document, RecordId};
use engine_core::level::{Collider, ColliderShape, Hierarchy};
use rustc_hash::FxHashMap;
use shell::ColliderOutline;
use viewport::LevelScene;

use super::maker::{Made, Maker};

/// With more than this, outlines would only be clutter.
const MAX_OUTLINED: usize = 32;

struct Outlined {
    collider: Arc<EntityCollider>,
    outline: Arc<Made<ColliderOutline>>,
    /// The last that was finished, which shows until this one is.
    earlier: Option<Arc<Made<ColliderOutline>>>,
}

impl Outlined {
    fn shown(&self) -> Option<&Arc<Made<ColliderOutline>>> {
        Some(&self.outline).filter(|outline| outline.get().is_some()).or(self.earlier.as_ref())
    }
}

pub struct SelectedColliders {
    ids: Vec<RecordId>,
    active: Option<RecordId>,
    /// The revision of the level that the rest is for.
    revision: u64,
    of_active: Option<Arc<EntityCollider>>,
    /// The size that the active entity's own collider has while it is kept fitted.
    fitted: Option<ColliderShape>,
    maker: Maker<ColliderOutline>,
    outlined: FxHashMap<RecordId, Outlined>,
}

impl Default for SelectedColliders {
    fn default() -> Self {
        Self {
            ids: Vec::new(),
            active: None,
            revision: 0,
            of_active: None,
            fitted: None,
            maker: Maker::new(|collider| ColliderOutline::of(&collider.parts())),
            outlined: FxHashMap::default(),
        }
    }
}

/// Whether it is the very surface that is drawn, which the selection's outline shows already.
fn is_as_drawn(collider: &EntityCollider) -> bool {
    let is_filled = collider.trigger || collider.motion == Motion::Dynamic;
    match collider.source {
        Source::Brush | Source::Blockout => true,
        Source::Mesh => !is_filled,
        Source::Own | Source::Above | Source::Model => false,
    }
}

impl SelectedColliders {
    /// `all` holds `tops` and everything below them.
    pub fn select(&mut self, all: &[RecordId], tops: &[RecordId], active: Option<RecordId>) {
        let few = [all, tops].into_iter().find(|ids| ids.len() <= MAX_OUTLINED);
        self.ids = few.unwrap_or_default().to_vec();
        self.ids.extend(active.filter(|active| !self.ids.contains(active)));
        if std::mem::replace(&mut self.active, active) != active {
            self.of_active = None;
        }
    }

    /// `None` if nothing meets the active entity.
    pub fn of_active(&self) -> Option<&EntityCollider> {
        self.of_active.as_deref()
    }

    /// The present size of the active entity's own box, sphere or capsule, if that is kept fitted.
    pub fn fitted(&self) -> Option<ColliderShape> {
        self.fitted
    }

    pub fn outlines(&self) -> impl Iterator<Item = (RecordId, &EntityCollider, &ColliderOutline)> {
        self.outlined.iter().filter_map(|(id, entry)| Some((*id, &*entry.collider, entry.shown()?.get()?)))
    }

    /// Whether an update is due for this `revision` of the level. It says so once.
    pub fn is_due(&mut self, revision: u64) -> bool {
        // Taking the news lets the next result ask for a frame again.
        self.maker.take_news();
        std::mem::replace(&mut self.revision, revision) != revision
    }

    pub fn update(
        &mut self,
        colliders: &mut Colliders,
        document: &Document,
        hierarchy: &Hierarchy,
        level: &LevelScene,
        ctx: &egui::Context,
    ) {
        // The old ones keep their shapes alive until the new have asked for them.
        let old = std::mem::take(&mut self.outlined);
        let old_active = self.of_active.take();
        for &id in &self.ids {
            let Some(collider) = colliders.find(id, document, hierarchy, level.looks()).map(Arc::new) else { continue };
            if Some(id) == self.active {
                self.of_active = Some(collider.clone());
            }
            if !is_as_drawn(&collider) || level.scene.look(id).is_none() {
                let outline = self.maker.request(&collider, true, ctx);
                let earlier = old.get(&id).and_then(Outlined::shown).cloned();
                self.outlined.insert(id, Outlined { collider, outline, earlier });
            }
        }
        let shapes_of = |collider: &Option<Arc<EntityCollider>>| collider.as_ref().map(|it| it.shapes_id());
        if old_active.is_none() || shapes_of(&old_active) != shapes_of(&self.of_active) {
            self.fitted = self.active.and_then(|id| {
                let shape = Some(document.component::<Collider>(id)?.shape).filter(ColliderShape::is_fitted)?;
                Some(fit_to_entity(&shape, id, document, hierarchy, level.looks()))
            });
        }
    }
}
