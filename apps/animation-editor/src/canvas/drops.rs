//! Clips and models that are dropped on a canvas, from a panel or from the desktop.

use egui::{DragAndDrop, Pos2, Rect, Ui};
use engine_core::animation::components::{Clip, State};
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::{Document, RecordId};
use engine_core::text::counted;
use glam::Vec2;
use shell::widgets::{self, Choice};
use shell::{DraggedAssets, Pick, Workspace, icons};

use super::{holds_clips, mark_target};
use crate::ops::{self, Holder, NamedClip};
use crate::replacing::{self, has_tree};
use crate::reuse;
use crate::rig::{self, Rig};

/// If whole files hold more clips than this, the user is asked which are wanted.
const MAX_UNASKED: usize = 8;

/// A point of a canvas.
pub struct Spot {
    /// In the canvas's own units.
    pub at: Vec2,
    /// The state, node or sample there.
    pub under: Option<(RecordId, Rect)>,
}

/// What becomes of dropped clips.
#[derive(Clone, Copy)]
enum Landing {
    Add {
        parent: RecordId,
        at: Vec2,
    },
    /// They join the blendspace or the picker that a state plays.
    Join {
        state: RecordId,
        motion: RecordId,
    },
    /// A record that plays a clip gets another.
    ReplaceClip(RecordId),
    /// A state that has a tree, or nothing, plays the clip.
    ReplaceMotion(RecordId),
}

impl Landing {
    /// `open` is the record whose inside the canvas shows.
    fn of(document: &Document, open: RecordId, spot: &Spot, count: usize) -> Self {
        let on_canvas = Self::Add { parent: open, at: spot.at };
        let Some((id, _)) = spot.under else { return on_canvas };
        let node = document.component::<State>(id).map_or(id, |state| state.motion);
        match Holder::of(document, id) {
            Some(Holder::Machine | Holder::Blendspace | Holder::Picker) => Self::Add { parent: id, at: Vec2::ZERO },
            Some(Holder::Tree) if holds_clips(document, node) => Self::Join { state: id, motion: node },
            _ if count > 1 => on_canvas,
            _ if document.component::<Clip>(node).is_some() => Self::ReplaceClip(node),
            Some(Holder::Tree) => Self::ReplaceMotion(id),
            None => on_canvas,
        }
    }

    /// What it would do to the thing under the pointer, if anything.
    fn promise(self, workspace: &Workspace, open: RecordId) -> Option<String> {
        let document = &workspace.tab.document;
        let text = match self {
            Self::Add { parent, .. } if parent == open => return None,
            Self::Add { .. } => "Add inside",
            Self::Join { motion, .. } if Holder::of(document, motion) == Some(Holder::Picker) => "Add to its picker",
            Self::Join { .. } => "Add to its blendspace",
            Self::ReplaceClip(_) => "Replace the clip",
            Self::ReplaceMotion(state) if has_tree(document, state) => "Play this in place of its tree",
            Self::ReplaceMotion(_) => "Play this",
        };
        Some(text.to_owned())
    }

    fn apply(self, workspace: &mut Workspace, clips: &[NamedClip]) {
        let [first, ..] = clips else { return };
        match self {
            Self::Add { parent, at } => add_clips(workspace, parent, clips, at),
            Self::Join { state, motion } => {
                let what = words_for(clips);
                if workspace.edit(&format!("Add {what}"), |tx| ops::add_clips(tx, motion, clips, Vec2::ZERO)).is_some()
                {
                    // What was made is out of sight, inside the state.
                    workspace.tab.selection.set([state]);
                    workspace.window.tell(format!("Added {what} to {}", rig::name(&workspace.tab.document, state)));
                }
            }
            Self::ReplaceClip(node) => replacing::replace_clip(workspace, node, first),
            Self::ReplaceMotion(state) => replacing::replace_motion(workspace, state, first),
        }
    }
}

fn words_for(clips: &[NamedClip]) -> String {
    if let [(_, name)] = clips { name.clone() } else { counted(clips.len(), "clip") }
}

/// Adds the clips as states, nodes, samples or choices, whichever `parent` holds, and selects those.
pub fn add_clips(workspace: &mut Workspace, parent: RecordId, clips: &[NamedClip], at: Vec2) {
    let what = words_for(clips);
    if let Some(made) = workspace.edit(&format!("Add {what}"), |tx| ops::add_clips(tx, parent, clips, at)) {
        workspace.tab.selection.set(made);
    }
}

/// What is in the assets that are being dropped.
struct Cargo {
    /// The model that a graph with no character would get.
    character: Option<AssetRef>,
    clips: Vec<NamedClip>,
    /// Some of the clips come as a whole file, so the user has not chosen them one by one.
    is_unsorted: bool,
}

impl Cargo {
    fn of(workspace: &Workspace, rig: &Rig, assets: &[AssetRef]) -> Self {
        let index = workspace.project.index();
        let needs_character = !rig.graph.character.model.is_set();
        let mut cargo = Self { character: None, clips: Vec::new(), is_unsorted: false };
        let mut clips = Vec::new();
        for asset in assets {
            let Some(entry) = index.catalog.entry(asset.id) else { continue };
            match index.catalog.kind_of(asset) {
                Some(AssetKind::Clip) => clips.push(asset.clone()),
                Some(AssetKind::Model) if needs_character && cargo.character.is_none() => {
                    cargo.character = Some(asset.clone());
                }
                Some(AssetKind::Model) => {
                    clips
                        .extend(index.parts(&entry.path, "clip").map(|name| AssetRef::part_of(asset.id, "clip", name)));
                    cargo.is_unsorted = true;
                }
                _ => {}
            }
        }
        if needs_character && cargo.character.is_none() {
            cargo.character = clips.first().cloned();
        }
        cargo.clips = clips.into_iter().map(|clip| (clip.clone(), workspace.asset_name(&clip))).collect();
        cargo
    }

    fn is_empty(&self) -> bool {
        self.character.is_none() && self.clips.is_empty()
    }

    fn unload(self, workspace: &mut Workspace, rig: &Rig, open: RecordId, spot: Spot) {
        if self.is_empty() && self.is_unsorted {
            return workspace.window.warn("That model has no clips. Drop it on the viewport to make it the character");
        }
        match self.character.clone() {
            Some(model) => {
                reuse::set_character_then(workspace, rig, &model, move |workspace| self.land(workspace, open, spot));
            }
            None => self.land(workspace, open, spot),
        }
    }

    fn land(self, workspace: &mut Workspace, open: RecordId, spot: Spot) {
        let spot = std::rc::Rc::new(spot);
        let land = move |workspace: &mut Workspace, clips: Vec<NamedClip>| {
            Landing::of(&workspace.tab.document, open, &spot, clips.len()).apply(workspace, &clips);
        };
        if !self.is_unsorted || self.clips.len() <= MAX_UNASKED {
            return land(workspace, self.clips);
        }
        let choice = |icon, label: &str, value| Choice { value, icon, label: label.to_owned(), detail: String::new() };
        let mut choices = vec![choice(icons::STACK, &format!("All {} clips", self.clips.len()), self.clips.clone())];
        choices.extend(self.clips.iter().map(|clip| choice(icons::FILM_STRIP, &clip.1, vec![clip.clone()])));
        workspace.window.choose(Pick::new("Use which clip?", choices, land));
    }
}

/// Shows what a drop on `area` would do, and takes one. `open` is the record whose inside is shown there.
pub fn accept(ui: &Ui, area: Rect, workspace: &mut Workspace, rig: &Rig, open: RecordId, spot: impl Fn(Pos2) -> Spot) {
    if let Some(dropped) = workspace.window.take_dropped_on(area) {
        return Cargo::of(workspace, rig, &dropped.assets).unload(workspace, rig, open, spot(dropped.place));
    }
    let Some(dragged) = DragAndDrop::payload::<DraggedAssets>(ui.ctx()) else { return };
    let cargo = Cargo::of(workspace, rig, &dragged.assets);
    let pointer = if ui.rect_contains_pointer(area) { ui.ctx().pointer_latest_pos() } else { None };
    let spot = pointer.map(spot);
    if !cargo.is_empty() {
        let target = spot.as_ref().and_then(|spot| {
            let landing = Landing::of(&workspace.tab.document, open, spot, cargo.clips.len());
            spot.under.zip(landing.promise(workspace, open))
        });
        match target {
            Some(((_, rect), promise)) if !cargo.clips.is_empty() => mark_target(ui, rect.expand(4.0), &promise),
            _ => widgets::drop_highlight(ui, area, pointer.is_some()),
        }
    }
    if let Some(spot) = spot
        && ui.input(|input| input.pointer.primary_released())
    {
        cargo.unload(workspace, rig, open, spot);
    }
}
