//! The JSON Schema of all the levels of a build.

use engine_core::document::Format;
use serde_json::json;

pub const LEVEL_SCHEMA: &str = "level.schema.json";

/// The contents of that file.
pub fn level_schema(format: &Format) -> Vec<u8> {
    let mut schema = crate::export::shared_schema(format);
    schema["required"] = json!(["kind", "version", "geometry", "navigation", "probes", "records"]);
    let properties = &mut schema["properties"];
    properties["geometry"] = json!({
        "type": ["string", "null"],
        "description": "The path of a .glb with all that the level draws and no model holds, from the built folder.",
    });
    properties["navigation"] = json!({
        "type": "array",
        "items": { "type": "string" },
        "description": "The paths of the .nav.json of all agents, and then of a .navmesh for each.",
    });
    properties["probes"] = json!({
        "type": "object",
        "propertyNames": { "format": "uuid" },
        "additionalProperties": { "type": "string" },
        "description": "For each baked reflection probe, by its entity's id, the path of a Radiance panorama.",
    });
    properties["records"]["items"]["properties"]["merged"] = json!({
        "type": "boolean",
        "default": false,
        "description": "Its mesh and its blockout are part of the geometry, so they are not drawn again.",
    });
    format!("{schema:#}\n").into_bytes()
}
