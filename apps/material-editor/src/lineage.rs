//! What materials inherit from, with the unsaved edits of this window's tabs in place of their files.

use std::collections::BTreeMap;

use engine_core::assets::{AssetId, AssetKind, AssetRef};
use engine_core::document::Document;
use engine_core::material::{self, Material};
use engine_core::reflect::Fields;
use shell::Workspace;

/// A material in a line of inheritance.
pub struct Ancestor {
    pub id: AssetId,
    /// What it sets itself.
    pub own: Fields,
    /// That comes from a tab, and not from its file.
    pub is_open: bool,
}

/// A material's file as it was read.
struct Saved {
    fingerprint: Option<u64>,
    /// `None` if it is missing, or cannot be read.
    own: Option<Fields>,
}

#[derive(Default)]
pub struct Lineage {
    saved: BTreeMap<AssetId, Saved>,
    /// The revision of each other tab that has unsaved edits.
    revisions: Vec<(AssetId, u64)>,
}

pub fn parent_of(own: &Fields) -> AssetRef {
    own.read("inherits").unwrap_or_default()
}

/// All that a line sets, with the nearer over the farther.
pub fn merged(line: &[Ancestor]) -> Fields {
    line.iter().rev().fold(Fields::default(), |inherited, next| Material::overridden(&inherited, &next.own))
}

fn read(workspace: &Workspace, id: AssetId) -> Option<Fields> {
    let catalog = workspace.catalog();
    let loaded = Document::read_in(&catalog.file(id)?, &material::format(), catalog).ok()?;
    Some(Material::own_fields(&loaded.document).1)
}

impl Lineage {
    /// Returns whether another tab, or a file that has been asked for, has changed since the last call.
    pub fn follow(&mut self, workspace: &Workspace) -> bool {
        let front = workspace.document_id();
        let others = workspace.unsaved_documents().filter(|(id, _)| Some(*id) != front);
        let revisions: Vec<_> = others.map(|(id, document)| (id, document.revision())).collect();
        let index = workspace.project.index();
        let is_stale = self.saved.iter().any(|(id, saved)| index.fingerprint(*id) != saved.fingerprint);
        if !is_stale && revisions == self.revisions {
            return false;
        }
        *self = Self { saved: BTreeMap::new(), revisions };
        true
    }

    /// `first` and all that it inherits from, nearest first. It ends at one that is missing, or that came before.
    pub fn line_from(&mut self, workspace: &Workspace, first: &AssetRef) -> Vec<Ancestor> {
        let mut line = Vec::<Ancestor>::new();
        let mut next = first.clone();
        while let Some(ancestor) = self.ancestor(workspace, &next)
            && line.iter().all(|earlier| earlier.id != ancestor.id)
        {
            next = parent_of(&ancestor.own);
            line.push(ancestor);
        }
        line
    }

    fn ancestor(&mut self, workspace: &Workspace, reference: &AssetRef) -> Option<Ancestor> {
        if !reference.is_set() || reference.part.is_some() {
            return None;
        }
        let entry = workspace.catalog().entry(reference.id);
        let id = entry.map_or(reference.id, |entry| entry.id);
        let front = workspace.document_id().map(|id| (id, &workspace.tab.document));
        if let Some((_, document)) = front.into_iter().chain(workspace.unsaved_documents()).find(|(own, _)| *own == id)
        {
            return Some(Ancestor { id, own: Material::own_fields(document).1, is_open: true });
        }
        let saved = self.saved.entry(id).or_insert_with(|| {
            let is_material = entry.is_some_and(|entry| entry.kind == AssetKind::Material);
            let own = if is_material { read(workspace, id) } else { None };
            Saved { fingerprint: workspace.project.index().fingerprint(id), own }
        });
        Some(Ancestor { id, own: saved.own.clone()?, is_open: false })
    }
}
