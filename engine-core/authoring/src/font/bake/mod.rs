//! Bakes outline fonts into pages of glyphs.

mod field;
mod kerning;
mod kerning_classes;
mod paint;
mod shape;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use engine_core::assets::{AssetKind, AssetRef, Catalog};
use engine_core::document::{Document, RecordId, value_to_ron};
use engine_core::font::{Bake, BakeMode, Field, Font, FontData, Glyph, Icon, Kerning, Letter, Presets};
use engine_core::image::Image;
use engine_core::{Diagnostic, Reflect, text};
use glam::{Vec2, Vec4, vec2};
use image::RgbaImage;
use rayon::prelude::*;
use skrifa::bitmap::BitmapFormat;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, HintingInstance, SmoothMode, Target};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider};

use self::shape::Shape;
use crate::project::Index;
use crate::{EditError, OpenDocument, Transaction};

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

pub struct Baked {
    name: String,
    settings: Bake,
    /// The line height and the baseline.
    metrics: Vec2,
    glyphs: Vec<Glyph>,
    pairs: Vec<Kerning>,
    pages: Vec<Vec<u8>>,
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
        let (size, outlines) = (Size::new(settings.size), font.outline_glyphs());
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

    /// The outline, with the origin on the baseline, and the advance.
    fn shape(&self, id: GlyphId) -> (Shape, f32) {
        let (mut shape, plain) = (Shape::default(), DrawSettings::unhinted(self.size, LocationRef::default()));
        let how = self.hinting.as_ref().map_or(plain, |hinting| DrawSettings::hinted(hinting, false));
        _ = self.font.outline_glyphs().get(id).map(|outline| outline.draw(how, &mut shape));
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
    let read = |asset: &AssetRef| -> Result<(PathBuf, Vec<u8>), Diagnostic> {
        let file = catalog
            .file(asset.id)
            .ok_or_else(|| Diagnostic::error(font, "a typeface or icon is missing; choose one"))?;
        text::read_file(&file).map(|bytes| (file, bytes))
    };
    let files = [&settings.typeface]
        .into_iter()
        .chain(settings.fallbacks.iter().filter(|it| it.is_set()))
        .map(read)
        .collect::<Result<Vec<_>, _>>()?;
    let faces = files
        .iter()
        .map(|(file, bytes)| Typeface::new(bytes, settings).map_err(|cause| Diagnostic::error(file, cause)))
        .collect::<Result<Vec<_>, _>>()?;
    let ([named, ranged], maps) =
        (wanted(settings, catalog.root(), font)?, faces.iter().map(|face| face.font.charmap()).collect::<Vec<_>>());
    let icons: Vec<(i32, &Icon)> = settings
        .icons
        .iter()
        .filter_map(|icon| Some((icon.character.code()?, icon)))
        .filter(|(_, icon)| icon.image.is_set())
        .collect();
    let is_icon = |letter: &char| icons.iter().any(|(code, _)| *code == *letter as i32);
    let source = |letter: &char| {
        Some((*letter, maps.iter().enumerate().find_map(|(face, map)| Some((face, map.map(*letter)?)))?))
    };
    let found: BTreeMap<char, (usize, GlyphId)> =
        named.union(&ranged).filter(|it| !is_icon(it)).filter_map(source).collect();

    let own = faces[0].font.metrics(faces[0].size, LocationRef::default());
    let base = own.ascent.round();
    let glyph = |character: Letter, advance: f32, (corner, picture): (Vec2, RgbaImage)| {
        let widened = settings.outline.filter(|_| paint::range_of(settings).is_none()).map_or(0.0, |it| it.width);
        (
            Glyph {
                character,
                offset: corner + vec2(0.0, base),
                advance: (advance + widened).round(),
                ..Glyph::default()
            },
            picture,
        )
    };
    let too_large = || {
        Diagnostic::error(
            font,
            format!("a glyph does not fit on a page of {} pixels; raise the page size", settings.page_size),
        )
    };
    let painted = found.par_iter().map(|(letter, (face, id))| {
        let (shape, advance) = faces[*face].shape(*id);
        Ok(glyph((*letter).into(), advance, paint::glyph(shape, settings).ok_or_else(too_large)?))
    });
    let mut painted = painted.collect::<Result<Vec<_>, Diagnostic>>()?;
    for (_, icon) in &icons {
        let (file, bytes) = read(&icon.image)?;
        let image = Image::decode(&bytes).map_err(|cause| Diagnostic::error(file, cause))?;
        let width = (settings.size * image.width as f32 / image.height as f32).round().max(1.0);
        painted.push(glyph(
            icon.character.clone(),
            width + settings.size * 0.1,
            paint::icon(&image, width, settings).ok_or_else(too_large)?,
        ));
    }
    if painted.is_empty() {
        return Err(Diagnostic::error(&files[0].0, "it has none of the characters that were asked for"));
    }
    let (mut glyphs, pictures): (Vec<_>, Vec<_>) = painted.into_iter().unzip();
    let pages = super::generated::onto_pages(
        glyphs.iter_mut(),
        &pictures,
        u32::from(settings.page_size).min(8192),
        paint::ground(settings),
    )
    .ok_or_else(too_large)?;

    let mut pairs = Vec::new();
    for (number, face) in faces.iter().enumerate().filter(|_| settings.kerning) {
        let letters: Vec<_> =
            found.iter().filter(|(_, (from, _))| *from == number).map(|(letter, (_, id))| (*letter, *id)).collect();
        let scale = face.size.linear_scale(face.font.metrics(Size::unscaled(), LocationRef::default()).units_per_em);
        let scaled = kerning::pairs(&face.font, &letters).into_iter().map(|([first, second], units)| Kerning {
            first: first.into(),
            second: second.into(),
            amount: (units as f32 * scale).round(),
            baked: None,
        });
        pairs.extend(scaled.filter(|pair| pair.amount != 0.0));
    }
    Ok(Baked {
        name: faces[0]
            .font
            .localized_strings(skrifa::string::StringId::FAMILY_NAME)
            .english_or_first()
            .map(|it| it.to_string())
            .unwrap_or_default(),
        settings: settings.clone(),
        metrics: vec2((own.ascent - own.descent + own.leading).round(), base),
        lacking: named.into_iter().filter(|it| !found.contains_key(it) && !is_icon(it)).collect(),
        uncolored: found.iter().filter(|(_, (face, id))| faces[*face].is_in_color(*id)).map(|(it, _)| it).collect(),
        glyphs,
        pairs,
        pages,
    })
}

fn fingerprint(settings: &Bake) -> String {
    format!("{:016x}", text::content_hash(value_to_ron(&settings.to_value(), None).as_bytes()))
}

fn field_of(mode: BakeMode) -> Field {
    match mode {
        BakeMode::Sdf { range } => Field::Sdf { range },
        BakeMode::Msdf { range } => Field::Msdf { range },
        BakeMode::Bitmap | BakeMode::Mono => Field::Bitmap,
    }
}

/// Whether this is a font whose settings have changed since it was baked.
pub fn is_due(document: &Document) -> bool {
    if document.format().kind() != AssetKind::Font {
        return false;
    }
    let is_due = |(id, settings): (RecordId, Bake)| {
        let font = document.component::<Font>(id).unwrap_or_default();
        if font.baked.is_none() || !settings.typeface.is_set() {
            false
        } else if font.baked_with.is_empty() {
            font.size != settings.size || font.field != field_of(settings.mode)
        } else {
            font.baked_with != fingerprint(&settings)
        }
    };
    document.all::<Bake>().any(is_due)
}

/// Leaves a character out of the next bake, without making one due. `font` is the font's own record.
pub fn leave_out(tx: &mut Transaction, font: RecordId, character: char) -> Result<(), EditError> {
    let mut settings = tx.document().component::<Bake>(font).unwrap_or_default();
    let before = fingerprint(&settings);
    settings.except.push(character);
    tx.update(font, |own: &mut Font| {
        if own.baked_with == before {
            own.baked_with = fingerprint(&settings);
        }
    })?;
    tx.update(font, |own: &mut Bake| *own = settings)
}

impl Baked {
    /// Replaces what the last bake made, as one undo step. What was changed or added by hand stays.
    pub fn apply(&self, document: &mut OpenDocument, index: &Index) -> Result<(), EditError> {
        let pages = document.pages_for(&self.pages, index);
        document.transact("Bake", |tx| super::edit(tx, |data| self.merge_into(data, pages)))
    }

    fn merge_into(&self, data: &mut FontData, pages: Vec<engine_core::font::Page>) {
        let (old, font, settings) = (data.clone(), &mut data.font, &self.settings);
        let is_drawn_on =
            |number: usize| old.glyphs.iter().any(|(_, it)| it.baked.is_none() && usize::from(it.page) == number);
        let kept: Vec<_> = (0..font.pages.len())
            .filter(|number| font.pages[*number].generated.is_empty() && (font.baked.is_some() || is_drawn_on(*number)))
            .collect();
        let first_kept = pages.len();
        font.pages = pages.into_iter().chain(kept.iter().map(|number| old.font.pages[*number].clone())).collect();
        let tweak =
            font.baked.replace(self.metrics).map_or(Vec2::ZERO, |baked| vec2(font.line_height, font.base) - baked);
        (font.size, [font.line_height, font.base]) = (settings.size, (self.metrics + tweak).into());
        (font.notes.matches_height, font.notes.padding, font.notes.spacing) =
            (false, Vec4::splat(settings.padding.into()), Vec2::splat(2.0));
        font.field = field_of(settings.mode);
        font.smooth = settings.mode != BakeMode::Mono;
        font.baked_with = fingerprint(settings);
        font.uncolored.clone_from(&self.uncolored);
        if data.name.is_empty() || old.font.baked.is_none() {
            data.name.clone_from(&self.name);
        }

        data.glyphs.retain_mut(|(_, glyph)| {
            let page = kept.iter().position(|number| *number == usize::from(glyph.page));
            glyph.page = page.map_or(0, |page| (first_kept + page) as u16);
            glyph.baked.is_none() && (page.is_some() || glyph.area().is_empty())
        });
        let drawn: BTreeSet<_> = data.glyphs.iter().map(|(_, it)| it.character.code()).collect();
        for glyph in self.glyphs.iter().filter(|it| !drawn.contains(&it.character.code())) {
            let (known, baked) = (old.glyph(&glyph.character), glyph.offset.extend(glyph.advance));
            let now =
                baked + known.and_then(|(_, it)| Some(it.offset.extend(it.advance) - it.baked?)).unwrap_or_default();
            let (id, glyph) =
                Glyph { offset: now.truncate(), advance: now.z, baked: Some(baked), ..glyph.clone() }.with_id();
            data.glyphs.push((known.map_or(id, |(id, _)| *id), glyph));
        }

        data.pairs.retain(|(_, pair)| pair.baked != Some(pair.amount));
        let manual: BTreeSet<_> = data.pairs.iter().map(|(_, pair)| pair.codes()).collect();
        let fresh = self.pairs.iter().filter(|pair| !manual.contains(&pair.codes()));
        data.pairs.extend(fresh.map(|pair| Kerning { baked: Some(pair.amount), ..pair.clone() }.with_id()));
    }
}
