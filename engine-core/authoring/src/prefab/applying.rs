//! Writes an instance's overrides into its prefab.

use std::path::Path;
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::{Load, Sources};
use engine_core::document::{Document, Format, RecordId};
use engine_core::level::{Hierarchy, Instances, Override, Prefab, ResolvedLevel};
use engine_core::reflect::Ron;
use rustc_hash::FxHashSet;

use super::reverting::with_companions;
use crate::edit::moved::with_dependants;
use crate::project::{Index, Operation};
use crate::{EditError, OpenDocument, Transaction};

/// An override, as an edit of the prefab.
struct Edit {
    own: Override,
    source: RecordId,
    /// With the ids that the prefab has for its entities.
    value: Ron,
}

/// `None` if it is orphaned, or refers to what is outside the instance.
fn translated(document: &Document, instances: &Instances, instance: RecordId, own: &Override) -> Option<Edit> {
    let source_of = |id| instances.origin(id).filter(|(holder, _)| *holder == instance).map(|(_, source)| source);
    let is_foreign = |id| source_of(id).is_none() && document.record(id).is_some();
    if instances.orphans(instance).contains(own) {
        return None;
    }
    let value = if own.is_move() && own.new_parent()? == instance {
        Ron::default()
    } else if own.refers_to(is_foreign) || (own.is_move() && source_of(own.new_parent()?).is_none()) {
        return None;
    } else {
        own.with_ids(source_of).value
    };
    Some(Edit { own: own.clone(), source: own.entity.parse().ok()?, value })
}

/// The entities that the level has put something under in any instance of this one's prefab, by their ids in this one.
fn parents_in_any_instance(document: &Document, instances: &Instances, instance: RecordId) -> Vec<RecordId> {
    let prefab_of = |id| instances.prefab_of(id).map(Arc::as_ptr);
    let mut parents = Vec::new();
    for (id, record) in document.records() {
        let Some((holder, source)) = record.parent().and_then(|parent| instances.origin(parent)) else { continue };
        if prefab_of(holder) == prefab_of(instance) && id.halves().0 != holder.half() {
            parents.push(source.within(instance));
        }
    }
    parents
}

/// The edits for those of `chosen` that can be applied. `all` are the instance's overrides.
fn edits_for(
    document: &Document,
    instances: &Instances,
    instance: RecordId,
    all: &[Override],
    chosen: &[Override],
) -> Vec<Edit> {
    // A transform is relative to the parent, so it goes with its entity's move or stays with it.
    let placed: FxHashSet<_> = chosen.iter().filter(|own| own.is_placing()).map(|own| &own.entity).collect();
    let moves = all.iter().filter(|own| own.is_move());
    let mut wanted = chosen.to_vec();
    wanted.extend(moves.clone().filter(|own| placed.contains(&own.entity) && !chosen.contains(own)).cloned());
    let wanted = with_companions(all, &wanted);
    let mut edits: Vec<_> = wanted.iter().filter_map(|own| translated(document, instances, instance, own)).collect();
    let staying: Vec<_> = moves.filter(|own| edits.iter().all(|edit| edit.own != **own)).collect();
    // A removal would take along what only this instance has moved out of the way, and what holds the level's own entities.
    let moved = staying.iter().filter_map(|own| own.target(instance)).filter(|id| document.record(*id).is_some());
    let mut needed = FxHashSet::default();
    for id in moved.chain(parents_in_any_instance(document, instances, instance)) {
        let mut above = Some(id);
        while let Some(id) = above.filter(|id| needed.insert(*id)) {
            above = instances.pristine(id).and_then(|record| record.parent());
        }
    }
    edits.retain(|Edit { own, source, .. }| {
        let is_held_back = own.is_placing() && staying.iter().any(|it| it.entity == own.entity);
        let takes_too_much = own.is_removal() && needed.contains(&source.within(instance));
        !is_held_back && !takes_too_much
    });
    edits
}

fn make_edits(tx: &mut Transaction, edits: &[Edit]) -> Result<(), EditError> {
    let format = tx.document().format().clone();
    let strays = Hierarchy::new(tx.document()).strays().count();
    let (removals, changes): (Vec<_>, Vec<_>) = edits.iter().partition(|edit| edit.own.is_removal());
    for Edit { own, source, value } in changes {
        tx.change(*source, |record| format.with_field(record, &own.field, value).unwrap_or(record.clone()))?;
    }
    let hierarchy = Hierarchy::new(tx.document());
    if hierarchy.strays().count() > strays {
        return Err(
            "that move alone would put an entity inside itself. Apply it with the instance's other moves".into()
        );
    }
    let removed: Vec<_> = removals.iter().map(|edit| edit.source).collect();
    for id in with_dependants(tx.document(), &hierarchy, &removed) {
        tx.remove(id);
    }
    Ok(())
}

/// With the prefabs that are nested in it filled in.
fn open_prefab(index: &Index, file: &Path, format: &Arc<Format>) -> Result<OpenDocument, Diagnostic> {
    let (mut prefab, _) = OpenDocument::open(file, format)?;
    let sources = Sources { catalog: index.catalog.clone(), images: None };
    for (nested, _) in prefab.instances().wanted().collect::<Vec<_>>() {
        let level = index.catalog.file(nested).and_then(|file| ResolvedLevel::load(&file, &sources).ok());
        prefab.set_prefab(nested, level.map(Arc::new));
    }
    Ok(prefab)
}

/// Plans writing `overrides` into the prefab of `instance`. Also returns those that the instance then has no more use
/// for. One that refers to an entity outside the instance cannot be written, and is not among them.
pub fn apply(
    document: &Document,
    instances: &Instances,
    instance: RecordId,
    overrides: &[Override],
) -> impl FnOnce(&Index) -> Result<(Operation, Vec<Override>), Diagnostic> + use<> {
    let Prefab { level, overrides: all } = document.component(instance).unwrap_or_default();
    let edits = edits_for(document, instances, instance, &all.0, overrides);
    let format = document.format().clone();
    move |index| {
        let file = index.catalog.file(level.id);
        let file = file.ok_or_else(|| Diagnostic::error(index.root(), "the prefab is missing"))?;
        let mut prefab = open_prefab(index, &file, &format)?;
        let has_entity =
            |prefab: &Document, own: &Override| own.entity.parse().is_ok_and(|id| prefab.record(id).is_some());
        let mut spent = all.0;
        spent.retain(|own| has_entity(&prefab, own));
        prefab.transact("Apply", |tx| make_edits(tx, &edits)).map_err(|refusal| Diagnostic::error(&file, refusal))?;
        spent.retain(|own| !has_entity(&prefab, own) || edits.iter().any(|edit| edit.own == *own));
        let mut operation = Operation::named("Apply overrides");
        operation.set_document(index, file, prefab.stored())?;
        Ok((operation, spent))
    }
}
