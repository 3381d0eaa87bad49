//! What one tab's material is shown on: a body, and on a model some of its slots.

use std::collections::BTreeSet;

use engine_core::assets::{AssetId, AssetKind};
use engine_core::model::Model;
use shell::Workspace;

use crate::stage::{Body, Stage};

/// Which of a model's materials the edited one takes the place of.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Slots {
    /// Those that it stands for, or all if it stands for none.
    #[default]
    Linked,
    All,
    /// By the name of the model's material.
    One(String),
}

#[derive(Default)]
pub struct Subject {
    pub slots: Slots,
    /// What was chosen while this tab was in front.
    chosen: Option<Body>,
    /// A model that uses the material, or else one that uses what it inherits from.
    home: Option<AssetId>,
}

impl Subject {
    /// `line` is the material and what it inherits from.
    pub fn sync(&mut self, workspace: &Workspace, line: &[AssetId]) {
        let index = workspace.project.index();
        let model_using = |material: &AssetId| {
            let users = index.used_by(*material).filter_map(|user| index.catalog.entry(user));
            let models = users.filter(|user| user.kind == AssetKind::Model);
            // The preview stays on its model when others come to use the material too.
            models.min_by_key(|model| (Some(model.id) != self.home, &model.path)).map(|model| model.id)
        };
        self.home = line.iter().find_map(model_using);
    }

    pub fn body(&self, stage: &Stage) -> Body {
        let home = self.home.map(|model| Body::Model(model.into()));
        self.chosen.clone().or(home).unwrap_or_else(|| stage.body.clone())
    }

    /// Shows the material on `body`, and frames it. Materials that no model uses are shown on it from now on.
    pub fn choose(&mut self, stage: &mut Stage, body: Body) {
        self.chosen = Some(body.clone());
        self.slots = Slots::Linked;
        stage.body = body;
        stage.camera = None;
    }

    /// The names of the model's materials that the edited one is shown in place of. `None` means all.
    pub fn slot_names(&self, model: &Model, line: &[AssetId]) -> Option<BTreeSet<String>> {
        let linked_to = |material: &AssetId| {
            let slots = model.material_slots.iter().filter(|slot| slot.file == Some(*material));
            Some(slots.map(|slot| slot.name.clone()).collect::<BTreeSet<_>>()).filter(|names| !names.is_empty())
        };
        match &self.slots {
            Slots::All => None,
            Slots::One(name) if model.material_slots.iter().any(|slot| slot.name == *name) => {
                Some(BTreeSet::from([name.clone()]))
            }
            Slots::One(_) | Slots::Linked => line.iter().find_map(linked_to),
        }
    }
}
