//! A font, and its pages with the glyphs on a transparent ground.

use engine_core::font::{FontData, Page};
use engine_core::{Diagnostic, Severity};
use image::RgbaImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

use super::document;
use super::json_file::JsonFile;
use crate::build::job::Job;
use crate::glyphs::bake;
use crate::glyphs::coverage::{self, Coverage};
use crate::paths::name_of;

/// It uses no other asset: the typeface and the textures that it was made from have done their part.
pub fn build(job: &Job) -> Result<(), Diagnostic> {
    let source = document::read(job)?;
    let mut data = FontData::of(&source);
    job.report(data.warnings(&job.file));
    job.report(crate::glyphs::check::baking(&data, &job.file));
    for (_, face) in &data.faces {
        face.sfnt().map_err(|cause| Diagnostic::error(&job.file, cause))?;
    }
    job.report(bake::stale_input(&source, &job.sources.catalog, &job.file));
    if bake::is_due(&source) {
        let cause = "its settings have changed since it was baked; open and save it, or run `quintet font bake`";
        job.report([Diagnostic::warning(&job.file, cause)]);
    }
    let strings = Coverage::of(&data, &coverage::paths_of(&source), &job.sources.catalog);
    for problem in strings.problems(&job.file).into_iter().chain(strings.staleness(&job.file)) {
        // What a fresh bake lacks, no typeface has. What a stale one lacks may only have been forgotten.
        let is_fatal = strings.is_behind && !strings.is_complete() && problem.path == job.file;
        job.report([if is_fatal { Diagnostic { severity: Severity::Error, ..problem } } else { problem }]);
    }
    let mut pages = Vec::new();
    for (number, page) in data.load_pages(&job.file, &job.sources).into_iter().enumerate() {
        match page {
            Ok(pixels) => {
                let bytes = encoded(&pixels).map_err(|cause| Diagnostic::error(&job.file, cause))?;
                pages.push(job.write_beside(&format!(".{number}.png"), &bytes)?);
            }
            Err(problem) => job.report([Diagnostic { severity: Severity::Error, ..problem }]),
        }
    }
    document::write_packed(job, &source)?;
    data.font.pages = pages.iter().map(|path| Page { file: name_of(path).to_owned(), ..Page::default() }).collect();
    job.describe(|asset| asset.pages = pages);
    job.write(&JsonFile::of(&data.to_document(), job).finish())
}

fn encoded(pixels: &RgbaImage) -> image::ImageResult<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Level(2), FilterType::Adaptive);
    pixels.write_with_encoder(encoder)?;
    Ok(bytes)
}
