//! A level that is being edited, and the scene that follows it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use engine_core::assets::{Assets, Catalog};
use engine_core::document::{Document, Record, RecordId};
use engine_core::glam::{DVec3, Vec3};
use engine_core::level::{self, Brush, BrushFace, BrushRole, Hierarchy};
use engine_core::scene::{Changes, EntityContext, Look, Meshes, SceneCache, SceneConsumer, Use};
use engine_core::solids::{Bounds, shapes};

pub fn id(number: u32) -> RecordId {
    fixtures::id(number).parse().unwrap()
}

pub fn cuboid(min: [f64; 3], max: [f64; 3]) -> Brush {
    let solid = shapes::cuboid(Bounds { min: DVec3::from(min), max: DVec3::from(max) }).unwrap();
    Brush::from_solid(&solid.map(|face| BrushFace::on(face.plane)))
}

pub fn record(brush: &Brush) -> Record {
    Record::default().with_component(brush)
}

pub fn in_role(role: BrushRole, brush: Brush) -> Record {
    record(&Brush { role, ..brush })
}

#[derive(Default)]
pub struct Seen {
    pub looks: BTreeMap<(RecordId, u8), Arc<Look>>,
    pub hidden: BTreeSet<RecordId>,
}

impl SceneConsumer for Seen {
    fn set(&mut self, entity: &mut EntityContext, meshes: &Meshes) {
        for wanted in [Use::DRAWING, Use::COLLISION, Use::EDITING] {
            match meshes.get(wanted) {
                Some(look) => self.looks.insert((entity.id, wanted.bits()), look),
                None => self.looks.remove(&(entity.id, wanted.bits())),
            };
        }
    }

    fn is_left_out(&self, _: &Hierarchy, id: RecordId) -> bool {
        self.hidden.contains(&id)
    }
}

pub struct Stage {
    pub document: Document,
    pub scene: SceneCache,
    pub seen: Seen,
    hierarchy: Hierarchy,
    assets: Assets,
}

impl Stage {
    /// Numbers the records from 1, which is also their order unless they give one.
    pub fn new(records: impl IntoIterator<Item = Record>) -> Self {
        let mut document = Document::new(level::format());
        for (number, record) in (1..).zip(records) {
            document.replace(id(number), Some(record));
        }
        Self::of(document, Arc::default(), BTreeSet::new())
    }

    pub fn of(document: Document, catalog: Arc<Catalog>, hidden: BTreeSet<RecordId>) -> Self {
        let mut stage = Self {
            document,
            scene: SceneCache::default(),
            seen: Seen { hidden, ..Seen::default() },
            hierarchy: Hierarchy::default(),
            assets: Assets::new(catalog),
        };
        stage.update(stage.document.ids().collect());
        stage
    }

    fn update(&mut self, edited: Vec<RecordId>) {
        let touched = self.hierarchy.update(&self.document, &edited);
        let changes = Changes { edited, touched, ..Changes::default() };
        self.scene.update_and_wait(&self.document, &mut self.hierarchy, &mut self.assets, changes, &mut self.seen);
    }

    pub fn set(&mut self, number: u32, record: Option<Record>) {
        self.document.replace(id(number), record);
        self.update(vec![id(number)]);
    }

    pub fn change(&mut self, number: u32, change: impl FnOnce(&Record) -> Record) {
        self.set(number, self.document.record(id(number)).map(change));
    }

    pub fn toggle_hidden(&mut self, number: u32) {
        if !self.seen.hidden.remove(&id(number)) {
            self.seen.hidden.insert(id(number));
        }
        self.update(vec![id(number)]);
    }

    pub fn look(&self, number: u32, wanted: Use) -> Option<&Arc<Look>> {
        self.seen.looks.get(&(id(number), wanted.bits()))
    }

    /// In square metres, to three places.
    pub fn area_for(&self, number: u32, wanted: Use) -> f32 {
        let mut sum = 0.0;
        for part in self.look(number, wanted).iter().flat_map(|look| &look.figure().parts) {
            let corners: Vec<Vec3> = part.geometry.used_positions().take(part.geometry.triangles() * 3).collect();
            sum += corners.as_chunks().0.iter().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum::<f32>();
        }
        (sum * 1e3).round() / 1e3
    }

    pub fn area(&self, number: u32) -> f32 {
        self.area_for(number, Use::DRAWING)
    }
}
