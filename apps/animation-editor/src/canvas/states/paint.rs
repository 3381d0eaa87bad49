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
        let (painter, colors, zoom) = (ui.painter(), theme::palette(ui), picture.zoom);
        let fault = |id: RecordId| {
            let inside =
                rig.graph.problems.iter().filter(|it| {
                    it.record.is_some_and(|record| rig.hierarchy.lineage(record).any(|above| above == id))
                });
            inside.map(|it| it.severity).min().map(|severity| theme::severity(ui, Some(severity)))
        };
        let entry = workspace
            .tab
            .document
            .component::<Machine>(picture.machine)
            .and_then(|it| picture.rect(Node::State(it.entry)));
        if let Some(entry) = entry.or(picture.nodes.get(2).map(|node| node.1)) {
            arrows::paint(
                painter,
                &arrows::path(picture.nodes[0].1, entry, 0, 0.0),
                1.5,
                ACTIVE.gamma_multiply(0.6),
                zoom,
            );
        }
        let hovered = response.hover_pos().and_then(|position| picture.record_at(position));
        for (id, path, order) in &picture.arrows {
            let (is_selected, playing) = (workspace.tab.selection.contains(*id), player.activity.get(id));
            let plain =
                fault(*id).map_or(if hovered == Some(*id) { colors.text } else { colors.weak }, |(_, color)| color);
            let color =
                if is_selected { theme::selection_line(ui, colors.accent) } else { playing.map_or(plain, |_| ACTIVE) };
            arrows::paint(painter, path, if is_selected || playing.is_some() { 2.5 } else { 1.5 }, color, zoom);
            let middle = arrows::point_along(path, 0.5);
            widgets::name_widget(
                &ui.interact(Rect::from_center_size(middle, vec2(8.0, 8.0)), response.id.with(id), Sense::hover()),
                egui::WidgetType::Label,
                &rig::name(&workspace.tab.document, *id),
            );
            if let Some(order) = order.filter(|_| zoom > 0.5) {
                painter.circle(middle, 8.0, colors.field, (1.0, color));
                painter.text(middle, Align2::CENTER_CENTER, order, FontId::proportional(10.5), color);
            }
            playing.map(|it| painter.circle_filled(arrows::point_along(path, it.progress), 5.0, ACTIVE));
        }
        let pointed = response
            .hover_pos()
            .and_then(|position| picture.node_at(position))
            .filter(|_| !matches!(self.drag, Some(Drag::Moving(_) | Drag::Boxing(_))));
        for &(node, rect) in &picture.nodes {
            if let Some((_, is_on_rim)) = pointed.filter(|(it, _)| *it == node) {
                painter.rect_filled(
                    rect.expand(RIM * 0.7),
                    10.0 * zoom,
                    colors.accent.gamma_multiply(if is_on_rim { 0.6 } else { 0.18 }),
                );
                ui.set_cursor_icon(if is_on_rim { CursorIcon::Crosshair } else { CursorIcon::Default });
            }
            match node {
                Node::State(id) => paint_state(ui, workspace, player, id, rect, zoom, fault(id)),
                _ => {
                    let (text, color) =
                        if node == Node::Entry { ("Entry", ACTIVE) } else { ("Any state", colors.accent) };
                    painter.rect(
                        rect,
                        17.0 * zoom,
                        colors.field.lerp_to_gamma(color, 0.2),
                        (1.0, color.gamma_multiply(0.6)),
                        StrokeKind::Inside,
                    );
                    painter.text(
                        rect.center(),
                        Align2::CENTER_CENTER,
                        text,
                        FontId::proportional(font_size(12.5, zoom)),
                        colors.text,
                    );
                }
            }
        }
        match (&self.drag, ui.input(|input| input.pointer.press_origin().zip(input.pointer.latest_pos()))) {
            (Some(Drag::Connecting(_)), Some((from, to))) => {
                arrows::paint(painter, &[from, to], 2.0, colors.accent, zoom)
            }
            (Some(Drag::Boxing(_)), Some((from, to))) => {
                widgets::selection_box(ui, painter, Rect::from_two_pos(from, to))
            }
            _ => {}
        }
        match (rig.graph.character.model.is_set(), picture.nodes.len() - 2, picture.arrows.len()) {
            (false, ..) => {
                crate::canvas::hint(ui, picture.area, "Choose the character's model in the Inspector, or drop it here.")
            }
            (_, 0, _) => crate::canvas::hint(
                ui,
                picture.area,
                "Drop a clip here to make a state, or right-click for a blendspace.",
            ),
            (_, 2.., 0) => crate::canvas::hint(
                ui,
                picture.area,
                "Drag from the edge of one state to another to make a transition.",
            ),
            _ => {}
        }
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
    let (document, colors, painter) = (&workspace.tab.document, theme::palette(ui), ui.painter_at(rect.expand(2.0)));
    let motion = document.component::<State>(id).and_then(|state| document.record(state.motion));
    let (glyph, detail) = match (motion, motion.and_then(|it| it.component::<Clip>())) {
        _ if document.component::<Machine>(id).is_some() => (icons::GRAPH, "Nested machine".to_owned()),
        (_, Some(it)) => (if it.loops { icons::REPEAT } else { icons::FILM_STRIP }, workspace.asset_name(&it.clip)),
        (Some(it), _) if it.has::<Blendspace>() => (icons::POLYGON, "Blendspace".to_owned()),
        (Some(_), _) => (icons::TREE_STRUCTURE, "Blend tree".to_owned()),
        (None, _) => (icons::CIRCLE_DASHED, "Empty".to_owned()),
    };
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
