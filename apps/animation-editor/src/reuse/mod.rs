//! Puts a graph on another character: this graph itself, or a new one that follows it.

mod follower;

use std::sync::Arc;

use authoring::project::{Operation, folder_of, joined};
use engine_core::Diagnostic;
use engine_core::animation::components::{Character, Follows, Joint};
use engine_core::animation::reuse::{Original, Translation};
use engine_core::assets::{AssetId, AssetKind, AssetRef, Load, Sources};
use engine_core::document::{Document, Record, RecordId};
use engine_core::model::Model;
use engine_core::model::retarget::Relation;
use shell::Workspace;

pub use self::follower::{make_independent, only_follows, show_follower};
use crate::player::Player;
use crate::rig::Rig;
use crate::{ops, root_motion};

const MAX_NAMED: usize = 8;

/// What an asset is to the preview.
pub enum Dropped {
    Clip(AssetRef),
    Character(AssetId),
}

impl Dropped {
    /// A file that has only a skeleton and its motion is a clip.
    pub fn of(workspace: &Workspace, rig: &Rig, asset: &AssetRef) -> Option<Self> {
        let index = workspace.project.index();
        match index.catalog.kind_of(asset)? {
            AssetKind::Clip => Some(Self::Clip(asset.clone())),
            AssetKind::Model if index.objects(asset.id) == 0 => {
                let first = index.parts(&index.catalog.entry(asset.id)?.path, "clip").next()?;
                Some(Self::Clip(AssetRef::part_of(asset.id, "clip", first)))
            }
            AssetKind::Model if asset.id != rig.graph.character.model.id => Some(Self::Character(asset.id)),
            _ => None,
        }
    }

    pub fn hint(&self, workspace: &Workspace, rig: &Rig) -> String {
        match self {
            Self::Clip(clip) => format!("Play {}", workspace.asset_name(clip)),
            Self::Character(model) if rig.graph.character.model.is_set() => {
                format!("Put this graph on {}", workspace.asset_name(&(*model).into()))
            }
            Self::Character(model) => format!("Animate {}", workspace.asset_name(&(*model).into())),
        }
    }

    pub fn apply(self, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
        match self {
            Self::Clip(clip) => player.play_alone(clip),
            Self::Character(model) => set_character(workspace, rig, &model.into()),
        }
    }
}

/// Reads a model in the background, without its textures.
fn with_model(workspace: &mut Workspace, id: AssetId, then: impl FnOnce(&mut Workspace, Model) + 'static) {
    let sources = Sources { catalog: workspace.project.assets.catalog().clone(), images: None };
    let Some(file) = sources.catalog.file(id) else { return };
    let label = format!("Reading {}", workspace.asset_name(&id.into()));
    let take = |workspace: &mut Workspace, loaded: Result<Model, Diagnostic>| match loaded {
        Ok(model) => then(workspace, model),
        Err(problem) => workspace.report(&problem),
    };
    workspace.spawn(label, move |_| Model::load(&file, &sources), take);
}

/// Keeps every clip, and renames the joints and meshes that the graph names to those of the new character.
pub fn set_character(workspace: &mut Workspace, rig: &Rig, model: &AssetRef) {
    set_character_then(workspace, rig, model, |_| {});
}

/// As [`set_character`]. `then` follows once the model has been read and has become the character.
pub fn set_character_then(
    workspace: &mut Workspace,
    rig: &Rig,
    model: &AssetRef,
    then: impl FnOnce(&mut Workspace) + 'static,
) {
    let id = model.id;
    if id == rig.graph.character.model.id {
        return then(workspace);
    }
    let record = rig.character_record(&workspace.tab.document);
    let old = rig.graph.model.clone();
    let character = rig.graph.character.clone();
    with_model(workspace, id, move |workspace, new| {
        let name = workspace.asset_name(&id.into());
        if old.nodes.is_empty() {
            change_character(workspace, record, id, &Translation::default(), new_root_joint(&character, &new));
        } else if new.is_only_skeleton() {
            return workspace.window.warn(format!("{name} has no mesh, so it does not replace the character"));
        } else {
            let translation = Translation::of(&workspace.tab.document, &old, &new);
            change_character(workspace, record, id, &translation, None);
            tell_outcome(workspace, &format!("The graph now plays on {name}"), &old, &new, &translation);
        }
        then(workspace);
    });
}

/// For a graph that has no model to translate from. `None` keeps what it has.
fn new_root_joint(character: &Character, model: &Model) -> Option<Joint> {
    let chosen = &character.root_joint.0;
    let is_kept =
        if chosen.is_empty() { character.model.is_set() } else { model.nodes.iter().any(|node| node.name == *chosen) };
    if is_kept { None } else { Some(root_motion::first_root_joint(model)) }
}

fn change_character(
    workspace: &mut Workspace,
    known: Option<RecordId>,
    model: AssetId,
    translation: &Translation,
    root_joint: Option<Joint>,
) {
    let id = workspace.edit("Change the character", |tx| {
        for (id, record) in &translation.records {
            tx.insert(*id, record.clone());
        }
        let id = match known {
            Some(id) => id,
            None => ops::add(tx, None, Record::default().with_name("Character"))?,
        };
        tx.update(id, |character: &mut Character| character.model = model.into())?;
        if let Some(joint) = root_joint {
            tx.update(id, |character: &mut Character| character.root_joint = joint)?;
        }
        Ok(id)
    });
    workspace.tab.selection.set(id);
}

/// Says what is `done`, and what the new character has nothing for.
fn tell_outcome(workspace: &mut Workspace, done: &str, old: &Model, new: &Model, translation: &Translation) {
    let mut lines = vec![done.to_owned()];
    if let Err(error) = Relation::between(old, new) {
        lines.push(format!("The two skeletons cannot be mapped yet: {error}. See the Retarget panel"));
    }
    let mut names: Vec<_> = translation.unmatched.iter().map(|unmatched| unmatched.name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    if !names.is_empty() {
        let more =
            if names.len() > MAX_NAMED { format!(" and {} more", names.len() - MAX_NAMED) } else { String::new() };
        names.truncate(MAX_NAMED);
        lines.push(format!("It has no match for {}{more}", names.join(", ")));
    }
    if lines.len() == 1 { workspace.window.tell(done) } else { workspace.window.warn(lines.join(".\n")) }
}

/// Asks for a model, and makes a graph for it that follows this one, or this one's own original.
pub fn make_follower(workspace: &mut Workspace, rig: &Rig) {
    let followed = Follows::of(&workspace.tab.document).map(|(_, follows)| follows.graph.id);
    let Some(id) = followed.or(workspace.document_id()) else {
        return workspace.window.warn("Save this graph in a project first, so that another can follow it");
    };
    if followed.is_none() && workspace.tab.document.is_dirty() {
        workspace.window.tell("The new graph will play this one as it is saved");
    }
    let original = rig.original().unwrap_or_else(|| Arc::new(Original(Document::clone(&workspace.tab.document))));
    workspace.choose_asset("Reuse this graph on", &[AssetKind::Model], move |workspace, model| {
        with_model(workspace, original.character().model.id, move |workspace, old| {
            with_model(workspace, model.id, move |workspace, new| {
                let translation = Translation::of(&original.0, &old, &new);
                create_follower(workspace, id, model.id, original.follower(id, model.id, &translation));
                let done = format!("Made a graph for {}", workspace.asset_name(&model));
                tell_outcome(workspace, &done, &old, &new, &translation);
            });
        });
    });
}

/// It lies beside its model, and is named after that.
fn create_follower(workspace: &mut Workspace, original: AssetId, model: AssetId, record: Record) {
    let mut document = Document::new(engine_core::animation::format());
    document.replace(RecordId::random(), Some(record));
    for id in [original, model] {
        document.asset_paths.extend(workspace.catalog().entry(id).map(|entry| (id, entry.path.clone())));
    }
    let Some(model_path) = document.asset_paths.get(&model) else { return };
    let name = format!("{}{}", AssetKind::title(model_path), AssetKind::Graph.suffixes()[0]);
    let path = joined(folder_of(model_path), &name);
    let text = document.to_ron();
    let open = |workspace: &mut Workspace, operation: &Operation| {
        for path in &operation.results {
            workspace.open(workspace.project.index().file(path));
        }
        workspace.window.show_panel("panel.graph");
    };
    workspace.operate(move |index| Operation::create(index, &path, Some(text.as_bytes())), open);
}
