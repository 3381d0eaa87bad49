//! The steps that all kinds of document share.

use std::collections::BTreeMap;

use engine_core::assets::{AssetId, AssetKind};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::Hierarchy;
use engine_core::reflect::Value;
use engine_core::{Diagnostic, built};

use crate::build::job::Job;
use crate::merge;
use crate::project::check::WrongReferences;

/// Reads the job's document, and reports what is wrong in its text.
pub fn read(job: &Job) -> Result<Document, Diagnostic> {
    let catalog = &job.sources.catalog;
    let format = job.entry.kind.format_in(catalog).ok_or_else(|| Diagnostic::error(&job.file, "it is no document"))?;
    let loaded = Document::read_in(&job.file, &format, catalog)?;
    job.report(loaded.problems);
    for (id, conflict) in merge::conflicts(&loaded.document) {
        let cause = format!("{}; settle this conflict in its editor", merge::describe(&loaded.document, id, &conflict));
        job.report([Diagnostic::error(&job.file, cause).about(id)]);
    }
    Ok(loaded.document)
}

pub fn write_packed(job: &Job, document: &Document) -> Result<(), Diagnostic> {
    let path = job.write_beside(".bin", &built::pack(document))?;
    job.describe(|asset| asset.packed = Some(path));
    Ok(())
}

/// Reports the problems of loading, but for the missing assets, which [`note_references`] names with their users.
pub fn report_of_used(job: &Job, problems: impl IntoIterator<Item = Diagnostic>) {
    let is_there = |problem: &Diagnostic| job.sources.files().is_file(&problem.path);
    job.report(problems.into_iter().filter(is_there));
}

/// Notes each asset that a document refers to, and reports those that are missing or of the wrong kind.
pub fn note_references(job: &Job, document: &Document) {
    note_assets(job, document);
    report_wrong_references(job, document, None);
}

/// As [`note_references`], and warns of the references to entities that lead nowhere.
pub fn note_references_of_level(job: &Job, level: &Document, hierarchy: &Hierarchy) {
    note_assets(job, level);
    report_wrong_references(job, level, Some(hierarchy));
}

fn report_wrong_references(job: &Job, document: &Document, hierarchy: Option<&Hierarchy>) {
    let wrong = WrongReferences::of(document, hierarchy, &job.file, &job.sources.catalog);
    job.report(wrong.problems);
    for asset in wrong.misused {
        job.note_misuse(asset);
    }
}

fn note_assets(job: &Job, document: &Document) {
    // For each asset, whether any reference to it is certain, and the first record that has one.
    let mut users = BTreeMap::<AssetId, Option<RecordId>>::new();
    for (id, record) in document.records() {
        record.visit_references(&mut |asset, is_certain| {
            let user = users.entry(asset.id).or_default();
            if is_certain && user.is_none_or(|first| id < first) {
                *user = Some(id);
            }
        });
        note_named_assets(job, record);
    }
    for (asset, user) in users {
        if job.sources.catalog.entry(asset).is_some() {
            job.note_use(asset);
        } else if let Some(user) = user {
            job.report([missing(job, document, asset, user)]);
        }
    }
}

fn missing(job: &Job, document: &Document, asset: AssetId, user: RecordId) -> Diagnostic {
    let cause = match document.asset_paths.get(&asset) {
        Some(path) => format!("{path} is missing; if it was moved, run `quintet scan`"),
        None => format!("no asset has the id {asset}"),
    };
    let cause = match document.record(user).map(Record::name).unwrap_or_default() {
        "" => cause,
        name => format!("\"{name}\": {cause}"),
    };
    Diagnostic::error(&job.file, cause).about(user)
}

/// A game may take a text for the path of an asset, as that of the next level.
fn note_named_assets(job: &Job, record: &Record) {
    for (_, component) in record.iter().filter(|(_, value)| matches!(value, Value::Struct(_))) {
        visit_texts(component, &mut |text| {
            if AssetKind::of(text).is_some()
                && let Some(entry) = job.sources.catalog.at(text)
            {
                job.note_use(entry.id);
            }
        });
    }
}

fn visit_texts(value: &Value, visit: &mut impl FnMut(&str)) {
    match value {
        Value::Text(text) => visit(text),
        Value::Option(Some(inner)) => visit_texts(inner, visit),
        Value::List(items) => {
            for item in items.iter() {
                visit_texts(item, visit);
            }
        }
        Value::Struct(fields) | Value::Variant(_, fields) => {
            for (_, field) in fields.iter() {
                visit_texts(field, visit);
            }
        }
        _ => {}
    }
}
