//! Breaks a paragraph into lines by Unicode's rules, and puts each line's glyphs in their order on the page.

use std::ops::Range;

use unicode_linebreak::linebreaks;

use super::characters::{SOFT_HYPHEN, are_one_syllable, is_gap, is_invisible};
use super::shaping::{Ending, Item, Paragraph, Shaping};

/// By how much a line may pass its room, in pixels.
const TOLERANCE: f32 = 1e-3;
/// How often a line is broken again if shaping its ends has made it too long.
const MAX_RETRIES: usize = 2;

pub struct Line {
    /// From left to right, each with its pen.
    pub items: Vec<Item>,
    pub width: f32,
    /// Its paragraph reads from right to left.
    pub is_rtl: bool,
    /// See [`Paragraph::skipped`].
    pub skipped: Vec<(u32, char)>,
}

pub struct Breaker<'b, 'a> {
    pub shaping: &'b mut Shaping<'a>,
    /// The longest that a line may be, in the font's pixels.
    pub room: f32,
    /// What is added between clusters.
    pub spacing: f32,
}

impl Breaker<'_, '_> {
    /// Adds at least one.
    pub fn add_lines(&mut self, mut paragraph: Paragraph, lines: &mut Vec<Line>) {
        if self.room == f32::INFINITY {
            lines.push(Line { skipped: paragraph.skipped, ..self.arranged(paragraph.items, paragraph.is_rtl) });
            return;
        }
        self.mark_endings(&mut paragraph);
        let mut start = 0;
        let mut skipped = &paragraph.skipped[..];
        loop {
            let (mut line, end) = self.line_from(&paragraph, start);
            let next = paragraph.items.get(end).map_or(u32::MAX, |item| item.cluster);
            let (on_line, later) = skipped.split_at(skipped.partition_point(|(cluster, _)| *cluster < next));
            line.skipped = on_line.to_vec();
            skipped = later;
            lines.push(line);
            if end == paragraph.items.len() {
                return;
            }
            start = end;
        }
    }

    /// Marks the glyphs after which a line may end.
    fn mark_endings(&self, paragraph: &mut Paragraph) {
        let text = &self.shaping.marked.text[paragraph.range.clone()];
        let items = &mut paragraph.items;
        let mut next = 0;
        for (end, _) in linebreaks(text) {
            let offset = (paragraph.range.start + end) as u32;
            while items.get(next).is_some_and(|item| item.cluster < offset) {
                next += 1;
            }
            if next == 0 || next == items.len() {
                continue;
            }
            let run = &paragraph.runs[items[next - 1].run as usize];
            let is_in_shaped_run = run.face.is_some() && (offset as usize) < run.range.end;
            let is_inside_cluster = is_in_shaped_run && items[next].cluster != offset;
            if !is_inside_cluster {
                let has_hyphen = text[..end].ends_with(SOFT_HYPHEN);
                items[next - 1].ending = if has_hyphen { Ending::IfFullAtSoftHyphen } else { Ending::IfFull };
            }
        }
    }

    /// The line that starts at a glyph, and the glyph that starts the next.
    fn line_from(&mut self, paragraph: &Paragraph, start: usize) -> (Line, usize) {
        let mut room = self.room;
        let mut retries = 0;
        loop {
            let end = start + self.count_that_fits(&paragraph.items[start..], room);
            let (items, was_reshaped) = self.items_of_line(paragraph, start..end);
            let line = self.arranged(items, paragraph.is_rtl);
            let excess = line.width - self.room;
            if !was_reshaped || excess <= TOLERANCE || retries == MAX_RETRIES {
                return (line, end);
            }
            room -= excess;
            retries += 1;
        }
    }

    /// How many of `items` fit, up to a place where a line may end. A word that is too long is cut between clusters.
    fn count_that_fits(&self, items: &[Item], room: f32) -> usize {
        let mut width = 0.0;
        let mut last_ending = None;
        for (at, item) in items.iter().enumerate() {
            if let Some(last) = items[..at].last() {
                width += if last.is_rtl() && item.is_rtl() { self.gap(item, last) } else { self.gap(last, item) };
            }
            width += item.advance;
            if width > room + TOLERANCE && !is_gap(item.character) && item.cluster != items[0].cluster {
                return last_ending.unwrap_or_else(|| last_cut(&items[..=at]));
            }
            let may_end = match item.ending {
                Ending::Never => false,
                Ending::IfFull => true,
                Ending::IfFullAtSoftHyphen => {
                    width + self.shaping.hyphen_after(item).map_or(0.0, |hyphen| hyphen.advance) <= room + TOLERANCE
                }
            };
            if may_end {
                last_ending = Some(at + 1);
            }
        }
        items.len()
    }

    /// A wrapped line shows a soft hyphen that it ends at, and loses the spaces at its end. Also tells if it was reshaped.
    fn items_of_line(&mut self, paragraph: &Paragraph, Range { start, mut end }: Range<usize>) -> (Vec<Item>, bool) {
        let all = &paragraph.items;
        let mut hyphen = None;
        if end < all.len() {
            if all[end - 1].ending == Ending::IfFullAtSoftHyphen {
                hyphen = self.shaping.hyphen_after(&all[end - 1]);
            }
            while hyphen.is_none() && end > start && is_gap(all[end - 1].character) {
                end -= 1;
            }
        }
        let is_safe = |at: &usize| {
            let is_inside_cluster = *at > 0 && *at < all.len() && all[at - 1].cluster == all[*at].cluster;
            !is_inside_cluster && all.get(*at).is_none_or(|item| !item.is_unsafe)
        };
        let first_safe = (start..end).find(is_safe).unwrap_or(end);
        let last_safe = (first_safe..=end).rfind(is_safe).unwrap_or(first_safe);
        let mut items = Vec::with_capacity(end - start + 1);
        self.reshape(paragraph, start..first_safe, &mut items);
        items.extend_from_slice(&all[first_safe..last_safe]);
        self.reshape(paragraph, last_safe..end, &mut items);
        items.extend(hyphen);
        (items, first_safe > start || last_safe < end)
    }

    /// Adds some glyphs of one run, shaped without those that have gone to another line.
    fn reshape(&mut self, paragraph: &Paragraph, glyphs: Range<usize>, items: &mut Vec<Item>) {
        let Some(first) = paragraph.items[glyphs.clone()].first() else {
            return;
        };
        let run = first.run as usize;
        let next = paragraph.items.get(glyphs.end).filter(|next| next.run == first.run);
        let end = next.map_or(paragraph.runs[run].range.end, |next| next.cluster as usize);
        let bytes = first.cluster as usize..end;
        if bytes.is_empty() || self.shaping.shape(paragraph, run, bytes, items).is_none() {
            items.extend_from_slice(&paragraph.items[glyphs]);
        }
    }

    /// The spacing and kerning between two glyphs that are side by side.
    #[inline(always)]
    fn gap(&self, left: &Item, right: &Item) -> f32 {
        if self.spacing == 0.0 && self.shaping.table.kerning.is_empty() {
            0.0
        } else {
            self.spacing_and_kerning(left, right)
        }
    }

    fn spacing_and_kerning(&self, left: &Item, right: &Item) -> f32 {
        let table = self.shaping.table;
        let is_shaped = table.is_shaped();
        if is_shaped && (left.cluster == right.cluster || (right.advance == 0.0 && is_invisible(right.character))) {
            return 0.0;
        }
        let spacing = if left.is_joined && right.is_joined { 0.0 } else { self.spacing };
        match table.kerning.get(&[left.code, right.code]) {
            Some(amount) if left.style == right.style => spacing + amount * table.styles[usize::from(left.style)].scale,
            _ => spacing,
        }
    }

    /// Turns glyphs in reading order into a line.
    fn arranged(&self, mut items: Vec<Item>, is_rtl: bool) -> Line {
        let deepest = items.iter().map(|item| item.level).max().unwrap_or(0);
        for level in (1..=deepest).rev() {
            for embedded in items.split_mut(|item| item.level < level) {
                embedded.reverse();
            }
        }
        let mut width = 0.0;
        for at in 0..items.len() {
            if at > 0 {
                width += self.gap(&items[at - 1], &items[at]);
            }
            items[at].pen = width;
            width += items[at].advance;
        }
        Line { items, width, is_rtl, skipped: Vec::new() }
    }
}

/// Where to cut a word of several clusters whose last glyph does not fit.
fn last_cut(items: &[Item]) -> usize {
    let mut cuts = (1..items.len()).rev().filter(|at| items[at - 1].cluster != items[*at].cluster);
    let last = cuts.clone().next().unwrap_or(items.len());
    let is_between_syllables =
        |at: &usize| items[*at].in_face.is_none() || !are_one_syllable(items[at - 1].character, items[*at].character);
    cuts.find(is_between_syllables).unwrap_or(last)
}
