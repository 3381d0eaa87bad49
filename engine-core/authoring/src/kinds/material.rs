//! Materials.

use std::path::Path;
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::{Catalog, Load, Sources};
use engine_core::document::Document;
use engine_core::material::{self, LoadedMaterial, Material};

use super::{Builder, BuiltForm, Checks, DOCUMENT, Exportable, Exporter, Support};
use crate::merge::unsettled;

pub const SUPPORT: Support = Support {
    exporter: Some(Exporter { endings: &[".json"], read: with_inherited_fields }),
    builder: Builder::of(BuiltForm::Material),
    checks: Checks { load: |file, sources, _| LoadedMaterial::load(file, sources).map(|_| Vec::new()), ..Checks::NONE },
    ..DOCUMENT
};

fn with_inherited_fields(file: &Path, catalog: Arc<Catalog>) -> Result<Exportable, Diagnostic> {
    let sources = Sources { catalog: catalog.clone(), images: None };
    let LoadedMaterial { fields, mut warnings, .. } = LoadedMaterial::load(file, &sources)?;
    warnings.extend(unsettled(&Document::read(file, &material::format())?.document, file));
    Ok(Exportable { document: Material::from_fields(&fields).to_document(), catalog, warnings })
}
