//! The OpenType file that a shaped font keeps of a typeface: what shaping reads, and no outlines.
//!
//! Glyphs keep their ids. What is known of those that cannot be reached is zero, which deflates to next to nothing.

use std::collections::BTreeMap;

use skrifa::instance::Size;
use skrifa::raw::{ReadError, TableProvider};
use skrifa::{GlyphId, MetadataProvider, Tag};
use unicode_normalization::char::is_combining_mark;

use super::closure::Closure;
use super::scripts::is_hebrew;
use super::{prune, writer};
use crate::glyphs::bake::typeface::Typeface;

/// Apple's `morx` is left out, as the glyphs that it can reach are not baked.
const COPIED: [&[u8; 4]; 9] = [b"GDEF", b"GPOS", b"OS/2", b"avar", b"fvar", b"head", b"hhea", b"kern", b"maxp"];
/// Where `hhea` has the number of advances.
const ADVANCE_COUNT_AT: usize = 34;
/// Where `head` says how wide the offsets in `loca` are.
const LOCA_FORMAT_AT: usize = 50;

type Tables = BTreeMap<Tag, Vec<u8>>;

pub fn for_shaping(face: &Typeface, closure: &Closure) -> Result<Vec<u8>, ReadError> {
    let mut tables = Tables::new();
    for tag in COPIED.map(Tag::new) {
        if let Some(table) = face.font.table_data(tag) {
            tables.insert(tag, table.as_bytes().to_vec());
        }
    }
    if let Some(gsub) = &closure.gsub {
        tables.insert(Tag::new(b"GSUB"), gsub.to_vec());
    }
    prune_lookups(&mut tables, face, closure)?;
    tables.insert(Tag::new(b"cmap"), writer::cmap(&closure.characters, &closure.variants));

    let count = closure.glyphs.last().map_or(0, |last| last.to_u32() as usize) + 1;
    tables.insert(Tag::new(b"hmtx"), advances(face, closure, count)?);
    set_word(&mut tables, b"hhea", ADVANCE_COUNT_AT, count as u16)?;

    // Where a typeface does not say how to place marks, the shaper goes by the glyphs' boxes.
    let characters = || closure.characters.keys().copied();
    if characters().any(is_combining_mark) && (face.font.gpos().is_err() || characters().any(is_hebrew)) {
        add_boxes(&mut tables, face, closure, count);
        set_word(&mut tables, b"head", LOCA_FORMAT_AT, 1)?;
    }
    Ok(writer::sfnt(&tables))
}

/// Makes shaping quicker, and changes none of its results.
fn prune_lookups(tables: &mut Tables, face: &Typeface, closure: &Closure) -> Result<(), ReadError> {
    let mut glyphs = vec![0];
    glyphs.extend(closure.glyphs.iter().map(|glyph| glyph.to_u32() as usize));
    // A typeface may pass through ids that it has no glyphs for.
    glyphs.extend(usize::from(face.font.maxp()?.num_glyphs())..=usize::from(u16::MAX));
    if let Some(gpos) = tables.get_mut(&Tag::new(b"GPOS")) {
        *gpos = prune::pruned(gpos, &prune::GPOS, &glyphs);
    }
    // The Indic shaper reorders by which rules there are, even those whose context cannot arise.
    let is_indic = closure.characters.range('\u{900}'..='\u{dff}').next().is_some();
    if !is_indic && let Some(gsub) = tables.get_mut(&Tag::new(b"GSUB")) {
        *gsub = prune::pruned(gsub, &prune::GSUB, &glyphs);
    }
    Ok(())
}

fn set_word(tables: &mut Tables, tag: &[u8; 4], at: usize, word: u16) -> Result<(), ReadError> {
    let table = tables.get_mut(&Tag::new(tag)).ok_or(ReadError::TableIsMissing(Tag::new(tag)))?;
    table.get_mut(at..at + 2).ok_or(ReadError::OutOfBounds)?.copy_from_slice(&word.to_be_bytes());
    Ok(())
}

/// An `hmtx` table at the face's place on its axes, so that no table of variations is needed.
fn advances(face: &Typeface, closure: &Closure, count: usize) -> Result<Vec<u8>, ReadError> {
    let hmtx = face.font.hmtx()?;
    let hvar = face.font.hvar().ok();
    let metrics = face.font.glyph_metrics(Size::unscaled(), face.location());
    // The table ends with a side bearing for each glyph that has no advance of its own.
    let rest = usize::from(face.font.maxp()?.num_glyphs()).saturating_sub(count);
    let mut table = vec![0; 4 * count + 2 * rest];
    for &glyph in closure.glyphs.iter().chain([&GlyphId::NOTDEF]) {
        let advance = match &hvar {
            // skrifa cuts off the fraction of a variation, where shapers round it.
            Some(hvar) => {
                let change = hvar.advance_width_delta(glyph, face.location().coords()).unwrap_or_default();
                i32::from(hmtx.advance(glyph).unwrap_or(0)) + change.to_i32()
            }
            None => metrics.advance_width(glyph).unwrap_or(0.0).round() as i32,
        };
        let at = 4 * glyph.to_u32() as usize;
        table[at..at + 2].copy_from_slice(&(advance.clamp(0, u16::MAX.into()) as u16).to_be_bytes());
    }
    Ok(table)
}

/// Adds `glyf` and `loca` tables, whose glyphs have a box and no contour.
fn add_boxes(tables: &mut Tables, face: &Typeface, closure: &Closure, count: usize) {
    let metrics = face.font.glyph_metrics(Size::unscaled(), face.location());
    let mut glyf = Vec::new();
    let mut loca = vec![0; 4];
    for glyph in (0..count as u32).map(GlyphId::new) {
        if closure.glyphs.contains(&glyph)
            && let Some(bounds) = metrics.bounds(glyph)
        {
            for word in [0.0, bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max, 0.0] {
                glyf.extend((word.round() as i16).to_be_bytes());
            }
        }
        loca.extend((glyf.len() as u32).to_be_bytes());
    }
    tables.insert(Tag::new(b"glyf"), glyf);
    tables.insert(Tag::new(b"loca"), loca);
}
