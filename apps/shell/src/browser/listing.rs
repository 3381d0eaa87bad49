//! Which files are listed, and in what order.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

use authoring::project::{File, Index, folder_of, name_of};
use authoring::search::Query;
use engine_core::assets::{AssetId, AssetKind};
use engine_core::text::counted;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Looks;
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

pub struct Item {
    pub path: String,
    pub file: File,
    pub asset: Option<(AssetId, AssetKind)>,
    pub users: usize,
    pub is_broken: bool,
    pub is_favourite: bool,
}

#[derive(Default)]
pub struct Listing {
    pub items: Arc<[Item]>,
    /// Every folder, in the order of a tree.
    pub folders: Arc<[String]>,
    positions: FxHashMap<String, usize>,
    index: Arc<Index>,
    made_for: Option<(Wanted, Column, bool, BTreeSet<String>)>,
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
        self.asset
            .map_or(if self.file.is_folder { icons::FOLDER } else { icons::FILE }, |(_, kind)| theme::kind_icon(kind))
    }

    fn noun(&self) -> &'static str {
        self.asset.map_or(if self.file.is_folder { "folder" } else { "file" }, |(_, kind)| kind.noun())
    }

    pub fn cell(&self, column: Column) -> String {
        match column {
            Column::Name => name_of(&self.path).to_owned(),
            Column::Kind => self.noun().to_owned(),
            Column::Folder => folder_of(&self.path).to_owned(),
            _ if self.file.is_folder => String::new(),
            Column::Size => size_text(self.file.size),
            Column::Modified => age_text(self.file.modified),
            Column::UsedBy => self.asset.map(|_| self.users.to_string()).unwrap_or_default(),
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
    let (mut key, mut rest) = (String::new(), name);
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
        self.positions.get(path).copied()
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
        let made_for = Some((wanted.clone(), looks.sort, looks.is_descending, favourites.clone()));
        if !Arc::ptr_eq(&self.index, index) {
            let mut folders: Vec<_> =
                index.files.iter().filter(|(_, file)| file.is_folder).map(|(path, _)| path.clone()).collect();
            folders.sort_by_cached_key(|path| {
                path.split('/').map(|name| (natural_key(name), name.to_owned())).collect::<Vec<_>>()
            });
            self.folders = folders.into();
        } else if self.made_for == made_for {
            return false;
        }
        (self.index, self.made_for) = (index.clone(), made_for);
        let (query, is_deep) = (Query::new(&wanted.search), wanted.is_project_wide() || wanted.has_filter());
        let rank = |path: &str| query.rank_in(AssetKind::title(path), path);
        let describe = |(path, file): (&String, &File)| {
            let asset = index.catalog.at(path).map(|entry| (entry.id, entry.kind));
            let is_favourite = !favourites.is_empty() && favourites.contains(&favourite_key(index, path));
            let users = asset.map_or(0, |(id, _)| index.used_by(id).count());
            Item { path: path.clone(), file: *file, asset, users, is_broken: is_broken(path), is_favourite }
        };
        let near = index.under(if wanted.is_project_wide() { "" } else { &wanted.folder });
        let near = near.filter(|(path, _)| (is_deep || folder_of(path) == wanted.folder) && rank(path).is_some());
        let mut items: Vec<_> = near.map(describe).filter(|item| wanted.admits(item)).collect();
        items.sort_by_cached_key(|item| natural_key(item.title()));
        items.sort_by(|a, b| a.compare(b, looks.sort));
        if looks.is_descending {
            items.reverse();
        }
        match query.is_empty() || (looks.sort, looks.is_descending) != (Column::Name, false) {
            true => items.sort_by_key(|item| !item.file.is_folder),
            false => items.sort_by_cached_key(|item| {
                rank(&item.path).map(|(class, length)| (class, item.asset.is_none(), length))
            }),
        }
        self.positions = items.iter().enumerate().map(|(position, item)| (item.path.clone(), position)).collect();
        self.items = items.into();
        true
    }
}

pub fn size_text(bytes: u64) -> String {
    match bytes as f64 {
        ..1e3 => format!("{bytes} B"),
        size @ ..1e6 => format!("{:.0} kB", size / 1e3),
        size @ ..1e9 => format!("{:.1} MB", size / 1e6),
        size => format!("{:.1} GB", size / 1e9),
    }
}

/// `modified` is in nanoseconds since 1970.
pub fn age_text(modified: u64) -> String {
    let now = std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let minutes = (now.saturating_sub(modified / 1_000_000_000) / 60) as usize;
    let units = [(525_960, "year"), (43_830, "month"), (1440, "day"), (60, "hour"), (1, "minute")];
    let unit = units.into_iter().find(|(length, _)| minutes >= *length);
    unit.map_or("just now".to_owned(), |(length, noun)| format!("{} ago", counted(minutes / length, noun)))
}
