//! The kinds that are single files made by other programs: textures, typefaces and scripts.

use std::path::Path;
use std::sync::Arc;

use engine_core::assets::{Load, Sources};
use engine_core::image::Image;
use engine_core::{Diagnostic, text};

use super::{Builder, BuiltForm, BuiltWhen, Checks, Importer, PLAIN_FILE, Support};
use crate::glyphs::bake;

pub const TEXTURE: Support = Support {
    facts: |facts, source| {
        facts.is_panorama = Image::is_panorama(source.bytes).map_err(|cause| Diagnostic::error(source.file, cause))?;
        Ok(())
    },
    importer: Importer::Alone(decode_texture),
    builder: Builder::of(BuiltForm::Texture),
    checks: Checks {
        load: |file, _, _| Arc::<Image>::load(file, &Sources::default()).map(|_| Vec::new()),
        ..Checks::NONE
    },
    ..PLAIN_FILE
};

pub const TYPEFACE: Support = Support {
    facts: |_, source| check_typeface(source.file, source.bytes),
    importer: Importer::Alone(|file| check_typeface(file, &text::read_file(file)?)),
    // A game draws with the fonts that are baked from it.
    builder: Builder { form: BuiltForm::Copy, when: BuiltWhen::Used },
    ..PLAIN_FILE
};

pub const SCRIPT: Support = Support {
    facts: |_, source| engine_core::script::check(source.file),
    builder: Builder::of(BuiltForm::Script),
    ..PLAIN_FILE
};

fn decode_texture(file: &Path) -> Result<(), Diagnostic> {
    Image::decode(&text::read_file(file)?).map_err(|cause| Diagnostic::error(file, cause))?;
    Ok(())
}

fn check_typeface(file: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    match bake::fault_of(bytes) {
        Some(cause) => Err(Diagnostic::error(file, cause)),
        None => Ok(()),
    }
}
