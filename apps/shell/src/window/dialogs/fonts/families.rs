//! The installed fonts as the picker lists them.

use std::cmp::Reverse;

use authoring::installed_fonts::InstalledFont;
use engine_core::text::counted;

/// How many of the wanted characters a specimen shows.
const MAX_SHOWN: usize = 16;

pub struct Family {
    /// With the most regular first. There is at least one.
    pub styles: Vec<InstalledFont>,
    /// Its scripts, and what else is said under its name.
    pub detail: String,
    /// What its specimen says. If this is empty, the font chooses.
    pub sample: String,
    wanted_count: usize,
}

impl Family {
    pub fn name(&self) -> &str {
        &self.styles[0].family
    }

    fn new(styles: Vec<InstalledFont>, wanted: &[char]) -> Self {
        let having = if wanted.is_empty() { Vec::new() } else { styles[0].having(wanted) };
        let mut details = Vec::new();
        if !wanted.is_empty() {
            details.push(format!("Has {} of {}", having.len(), wanted.len()));
        }
        if styles.len() > 1 {
            details.push(counted(styles.len(), "style"));
        }
        if !styles[0].scripts.is_empty() {
            details.push(styles[0].scripts.join(", "));
        }
        let sample = having.iter().take(MAX_SHOWN).collect();
        Self { styles, detail: details.join("  ·  "), sample, wanted_count: having.len() }
    }
}

/// By name. If characters are `wanted`, only those that have any, with those that have the most first.
pub fn families(fonts: &[InstalledFont], wanted: &[char]) -> Vec<Family> {
    let mut ranked: Vec<_> = fonts.iter().enumerate().collect();
    ranked.sort_by_cached_key(|(_, font)| (font.family.to_lowercase(), font.oddness, font.style.clone()));
    // The same font may be installed twice.
    ranked.dedup_by(|(_, a), (_, b)| a.family == b.family && a.style == b.style);
    let mut groups: Vec<_> = ranked.chunk_by(|(_, a), (_, b)| a.family == b.family).collect();
    if !wanted.is_empty() {
        groups.sort_by_key(|group| group[0].0);
    }
    let styles = |group: &[(usize, &InstalledFont)]| group.iter().map(|(_, font)| InstalledFont::clone(font)).collect();
    let mut families: Vec<_> = groups.into_iter().map(|group| Family::new(styles(group), wanted)).collect();
    if !wanted.is_empty() {
        families.retain(|family| family.wanted_count > 0);
        families.sort_by_key(|family| Reverse(family.wanted_count));
    }
    families
}
