//! Bakes outline fonts into pages of glyphs.

mod field;
mod kerning;

mod apply;
mod paint;
mod shape;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use engine_core::assets::{AssetRef, Catalog};
use engine_core::font::{Bake, BakeMode, Glyph, Icon, Kerning, Letter, Presets};
use engine_core::image::Image;
use engine_core::{Diagnostic, text};
use glam::{Vec2, vec2};
use image::RgbaImage;
use rayon::prelude::*;
use skrifa::bitmap::BitmapFormat;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, HintingInstance, SmoothMode, Target};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider};

pub use self::apply::{is_due, leave_out};
use self::shape::Shape;

const LARGEST_SIZE: f32 = 1024.0;

const PRESETS: [(Presets, &[RangeInclusive<char>]); 7] = [
    (Presets::Ascii, &[' '..='~']),
    (Presets::Latin1, &['\u{a0}'..='ÿ']),
    (Presets::LatinExtended, &['Ā'..='ɏ', 'Ḁ'..='ỿ']),
    (Presets::Greek, &['΄'..='ώ']),
    (Presets::Cyrillic, &['Ѐ'..='џ', 'Ґ'..='ґ']),
    (Presets::Punctuation, &['‐'..='‧', '‰'..='›', '€'..='€', '™'..='™']),
    (Presets::Kana, &['\u{3000}'..='ヿ']),
];

/// The result of a bake, not yet put in a font.
pub struct Baked {
    name: String,
    settings: Bake,
    /// The line height and the baseline.
    metrics: Vec2,
    glyphs: Vec<Glyph>,
    pairs: Vec<Kerning>,
    /// PNG files.
    pub(crate) pages: Vec<Vec<u8>>,
    /// Asked for one by one, and in no typeface.
    pub lacking: BTreeSet<char>,
    /// Those that their typeface draws in colour.
    uncolored: String,
}

struct Typeface<'a> {
    font: FontRef<'a>,
    size: Size,
    hinting: Option<HintingInstance>,
}

/// Why `bytes` are not a typeface, if they are not.
pub fn fault_of(bytes: &[u8]) -> Option<String> {
    Typeface::new(bytes, &Bake { mode: BakeMode::Sdf { range: 1.0 }, ..Bake::default() }).err()
}

impl<'a> Typeface<'a> {
    fn new(bytes: &'a [u8], settings: &Bake) -> Result<Self, String> {
        let font = FontRef::from_index(bytes, 0).map_err(|_| "this is not a TrueType or OpenType font")?;
        let size = Size::new(settings.size);
        let outlines = font.outline_glyphs();
        outlines
            .format()
            .ok_or("it has no outlines; a typeface of bitmaps alone, as most emoji are, cannot be baked")?;
        let target = match settings.mode {
            BakeMode::Bitmap => Some(SmoothMode::Light.into()),
            BakeMode::Mono => Some(Target::Mono),
            _ => None,
        };
        let hinting = target
            .and_then(|target: Target| HintingInstance::new(&outlines, size, LocationRef::default(), target).ok());
        Ok(Self { font, size, hinting })
    }

    /// Whether a glyph has colour layers, a bitmap or an SVG drawing, none of which is baked.
    fn is_in_color(&self, id: GlyphId) -> bool {
        let strikes = self.font.bitmap_strikes();
        let has_bitmap = !matches!(strikes.format(), None | Some(BitmapFormat::Ebdt))
            && strikes.glyph_for_size(Size::unscaled(), id).is_some();
        let has_drawing = self.font.svg().is_ok_and(|svg| svg.glyph_data(id).is_ok_and(|data| data.is_some()));
        self.font.color_glyphs().get(id).is_some() || has_bitmap || has_drawing
    }

    fn family_name(&self) -> String {
        let name = self.font.localized_strings(skrifa::string::StringId::FAMILY_NAME).english_or_first();
        name.map(|name| name.to_string()).unwrap_or_default()
    }

    /// The pairs among `letters` that are kerned by a whole pixel or more.
    fn kerning(&self, letters: &[(char, GlyphId)]) -> impl Iterator<Item = Kerning> + use<> {
        let scale = self.size.linear_scale(self.font.metrics(Size::unscaled(), LocationRef::default()).units_per_em);
        let scaled = kerning::pairs(&self.font, letters).into_iter().map(move |([first, second], units)| Kerning {
            first: first.into(),
            second: second.into(),
            amount: (units as f32 * scale).round(),
            baked: None,
        });
        scaled.filter(|pair| pair.amount != 0.0)
    }

    /// The outline, with the origin on the baseline, and the advance.
    fn shape(&self, id: GlyphId) -> (Shape, f32) {
        let mut shape = Shape::default();
        let plain = DrawSettings::unhinted(self.size, LocationRef::default());
        let how = self.hinting.as_ref().map_or(plain, |hinting| DrawSettings::hinted(hinting, false));
        if let Some(outline) = self.font.outline_glyphs().get(id) {
            _ = outline.draw(how, &mut shape);
        }
        (shape, self.font.glyph_metrics(self.size, LocationRef::default()).advance_width(id).unwrap_or(0.0))
    }
}

/// Those that are asked for one by one, and those that come with a preset or a range.
fn wanted(settings: &Bake, root: &Path, font: &Path) -> Result<[BTreeSet<char>; 2], Diagnostic> {
    let mut named: BTreeSet<_> = settings.characters.chars().filter(|it| !it.is_control()).collect();
    if !settings.text_file.is_empty() {
        named.extend(super::characters_in(root, &settings.text_file)?);
    }
    let presets = PRESETS.iter().filter(|(preset, _)| settings.presets.contains(*preset));
    let mut ranged: BTreeSet<_> = presets.flat_map(|(_, ranges)| ranges.iter().cloned().flatten()).collect();
    for range in settings.ranges.split([',', ' ']).filter(|it| !it.is_empty()) {
        let code = |text: &str| {
            char::from_u32(u32::from_str_radix(text.trim_start_matches("U+").trim_start_matches("0x"), 16).ok()?)
        };
        let (first, last) = range.split_once(['-', '–']).unwrap_or((range, range));
        let ends = code(first).zip(code(last)).ok_or_else(|| {
            Diagnostic::error(font, format!("\"{range}\" is not a range of codes, such as 2190-21FF"))
        })?;
        ranged.extend((ends.0..=ends.1).filter(|it| !it.is_control()));
    }
    Ok([named, ranged].map(|all| all.into_iter().filter(|it| !settings.except.contains(*it)).collect()))
}

/// `font` only names the font in diagnostics.
pub fn bake(settings: &Bake, catalog: &Catalog, font: &Path) -> Result<Baked, Diagnostic> {
    if !(1.0..=LARGEST_SIZE).contains(&settings.size) {
        return Err(Diagnostic::error(font, format!("the size should be from 1 to {LARGEST_SIZE} pixels")));
    }
    let baker = Baker { settings, catalog, font };
    let files = baker.read_typefaces()?;
    let faces = files
        .iter()
        .map(|(file, bytes)| Typeface::new(bytes, settings).map_err(|cause| Diagnostic::error(file, cause)))
        .collect::<Result<Vec<_>, _>>()?;
    let [named, ranged] = wanted(settings, catalog.root(), font)?;
    let icons: Vec<_> =
        settings.icons.iter().filter(|icon| icon.character.code().is_some() && icon.image.is_set()).collect();
    let is_icon = |letter: &char| icons.iter().any(|icon| icon.character.code() == Some(*letter as i32));
    let found = find_glyphs(&faces, named.union(&ranged).copied().filter(|letter| !is_icon(letter)));

    let metrics = faces[0].font.metrics(faces[0].size, LocationRef::default());
    let base = metrics.ascent.round();
    let mut painted = baker.paint_letters(&faces, &found, base)?;
    for icon in &icons {
        painted.push(baker.paint_icon(icon, base)?);
    }
    if painted.is_empty() {
        return Err(Diagnostic::error(&files[0].0, "it has none of the characters that were asked for"));
    }
    let (mut glyphs, pictures): (Vec<_>, Vec<_>) = painted.into_iter().unzip();
    let page_size = u32::from(settings.page_size).min(8192);
    let pages = super::packing::onto_pages(glyphs.iter_mut(), &pictures, page_size, paint::ground(settings));
    let pages = pages.ok_or_else(|| baker.too_large())?;

    let in_color = found.iter().filter(|(_, (face, id))| faces[*face].is_in_color(*id));
    Ok(Baked {
        name: faces[0].family_name(),
        settings: settings.clone(),
        metrics: vec2((metrics.ascent - metrics.descent + metrics.leading).round(), base),
        lacking: named.into_iter().filter(|letter| !found.contains_key(letter) && !is_icon(letter)).collect(),
        uncolored: in_color.map(|(letter, _)| letter).collect(),
        glyphs,
        pairs: if settings.kerning { kerning_pairs(&faces, &found) } else { Vec::new() },
        pages,
    })
}

/// For each character, the number of the first typeface that has it, and its glyph there.
type Found = BTreeMap<char, (usize, GlyphId)>;

fn find_glyphs(faces: &[Typeface], letters: impl Iterator<Item = char>) -> Found {
    let maps: Vec<_> = faces.iter().map(|face| face.font.charmap()).collect();
    let source = |letter: char| maps.iter().enumerate().find_map(|(face, map)| Some((face, map.map(letter)?)));
    letters.filter_map(|letter| Some((letter, source(letter)?))).collect()
}

/// Two letters are kerned only if they come from one typeface.
fn kerning_pairs(faces: &[Typeface], found: &Found) -> Vec<Kerning> {
    let mut pairs = Vec::new();
    for (number, face) in faces.iter().enumerate() {
        let own = found.iter().filter(|(_, (from, _))| *from == number);
        let letters: Vec<_> = own.map(|(letter, (_, id))| (*letter, *id)).collect();
        pairs.extend(face.kerning(&letters));
    }
    pairs
}

/// What each step of a bake needs.
struct Baker<'a> {
    settings: &'a Bake,
    catalog: &'a Catalog,
    font: &'a Path,
}

impl Baker<'_> {
    fn read(&self, asset: &AssetRef) -> Result<(PathBuf, Vec<u8>), Diagnostic> {
        let missing = || Diagnostic::error(self.font, "a typeface or icon is missing; choose one");
        let file = self.catalog.file(asset.id).ok_or_else(missing)?;
        let bytes = text::read_file(&file)?;
        Ok((file, bytes))
    }

    /// The main typeface, and then its fallbacks.
    fn read_typefaces(&self) -> Result<Vec<(PathBuf, Vec<u8>)>, Diagnostic> {
        let fallbacks = self.settings.fallbacks.iter().filter(|fallback| fallback.is_set());
        std::iter::once(&self.settings.typeface).chain(fallbacks).map(|asset| self.read(asset)).collect()
    }

    fn too_large(&self) -> Diagnostic {
        let cause = format!("a glyph does not fit on a page of {} pixels", self.settings.page_size);
        Diagnostic::error(self.font, format!("{cause}; raise the page size"))
    }

    /// `corner` is that of its picture, from the pen on the baseline.
    fn glyph(&self, character: Letter, advance: f32, corner: Vec2, base: f32) -> Glyph {
        let widening = match self.settings.outline {
            Some(outline) if paint::range_of(self.settings).is_none() => outline.width,
            _ => 0.0,
        };
        Glyph { character, offset: corner + vec2(0.0, base), advance: (advance + widening).round(), ..Glyph::default() }
    }

    fn paint_letters(
        &self,
        faces: &[Typeface],
        found: &Found,
        base: f32,
    ) -> Result<Vec<(Glyph, RgbaImage)>, Diagnostic> {
        let painted = found.par_iter().map(|(letter, (face, id))| {
            let (shape, advance) = faces[*face].shape(*id);
            let (corner, picture) = paint::glyph(shape, self.settings).ok_or_else(|| self.too_large())?;
            Ok((self.glyph((*letter).into(), advance, corner, base), picture))
        });
        painted.collect()
    }

    fn paint_icon(&self, icon: &Icon, base: f32) -> Result<(Glyph, RgbaImage), Diagnostic> {
        let (file, bytes) = self.read(&icon.image)?;
        let image = Image::decode(&bytes).map_err(|cause| Diagnostic::error(file, cause))?;
        let size = self.settings.size;
        let width = (size * image.width as f32 / image.height as f32).round().max(1.0);
        let (corner, picture) = paint::icon(&image, width, self.settings).ok_or_else(|| self.too_large())?;
        Ok((self.glyph(icon.character.clone(), width + size * 0.1, corner, base), picture))
    }
}
