//! The list that a right-click in a tree opens.

use authoring::search::Query;
use egui::{Popup, Pos2, Ui};
use shell::icons;
use shell::widgets::{self, Choice};

use crate::ops::NodeKind;

pub enum Found {
    Node(NodeKind),
    Paste,
}

#[derive(Default)]
pub struct Finder {
    /// Where it is open.
    pub position: Option<Pos2>,
}

impl Finder {
    /// Returns what was chosen, and where the finder was opened.
    pub fn show(&mut self, ui: &Ui) -> Option<(Found, Pos2)> {
        let position = self.position?;
        let popup = Popup::new(ui.id().with("finder"), ui.ctx().clone(), position, ui.layer_id()).show(|ui| {
            ui.set_width(330.0);
            widgets::search_list(ui, "Find a node", choices)
        })?;
        let is_left = ui.input(|input| {
            input.key_pressed(egui::Key::Escape) || (input.pointer.any_pressed() && !popup.response.contains_pointer())
        });
        if popup.inner.is_some() || is_left {
            self.position = None;
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        popup.inner.zip(Some(position))
    }
}

fn choices(query: &Query) -> Vec<Choice<Found>> {
    let choice =
        |value, icon, label: &str, detail: &str| Choice { value, icon, label: label.into(), detail: detail.into() };
    let nodes = NodeKind::ALL.map(|kind| choice(Found::Node(kind), kind.icon(), kind.label(), kind.purpose()));
    let all = nodes.into_iter().chain([choice(Found::Paste, icons::CLIPBOARD, "Paste", "")]);
    Query::best(all, |choice| query.rank_in(&choice.label, &choice.detail))
}
