//! Edits of a clip's timeline.

use authoring::{EditError, Transaction};
use engine_core::animation::components::Timeline;
use engine_core::assets::AssetRef;
use engine_core::document::{Document, RecordId};

use super::{add, with};

/// Changes the timeline of `clip`, which is made if there is none. Several become one.
pub fn edit_timeline(tx: &mut Transaction, clip: &AssetRef, edit: impl FnOnce(&mut Timeline)) -> Result<(), EditError> {
    let Some((id, whole)) = timeline_of(tx.document(), clip) else {
        let id = add(tx, None, with(&Timeline { clip: clip.clone(), ..Timeline::default() }))?;
        return tx.update(id, edit);
    };
    for (spare, _) in timelines_of(tx.document(), clip).into_iter().skip(1) {
        tx.remove(spare);
    }
    tx.update(id, |timeline: &mut Timeline| {
        *timeline = whole;
        edit(timeline);
    })
}

/// The first timeline of `clip`, with the cues of all its timelines.
pub fn timeline_of(document: &Document, clip: &AssetRef) -> Option<(RecordId, Timeline)> {
    timelines_of(document, clip).into_iter().reduce(|(id, mut whole), (_, other)| {
        whole.absorb(other);
        (id, whole)
    })
}

fn timelines_of(document: &Document, clip: &AssetRef) -> Vec<(RecordId, Timeline)> {
    let mut timelines: Vec<_> = document.all::<Timeline>().filter(|(_, timeline)| timeline.clip == *clip).collect();
    timelines.sort_by_key(|(id, _)| (document.record(*id).map(|record| record.order()), *id));
    timelines
}
