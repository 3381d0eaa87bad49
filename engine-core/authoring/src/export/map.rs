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

/// Starts the last line of every export, which ends in a hash of the rest. An editor that saves the map drops it.
const SIGNATURE: &str = "// Exported by Quintet, with the hash ";

/// The file's bytes, and warnings about `file`, which holds the level.
pub fn export(level: &Document, file: &Path, catalog: &Arc<Catalog>) -> (Vec<u8>, Vec<Diagnostic>) {
    let hierarchy = Hierarchy::new(level);
    let tops: Vec<_> = hierarchy.children(None).collect();
    let (map, mut warnings) = from_level::convert(level, &hierarchy, catalog, &tops);
    if !from_level::has_world_brush(&map) {
        warnings.push("the level has no static brush or blockout, and qbsp needs one".to_owned());
    }
    let mut bytes = map.encoding.encode(map::write(&map));
    let signature = signature_of(&bytes) + "\n";
    bytes.extend(signature.as_bytes());
    (bytes, warnings.into_iter().map(|cause| Diagnostic::warning(file, cause)).collect())
}

/// Line endings do not count, since git changes them.
fn signature_of(body: &[u8]) -> String {
    let plain: Vec<_> = body.iter().copied().filter(|byte| *byte != b'\r').collect();
    format!("{SIGNATURE}{:016x}", text::content_hash(&plain))
}

/// Why a file with these bytes is somebody's work.
fn refusal(earlier: &[u8]) -> Option<&'static str> {
    let earlier = earlier.trim_ascii_end();
    let (body, last_line) = earlier.split_at(earlier.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1));
    if earlier.is_empty() || last_line == signature_of(body).as_bytes() {
        None
    } else if earlier.windows(SIGNATURE.len()).any(|part| part == SIGNATURE.as_bytes()) {
        Some("that would replace a map that has been edited since its export")
    } else {
        Some("that would replace a map from another program")
    }
}

/// Only an export that nobody has touched is replaced, inside a project or not.
pub fn claim(outputs: &mut Outputs, out: &Path) -> Result<(), Diagnostic> {
    let has_contents = out.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    let earlier = if has_contents { text::read_file(out)? } else { Vec::new() };
    if let Some(cause) = refusal(&earlier) {
        return Err(Diagnostic::error(out, format!("{cause}, so nothing was written; choose another name")));
    }
    outputs.claim(out, || if earlier.is_empty() { Maker::Unknown } else { Maker::Quintet })
}
