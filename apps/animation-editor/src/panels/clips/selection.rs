//! Which clips are selected in the Clips panel.

use std::collections::BTreeSet;

use egui::Modifiers;
use engine_core::assets::AssetRef;

use super::listing::Listing;

#[derive(Default)]
pub struct Selection {
    clips: BTreeSet<AssetRef>,
    /// Where the arrows go on from.
    pub cursor: Option<AssetRef>,
    /// Where a range starts.
    anchor: Option<AssetRef>,
}

impl Selection {
    pub fn contains(&self, clip: &AssetRef) -> bool {
        self.clips.contains(clip)
    }

    pub fn is_empty(&self) -> bool {
        self.clips.is_empty()
    }

    pub fn is_only(&self, clip: &AssetRef) -> bool {
        self.clips.len() == 1 && self.contains(clip)
    }

    /// Those of them that show, from the top down.
    pub fn shown(&self, listing: &Listing) -> Vec<AssetRef> {
        listing.shown().map(|(_, clip)| clip).filter(|clip| self.contains(clip)).cloned().collect()
    }

    pub fn set(&mut self, clips: Vec<AssetRef>) {
        self.cursor = clips.first().cloned();
        self.anchor.clone_from(&self.cursor);
        self.clips = clips.into_iter().collect();
    }

    /// As a click does: Ctrl adds or takes away, and Shift selects a range.
    pub fn point_at(&mut self, listing: &Listing, line: usize, held: Modifiers) {
        let Some(clip) = listing.clip_on(line).map(|listed| listed.clip.clone()) else { return };
        if !held.command {
            self.clips.clear();
        }
        match self.anchor.as_ref().and_then(|anchor| listing.line_of(anchor)) {
            Some(anchor) if held.shift => {
                let between = (anchor.min(line)..=anchor.max(line)).filter_map(|line| listing.clip_on(line));
                self.clips.extend(between.map(|listed| listed.clip.clone()));
            }
            _ => {
                if !self.clips.remove(&clip) {
                    self.clips.insert(clip.clone());
                }
                self.anchor = Some(clip.clone());
            }
        }
        self.cursor = Some(clip);
    }

    /// The line of the clip below the cursor, or above it.
    pub fn next_line(&self, listing: &Listing, is_down: bool) -> Option<usize> {
        let mut lines = listing.shown().map(|(line, _)| line);
        match self.cursor.as_ref().and_then(|cursor| listing.line_of(cursor)) {
            Some(cursor) if is_down => lines.find(|line| *line > cursor),
            Some(cursor) => lines.rfind(|line| *line < cursor),
            None => lines.next(),
        }
    }
}
