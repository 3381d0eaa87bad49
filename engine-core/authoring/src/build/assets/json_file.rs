//! A document's `.json` file, written a field at a time.

use engine_core::document::{Document, RecordId};
use engine_core::json;
use engine_core::level::Hierarchy;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::{Map, Value as Json};

use crate::build::job::Job;

/// How many records one thread writes at a time.
const BATCH: usize = 512;

/// An object that is still open.
pub struct JsonFile(Vec<u8>);

#[derive(Serialize)]
struct RecordItem<'a> {
    id: RecordId,
    name: &'a str,
    parent: Option<RecordId>,
    components: Map<String, Json>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    merged: bool,
}

/// All keys are strings, and memory takes every write, so this cannot fail.
fn append(bytes: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    _ = serde_json::to_writer(bytes, value);
}

impl JsonFile {
    /// With the fields that say what it is.
    pub fn new(job: &Job) -> Self {
        let mut file = Self(vec![b'{']);
        file.field("kind", job.entry.kind.noun());
        file.field("version", &1);
        file
    }

    /// With a document's records too.
    pub fn of(document: &Document, job: &Job) -> Self {
        let mut file = Self::new(job);
        file.records(document, &FxHashSet::default(), job);
        file
    }

    fn key(&mut self, name: &str) {
        if self.0.len() > 1 {
            self.0.push(b',');
        }
        append(&mut self.0, name);
        self.0.push(b':');
    }

    pub fn field(&mut self, name: &str, value: &(impl Serialize + ?Sized)) {
        self.key(name);
        append(&mut self.0, value);
    }

    /// Adds each field of an object, which is compact JSON already.
    pub fn fields_of(&mut self, object: &[u8]) {
        if let [b'{', fields @ .., b'}'] = object
            && !fields.is_empty()
        {
            self.0.push(b',');
            self.0.extend(fields);
        }
    }

    /// Parents come before their children, and each record has a line of its own.
    pub fn records(&mut self, document: &Document, merged: &FxHashSet<RecordId>, job: &Job) {
        let hierarchy = Hierarchy::new(document);
        let ids = hierarchy.with_descendants(&hierarchy.children(None).collect::<Vec<_>>());
        let with_parents: Vec<_> = ids.into_iter().map(|id| (id, hierarchy.parent(id))).collect();
        let catalog = &job.sources.catalog;
        let write_batch = |batch: &[(RecordId, Option<RecordId>)]| {
            let mut bytes = Vec::new();
            for &(id, parent) in batch {
                let Some(record) = document.record(id) else { continue };
                let components = json::components(record, document.format(), catalog, &[]);
                let merged = merged.contains(&id);
                bytes.push(b'\n');
                append(&mut bytes, &RecordItem { id, name: record.name(), parent, components, merged });
                bytes.push(b',');
            }
            bytes
        };
        let batches: Vec<_> = with_parents.par_chunks(BATCH).map(write_batch).collect();
        self.key("records");
        self.0.push(b'[');
        for batch in batches {
            self.0.extend(batch);
        }
        self.0.pop_if(|last| *last == b',');
        self.0.extend(b"\n]");
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.0.extend(b"}\n");
        self.0
    }
}
