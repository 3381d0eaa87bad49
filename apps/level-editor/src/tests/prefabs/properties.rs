//! Properties of removing and moving inside nested instances, over seeded random edits.

use std::path::PathBuf;
use std::sync::Arc;

use authoring::{OpenDocument, merge, prefab};
use engine_core::assets::{Load, Sources};
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::{self, Hierarchy, Light, Prefab, ResolvedLevel};
use fastrand::Rng;
use shell::testing::Sandbox;

use super::{LAMP, id};
use crate::ops::{Spot, arrange, copy};

/// A project whose level holds prefabs three deep.
struct Town {
    sandbox: Sandbox,
    file: PathBuf,
    variants: u32,
}

impl Town {
    fn new() -> Self {
        let sandbox = Sandbox::default();
        let write = |name: &str, number, records: &[(u32, &str)]| {
            fixtures::write_asset(&sandbox.project(), name, number, "Level", fixtures::level(records))
        };
        let sign = (3, r#"name: "Sign", order: "b", Transform: (position: (1, 0, 0))"#);
        write("lamp.level.ron", 50, &[LAMP[0], LAMP[1], sign]);
        let under_arch = r#"(entity: "@3", name: "Sign", field: "parent", value: "@4")"#;
        let lamp = format!(r#"name: "Lamp", order: "b", Prefab: (level: "@50", overrides: [{under_arch}])"#);
        let flag = format!(r#"name: "Flag", order: "a", parent: "{}""#, id(2).within(id(5)));
        let arch = r#"name: "Arch", order: "a", Transform: (position: (0, 0, 4))"#;
        write("gate.level.ron", 51, &[(4, arch), (5, &lamp), (6, &flag)]);
        write("wall.level.ron", 52, &[(7, r#"name: "Gate", order: "a", Prefab: (level: "@51")"#)]);
        let own = [
            (11, r#"name: "Wall", order: "a", Transform: (position: (8, 0, 0)), Prefab: (level: "@52")"#),
            (12, r#"name: "Way in", order: "b", Prefab: (level: "@51")"#),
            (13, r#"name: "Well", order: "c", Transform: (position: (0, 0, -2))"#),
        ];
        let file = write("town.level.ron", 53, &own);
        Self { sandbox, file, variants: 0 }
    }

    fn open(&self) -> OpenDocument {
        let (mut document, _) = OpenDocument::open(&self.file, &level::format()).unwrap();
        self.load_prefabs(&mut document);
        document
    }

    fn load_prefabs(&self, document: &mut OpenDocument) {
        let lacking = document.instances().wanted().filter(|(_, user)| document.instances().prefab_of(*user).is_none());
        for (asset, _) in lacking.collect::<Vec<_>>() {
            let sources = Sources::for_project(&self.file);
            let level = ResolvedLevel::load(&sources.catalog.file(asset).unwrap(), &sources).unwrap();
            document.set_prefab(asset, Some(Arc::new(level)));
        }
    }

    /// As a game would load it from this text.
    fn resolved(&self, text: &str) -> Document {
        let document = Document::parse(text.as_bytes(), &self.file, &level::format()).unwrap().document;
        ResolvedLevel::of(document, &self.file, &Sources::for_project(&self.file).catalog).unwrap().document
    }

    fn make_variant(&mut self, document: &mut OpenDocument, instance: RecordId) {
        let Ok(variant) = prefab::variant(document, &Hierarchy::new(document), instance) else { return };
        self.variants += 1;
        let number = 100 + self.variants;
        let name = format!("{number}.level.ron");
        fixtures::write_asset(&self.sandbox.project(), &name, number, "Level", variant.prefab.to_ron());
        let before = outline(document, None);
        document.transact("Variant", |tx| variant.replace(tx, fixtures::id(number).parse().unwrap())).unwrap();
        self.load_prefabs(document);
        let base = Hierarchy::new(document).children(Some(instance)).next();
        assert_eq!(outline(document, base), before);
    }
}

/// Each entity's path, place in the world and light, as if `left_out` were not there.
fn outline(document: &Document, left_out: Option<RecordId>) -> Vec<String> {
    let hierarchy = Hierarchy::new(document);
    let line = |id: RecordId| {
        let lineage = hierarchy.lineage(id).filter(|id| Some(*id) != left_out);
        let path: Vec<_> = lineage.map(|id| document.record(id).unwrap().name()).collect();
        let light = document.component::<Light>(id).map(|light| light.intensity);
        format!("{path:?} {} {light:?}", hierarchy.world_from_local(id).translation + 0.0)
    };
    let mut lines: Vec<_> = document.ids().filter(|id| Some(*id) != left_out).map(line).collect();
    lines.sort();
    lines
}

/// The same entities, with no prefab among them.
fn flattened(document: &Document) -> OpenDocument {
    let mut plain = document.clone();
    plain.map_records(|record| record.with_instance(None).with(Prefab::NAME, None));
    OpenDocument::untitled(plain)
}

/// Deletes, moves or groups, which must come out as it would with no prefabs.
fn rearrange(document: &mut OpenDocument, random: &mut Rng) {
    let hierarchy = Hierarchy::new(document);
    let all = hierarchy.with_descendants(&hierarchy.children(None).collect::<Vec<_>>());
    let [Some(top), Some(other)] = [(); 2].map(|()| random.choice(&all).copied()) else { return };
    let spot = [Spot::Before(other), Spot::Inside(Some(other)), Spot::Inside(None)][random.usize(..3)];
    let going = Vec::from_iter(prefab::with_dependants(document, &hierarchy, &[top]));
    let choice = random.u8(..7);
    let edit = |document: &mut OpenDocument, deleted: &[RecordId]| {
        document.transact("Edit", |tx| match choice {
            0 => {
                arrange::delete(tx, &hierarchy, deleted);
                Ok(())
            }
            1 => arrange::group(tx, &hierarchy, &[top], None).map(drop),
            2 => tx.update(top, |light: &mut Light| light.intensity += 1.0),
            _ => arrange::move_to(tx, &hierarchy, &[top], spot).map(drop),
        })
    };
    let mut plain = flattened(document);
    let had_orphans = !document.instances().problems("".as_ref()).is_empty();
    if edit(document, &[top]).is_ok() && !had_orphans {
        edit(&mut plain, &going).unwrap();
        assert_eq!(outline(document, None), outline(&plain, None));
    }
}

fn random_edit(town: &mut Town, document: &mut OpenDocument, random: &mut Rng) {
    let hierarchy = Hierarchy::new(document);
    let mut instances = hierarchy.with_descendants(&hierarchy.children(None).collect::<Vec<_>>());
    instances.retain(|id| document.instances().prefab_of(*id).is_some());
    let Some(&instance) = random.choice(&instances) else { return };
    let all = document.component::<Prefab>(instance).unwrap().overrides.0;
    match random.u8(..20) {
        0 => {
            let before = outline(document, None);
            let unpack = prefab::unpack(document, &instances[..random.usize(1..=instances.len())]);
            document.transact("Unpack", unpack).unwrap();
            town.load_prefabs(document);
            assert_eq!(outline(document, None), before);
        }
        1 => town.make_variant(document, instance),
        2 if document.len() < 60 => {
            document.transact("Duplicate", |tx| copy::duplicate(tx, &hierarchy, &[instance])).unwrap();
        }
        3 | 4 => {
            let chosen = prefab::with_companions(&all, random.choice(&all).cloned().as_slice());
            if prefab::check_revert(document, instance, &chosen).is_ok() {
                document.transact("Revert", |tx| prefab::revert(tx, instance, &chosen)).unwrap();
            }
        }
        5 => _ = document.undo(),
        _ => rearrange(document, random),
    }
}

fn records(document: &Document) -> Vec<(RecordId, Record)> {
    document.sorted().into_iter().map(|(id, record)| (id, record.clone())).collect()
}

#[test]
fn edits_inside_instances_read_back_as_they_were_made_and_are_undone_to_the_same_bytes() {
    let mut town = Town::new();
    for seed in 0..40 {
        println!("seed {seed}");
        let mut random = Rng::with_seed(seed);
        let mut document = town.open();
        let original = (document.to_ron(), records(&document));
        let mut hierarchy = Hierarchy::default();
        for _ in 0..30 {
            random_edit(&mut town, &mut document, &mut random);
            let changed = document.take_changes();
            hierarchy.update(&document, &changed);
            assert!(hierarchy == Hierarchy::new(&document) && hierarchy.strays().next().is_none());
        }
        let text = document.to_ron();
        let reloaded = town.resolved(&text);
        assert_eq!((reloaded.to_ron(), outline(&reloaded, None)), (text, outline(&document, None)));
        document.go_to(0);
        assert_eq!((document.to_ron(), records(&document)), original);
    }
}

#[test]
fn two_peoples_edits_of_one_instance_merge_with_no_entity_lost_that_both_have_kept_in_place() {
    let town = Town::new();
    for seed in 0..150 {
        println!("seed {seed}");
        let mut random = Rng::with_seed(seed);
        let [base, ours, theirs] = [0, 2, 2].map(|edits| {
            let mut document = town.open();
            for _ in 0..edits {
                rearrange(&mut document, &mut random);
            }
            document
        });
        let (merged, conflicts) = merge::merge(&base.stored(), &ours.stored(), &theirs.stored());
        assert_eq!(merge::merge(&base.stored(), &theirs.stored(), &ours.stored()).1.is_empty(), conflicts.is_empty());
        let merged = town.resolved(&merged.to_ron());
        let is_kept = |id: RecordId| ours.record(id).is_some() && theirs.record(id).is_some();
        for id in base.ids() {
            let lineage: Vec<_> = std::iter::successors(Some(id), |id| base.record(*id)?.parent()).collect();
            if lineage.into_iter().chain(base.suppliers(id)).all(is_kept) {
                assert!(merged.record(id).is_some());
            }
        }
    }
}
