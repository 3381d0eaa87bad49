//! The commands that make fonts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use authoring::font::slice::{Layout, Slicing};
use authoring::font::{self, bake, slice};
use authoring::import::{OnClash, Plan};
use authoring::project::{self, Index, Scanner};
use authoring::{EditError, OpenDocument, SaveError};
use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetKind, Load, Sources};
use engine_core::font::{Bake, BakeMode, FontData, Page, Presets};
use engine_core::image::Image;
use engine_core::text::counted;
use glam::{UVec2, Vec2};

use crate::{Failure, report, say};

const DEFAULT_RANGE: f32 = 4.0;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Finds the glyphs on a sheet, and assigns characters in reading order. Slicing again keeps manual changes and settings
    Slice {
        image: PathBuf,
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        chars: String,
        /// The size of a cell, for a sheet that is a grid
        #[arg(long, value_name = "WxH", value_parser = crate::render::size)]
        grid: Option<UVec2>,
        /// Give every glyph the same advance
        #[arg(long)]
        monospace: bool,
        /// Drop the font's manual changes, its earlier settings, and its other sheets
        #[arg(long)]
        afresh: bool,
        #[arg(short, long, value_name = "NAME.font.ron")]
        output: PathBuf,
    },
    /// Bakes a TTF or OTF. Baking to a font that exists keeps its manual changes, and the settings that are not given
    Bake {
        font: PathBuf,
        /// The em size
        #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u16).range(1..=1024))]
        size: u16,
        /// ASCII and Latin-1 in a new font
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        chars: Option<String>,
        #[arg(long, value_parser = ["bitmap", "mono", "sdf", "msdf"])]
        mode: Option<String>,
        /// Of a distance field; 4 in a new font
        #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u8).range(1..=64))]
        range: Option<u8>,
        /// Empty pixels inside each rectangle
        #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u8).range(0..=64))]
        padding: Option<u8>,
        #[arg(short, long, value_name = "NAME.font.ron")]
        output: PathBuf,
    },
}

/// A font that is being made, in its project.
struct Making {
    path: PathBuf,
    document: OpenDocument,
    scanner: Scanner,
}

impl Making {
    fn at(output: &Path) -> Result<Self, Diagnostic> {
        if AssetKind::of(output) != Some(AssetKind::Font) {
            return Err(Diagnostic::error(output, "a font's name should end in .font.ron"));
        }
        let path = project::resolved(output);
        let format = engine_core::font::format();
        let document = if path.exists() {
            OpenDocument::open(&path, &format)?.0
        } else {
            OpenDocument::begun(path.clone(), FontData::default().to_document())
        };
        Ok(Self { scanner: Scanner::new(&project::root_of(&path)?), path, document })
    }

    /// Imports `source` beside the font, unless it is in the project already.
    fn source(&mut self, source: &Path, kind: AssetKind) -> Result<(AssetId, Index), Failure> {
        let (mut index, _) = self.scanner.repair();
        let mut file = project::resolved(source);
        if AssetKind::of(source) != Some(kind) {
            let cause = format!("this is not a {}; their names end in {}", kind.noun(), kind.suffixes().join(" "));
            return Err(engine_core::text::read_file(source).err().unwrap_or(Diagnostic::error(source, cause)).into());
        }
        if index.catalog.relative(&file).is_none() {
            let plan = Plan::new(&[file], self.path.parent().unwrap_or(index.root()), &index);
            report(&plan.problems);
            if let Some(clash) = plan.clashes().next() {
                return Err(Diagnostic::error(clash, "a different file is already there").into());
            }
            file = plan.assets.first().ok_or(Failure::Reported)?.clone();
            plan.run(&mut self.scanner, OnClash::KeepExisting, |_| ())?;
            index = self.scanner.survey();
        }
        let id = index.catalog.relative(&file).and_then(|path| Some(index.catalog.at(&path)?.id));
        Ok((id.ok_or_else(|| Diagnostic::error(source, "there is no such asset"))?, index))
    }

    fn save(mut self, edited: Result<(), EditError>, index: &Index) -> Result<(), Failure> {
        edited.map_err(|refusal| Diagnostic::error(&self.path, refusal))?;
        self.document.save(&self.path, &index.catalog).map_err(|error| match error {
            SaveError::Failed(problem) => problem,
            changed => Diagnostic::error(&self.path, changed),
        })?;
        let path = index.catalog.relative(&self.path).unwrap_or_default();
        if let Some(hash) = self.document.file_hash() {
            self.scanner.note_saved(&path, &self.document, hash);
        }
        self.scanner.repair();
        let data = FontData::of(&self.document);
        say(format_args!(
            "{path}: {}, {}",
            counted(data.glyphs.len(), "glyph"),
            counted(data.pairs.len(), "kerning pair")
        ));
        Ok(())
    }
}

impl Command {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Slice { image, chars, grid, monospace, afresh, output } => {
                let making = Making::at(&output)?;
                let kept = if afresh { None } else { Slicing::kept_in(&FontData::of(&making.document).font) };
                let mut how = Slicing { characters: chars, starts_afresh: afresh, ..kept.unwrap_or_default() };
                how.monospace |= monospace;
                if let Some(cell) = grid.map(|cell| cell.as_vec2()) {
                    how.layout = match how.layout {
                        Layout::Grid { start, gap, .. } => Layout::Grid { cell, start, gap },
                        _ => Layout::Grid { cell, start: Vec2::ZERO, gap: Vec2::ZERO },
                    };
                }
                slice(&image, &how, making)
            }
            Self::Bake { font, size, chars, mode, range, padding, output } => {
                bake(&font, Making::at(&output)?, |bake| {
                    bake.size = size.into();
                    bake.padding = padding.unwrap_or(bake.padding);
                    bake.mode = mode_after(bake.mode, mode.as_deref(), range);
                    if let Some(chars) = chars {
                        bake.presets = Presets::empty();
                        bake.characters = chars;
                    }
                })
            }
        }
    }
}

/// What is not given stays as it is in `old`.
fn mode_after(old: BakeMode, name: Option<&str>, range: Option<u8>) -> BakeMode {
    let old_range = match old {
        BakeMode::Sdf { range } | BakeMode::Msdf { range } => range,
        BakeMode::Bitmap | BakeMode::Mono => DEFAULT_RANGE,
    };
    let range = range.map_or(old_range, f32::from);
    match (name, old) {
        (Some("sdf"), _) | (None, BakeMode::Sdf { .. }) => BakeMode::Sdf { range },
        (Some("msdf"), _) | (None, BakeMode::Msdf { .. }) => BakeMode::Msdf { range },
        (Some("mono"), _) => BakeMode::Mono,
        (Some(_), _) => BakeMode::Bitmap,
        (None, _) => old,
    }
}

fn slice(sheet: &Path, how: &Slicing, mut making: Making) -> Result<(), Failure> {
    let sliced = slice::slice(&*Arc::<Image>::load(sheet, &Sources::default())?, how);
    let counts = format!("{} for {}", counted(sliced.boxes, "glyph"), counted(sliced.expected, "character"));
    if sliced.boxes < sliced.expected.max(1) {
        return Err(Diagnostic::error(sheet, format!("it has only {counts}; check --chars, or give --grid")).into());
    }
    if sliced.boxes > sliced.expected {
        report([&Diagnostic::warning(sheet, format!("it has {counts}, so the last are unassigned"))]);
    }
    let mut data = FontData::of(&making.document);
    let catalog = Sources::for_project(&making.path).catalog;
    let shows_sheet = |page: &Page| {
        let image = page.find(&making.path, &catalog);
        image.is_some_and(|image| std::fs::read(image).ok() == std::fs::read(sheet).ok())
    };
    let known = data.font.pages.iter().position(shows_sheet);
    let images = data.font.pages.iter().filter_map(|page| page.find(&making.path, &catalog));
    let mut namesakes = images.filter(|image| image.file_name() == sheet.file_name());
    if known.is_none()
        && catalog.relative(&project::resolved(sheet)).is_none()
        && let Some(copy) = namesakes.next()
    {
        let cause = "the project's copy of the sheet is different; update it with `quintet import --overwrite` first";
        return Err(Diagnostic::error(copy, cause).into());
    }
    if known.is_none() && !data.glyphs.is_empty() && !how.starts_afresh {
        let cause = "this font was not made from that sheet, so it was left alone; `--afresh` replaces it";
        return Err(Diagnostic::error(&making.path, cause).into());
    }
    let (id, index) = making.source(sheet, AssetKind::Texture)?;
    if known.is_none() || (how.starts_afresh && data.font.pages.len() > 1) {
        let name = AssetKind::title(&making.path.to_string_lossy()).to_owned();
        data = FontData { id: data.id, name, ..FontData::default() };
        data.font.pages.push(Page { image: id.into(), ..Page::default() });
    }
    let page = if data.font.pages.len() > 1 { known.unwrap_or(0) as u16 } else { 0 };
    let changed = slice::changed_by_hand(&data, page);
    if changed > 0 && !how.starts_afresh {
        let cause = format!("manual changes to {} were kept; `--afresh` drops them", counted(changed, "glyph"));
        report([&Diagnostic::warning(&making.path, cause)]);
    }
    sliced.apply(&mut data, page);
    how.keep_in(&mut data.font);
    let edited = making.document.transact("Slice", |tx| font::edit(tx, |old| *old = data));
    making.save(edited, &index)
}

fn bake(typeface: &Path, mut making: Making, adjust: impl FnOnce(&mut Bake)) -> Result<(), Failure> {
    let data = FontData::of(&making.document);
    let record = data.id;
    if data.font.baked.is_none() && data.glyphs.iter().any(|(_, glyph)| !glyph.area().is_empty()) {
        let cause = "this font was painted or imported, so it was left alone; choose another name";
        return Err(Diagnostic::error(&making.path, cause).into());
    }
    let (id, index) = making.source(typeface, AssetKind::Typeface)?;
    let mut settings = Bake { typeface: id.into(), ..making.document.component(record).unwrap_or_default() };
    adjust(&mut settings);
    let baked = bake::bake(&settings, &index.catalog, &making.path)?;
    if !baked.lacking.is_empty() {
        report([&Diagnostic::warning(
            typeface,
            format!("it lacks {}", engine_core::font::listed(baked.lacking.iter().copied())),
        )]);
    }
    let edited = baked
        .apply(&mut making.document, &index)
        .and_then(|()| making.document.transact("Bake", |tx| tx.update(record, |old| *old = settings)));
    let font = making.document.component::<engine_core::font::Font>(record).unwrap_or_default();
    report(&font.color_warning(&making.path));
    making.save(edited, &index)
}
