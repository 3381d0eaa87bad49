//! A level as a Valve 220 map.

use std::path::Path;
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::Catalog;
use engine_core::document::Document;
use engine_core::level::Hierarchy;
use engine_core::text;
use quake_formats::map;

use crate::maps::from_level;
use crate::outputs::{Maker, Outputs};

/// The last line of every export. An editor that saves the map drops it.
const SIGNATURE: &str = "// Exported by Quintet";

/// The file's bytes, and warnings about `file`, which holds the level.
pub fn export(level: &Document, file: &Path, catalog: &Arc<Catalog>) -> (Vec<u8>, Vec<Diagnostic>) {
    let hierarchy = Hierarchy::new(level);
    let tops: Vec<_> = hierarchy.children(None).collect();
    let (map, mut warnings) = from_level::convert(level, &hierarchy, catalog, &tops);
    if !from_level::has_world_brush(&map) {
        warnings.push("the level has no static brush or blockout, and qbsp needs one".to_owned());
    }
    let bytes = map.encoding.encode(map::write(&map) + SIGNATURE + "\n");
    (bytes, warnings.into_iter().map(|cause| Diagnostic::warning(file, cause)).collect())
}

/// A map that another program has saved is somebody's work, inside a project or not.
pub fn claim(outputs: &mut Outputs, out: &Path) -> Result<(), Diagnostic> {
    let earlier = text::read_file(out).unwrap_or_default();
    let is_export = earlier.trim_ascii_end().ends_with(SIGNATURE.as_bytes());
    if !is_export && map::read(&earlier).is_ok() {
        let cause = "that would replace a map from another program, so nothing was written; choose another name";
        return Err(Diagnostic::error(out, cause));
    }
    outputs.claim(out, || if is_export { Maker::Quintet } else { Maker::Unknown })
}
