use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::Instances;
use engine_core::reflect::{Step, Value};
use rustc_hash::FxHashMap;

/// Why an edit was refused, in words for the user. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct EditError(pub String);

impl From<&str> for EditError {
    fn from(reason: &str) -> Self {
        Self(reason.to_owned())
    }
}

/// What each touched record was before; `None` if it did not exist.
pub(crate) type Originals = FxHashMap<RecordId, Option<Record>>;

/// The only way to change an open document. It remembers what it replaces, so nobody writes an inverse.
pub struct Transaction<'a> {
    pub(crate) document: &'a mut Document,
    pub(crate) originals: &'a mut Originals,
    /// As they were before it began.
    pub(crate) instances: &'a Instances,
}

impl Transaction<'_> {
    /// The document with this transaction's changes so far.
    pub fn document(&self) -> &Document {
        self.document
    }

    /// Each record that it has touched, as that is now. [`Self::replay`] makes the same changes again.
    pub fn changes(&self) -> Vec<(RecordId, Option<Record>)> {
        self.originals.keys().map(|id| (*id, self.document.record(*id).cloned())).collect()
    }

    pub fn replay(&mut self, changes: &[(RecordId, Option<Record>)]) {
        for (id, record) in changes {
            self.replace(*id, record.clone());
        }
    }

    fn replace(&mut self, id: RecordId, record: Option<Record>) {
        let old = self.document.replace(id, record);
        self.originals.entry(id).or_insert(old);
    }

    pub fn insert(&mut self, id: RecordId, record: Record) {
        self.replace(id, Some(record));
    }

    pub fn remove(&mut self, id: RecordId) {
        self.replace(id, None);
    }

    pub fn change(&mut self, id: RecordId, change: impl FnOnce(&Record) -> Record) -> Result<(), EditError> {
        let record = change(self.document.record(id).ok_or("It no longer exists")?);
        self.insert(id, record);
        Ok(())
    }

    /// Exchanges the record and asset ids that `new` knows, in all of the document's own records.
    pub fn replace_ids(&mut self, new: &impl Fn(uuid::Uuid) -> Option<uuid::Uuid>) {
        let mut changed = Vec::new();
        for (id, old) in self.document.records().filter(|(_, record)| record.instance().is_none()) {
            let record = old.with_ids(new);
            if record != *old {
                changed.push((id, record));
            }
        }
        for (id, record) in changed {
            self.insert(id, record);
        }
    }

    /// See [`Record::updated`].
    pub fn update<T: Component>(&mut self, id: RecordId, edit: impl FnOnce(&mut T)) -> Result<(), EditError> {
        self.change(id, |record| record.updated(edit))
    }

    /// Changes the value at `path`, which starts with a component's name. A record without it is left alone.
    pub fn edit(&mut self, id: RecordId, path: &[Step], change: &dyn Fn(&Value) -> Value) {
        let edited = self.document.record(id).and_then(|record| {
            let Some(Step::Field(component)) = path.first() else { return None };
            record.get(component)?;
            self.document.format().record().edited(&Value::Struct(record.clone()), path, change)
        });
        if let Some(Value::Struct(record)) = edited {
            self.insert(id, record);
        }
    }
}
