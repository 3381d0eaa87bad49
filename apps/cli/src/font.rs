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
use engine_core::font::{Bake, FontData, Page};
use engine_core::image::Image;
use engine_core::text::counted;
use glam::{UVec2, Vec2};

use crate::{Failure, font_bake, report, say};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Prints where a font puts each glyph of a text, in its own pixels, from left to right
    Layout(crate::font_layout::Arguments),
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
    /// Bakes an outline font. Baking to a font that exists keeps its manual changes, and the settings that are not given
    Bake(Box<font_bake::Arguments>),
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
            Self::Layout(arguments) => arguments.run(),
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
            Self::Bake(arguments) => bake(*arguments),
        }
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

fn bake(arguments: font_bake::Arguments) -> Result<(), Failure> {
    let mut making = Making::at(&arguments.output)?;
    let data = FontData::of(&making.document);
    let record = data.id;
    if data.font.baked.is_none() && data.glyphs.iter().any(|(_, glyph)| !glyph.area().is_empty()) {
        let cause = "this font was painted or imported, so it was left alone; choose another name";
        return Err(Diagnostic::error(&making.path, cause).into());
    }
    let mut fallbacks = Vec::new();
    for fallback in &arguments.fallback {
        fallbacks.push(making.source(fallback, AssetKind::Typeface)?.0.into());
    }
    let (id, index) = making.source(&arguments.font, AssetKind::Typeface)?;
    let known = making.document.component::<Bake>(record);
    let is_new = known.is_none();
    let mut settings = known.unwrap_or_else(|| Bake::new(id.into()));
    settings.typeface = id.into();
    if !fallbacks.is_empty() {
        settings.fallbacks = fallbacks;
    }
    arguments.adjust(&mut settings, is_new, &index.catalog)?;
    let baked = bake::bake(&settings, &index.catalog, &making.path)?;
    let edited = baked
        .apply(&mut making.document, &index)
        .and_then(|()| making.document.transact("Bake", |tx| tx.update(record, |old| *old = settings)));
    let data = FontData::of(&making.document);
    report(&data.font.color_warnings(&making.path));
    report(&font::check::baking(&data, &making.path));
    making.save(edited, &index)
}
