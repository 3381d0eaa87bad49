//! Laying out a paragraph, beside only shaping it.

use std::path::Path;

use authoring::OpenDocument;
use authoring::font::bake;
use authoring::project::{self, Scanner};
use engine_core::font::{Bake, FontData, LoadedFont, Presets, Shaping, Text};
use harfrust::{FontRef, ShapeOptions, ShapePlan, ShaperData, UnicodeBuffer};

use crate::{Outcome, compare, typical};

/// Where Debian's `fonts-noto-core` has them.
const TYPEFACES: &str = "/usr/share/fonts/truetype/noto";
const PARAGRAPHS: [(&str, &str, &str); 3] = [
    ("Latin", "NotoSans-Regular.ttf", include_str!("paragraphs/latin.txt")),
    ("Arabic", "NotoSansArabic-Regular.ttf", include_str!("paragraphs/arabic.txt")),
    ("Devanagari", "NotoSansDevanagari-Regular.ttf", include_str!("paragraphs/devanagari.txt")),
];
const ROUNDS: usize = 2001;
const EMS_IN_A_LINE: f32 = 30.0;

pub fn run() -> Outcome {
    for (script, typeface, words) in PARAGRAPHS {
        let file = Path::new(TYPEFACES).join(typeface);
        let bytes =
            std::fs::read(&file).map_err(|_| format!("{} is missing; install fonts-noto-core", file.display()))?;
        let words = words.trim_end();
        let font = baked(&bytes, words)?;
        let text = Text { text: words.into(), size: 1.0, wrap: Some(EMS_IN_A_LINE), ..Text::default() };
        let layout = font.layout(&text);
        if !layout.absent.is_empty() {
            return Err(format!("{typeface} lacks {:?}", layout.lacking()).into());
        }
        let work = format!("{script} paragraph, {} characters", words.chars().count());
        compare(&work, typical(ROUNDS, || font.layout(&text)), "harfrust's shaping", shaping_alone(&bytes, words)?);
    }
    Ok(())
}

fn baked(typeface: &[u8], words: &str) -> Result<LoadedFont, Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    project::create(folder.path())?;
    fixtures::write(folder.path(), "a.ttf", typeface);
    let (index, _) = Scanner::new(folder.path()).repair();
    let typeface = index.catalog.at("a.ttf").ok_or("the typeface is not an asset")?.id.into();
    let characters = words.to_owned();
    let settings = Bake { typeface, presets: Presets::empty(), characters, shaping: Shaping::On, ..Bake::default() };
    let file = folder.path().join("a.font.ron");
    let mut document = OpenDocument::begun(file.clone(), FontData::default().to_document());
    bake::bake(&settings, &index.catalog, &file)?.apply(&mut document, &index)?;
    Ok(LoadedFont::without_pages(&FontData::of(&document)))
}

/// The seconds that shaping it as one run takes, with the plan and the buffer kept.
fn shaping_alone(typeface: &[u8], words: &str) -> Result<f64, Box<dyn std::error::Error>> {
    let font = FontRef::new(typeface).map_err(|error| error.to_string())?;
    let data = ShaperData::new(&font);
    let shaper = data.shaper(&font).build();
    let fill = |mut buffer: UnicodeBuffer| {
        buffer.push_str(words);
        buffer.guess_segment_properties();
        buffer
    };
    let first = fill(UnicodeBuffer::new());
    let plan = ShapePlan::new(&shaper, first.direction(), Some(first.script()), None, &[]);
    let mut kept = None;
    Ok(typical(ROUNDS, || {
        let buffer = fill(kept.take().unwrap_or_default());
        kept = Some(shaper.shape(buffer, ShapeOptions::new().plan(Some(&plan))).clear());
    }))
}
