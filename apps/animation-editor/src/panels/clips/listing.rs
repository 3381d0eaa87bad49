//! The rows of the Clips panel. They are worked out only when the project, the search or a fold changes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use authoring::project::{Index, folder_of, name_of};
use authoring::search::{Folded, Query, Rank};
use engine_core::assets::{AssetId, AssetKind, AssetRef, Entry};
use engine_core::model::Clip;

pub struct Listed {
    pub clip: AssetRef,
    pub label: String,
    pub duration: f32,
    /// The label and the file's path, ready to be searched.
    searched: [Folded; 2],
}

impl Listed {
    fn rank(&self, query: &Query, is_strict: bool) -> Option<Rank> {
        let [label, path] = &self.searched;
        query.rank_folded(label, path).filter(|rank| !is_strict || !Query::is_loose(*rank))
    }
}

/// The clips of one file. Files that each hold one nameless clip, as downloads do, make one group for their folder.
pub struct Group {
    /// Of the file, or of the folder with a slash at its end.
    pub path: String,
    pub title: String,
    /// `None` for a folder.
    pub file: Option<AssetId>,
    pub clips: Vec<Listed>,
}

#[derive(Clone, Copy)]
pub enum Line {
    /// A group's heading, with how many of its clips match the search.
    Heading {
        group: usize,
        count: usize,
    },
    Clip {
        group: usize,
        clip: usize,
    },
}

#[derive(Default)]
pub struct Listing {
    pub groups: Vec<Group>,
    pub lines: Vec<Line>,
    /// What the groups were made from: the project, and the character, whose clips come first.
    source: Option<(Arc<Index>, AssetId)>,
    /// What the lines were made for. `None` if they are out of date.
    search: Option<String>,
    /// The paths of the groups whose clips are hidden.
    folded: BTreeSet<String>,
}

fn clips_of(index: &Index, entry: &Entry) -> Vec<Listed> {
    let title = AssetKind::title(&entry.path);
    let listed = |(name, duration): (&str, f32)| {
        let label = Clip::label(title, name, index.clips(&entry.path).map(|(name, _)| name));
        let searched = [Folded::new(&label), Folded::new(&entry.path)];
        Listed { clip: AssetRef::part_of(entry.id, "clip", name), label, duration, searched }
    };
    index.clips(&entry.path).map(listed).collect()
}

fn groups_of(index: &Index, character: AssetId) -> Vec<Group> {
    let mut groups = BTreeMap::new();
    for entry in index.catalog.entries().filter(|entry| entry.kind == AssetKind::Model) {
        let clips = clips_of(index, entry);
        let is_loose = matches!(&clips[..], [only] if only.label == AssetKind::title(&entry.path));
        let group = if clips.is_empty() {
            continue;
        } else if is_loose && entry.id != character {
            let folder = folder_of(&entry.path);
            let project = index.root().file_name().unwrap_or_default().to_string_lossy();
            let name = if folder.is_empty() { &*project } else { name_of(folder) };
            Group { path: format!("{folder}/"), title: format!("{name}/"), file: None, clips: Vec::new() }
        } else {
            let title = name_of(&entry.path).to_owned();
            Group { path: entry.path.clone(), title, file: Some(entry.id), clips: Vec::new() }
        };
        groups.entry((entry.id != character, group.path.clone())).or_insert(group).clips.extend(clips);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    for group in &mut groups {
        group.clips.sort_by_cached_key(|listed| listed.label.to_lowercase());
    }
    groups
}

impl Listing {
    /// Returns whether the clips that there are may have changed.
    pub fn update(&mut self, index: &Arc<Index>, character: AssetId, search: &str) -> bool {
        let is_current =
            self.source.as_ref().is_some_and(|(known, own)| Arc::ptr_eq(known, index) && *own == character);
        if !is_current {
            self.groups = groups_of(index, character);
            self.source = Some((index.clone(), character));
            self.search = None;
        }
        if self.search.as_deref() != Some(search) {
            self.lines = self.lines_for(&Query::new(search));
            self.search = Some(search.to_owned());
        }
        !is_current
    }

    /// Whether some clip holds the words. Those that merely have the letters in order are then left out.
    fn has_strict_match(&self, query: &Query) -> bool {
        self.groups.iter().flat_map(|group| &group.clips).any(|listed| listed.rank(query, true).is_some())
    }

    /// The group with the best match comes first. A search looks into folded groups too.
    fn lines_for(&self, query: &Query) -> Vec<Line> {
        let is_strict = self.has_strict_match(query);
        let mut found = Vec::new();
        for (number, group) in self.groups.iter().enumerate() {
            let rank = |clip: &usize| group.clips[*clip].rank(query, is_strict);
            let matches = Query::best(0..group.clips.len(), rank);
            if let Some((class, _)) = matches.first().and_then(rank) {
                found.push((class, number, matches));
            }
        }
        found.sort_by_key(|(class, ..)| *class);
        let mut lines = Vec::new();
        for (_, group, matches) in found {
            lines.push(Line::Heading { group, count: matches.len() });
            if !query.is_empty() || !self.folded.contains(&self.groups[group].path) {
                lines.extend(matches.into_iter().map(|clip| Line::Clip { group, clip }));
            }
        }
        lines
    }

    /// A group's clips that match a search, also if it is folded.
    pub fn matches_in(&self, group: usize, search: &str) -> Vec<AssetRef> {
        let query = Query::new(search);
        let is_strict = self.has_strict_match(&query);
        let matches = Query::best(&self.groups[group].clips, |listed| listed.rank(&query, is_strict));
        matches.into_iter().map(|listed| listed.clip.clone()).collect()
    }

    pub fn toggle_fold(&mut self, group: usize) {
        let path = &self.groups[group].path;
        if !self.folded.remove(path) {
            self.folded.insert(path.clone());
        }
        self.search = None;
    }

    /// `None` for a heading, or past the end.
    pub fn clip_on(&self, line: usize) -> Option<&Listed> {
        match *self.lines.get(line)? {
            Line::Heading { .. } => None,
            Line::Clip { group, clip } => Some(&self.groups[group].clips[clip]),
        }
    }

    /// The clips that show, from the top down, each with its line.
    pub fn shown(&self) -> impl DoubleEndedIterator<Item = (usize, &AssetRef)> {
        (0..self.lines.len()).filter_map(|line| Some((line, &self.clip_on(line)?.clip)))
    }

    pub fn line_of(&self, clip: &AssetRef) -> Option<usize> {
        self.shown().find(|(_, shown)| *shown == clip).map(|(line, _)| line)
    }
}
