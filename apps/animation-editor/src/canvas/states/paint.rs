//! Drawing a machine, with what is playing lit up.

use egui::{Align2, Color32, CursorIcon, FontId, Rect, Response, Sense, StrokeKind, Ui, vec2};
use engine_core::animation::components::{Blendspace, Clip, Machine, State};
use engine_core::document::RecordId;
use shell::{Workspace, icons, theme, widgets};

use super::{ACTIVE, Drag, Node, Picture, RIM, StateCanvas};
use crate::canvas::arrows;
use crate::player::Player;
use crate::rig::{self, Rig};

impl StateCanvas {
    pub(super) fn paint(
        &self,
        ui: &Ui,
        response: &Response,
        workspace: &Workspace,
        rig: &Rig,
        player: &Player,
        picture: &Picture,
    ) {
        paint_entry_arrow(ui, workspace, picture);
        paint_transitions(ui, response, workspace, rig, player, picture);
        let is_busy = matches!(self.drag, Some(Drag::Moving(_) | Drag::Boxing(_)));
        let pointed = if is_busy { None } else { response.hover_pos().and_then(|position| picture.node_at(position)) };
        let colors = theme::palette(ui);
        let zoom = picture.zoom;
        for &(node, rect) in &picture.nodes {
            if let Some((pointed, is_on_rim)) = pointed
                && pointed == node
            {
                let glow = colors.accent.gamma_multiply(if is_on_rim { 0.6 } else { 0.18 });
                ui.painter().rect_filled(rect.expand(RIM * 0.7), 10.0 * zoom, glow);
                ui.set_cursor_icon(if is_on_rim { CursorIcon::Crosshair } else { CursorIcon::Default });
            }
            match node {
                Node::State(id) => paint_state(ui, workspace, player, id, rect, zoom, fault(ui, rig, id)),
                Node::Entry => paint_pill(ui, rect, zoom, "Entry", ACTIVE),
                Node::Any => paint_pill(ui, rect, zoom, "Any state", colors.accent),
            }
        }
        if let Some((from, to)) = ui.input(|input| input.pointer.press_origin().zip(input.pointer.latest_pos())) {
            match self.drag {
                Some(Drag::Connecting(_)) => arrows::paint(ui.painter(), &[from, to], 2.0, colors.accent, zoom),
                Some(Drag::Boxing(_)) => widgets::selection_box(ui, ui.painter(), Rect::from_two_pos(from, to)),
                _ => {}
            }
        }
        if let Some(text) = next_step(rig, picture) {
            crate::canvas::hint(ui, picture.area, text);
        }
    }
}

/// The icon and the colour of the worst problem in a record or inside it.
fn fault(ui: &Ui, rig: &Rig, id: RecordId) -> Option<(&'static str, Color32)> {
    let is_inside = |record| rig.hierarchy.lineage(record).any(|above| above == id);
    let problems = rig.graph.problems.iter().filter(|problem| problem.record.is_some_and(is_inside));
    let worst = problems.map(|problem| problem.severity).min()?;
    Some(theme::severity(ui, Some(worst)))
}

fn paint_entry_arrow(ui: &Ui, workspace: &Workspace, picture: &Picture) {
    let machine = workspace.tab.document.component::<Machine>(picture.machine);
    let entry = machine.and_then(|machine| picture.rect(Node::State(machine.entry)));
    // The nodes start with Entry and Any state.
    let first_state = picture.nodes.get(2).map(|(_, rect)| *rect);
    if let Some(entry) = entry.or(first_state) {
        let path = arrows::path(picture.nodes[0].1, entry, 0, 0.0);
        arrows::paint(ui.painter(), &path, 1.5, ACTIVE.gamma_multiply(0.6), picture.zoom);
    }
}

fn paint_transitions(
    ui: &Ui,
    response: &Response,
    workspace: &Workspace,
    rig: &Rig,
    player: &Player,
    picture: &Picture,
) {
    let painter = ui.painter();
    let colors = theme::palette(ui);
    let zoom = picture.zoom;
    let hovered = response.hover_pos().and_then(|position| picture.record_at(position));
    for (id, path, order) in &picture.arrows {
        let is_selected = workspace.tab.selection.contains(*id);
        let playing = player.activity.get(id);
        let color = if is_selected {
            theme::selection_line(ui, colors.accent)
        } else if playing.is_some() {
            ACTIVE
        } else if let Some((_, color)) = fault(ui, rig, *id) {
            color
        } else if hovered == Some(*id) {
            colors.text
        } else {
            colors.weak
        };
        arrows::paint(painter, path, if is_selected || playing.is_some() { 2.5 } else { 1.5 }, color, zoom);
        let middle = arrows::point_along(path, 0.5);
        widgets::name_widget(
            &ui.interact(Rect::from_center_size(middle, vec2(8.0, 8.0)), response.id.with(id), Sense::hover()),
            egui::WidgetType::Label,
            &rig::name(&workspace.tab.document, *id),
        );
        if let Some(order) = *order
            && zoom > 0.5
        {
            painter.circle(middle, 8.0, colors.field, (1.0, color));
            painter.text(middle, Align2::CENTER_CENTER, order, FontId::proportional(10.5), color);
        }
        if let Some(playing) = playing {
            painter.circle_filled(arrows::point_along(path, playing.progress), 5.0, ACTIVE);
        }
    }
}

fn paint_pill(ui: &Ui, rect: Rect, zoom: f32, text: &str, color: Color32) {
    let colors = theme::palette(ui);
    let fill = colors.field.lerp_to_gamma(color, 0.2);
    ui.painter().rect(rect, 17.0 * zoom, fill, (1.0, color.gamma_multiply(0.6)), StrokeKind::Inside);
    let font = FontId::proportional(font_size(12.5, zoom));
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, font, colors.text);
}

/// What to do next in a machine that is barely begun.
fn next_step(rig: &Rig, picture: &Picture) -> Option<&'static str> {
    let states = picture.nodes.len() - 2;
    if !rig.graph.character.model.is_set() {
        Some("Choose the character's model in the Inspector, or drop it here.")
    } else if states == 0 {
        Some("Drop a clip here to make a state, or right-click for a blendspace.")
    } else if states >= 2 && picture.arrows.is_empty() {
        Some("Drag from the edge of one state to another to make a transition.")
    } else {
        None
    }
}

/// In half points, so that zooming does not fill the glyph atlas.
fn font_size(size: f32, zoom: f32) -> f32 {
    (size * zoom * 2.0).round() / 2.0
}

fn paint_state(
    ui: &Ui,
    workspace: &Workspace,
    player: &Player,
    id: RecordId,
    rect: Rect,
    zoom: f32,
    fault: Option<(&str, Color32)>,
) {
    let document = &workspace.tab.document;
    let colors = theme::palette(ui);
    let painter = ui.painter_at(rect.expand(2.0));
    let (glyph, detail) = describe_state(workspace, id);
    let playing = player.activity.get(&id).copied().unwrap_or_default();
    let outline = if workspace.tab.selection.contains(id) {
        (2.0, theme::selection_line(ui, colors.accent))
    } else {
        (1.0, colors.hovered.lerp_to_gamma(ACTIVE, playing.weight))
    };
    painter.rect(
        rect,
        6.0 * zoom,
        colors.button.lerp_to_gamma(ACTIVE, playing.weight * 0.22),
        outline,
        StrokeKind::Inside,
    );
    let track = Rect::from_min_size(
        rect.left_bottom() + vec2(6.0, -6.0) * zoom,
        vec2((rect.width() - 12.0 * zoom) * playing.progress, 2.5 * zoom),
    );
    painter.rect_filled(track, 1.0, ACTIVE.gamma_multiply(playing.weight));
    let (glyph, color) = fault.unwrap_or((glyph, colors.weak));
    painter.text(
        rect.left_center() + vec2(17.0, 0.0) * zoom,
        Align2::CENTER_CENTER,
        glyph,
        theme::icon_font(font_size(17.0, zoom)),
        color,
    );
    for (text, size, down, color) in
        [(rig::name(document, id), 13.0, 6.0, colors.text), (detail, 10.5, 24.0, colors.weak)]
    {
        let mut job =
            egui::text::LayoutJob::simple_singleline(text, FontId::proportional(font_size(size, zoom)), color);
        job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width() - 38.0 * zoom);
        painter.galley(rect.min + vec2(33.0, down) * zoom, painter.layout_job(job), color);
    }
}

/// The icon and the words for what a state plays.
fn describe_state(workspace: &Workspace, id: RecordId) -> (&'static str, String) {
    let document = &workspace.tab.document;
    if document.component::<Machine>(id).is_some() {
        return (icons::GRAPH, "Nested machine".to_owned());
    }
    let Some(motion) = document.component::<State>(id).and_then(|state| document.record(state.motion)) else {
        return (icons::CIRCLE_DASHED, "Empty".to_owned());
    };
    match motion.component::<Clip>() {
        Some(clip) => (if clip.loops { icons::REPEAT } else { icons::FILM_STRIP }, workspace.asset_name(&clip.clip)),
        None if motion.has::<Blendspace>() => (icons::POLYGON, "Blendspace".to_owned()),
        None => (icons::TREE_STRUCTURE, "Blend tree".to_owned()),
    }
}
