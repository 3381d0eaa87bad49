//! A model whose map is shown, and the corrections to that, which go to its import settings.

use std::sync::Arc;

use egui::{Color32, Ui};
use engine_core::assets::AssetId;
use engine_core::model::rig::{Bone, Chain, ChainChoice, FoundBy, Rig, RigSettings};
use engine_core::model::{Joint, Model, ModelSettings};
use shell::{Workspace, theme};

/// The colour of a joint that the map uses.
pub const MAPPED: Color32 = Color32::from_rgb(84, 200, 130);

/// A place in a map that a joint can be given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Bone(Bone),
    ChainEnd { chain: String, is_last: bool },
}

/// How a slot came by its joint.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Found(FoundBy),
    Corrected,
    /// The user has said that there is none, and none is needed.
    Cleared,
    /// There is none, and none is needed.
    Absent,
    Missing,
}

pub struct Subject {
    pub asset: AssetId,
    pub model: Arc<Model>,
    pub rig: Rig,
    /// The bones and chains for lack of which it cannot be mapped to the other model.
    pub lacking: Vec<String>,
}

pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A chain's name as rigs compare it.
pub fn chain_key(name: &str) -> String {
    name.trim().to_lowercase()
}

impl Slot {
    pub fn label(&self) -> String {
        match self {
            Self::Bone(bone) => capitalized(&bone.label()),
            Self::ChainEnd { chain, is_last: false } => format!("First joint of {chain}"),
            Self::ChainEnd { chain, is_last: true } => format!("Last joint of {chain}"),
        }
    }
}

impl Status {
    pub fn color(self, ui: &Ui) -> Color32 {
        let colors = theme::palette(ui);
        match self {
            Self::Found(_) if ui.visuals().dark_mode => MAPPED,
            Self::Found(_) => Color32::from_rgb(28, 142, 78),
            Self::Corrected | Self::Cleared => colors.accent,
            Self::Absent => colors.weak,
            Self::Missing => colors.error,
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Found(FoundBy::Name) => "found by its name",
            Self::Found(FoundBy::File) => "given by the file",
            Self::Found(_) => "found by the skeleton's shape",
            Self::Corrected => "corrected",
            Self::Cleared => "cleared",
            Self::Absent => "not needed",
            Self::Missing => "missing",
        }
    }
}

impl Subject {
    pub fn new(asset: AssetId, model: Arc<Model>) -> Self {
        Self { asset, rig: Rig::of(&model), model, lacking: Vec::new() }
    }

    pub fn chain(&self, name: &str) -> Option<&Chain> {
        self.rig.chains().iter().find(|chain| chain.name == name)
    }

    /// The joint in a slot, as an index into the model's nodes.
    pub fn node(&self, slot: &Slot) -> Option<usize> {
        match slot {
            Slot::Bone(bone) => self.rig.node(*bone),
            Slot::ChainEnd { chain, is_last: false } => self.chain(chain)?.nodes.first().copied(),
            Slot::ChainEnd { chain, is_last: true } => self.chain(chain)?.nodes.last().copied(),
        }
    }

    pub fn joint_name(&self, slot: &Slot) -> Option<&str> {
        self.node(slot).map(|node| self.model.nodes[node].name.as_str())
    }

    /// Whether the import settings say anything of a slot.
    pub fn is_corrected(&self, slot: &Slot) -> bool {
        let settings = &self.model.rig_settings;
        match slot {
            Slot::Bone(bone) => settings.bones.iter().any(|choice| choice.bone == *bone),
            Slot::ChainEnd { chain, .. } => settings.chains.iter().any(|choice| chain_key(&choice.name) == *chain),
        }
    }

    pub fn status(&self, slot: &Slot) -> Status {
        let (found_by, is_needed) = match slot {
            Slot::Bone(bone) => (self.rig.found_by(*bone), bone.is_required()),
            Slot::ChainEnd { chain, .. } => (self.chain(chain).map(|it| it.found_by), self.lacking.contains(chain)),
        };
        match found_by {
            Some(FoundBy::Settings) => Status::Corrected,
            Some(way) => Status::Found(way),
            None if is_needed => Status::Missing,
            None if self.is_corrected(slot) => Status::Cleared,
            None => Status::Absent,
        }
    }

    /// The bone or the chain that a joint belongs to.
    pub fn use_of(&self, node: usize) -> Option<String> {
        let chain = self.rig.chains().iter().find(|chain| chain.nodes.contains(&node)).map(|chain| chain.name.clone());
        let bone = self.rig.bone_of(node).map(Bone::label);
        if self.rig.is_humanoid() { bone.or(chain) } else { chain.or(bone) }
    }

    pub fn uses(&self, node: usize) -> bool {
        self.rig.bone_of(node).is_some() || self.rig.chains().iter().any(|chain| chain.nodes.contains(&node))
    }

    /// The joints in and below its chains, which leaves out roots and controls. With no chains, all its joints.
    pub fn body(&self) -> Vec<usize> {
        let mut is_in_body = vec![self.rig.chains().is_empty(); self.model.nodes.len()];
        for node in self.rig.chains().iter().flat_map(|chain| &chain.nodes) {
            is_in_body[*node] = true;
        }
        for &joint in self.rig.joints() {
            is_in_body[joint] |= self.model.nodes[joint].parent.is_some_and(|parent| is_in_body[parent]);
        }
        self.rig.joints().iter().copied().filter(|joint| is_in_body[*joint]).collect()
    }

    /// A slot's joint, and then those that its bone or its chain runs through.
    pub fn run_of(&self, slot: &Slot) -> Vec<usize> {
        match slot {
            Slot::Bone(bone) => {
                let Some(node) = self.rig.node(*bone) else { return Vec::new() };
                let first_child = |above: &Bone| Bone::ALL.into_iter().find(|below| below.parent() == Some(*above));
                let mut onward = std::iter::successors(first_child(bone), first_child);
                [node].into_iter().chain(onward.find_map(|below| self.rig.node(below))).collect()
            }
            Slot::ChainEnd { chain, is_last } => {
                let mut nodes = self.chain(chain).map(|chain| chain.nodes.clone()).unwrap_or_default();
                if *is_last {
                    nodes.reverse();
                }
                nodes
            }
        }
    }

    /// Gives a slot to a joint, or with `None` to no joint.
    pub fn assign(&self, workspace: &mut Workspace, slot: &Slot, node: Option<usize>) {
        let name_of = |node: Option<usize>| node.map(|node| self.model.nodes[node].name.clone()).unwrap_or_default();
        match slot {
            &Slot::Bone(bone) => {
                let joint = name_of(node);
                let label = if node.is_some() { "Map a bone" } else { "Clear a bone" };
                self.change(workspace, label, move |settings| settings.set(bone, &joint));
            }
            Slot::ChainEnd { chain, is_last } => {
                let [first, last] = self.ends_with(chain, *is_last, node).map(name_of).map(Joint);
                let choice = ChainChoice { name: chain.clone(), first, last };
                self.change(workspace, "Map a chain", move |settings| {
                    settings.chains.retain(|old| chain_key(&old.name) != choice.name);
                    settings.chains.push(choice);
                });
            }
        }
    }

    /// The ends of a chain after one has become `node`. The other gives way if the two would make no chain.
    fn ends_with(&self, chain: &str, is_last: bool, node: Option<usize>) -> [Option<usize>; 2] {
        let nodes = self.chain(chain).map_or(&[][..], |chain| &chain.nodes);
        let first = if is_last { nodes.first().copied() } else { node };
        let last = if is_last { node } else { nodes.last().copied() };
        let mut lineage = std::iter::successors(last, |node| self.model.nodes[*node].parent);
        if last.is_none() || lineage.any(|above| Some(above) == first) {
            [first, last]
        } else if is_last {
            [last, last]
        } else {
            [first, None]
        }
    }

    /// Lets a slot be recognised again.
    pub fn reset(&self, workspace: &mut Workspace, slot: &Slot) {
        match slot.clone() {
            Slot::Bone(bone) => self.change(workspace, "Reset a bone", move |settings| settings.reset(bone)),
            Slot::ChainEnd { chain, .. } => self.change(workspace, "Reset a chain", move |settings| {
                settings.chains.retain(|choice| chain_key(&choice.name) != chain);
            }),
        }
    }

    pub fn reset_all(&self, workspace: &mut Workspace) {
        self.change(workspace, "Reset the map", |settings| *settings = RigSettings::default());
    }

    fn change(
        &self,
        workspace: &mut Workspace,
        label: &'static str,
        change: impl FnOnce(&mut RigSettings) + Send + 'static,
    ) {
        workspace.change_import_settings(label, self.asset, |settings: &mut ModelSettings| change(&mut settings.rig));
    }
}
