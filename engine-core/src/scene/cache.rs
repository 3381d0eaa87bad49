//! The one loop that follows a level.

use std::sync::Arc;

use super::animation::{AnimationSystem, Scope};
use super::look::Look;
use super::looks::{Looks, SceneConsumer, sort_and_dedup};
use super::meshes::Meshes;
use super::system::EntityContext;
use crate::Diagnostic;
use crate::assets::{AssetId, Assets, Catalog};
use crate::document::{Document, RecordId};
use crate::level::{Decal, Hierarchy};

/// What has happened to a level since the last update. An entity may be listed more than once.
#[derive(Default)]
pub struct Changes {
    /// The records that have come, gone or changed.
    pub edited: Vec<RecordId>,
    /// Other entities to build again: those that have moved, been hidden or been shown. An edited one may be listed
    /// here instead, if the edit does not [affect animation](AnimationSystem::is_affected).
    pub touched: Vec<RecordId>,
    /// The assets whose loading has ended.
    pub arrived: Vec<AssetId>,
    /// Builds entities as they are listed, and not once each by id. A renderer breaks ties of depth by that order.
    pub keeps_order: bool,
}

/// A level's animation and geometry, and the assets that they need. Its upkeep follows the size of each change.
#[derive(Default)]
pub struct SceneCache {
    /// The geometry systems.
    pub looks: Looks,
    /// It runs first, since it poses entities and moves those that hang from joints.
    pub animation: AnimationSystem,
    /// The entities posed by ticks since the last update. `None` if there has been no tick.
    posed: Option<Vec<RecordId>>,
}

/// For a scene that is built only to ask its systems.
pub(crate) struct Unseen;

impl SceneConsumer for Unseen {
    fn set(&mut self, _: &mut EntityContext, _: &Meshes) {}
}

/// The meshes of a whole level's decals, by id, after waiting for its assets. Prefabs must be filled in already.
pub fn decal_meshes(document: &Document, catalog: Arc<Catalog>) -> Vec<(RecordId, Arc<Look>)> {
    if !document.records().any(|(_, record)| record.has::<Decal>()) {
        return Vec::new();
    }
    let mut scene = SceneCache::default();
    let changes = Changes { edited: document.ids().collect(), ..Changes::default() };
    scene.update_and_wait(document, &mut Hierarchy::new(document), &mut Assets::new(catalog), changes, &mut Unseen);
    let mut meshes: Vec<_> = scene.looks.decals().map(|(id, look)| (id, look.clone())).collect();
    meshes.sort_unstable_by_key(|(id, _)| *id);
    meshes
}

impl SceneCache {
    /// Catches up with `changes`, which `hierarchy` has already seen, and tells `consumer` of each entity that they touch.
    ///
    /// It waits for nothing. What is still loading shows after a later update.
    pub fn update(
        &mut self,
        document: &Document,
        hierarchy: &mut Hierarchy,
        assets: &mut Assets,
        changes: Changes,
        consumer: &mut impl SceneConsumer,
    ) {
        let Changes { edited, touched: mut stale, arrived, keeps_order } = changes;
        if !arrived.is_empty() {
            stale.extend(self.looks.users_of(&arrived, document, assets));
            stale.extend(consumer.users_of(&arrived));
        }
        let reviews_all = self.posed.is_some() || !arrived.is_empty();
        if reviews_all || !edited.is_empty() {
            stale.extend(self.posed.take().unwrap_or_default());
            let scope = if reviews_all { Scope::All } else { Scope::Changed };
            stale.extend(self.animation.update(document, hierarchy, assets, &mut self.looks, &edited, scope));
        }
        let mut all = edited;
        all.append(&mut stale);
        if !keeps_order {
            sort_and_dedup(&mut all);
        }
        self.animation.catch_up_poses(&all, &mut self.looks);
        self.looks.update(document, hierarchy, assets, all, consumer);
    }

    /// As [`Self::update`], and then again until every asset has loaded and every background job has ended.
    pub fn update_and_wait(
        &mut self,
        document: &Document,
        hierarchy: &mut Hierarchy,
        assets: &mut Assets,
        mut changes: Changes,
        consumer: &mut impl SceneConsumer,
    ) {
        let keeps_order = changes.keeps_order;
        loop {
            self.update(document, hierarchy, assets, changes, consumer);
            let arrived = assets.wait();
            let has_results = self.looks.wait_for_jobs();
            if arrived.is_empty() && !has_results {
                return;
            }
            changes = Changes { arrived, keeps_order, ..Changes::default() };
        }
    }

    /// Plays the animators that `plays` picks, and returns whether there are any. The next update shows their poses.
    pub fn tick(&mut self, seconds: f32, plays: impl Fn(RecordId) -> bool) -> bool {
        let mut posed = self.animation.tick(seconds, plays, &mut self.looks);
        let has_played = !posed.is_empty();
        posed.extend(self.posed.take().unwrap_or_default());
        self.posed = Some(posed);
        has_played
    }

    /// Each fault of the assets in use, with an entity that it touches. One may be listed more than once.
    pub fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        self.looks.problems().chain(self.animation.problems.iter().cloned())
    }
}
