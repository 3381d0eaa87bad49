//! The preview of what a tool is about to add.

use authoring::{EditError, Transaction};
use engine_core::document::{Record, RecordId};

use crate::ops::{Names, Spot, add_label, create};
use crate::tools::tool::Context;

/// Entities that are in the document as its preview, and are drawn see-through.
pub struct Ghost {
    /// Of the first entity. The others' ids are derived from it.
    id: RecordId,
    /// Where they go among the top-level entities.
    order: String,
    shown: Vec<Record>,
}

impl Ghost {
    /// `None`, with a warning, if the document cannot be changed.
    pub fn new(cx: &mut Context) -> Option<Self> {
        let id = RecordId::random();
        let entities = vec![(id, create::empty())];
        let document = cx.host.document_mut();
        if let Err(refusal) =
            document.preview(|tx| create::insert_as(tx, &cx.world.hierarchy, Spot::Inside(None), entities))
        {
            cx.host.warn(refusal);
            return None;
        }
        let order = cx.host.document().record(id)?.order().to_owned();
        Some(Self { id, order, shown: Vec::new() })
    }

    /// Makes `records` the preview. Their names get numbers only on commit, since finding a free one looks at every sibling.
    pub fn show(&mut self, cx: &mut Context, records: Vec<Record>) {
        if self.shown != records {
            _ = cx.host.document_mut().preview(|tx| self.insert(tx, &records, |_, name| name.to_owned()));
            self.shown = records;
        }
    }

    /// As [`Self::show`], for one entity with `members` below it.
    pub fn show_group(&mut self, cx: &mut Context, top: Record, members: Vec<Record>) {
        let placed = members.iter().map(|member| member.with_place(Some(self.id), ""));
        self.show(cx, [top].into_iter().chain(placed).collect());
    }

    /// Of the first entity.
    pub fn id(&self) -> RecordId {
        self.id
    }

    /// Adds what is shown for good, as one undo step, and selects it.
    pub fn commit(self, cx: &mut Context) {
        let records = &self.shown;
        if records.is_empty() {
            return self.discard(cx);
        }
        let tops = &records[..records.partition_point(|record| record.parent().is_none())];
        cx.host.edit(&add_label(tops), &|tx| {
            let mut names = Names::default();
            self.insert(tx, records, |tx, name| names.fresh(tx.document(), &cx.world.hierarchy, None, name))
        });
        cx.host.selection_mut().set((0..tops.len()).map(|index| self.id_of(index)));
    }

    pub fn discard(self, cx: &mut Context) {
        if cx.host.document().has_preview() {
            cx.host.document_mut().cancel_gesture();
        }
    }

    fn id_of(&self, index: usize) -> RecordId {
        if index == 0 { self.id } else { RecordId::derived(format!("{}/{index}", self.id).as_bytes()) }
    }

    fn insert(
        &self,
        tx: &mut Transaction,
        records: &[Record],
        mut name_for: impl FnMut(&Transaction, &str) -> String,
    ) -> Result<(), EditError> {
        let keys = authoring::order::sequence(&self.order, records.len());
        for (index, (record, key)) in records.iter().zip(keys).enumerate() {
            let name = if record.parent().is_none() { name_for(tx, record.name()) } else { record.name().to_owned() };
            tx.insert(self.id_of(index), record.with_name(&name).with_place(record.parent(), &key));
        }
        Ok(())
    }
}
