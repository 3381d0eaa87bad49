//! Reads a font and its pages.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;

use super::typeset::{GlyphTable, Placed};
use super::{Font, FontData, bmfont, sheets};
use crate::assets::{AssetKind, Catalog, Load, Sources};
use crate::document::Document;
use crate::image::Image;
use crate::{Diagnostic, text};

/// A font that is ready to lay text out.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct LoadedFont {
    /// Its metrics and settings.
    pub font: Font,
    /// The textures to draw with. Glyphs are copied apart on them, so that filtering never shows a neighbour. A
    /// distance field is the median of RGB.
    pub sheets: Vec<Arc<Image>>,
    /// Faults that did not stop it from loading, such as a missing page.
    pub warnings: Vec<Diagnostic>,
    pub(super) table: GlyphTable,
    /// See [`sheets::Sheets::pictures`].
    picture_sheets: usize,
}

impl LoadedFont {
    /// Holds only the characters whose codes `wants` picks. `pages` come from [`super::Page::cleaned`].
    #[doc(hidden)]
    pub fn new(data: &FontData, pages: &[Option<Arc<RgbaImage>>], wants: impl Fn(i32) -> bool) -> Self {
        Self::warning_of_damage(data, wants).with_sheets(data, pages, |_| true)
    }

    /// It measures text as the whole font does, but has no sheets. One whose faces are damaged warns, and does not shape.
    pub fn without_pages(data: &FontData) -> Self {
        Self::warning_of_damage(data, |_| true)
    }

    fn warning_of_damage(data: &FontData, wants: impl Fn(i32) -> bool) -> Self {
        let (mut font, damage) = Self::with_table(data, wants);
        font.warnings.extend(damage.map(|cause| Diagnostic::error(Path::new(&data.name), cause)));
        font
    }

    /// Also returns why it cannot shape, if it should and cannot.
    fn with_table(data: &FontData, wants: impl Fn(i32) -> bool) -> (Self, Option<String>) {
        let (table, damage) = GlyphTable::new(data, wants);
        (Self { font: data.font.clone(), table, ..Self::default() }, damage)
    }

    pub(super) fn with_sheets(
        mut self,
        data: &FontData,
        pages: &[Option<Arc<RgbaImage>>],
        wants: impl Fn(&Placed) -> bool,
    ) -> Self {
        let drawn = sheets::draw(&mut self.table.glyphs, data, pages, wants);
        self.sheets = drawn.images;
        self.picture_sheets = drawn.pictures;
        self
    }

    /// Whether it lays text out by its typefaces' own rules.
    pub fn is_shaped(&self) -> bool {
        self.table.is_shaped()
    }

    /// The range of the distance field on a sheet, in pixels. A font's icons and colour emoji are on sheets that have none.
    pub fn distance_range(&self, sheet: usize) -> Option<f32> {
        let is_picture = self.picture_sheets > 0 && sheet + self.picture_sheets >= self.sheets.len();
        if is_picture { None } else { self.font.field.range() }
    }

    /// Whether it has a glyph for a character, or a capital that stands in for it.
    pub fn has(&self, character: char) -> bool {
        self.table.entry(0, character).is_some()
    }

    /// The characters that it has glyphs for, in order.
    pub fn characters(&self) -> Vec<char> {
        let codes = self.table.styles.iter().take(1).flat_map(|plain| plain.characters.keys());
        let mut all: Vec<_> = codes.filter_map(|code| char::from_u32(*code as u32)).collect();
        all.sort_unstable();
        all
    }
}

impl Font {
    /// Names the effects that the last bake left out, and the characters that lost their colours in it.
    #[doc(hidden)]
    pub fn color_warnings(&self, path: &Path) -> Vec<Diagnostic> {
        let mut causes = self.left_out.clone();
        if !self.uncolored.is_empty() {
            let characters: Vec<_> = self.uncolored.chars().collect();
            let listed = super::listed(characters.into_iter());
            causes.push(format!(
                "it is blank or plain for {listed}; bake it from a typeface with COLR or bitmap colours"
            ));
        }
        causes.iter().map(|cause| Diagnostic::warning(path, cause)).collect()
    }
}

impl FontData {
    /// Reads a `.font.ron` or any BMFont file. Also returns the faults that did not stop that.
    pub fn read(path: &Path) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        Self::read_in(path, &Catalog::default())
    }

    /// As [`Self::read`], for a font whose pages are to be loaded from `catalog`.
    pub fn read_in(path: &Path, catalog: &Catalog) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        if AssetKind::of(path) == Some(AssetKind::Font) {
            let loaded = Document::read_in(path, &super::format(), catalog)?;
            Ok((Self::of(&loaded.document), loaded.problems))
        } else {
            bmfont::parse(&text::read_file_from(catalog.files(), path)?, path)
        }
    }

    /// Each page, cleaned, or why it cannot be had.
    #[doc(hidden)]
    pub fn load_pages(&self, path: &Path, sources: &Sources) -> Vec<Result<Arc<RgbaImage>, Diagnostic>> {
        (0..self.font.pages.len()).map(|number| self.load_page(number, path, sources)).collect()
    }

    fn load_page(&self, number: usize, path: &Path, sources: &Sources) -> Result<Arc<RgbaImage>, Diagnostic> {
        let page = &self.font.pages[number];
        let catalog = &sources.catalog;
        let built = catalog.built_asset(path);
        let file = match built {
            Some(font) => font.pages.get(number).map(|file| catalog.root().join(file)),
            None => page.find(path, catalog),
        };
        let Some(file) = file else {
            let name = if page.file.is_empty() { String::new() } else { format!(", {},", page.file) };
            return Err(Diagnostic::warning(path, format!("the image of page {number}{name} is missing")));
        };
        let bytes = text::read_file_from(sources.files(), &file)?;
        let image = Image::decode(&bytes).map_err(|cause| Diagnostic::warning(&file, cause))?;
        // A build has cleaned its pages.
        Ok(Arc::new(if built.is_some() { image.to_srgb() } else { page.cleaned(&image, &self.font) }))
    }

    /// The faults that can be found without reading its pages.
    #[doc(hidden)]
    pub fn warnings(&self, path: &Path) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        if self.glyphs.is_empty() {
            warnings.push(Diagnostic::warning(path, "it has no glyphs yet; open it, and apply a slicing or bake"));
        }
        warnings.extend(self.font.color_warnings(path));
        warnings
    }
}

impl Load for LoadedFont {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        let (data, mut warnings) = FontData::read_in(path, &sources.catalog)?;
        let (font, damage) = Self::with_table(&data, |_| true);
        if let Some(cause) = damage {
            return Err(Diagnostic::error(path, cause));
        }
        let mut pages = Vec::new();
        for page in data.load_pages(path, sources) {
            match page {
                Ok(page) => pages.push(Some(page)),
                Err(problem) => {
                    warnings.push(problem);
                    pages.push(None);
                }
            }
        }
        warnings.extend(data.warnings(path));
        Ok(Self { warnings, ..font.with_sheets(&data, &pages, |_| true) })
    }
}
