//! Puts a bake into a font, and tells when the font needs another.

use std::collections::BTreeSet;

use engine_core::assets::AssetKind;
use engine_core::document::{Document, RecordId, value_to_ron};
use engine_core::font::{Bake, BakeMode, Field, Font, FontData, Glyph, Kerning};
use engine_core::{Reflect, text};
use glam::{Vec2, Vec4, vec2};

use super::Baked;
use crate::{EditError, Transaction};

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
    /// Replaces what the last bake made. `pages` stand for [`Self::pages`].
    pub(crate) fn merge_into(&self, data: &mut FontData, pages: Vec<engine_core::font::Page>) {
        let old = data.clone();
        let font = &mut data.font;
        let is_drawn_on = |number: usize| {
            old.glyphs.iter().any(|(_, glyph)| glyph.baked.is_none() && usize::from(glyph.page) == number)
        };
        let kept: Vec<_> = (0..font.pages.len())
            .filter(|number| font.pages[*number].generated.is_empty() && (font.baked.is_some() || is_drawn_on(*number)))
            .collect();
        let first_kept = pages.len();
        font.pages = pages.into_iter().chain(kept.iter().map(|number| old.font.pages[*number].clone())).collect();
        self.set_metrics_and_notes(font);
        if data.name.is_empty() || old.font.baked.is_none() {
            data.name.clone_from(&self.name);
        }

        data.glyphs.retain_mut(|(_, glyph)| {
            let page = kept.iter().position(|number| *number == usize::from(glyph.page));
            glyph.page = page.map_or(0, |page| (first_kept + page) as u16);
            glyph.baked.is_none() && (page.is_some() || glyph.area().is_empty())
        });
        self.add_glyphs(data, &old);
        self.add_pairs(data);
    }

    /// What was added by hand to the line height and the base is added again.
    fn set_metrics_and_notes(&self, font: &mut Font) {
        let settings = &self.settings;
        let tweak = font.baked.map_or(Vec2::ZERO, |baked| vec2(font.line_height, font.base) - baked);
        font.baked = Some(self.metrics);
        font.size = settings.size;
        font.line_height = self.metrics.x + tweak.x;
        font.base = self.metrics.y + tweak.y;
        font.notes.matches_height = false;
        font.notes.padding = Vec4::splat(settings.padding.into());
        font.notes.spacing = Vec2::splat(2.0);
        font.field = field_of(settings.mode);
        font.smooth = settings.mode != BakeMode::Mono;
        font.baked_with = fingerprint(settings);
        font.uncolored.clone_from(&self.uncolored);
    }

    /// Adds those that were not drawn by hand. Each keeps the id and the manual offsets that it had in `old`.
    fn add_glyphs(&self, data: &mut FontData, old: &FontData) {
        let drawn: BTreeSet<_> = data.glyphs.iter().map(|(_, it)| it.character.code()).collect();
        for glyph in self.glyphs.iter().filter(|it| !drawn.contains(&it.character.code())) {
            let known = old.glyph(&glyph.character);
            let baked = glyph.offset.extend(glyph.advance);
            let now = baked
                + known
                    .and_then(|(_, earlier)| Some(earlier.offset.extend(earlier.advance) - earlier.baked?))
                    .unwrap_or_default();
            let (id, glyph) =
                Glyph { offset: now.truncate(), advance: now.z, baked: Some(baked), ..glyph.clone() }.with_id();
            data.glyphs.push((known.map_or(id, |(id, _)| *id), glyph));
        }
    }

    /// A pair that was set by hand stays.
    fn add_pairs(&self, data: &mut FontData) {
        data.pairs.retain(|(_, pair)| pair.baked != Some(pair.amount));
        let manual: BTreeSet<_> = data.pairs.iter().map(|(_, pair)| pair.codes()).collect();
        let fresh = self.pairs.iter().filter(|pair| !manual.contains(&pair.codes()));
        data.pairs.extend(fresh.map(|pair| Kerning { baked: Some(pair.amount), ..pair.clone() }.with_id()));
    }
}
