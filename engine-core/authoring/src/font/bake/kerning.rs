//! Kerning pairs from a font's GPOS table, or else from its older `kern` table.

use std::collections::BTreeMap;

use rayon::prelude::*;
use skrifa::raw::TableProvider;
use skrifa::raw::tables::gpos::{Gpos, PairPos, PositionSubtables};
use skrifa::raw::tables::kern::SubtableKind;
use skrifa::{FontRef, GlyphId};

type Letters<'a> = &'a [(char, GlyphId)];

/// What one subtable adds after `first`, for each of `letters` that it speaks of.
fn after(table: &PairPos, first: GlyphId, letters: Letters) -> Option<Vec<Option<i32>>> {
    Some(match table {
        PairPos::Format1(table) => {
            let set = table.pair_sets().get(table.coverage().ok()?.get(first)?.into()).ok()?;
            let records = set.pair_value_records().iter().flatten();
            let amounts: BTreeMap<GlyphId, _> =
                records.map(|it| (it.second_glyph().into(), it.value_record1().x_advance().unwrap_or(0))).collect();
            letters.iter().map(|(_, second)| amounts.get(second).copied().map(i32::from)).collect()
        }
        PairPos::Format2(table) => {
            table.coverage().ok()?.get(first)?;
            let (row, classes) = (
                table.class1_records().get(table.class_def1().ok()?.get(first).into()).ok()?,
                table.class_def2().ok()?,
            );
            let amount = |second: GlyphId| {
                Some(
                    row.class2_records()
                        .get(classes.get(second).into())
                        .ok()?
                        .value_record1()
                        .x_advance()
                        .unwrap_or(0)
                        .into(),
                )
            };
            letters.iter().map(|(_, second)| amount(*second)).collect()
        }
    })
}

/// The subtables of each lookup of each distinct `kern` feature.
fn features<'a>(gpos: &Gpos<'a>) -> Option<Vec<Vec<Vec<PairPos<'a>>>>> {
    let (list, lookups) = (gpos.feature_list().ok()?, gpos.lookup_list().ok()?);
    let kerns = list
        .feature_records()
        .iter()
        .filter(|it| it.feature_tag() == "kern")
        .filter_map(|it| it.feature(list.offset_data()).ok());
    let mut distinct: Vec<Vec<u16>> =
        kerns.map(|it| it.lookup_list_indices().iter().map(|index| index.get()).collect()).collect();
    // The fullest first: a script's own feature repeats the default one and adds to it.
    distinct.sort_by_key(|indices| (std::cmp::Reverse(indices.len()), indices.clone()));
    distinct.dedup();
    let subtables = |index: &u16| match lookups.lookups().get((*index).into()).ok()?.subtables().ok()? {
        PositionSubtables::Pair(tables) => Some(tables.iter().flatten().collect()),
        _ => None,
    };
    Some(distinct.iter().map(|indices| indices.iter().filter_map(subtables).collect()).collect())
}

/// In font units.
pub fn pairs(font: &FontRef, letters: Letters) -> Vec<([char; 2], i32)> {
    let features = font.gpos().ok().and_then(|gpos| features(&gpos)).unwrap_or_default();
    let old = font
        .kern()
        .into_iter()
        .flat_map(|kern| kern.subtables())
        .flatten()
        .filter(|it| it.is_horizontal() && !it.is_cross_stream());
    let old: Vec<_> = old
        .filter_map(|it| if let Ok(SubtableKind::Format0(table)) = it.kind() { Some(table) } else { None })
        .collect();
    let row = |&(letter, first): &(char, GlyphId)| {
        let mut amounts = vec![0; letters.len()];
        for feature in &features {
            // Within a lookup the first subtable to speak of a pair decides, and lookups add up.
            let lookups: Vec<Vec<_>> = feature
                .iter()
                .map(|tables| tables.iter().filter_map(|it| after(it, first, letters)).collect())
                .collect();
            for (second, amount) in amounts.iter_mut().enumerate().filter(|(_, amount)| **amount == 0) {
                *amount = lookups.iter().filter_map(|rows| rows.iter().find_map(|row| row[second])).sum();
            }
        }
        if features.iter().all(Vec::is_empty) {
            amounts = letters
                .iter()
                .map(|(_, second)| old.iter().filter_map(|table| table.kerning(first, *second)).sum())
                .collect();
        }
        letters
            .iter()
            .zip(amounts)
            .filter(|(_, amount)| *amount != 0)
            .map(move |((second, _), amount)| ([letter, *second], amount))
    };
    letters.par_iter().flat_map_iter(row).collect()
}
