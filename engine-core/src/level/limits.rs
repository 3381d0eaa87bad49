//! Warnings about a level that asks for more than is shown. Its file is whole all the same.

use std::path::Path;

use rayon::prelude::*;

use super::{Brush, ParticleEmitter, Patch, ReflectionProbe, Text, particle_limits};
use crate::Diagnostic;
use crate::document::{Document, Record, RecordId};

/// `document` has its prefabs filled in.
pub fn warnings(document: &Document, path: &Path) -> Vec<Diagnostic> {
    let mut warnings = Vec::from_iter(too_many_particles(document, path));
    for (id, text) in document.all::<Text>() {
        if text.shown().len() < text.text.len() {
            let name = document.record(id).map_or("", |record| record.name());
            let cause = format!("\"{name}\": its text is cut off at the limit of {} characters", Text::MAX_SHOWN);
            warnings.push(Diagnostic::warning(path, cause).about(id));
        }
    }
    warnings.extend(shapeless(document, path));
    warnings.extend(too_many_probes(document, path));
    warnings
}

/// The brushes and patches that show nothing. Those inside a prefab are left to that prefab's own file.
fn shapeless(document: &Document, path: &Path) -> Vec<Diagnostic> {
    let is_checked = |record: &Record| (record.has::<Brush>() || record.has::<Patch>()) && record.instance().is_none();
    let mut records: Vec<_> = document.records().filter(|(_, record)| is_checked(record)).collect();
    records.sort_unstable_by_key(|(id, _)| id.0.as_u128());
    let warning = |(id, record): (RecordId, &Record)| {
        let of_brush = record.component::<Brush>().and_then(|brush| Some(("brush", brush.shape().err()?)));
        let (noun, error) = of_brush.or_else(|| Some(("patch", record.component::<Patch>()?.mesh().err()?)))?;
        Some(Diagnostic::warning(path, format!("\"{}\": its {noun} is left out, as {error}", record.name())).about(id))
    };
    records.into_par_iter().filter_map(warning).collect()
}

fn too_many_particles(document: &Document, path: &Path) -> Option<Diagnostic> {
    let counts: Vec<u32> = document.all::<ParticleEmitter>().map(|(_, emitter)| emitter.max_count).collect();
    let limit = particle_limits::limit_for_each(counts.iter().copied());
    if limit == particle_limits::MAX_PER_EMITTER {
        return None;
    }
    let total: u64 = counts.into_iter().map(u64::from).sum();
    let most = particle_limits::MAX_IN_LEVEL;
    let cause = format!("its emitters ask for {total} particles, over the limit of {most}; each shows at most {limit}");
    Some(Diagnostic::warning(path, cause))
}

fn too_many_probes(document: &Document, path: &Path) -> Option<Diagnostic> {
    let count = document.records().filter(|(_, record)| record.has::<ReflectionProbe>()).count();
    let most = ReflectionProbe::MAX_IN_LEVEL;
    let cause = format!("it has {count} reflection probes; those over the limit of {most} have no effect");
    (count > most).then(|| Diagnostic::warning(path, cause))
}
