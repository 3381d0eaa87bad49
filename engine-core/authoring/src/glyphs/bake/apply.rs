//! Puts a bake into a font, and tells when the font needs another.

use std::collections::{BTreeMap, BTreeSet};

use engine_core::assets::AssetKind;
use engine_core::document::{Document, RecordId, value_to_ron};
use engine_core::font::{Bake, BakeMode, Face, Font, FontData, Glyph, Kerning};
use engine_core::{Reflect, text};
use glam::{Vec2, Vec4, vec2};

use super::Baked;
use super::fixes::{Fixes, Identities, Rescaling, baked_size};
use crate::{EditError, Transaction};

fn fingerprint(settings: &Bake) -> String {
    // What the string tables need has a hash of its own, which stays as it is when they are moved.
    let settings = Bake { strings: Vec::new(), ..settings.clone() };
    format!("{:016x}", text::content_hash(value_to_ron(&settings.to_value(), None).as_bytes()))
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
            font.size != settings.size || font.field != settings.mode.field()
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

/// The ids that a font's glyphs have, by those that a bake would give them.
fn earlier_ids(old: &FontData) -> BTreeMap<RecordId, RecordId> {
    let mut ids = BTreeMap::new();
    for (id, glyph) in &old.glyphs {
        ids.entry(glyph.clone().with_id().0).or_insert(*id);
    }
    ids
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
        self.set_metrics_and_notes(font, self.rescaling(&old.font));
        if data.name.is_empty() || old.font.baked.is_none() {
            data.name.clone_from(&self.name);
        }

        data.glyphs.retain_mut(|(_, glyph)| {
            let page = kept.iter().position(|number| *number == usize::from(glyph.page));
            glyph.page = page.map_or(0, |page| (first_kept + page) as u16);
            glyph.baked.is_none() && (page.is_some() || glyph.area().is_empty())
        });
        self.add_glyphs(data, &old);
        self.add_pairs(data, self.rescaling(&old.font));
        data.faces = self.faces.iter().cloned().map(Face::with_id).collect();
        data.faces.sort_by_cached_key(|(_, face)| (face.style.clone(), face.number));
    }

    fn size_of(&self, style: &str) -> f32 {
        self.styles.iter().find(|it| it.name == style).map_or(self.settings.size, |it| it.size)
    }

    /// From the size that `old` was baked at to the one that the font has now.
    fn rescaling(&self, old: &Font) -> Rescaling {
        let size = self.size_of("");
        Rescaling::new(baked_size(old, "").unwrap_or(size), size, self.settings.mode)
    }

    /// What was added by hand to the line height and the base is added again.
    fn set_metrics_and_notes(&self, font: &mut Font, rescaling: Rescaling) {
        let settings = &self.settings;
        let tweak = font.baked.map_or(Vec2::ZERO, |baked| vec2(font.line_height, font.base) - baked);
        let plain = &self.styles[0];
        font.baked = Some(vec2(plain.line_height, plain.base));
        font.size = settings.size;
        font.line_height = plain.line_height + rescaling.of(tweak.x);
        font.base = plain.base + rescaling.of(tweak.y);
        font.styles = self.styles[1..].to_vec();
        font.notes.matches_height = false;
        font.notes.padding = Vec4::splat(settings.padding.into());
        font.notes.spacing = Vec2::splat(2.0);
        font.field = super::field::widened_mode(settings).field();
        font.underlays = super::field::underlays(settings);
        font.typeface_metrics = Some(self.typeface_metrics);
        font.smooth = settings.mode != BakeMode::Mono;
        font.baked_with = fingerprint(settings);
        font.baked_strings.clone_from(&self.strings);
        font.baked_textures.clone_from(&self.textures);
        font.baked_typefaces.clone_from(&self.typefaces);
        font.left_out = super::looks::left_out(settings);
        font.uncolored.clone_from(&self.uncolored);
        font.lacking = self.lacking.iter().collect();
    }

    /// Adds those that were not drawn by hand. Each keeps the id and the manual changes that it had in `old`.
    fn add_glyphs(&self, data: &mut FontData, old: &FontData) {
        let drawn: BTreeSet<_> = data.glyphs.iter().filter_map(|(_, it)| it.character.code()).collect();
        let is_drawn =
            |it: &Glyph| it.style.is_empty() && it.character.code().is_some_and(|code| drawn.contains(&code));
        let earlier_ids = earlier_ids(old);
        let identities = Identities::of(self.faces.iter());
        let mut fixes = Fixes::of(old);
        for glyph in self.glyphs.iter().filter(|it| !is_drawn(it)) {
            let baked = glyph.offset.extend(glyph.advance);
            let (id, mut glyph) = Glyph { baked: Some(baked), ..glyph.clone() }.with_id();
            if let Some(fix) = fixes.take(&glyph, &identities) {
                let rescaling = Rescaling::new(fix.size, self.size_of(&glyph.style), self.settings.mode);
                let change = fix.change.map(|length| rescaling.of(length));
                glyph.offset += change.truncate();
                glyph.advance += change.z;
                if glyph.name.is_empty() {
                    glyph.name = fix.name;
                }
            }
            data.glyphs.push((earlier_ids.get(&id).copied().unwrap_or(id), glyph));
        }
        data.font.dormant_fixes = fixes.into_dormant();
    }

    /// A pair that was set by hand stays, and learns what the typeface now gives.
    fn add_pairs(&self, data: &mut FontData, rescaling: Rescaling) {
        data.pairs.retain(|(_, pair)| pair.baked != Some(pair.amount));
        let manual: BTreeSet<_> = data.pairs.iter().map(|(_, pair)| pair.codes()).collect();
        let (overruled, fresh): (Vec<_>, Vec<_>) = self.pairs.iter().partition(|pair| manual.contains(&pair.codes()));
        for (_, pair) in &mut data.pairs {
            pair.amount = rescaling.of(pair.amount);
            pair.baked = overruled.iter().find(|it| it.codes() == pair.codes()).map(|it| it.amount);
        }
        data.pairs.extend(fresh.into_iter().map(|pair| Kerning { baked: Some(pair.amount), ..pair.clone() }.with_id()));
    }
}
