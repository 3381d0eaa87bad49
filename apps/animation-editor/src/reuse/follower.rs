//! What the Graph panel shows for a graph that follows another: its original, and the clips that it replaces.

use authoring::search::Query;
use egui::{Align2, Rect, Sense, Ui, UiBuilder, WidgetType, vec2};
use engine_core::animation::components::{Character, Follows};
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::{Component, Document, RecordId};
use engine_core::level::Hierarchy;
use shell::widgets::{self, Choice, Row};
use shell::{DraggedAssets, Workspace, icons, theme};

use crate::player::Player;
use crate::rig::Rig;

const MAX_WIDTH: f32 = 640.0;

/// Whether a graph follows another, and the canvas has nothing of the graph's own `open`.
pub fn only_follows(document: &Document, open: RecordId) -> bool {
    document.record(open).is_none() && Follows::of(document).is_some()
}

pub fn show_follower(ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
    let Some((record, follows)) = Follows::of(&workspace.tab.document) else { return };
    let original = workspace.asset_name(&follows.graph);
    widgets::toolbar(ui, |ui| {
        ui.label(theme::icon(icons::LINK).color(theme::palette(ui).accent));
        ui.label(theme::bold(format!("Follows {original}")));
        ui.add_space(8.0);
        if widgets::menu_button(ui, icons::ARROW_SQUARE_OUT, "Open the original").clicked()
            && let Some(file) = workspace.catalog().file(follows.graph.id)
        {
            workspace.open(file);
        }
        let detach = widgets::menu_button(ui, icons::LINK_BREAK, "Make it independent");
        if detach.on_hover_text("Copies the original's states into this graph").clicked() {
            make_independent(workspace, rig);
        }
    });
    widgets::page(ui, |ui| {
        ui.set_max_width(ui.available_width().min(MAX_WIDTH));
        ui.weak(format!(
            "This character plays the states of {original}, and takes in each change that is saved there. Clips are \
             retargeted to it. To give it a clip of its own, choose or drop one on the right."
        ));
        ui.add_space(6.0);
        let mut clips = rig.original().map(|original| original.clips()).unwrap_or_default();
        // One that the original no longer plays is listed until it is cleared.
        let stale: Vec<_> =
            follows.clips.iter().map(|swap| swap.original.clone()).filter(|clip| !clips.contains(clip)).collect();
        clips.extend(stale);
        clips.sort_by_cached_key(|clip| workspace.asset_name(clip));
        for clip in clips {
            if let Some(replacement) = clip_row(ui, workspace, rig, player, &clip, follows.replacement_of(&clip)) {
                let label = format!("Replace {}", workspace.asset_name(&clip));
                workspace.edit(&label, |tx| tx.update(record, |it: &mut Follows| it.replace(&clip, replacement)));
            }
        }
    });
}

/// Returns the clip that was chosen in its place, which is unset for none.
fn clip_row(
    ui: &mut Ui,
    workspace: &Workspace,
    rig: &Rig,
    player: &mut Player,
    clip: &AssetRef,
    replacement: Option<&AssetRef>,
) -> Option<AssetRef> {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW_HEIGHT), Sense::hover());
    let (left, right) = rect.split_left_right_at_fraction(0.45);
    let mut part = |rect: Rect, side: &str| ui.new_child(UiBuilder::new().id_salt((clip, side)).max_rect(rect));
    let name = workspace.asset_name(clip);
    let left_ui = &mut part(left.with_max_x(left.right() - 28.0), "original");
    let right_ui = &mut part(right, "replacement");
    let colors = theme::palette(right_ui);
    let arrow = left.right_center() - vec2(14.0, 0.0);
    right_ui.painter().text(arrow, Align2::CENTER_CENTER, icons::ARROW_RIGHT, theme::icon_font(13.0), colors.weak);

    let played = replacement.unwrap_or(clip);
    let is_selected = player.solo.as_ref().is_some_and(|(solo, _)| solo == played);
    let file = workspace.asset_name(&clip.id.into());
    if (Row { is_selected, detail: &file, ..Row::new(icons::FILM_STRIP, &name) }).show(left_ui).clicked() {
        player.play_alone(played.clone());
    }
    let button = match replacement {
        Some(own) => widgets::field_button(right_ui, icons::FILM_STRIP, &workspace.full_asset_name(own), None),
        None => widgets::field_button(right_ui, icons::EQUALS, "The same", Some(colors.weak)),
    };
    widgets::name_widget(&button, WidgetType::ComboBox, &format!("In place of {name}"));
    let clip_of = |dragged: &DraggedAssets| rig.clip_in(workspace, dragged.assets.first()?);
    if let Some(offered) = button.dnd_hover_payload::<DraggedAssets>().and_then(|dragged| clip_of(&dragged)) {
        widgets::drop_highlight(right_ui, button.rect, true);
        return button.dnd_release_payload::<DraggedAssets>().and(Some(offered));
    }
    widgets::picker(&button, "Search clips", |query| choices(workspace, rig, query))
}

/// Every clip of the project, the character's own first.
fn choices(workspace: &Workspace, rig: &Rig, query: &Query) -> Vec<Choice<AssetRef>> {
    let index = workspace.project.index();
    let mut models: Vec<_> = index.catalog.entries().filter(|entry| entry.kind == AssetKind::Model).collect();
    models.sort_by_key(|entry| entry.id != rig.graph.character.model.id);
    let same =
        Choice { value: AssetRef::default(), icon: icons::EQUALS, label: "The same".into(), detail: String::new() };
    let mut all = vec![same];
    for entry in models {
        for name in index.parts(&entry.path, "clip") {
            let value = AssetRef::part_of(entry.id, "clip", name);
            let label = workspace.asset_name(&value);
            all.push(Choice { value, icon: icons::FILM_STRIP, label, detail: AssetKind::title(&entry.path).into() });
        }
    }
    Query::best(all, |choice| query.rank_in(&choice.label, &choice.detail))
}

/// Copies in all that the graph plays, so that it no longer follows its original.
pub fn make_independent(workspace: &mut Workspace, rig: &Rig) {
    if rig.original().is_none() {
        return workspace.window.warn("The graph that this one follows cannot be read");
    }
    let Some(joined) = rig.graph.document() else { return };
    let tops: Vec<RecordId> = Hierarchy::new(joined).children(None).collect();
    let keys = authoring::order::sequence("V", tops.len());
    workspace.tab.document.learn_asset_paths(joined);
    workspace.edit("Make it independent", |tx| {
        for (id, record) in joined.records() {
            let own = if record.has::<Character>() { record.with(Follows::NAME, None) } else { record.clone() };
            tx.insert(id, own);
        }
        for (id, key) in tops.iter().zip(&keys) {
            tx.change(*id, |record| record.with_place(None, key))?;
        }
        Ok(())
    });
}
