//! Which files are listed, and in what order.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

use authoring::project::{File, Index, folder_of, is_within, name_of};
use authoring::search::{Folded, Query};
use engine_core::assets::{AssetId, AssetKind};
use engine_core::text::{counted, size_text};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{icons, theme};

#[derive(Clone, Default, PartialEq)]
pub struct Wanted {
    pub folder: String,
    /// A search and the favourites cover the whole project; the other filters, all that is under the folder.
    pub search: String,
    pub only_favourites: bool,
    pub kinds: BTreeSet<AssetKind>,
    pub only_unused: bool,
    pub only_broken: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Column {
    Name,
    Kind,
    Size,
    Modified,
    UsedBy,
    Folder,
}

/// How this user likes it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Looks {
    pub is_table: bool,
    pub tile: f32,
    pub sort: Column,
    pub is_descending: bool,
}

impl Default for Looks {
    fn default() -> Self {
        Self { is_table: false, tile: 76.0, sort: Column::Name, is_descending: false }
    }
}

pub struct Item {
    pub path: String,
    pub file: File,
    pub asset: Option<(AssetId, AssetKind)>,
    pub users: usize,
    pub is_broken: bool,
    pub is_favourite: bool,
}

/// The listed ones among all of the project's files.
#[derive(Clone, Default)]
pub struct Items {
    all: Arc<[Item]>,
    order: Arc<[u32]>,
}

impl Items {
    pub fn len(&self) -> usize {
        self.order.len()
    }

    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    pub fn get(&self, position: usize) -> Option<&Item> {
        self.order.get(position).map(|at| &self.all[*at as usize])
    }

    pub fn range(&self, positions: std::ops::Range<usize>) -> impl DoubleEndedIterator<Item = &Item> {
        self.order[positions].iter().map(|at| &self.all[*at as usize])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Item> {
        self.range(0..self.len())
    }
}

/// Every file is described and sorted by name once for each index, so that typing only has to pick among them.
#[derive(Default)]
pub struct Listing {
    pub items: Items,
    /// Every folder, in the order of a tree.
    pub folders: Arc<[String]>,
    /// Each file's title and path, and whether it is an asset.
    searchable: Vec<([Folded; 2], bool)>,
    /// What is listed, in the order of names.
    picked: Vec<u32>,
    /// Each path's index among all the files.
    places: FxHashMap<String, usize>,
    /// Each file's position in the list, worked out when first asked for.
    positions: std::cell::OnceCell<Vec<Option<u32>>>,
    index: Arc<Index>,
    favourites: BTreeSet<String>,
    /// The filters, the sorted column, and whether the order is descending.
    made_for: Option<(Wanted, Column, bool)>,
}

impl Wanted {
    pub fn has_filter(&self) -> bool {
        !self.kinds.is_empty() || self.only_unused || self.only_broken
    }

    pub fn is_project_wide(&self) -> bool {
        self.only_favourites || !self.search.trim().is_empty()
    }

    fn admits(&self, item: &Item) -> bool {
        (self.kinds.is_empty() || item.asset.is_some_and(|(_, kind)| self.kinds.contains(&kind)))
            && (!self.only_unused || (item.asset.is_some_and(|(_, kind)| kind != AssetKind::Level) && item.users == 0))
            && (!self.only_broken || item.is_broken)
            && (!self.only_favourites || item.is_favourite)
    }
}

pub fn favourite_key(index: &Index, path: &str) -> String {
    index.catalog.at(path).map_or_else(|| path.to_owned(), |entry| entry.id.to_string())
}

impl Item {
    /// An asset's name is shown without its ending.
    pub fn title(&self) -> &str {
        if self.asset.is_some() { AssetKind::title(&self.path) } else { name_of(&self.path) }
    }

    pub fn icon(&self) -> &'static str {
        match self.asset {
            Some((_, kind)) => theme::kind_icon(kind),
            None if self.file.is_folder => icons::FOLDER,
            None => icons::FILE,
        }
    }

    fn noun(&self) -> &'static str {
        match self.asset {
            Some((_, kind)) => kind.noun(),
            None if self.file.is_folder => "folder",
            None => "file",
        }
    }

    pub fn cell(&self, column: Column) -> String {
        match column {
            Column::Name => name_of(&self.path).to_owned(),
            Column::Kind => self.noun().to_owned(),
            Column::Folder => folder_of(&self.path).to_owned(),
            _ if self.file.is_folder => String::new(),
            Column::Size => size_text(self.file.size),
            Column::Modified => age_text(self.file.modified),
            Column::UsedBy if self.asset.is_some() => self.users.to_string(),
            Column::UsedBy => String::new(),
        }
    }

    fn compare(&self, other: &Self, column: Column) -> Ordering {
        match column {
            Column::Name => Ordering::Equal,
            Column::Kind => self.noun().cmp(other.noun()),
            Column::Size => self.file.size.cmp(&other.file.size),
            Column::Modified => self.file.modified.cmp(&other.file.modified),
            Column::UsedBy => self.users.cmp(&other.users),
            Column::Folder => folder_of(&self.path).cmp(folder_of(&other.path)),
        }
    }
}

/// Sorts as people do: without regard to case, and with "2" before "10".
fn natural_key(name: &str) -> String {
    let mut key = String::new();
    let mut rest = name;
    while let Some(start) = rest.find(|letter: char| letter.is_ascii_digit()) {
        let end =
            rest[start..].find(|letter: char| !letter.is_ascii_digit()).map_or(rest.len(), |length| start + length);
        key += &format!("{}{:0>12}", &rest[..start], &rest[start..end]);
        rest = &rest[end..];
    }
    (key + rest).to_lowercase()
}

impl Listing {
    pub fn position(&self, path: &str) -> Option<usize> {
        let positions = self.positions.get_or_init(|| {
            let mut positions = vec![None; self.items.all.len()];
            for (position, at) in (0..).zip(&*self.items.order) {
                positions[*at as usize] = Some(position);
            }
            positions
        });
        positions[*self.places.get(path)?].map(|position| position as usize)
    }

    /// Returns whether anything had to be done.
    pub(super) fn update(
        &mut self,
        index: &Arc<Index>,
        wanted: &Wanted,
        looks: Looks,
        favourites: &BTreeSet<String>,
        is_broken: impl Fn(&str) -> bool,
    ) -> bool {
        let made_for = Some((wanted.clone(), looks.sort, looks.is_descending));
        if !Arc::ptr_eq(&self.index, index) || self.favourites != *favourites {
            *self = Self::describing(index, favourites, is_broken);
        } else if self.made_for == made_for {
            return false;
        }
        self.items.order = self.pick(wanted, looks);
        self.positions = Default::default();
        self.made_for = made_for;
        true
    }

    fn describing(index: &Arc<Index>, favourites: &BTreeSet<String>, is_broken: impl Fn(&str) -> bool) -> Self {
        let describe = |(path, file): (&String, &File)| {
            let asset = index.catalog.at(path).map(|entry| (entry.id, entry.kind));
            let is_favourite = !favourites.is_empty() && favourites.contains(&favourite_key(index, path));
            let users = asset.map_or(0, |(id, _)| index.used_by(id).count());
            Item { path: path.clone(), file: *file, asset, users, is_broken: is_broken(path), is_favourite }
        };
        let mut all: Vec<_> = index.files.iter().map(describe).collect();
        all.sort_by_cached_key(|item| natural_key(item.title()));
        let mut folders: Vec<_> = all.iter().filter(|item| item.file.is_folder).map(|item| item.path.clone()).collect();
        folders.sort_by_cached_key(|path| {
            path.split('/').map(|name| (natural_key(name), name.to_owned())).collect::<Vec<_>>()
        });
        Self {
            searchable: all
                .iter()
                .map(|item| ([AssetKind::title(&item.path), &item.path].map(Folded::new), item.asset.is_some()))
                .collect(),
            places: all.iter().map(|item| item.path.clone()).zip(0..).collect(),
            items: Items { all: all.into(), order: Arc::default() },
            folders: folders.into(),
            index: index.clone(),
            favourites: favourites.clone(),
            ..Self::default()
        }
    }

    fn pick(&mut self, wanted: &Wanted, looks: Looks) -> Arc<[u32]> {
        /// Fewer are not worth waking another thread for.
        const FEWEST_FOR_A_THREAD: usize = 4096;
        let all = &*self.items.all;
        let searchable = &self.searchable;
        let query = Query::new(&wanted.search);
        let is_wide = wanted.is_project_wide();
        let has_filter = wanted.has_filter();
        let is_near = |item: &Item| {
            if is_wide {
                true
            } else if has_filter {
                is_within(folder_of(&item.path), &wanted.folder)
            } else {
                folder_of(&item.path) == wanted.folder
            }
        };
        let admits_all = is_wide && !has_filter && !wanted.only_favourites;
        let ranked = |&at: &u32| {
            let ([title, path], is_asset) = &searchable[at as usize];
            let (class, length) = query.rank_folded(title, path)?;
            let item = &all[at as usize];
            // The better class of match comes first, then assets before other files, then the shorter.
            let rank = (usize::from(class) * 2 + usize::from(!is_asset)) * 256 + length.min(255);
            (admits_all || (is_near(item) && wanted.admits(item))).then_some((rank as u16, at))
        };
        // A longer search can only match what the shorter one did.
        let is_narrowed = |(last, ..): &(Wanted, _, _)| {
            last.is_project_wide()
                && wanted.search.starts_with(&last.search)
                && *wanted == Wanted { search: wanted.search.clone(), ..last.clone() }
        };
        if !self.made_for.as_ref().is_some_and(is_narrowed) {
            self.picked = (0..all.len() as u32).collect();
        }
        let mut found: Vec<_> = self.picked.par_iter().with_min_len(FEWEST_FOR_A_THREAD).filter_map(ranked).collect();
        self.picked = found.iter().map(|(_, at)| *at).collect();
        if query.is_empty() || (looks.sort, looks.is_descending) != (Column::Name, false) {
            found.sort_by(|a, b| all[a.1 as usize].compare(&all[b.1 as usize], looks.sort));
            if looks.is_descending {
                found.reverse();
            }
            found.sort_by_key(|(_, at)| !all[*at as usize].file.is_folder);
        } else {
            found.sort_by_key(|(rank, _)| *rank);
        }
        found.into_iter().map(|(_, at)| at).collect()
    }
}

/// `modified` is in nanoseconds since 1970.
pub fn age_text(modified: u64) -> String {
    let now = std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let minutes = (now.saturating_sub(modified / 1_000_000_000) / 60) as usize;
    let units = [(525_960, "year"), (43_830, "month"), (1440, "day"), (60, "hour"), (1, "minute")];
    match units.into_iter().find(|(length, _)| minutes >= *length) {
        Some((length, noun)) => format!("{} ago", counted(minutes / length, noun)),
        None => "just now".to_owned(),
    }
}
