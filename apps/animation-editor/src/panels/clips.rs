//! Every clip in the project, the character's own first.

use authoring::search::Query;
use egui::{ScrollArea, Sense, Ui};
use engine_core::assets::{AssetKind, AssetRef};
use shell::theme::ROW_HEIGHT;
use shell::widgets::{self, Row};
use shell::{DraggedAssets, Workspace, icons};

use crate::player::Player;
use crate::rig::Rig;

#[derive(Default)]
pub struct ClipsPanel {
    search: String,
}

impl ClipsPanel {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
        widgets::toolbar(ui, |ui| {
            widgets::search_box(
                ui,
                egui::Id::new("clip search"),
                &mut self.search,
                "Search clips",
                ui.available_width(),
            )
        });
        let index = workspace.project.index();
        let query = Query::new(&self.search);
        let character = rig.graph.character.model.id;
        let mut models: Vec<_> = index.catalog.entries().filter(|entry| entry.kind == AssetKind::Model).collect();
        models.sort_by_key(|entry| entry.id != character);
        let all = models.into_iter().flat_map(|entry| index.parts(&entry.path, "clip").map(move |name| (entry, name)));
        let found = Query::best(all, |(entry, name)| query.rank_in(name, &entry.path));
        if found.is_empty() {
            return widgets::empty_state(
                ui,
                icons::FILM_STRIP,
                if query.is_empty() { "Import a model that has clips." } else { "Nothing matches." },
            );
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, found.len(), |ui, rows| {
            for (entry, name) in &found[rows] {
                let clip = AssetRef::part_of(entry.id, "clip", name);
                let label = workspace.asset_name(&clip);
                let is_selected = player.solo.as_ref().is_some_and(|(solo, _)| *solo == clip);
                let detail = if entry.id == character { "" } else { AssetKind::title(&entry.path) };
                let id = Some(ui.id().with(&clip));
                let response = Row {
                    detail,
                    is_selected,
                    id,
                    sense: Sense::CLICK | Sense::DRAG,
                    ..Row::new(icons::FILM_STRIP, &label)
                }
                .show(ui);
                if response.clicked() {
                    player.solo = if is_selected { None } else { Some((clip.clone(), 0.0)) };
                    player.revision += 1;
                }
                DraggedAssets::offer_part(ui, &response, clip, icons::FILM_STRIP);
            }
        });
    }
}
