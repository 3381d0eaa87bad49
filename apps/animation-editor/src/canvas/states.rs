//! A machine's states and transitions.

use egui::{
    Align2, Color32, CursorIcon, FontId, PointerButton, Popup, Pos2, Rect, Response, Sense, StrokeKind, Ui, vec2,
};
use engine_core::animation::components::{Blendspace, Clip, Machine, Place, State, Transition};
use engine_core::document::{Document, RecordId};
use glam::Vec2;
use shell::{Workspace, icons, theme, widgets};

use super::{Renaming, arrows};
use crate::player::Player;
use crate::rig::{self, Rig};
use crate::{actions, ops};

const SIZE: egui::Vec2 = vec2(160.0, 46.0);
/// A drag that starts this near a state's edge makes a transition.
const RIM: f32 = 7.0;
pub const ACTIVE: Color32 = Color32::from_rgb(86, 200, 130);

#[derive(Clone, Copy, PartialEq)]
enum Node {
    Entry,
    Any,
    State(RecordId),
}

#[derive(Clone)]
enum Drag {
    Moving(Node),
    Connecting(Node),
    /// With what was selected before, if that stays.
    Boxing(Vec<RecordId>),
}

#[derive(Default)]
pub struct StateCanvas {
    /// The point in the middle, and the zoom. `None` until it has been fitted.
    view: Option<(Vec2, f32)>,
    drag: Option<Drag>,
    pub menu_place: Option<Vec2>,
}

/// What is on the canvas this frame, in the window's points.
struct Picture {
    machine: RecordId,
    area: Rect,
    center: Vec2,
    zoom: f32,
    nodes: Vec<(Node, Rect)>,
    /// Each with its place in the order among those from the same state, if there are several.
    arrows: Vec<(RecordId, Vec<Pos2>, Option<usize>)>,
}

impl Picture {
    fn to_canvas(&self, position: Pos2) -> Vec2 {
        self.center + Vec2::from(<[f32; 2]>::from(position - self.area.center())) / self.zoom
    }

    fn rect(&self, node: Node) -> Option<Rect> {
        self.nodes.iter().find(|(known, _)| *known == node).map(|(_, rect)| *rect)
    }

    fn node_at(&self, position: Pos2) -> Option<(Node, bool)> {
        let found = self.nodes.iter().rfind(|(_, rect)| rect.expand(RIM).contains(position));
        found.map(|(node, rect)| (*node, !rect.shrink(RIM * self.zoom.min(1.0)).contains(position)))
    }

    fn record_at(&self, position: Pos2) -> Option<RecordId> {
        let near = self
            .arrows
            .iter()
            .map(|(id, path, _)| (arrows::distance(path, position), *id))
            .filter(|(distance, _)| *distance < 9.0);
        match self.node_at(position) {
            Some((Node::State(id), _)) => Some(id),
            _ => near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id),
        }
    }
}

impl StateCanvas {
    /// Returns a state that was double-clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        rig: &Rig,
        player: &Player,
        machine: RecordId,
        renaming: &mut Renaming,
    ) -> Option<RecordId> {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        widgets::name_widget(&response, egui::WidgetType::Other, "States");
        let picture = self.lay_out(&workspace.document, rig, machine, area);
        self.navigate(ui, &response, &picture);
        self.drag(ui, &response, workspace, &picture);
        self.click(&response, workspace, &picture);
        let picture = self.lay_out(&workspace.document, rig, machine, area);
        self.paint(ui, &response, workspace, rig, player, &picture);
        for (node, rect) in &picture.nodes {
            let name = match node {
                Node::State(id) => {
                    renaming.show(ui, workspace, *id, rect.shrink2(vec2(6.0, (rect.height() - 22.0) / 2.0)));
                    format!("State {}", rig::name(&workspace.document, *id))
                }
                Node::Entry => "Entry".to_owned(),
                Node::Any => "Any state".to_owned(),
            };
            widgets::name_widget(
                &ui.interact(
                    *rect,
                    response.id.with(&name).with(rect.min.x as i32).with(rect.min.y as i32),
                    Sense::hover(),
                ),
                egui::WidgetType::Label,
                &name,
            );
        }
        super::accept_drop(ui, &response, workspace, rig, machine, |position| picture.to_canvas(position));
        let under = response.interact_pointer_pos().and_then(|position| picture.record_at(position));
        under.filter(|id| response.double_clicked() && workspace.document.component::<State>(*id).is_some())
    }

    fn lay_out(&mut self, document: &Document, rig: &Rig, machine: RecordId, area: Rect) -> Picture {
        let settings: Machine = document.component(machine).unwrap_or_default();
        let states = rig
            .children::<State>(document, Some(machine))
            .into_iter()
            .map(|(id, _)| (Node::State(id), document.component::<Place>(id).unwrap_or_default().at));
        let places: Vec<_> = [(Node::Entry, settings.entry_at), (Node::Any, settings.any_at)]
            .into_iter()
            .chain(states)
            .map(|(node, at)| (node, at.clamp(Vec2::splat(-1e6), Vec2::splat(1e6))))
            .collect();
        let (center, zoom) = *self.view.get_or_insert_with(|| {
            let (min, max) = places
                .iter()
                .fold((Vec2::MAX, Vec2::new(200.0, 0.0)), |(min, max), (_, at)| (min.min(*at), max.max(*at)));
            (
                (min + max) / 2.0,
                (Vec2::new(area.width(), area.height()) / (max - min + Vec2::new(220.0, 160.0)))
                    .min_element()
                    .clamp(0.25, 1.0),
            )
        });
        let rect = |(node, at): &(Node, Vec2)| {
            let size = if matches!(node, Node::State(_)) { SIZE } else { vec2(104.0, 34.0) };
            (
                *node,
                Rect::from_center_size(
                    area.center() + egui::Vec2::from(((*at - center) * zoom).to_array()),
                    size * zoom,
                ),
            )
        };
        let mut picture =
            Picture { machine, area, center, zoom, nodes: places.iter().map(rect).collect(), arrows: Vec::new() };
        let transitions = rig.children::<Transition>(document, Some(machine));
        for (index, (id, it)) in transitions.iter().enumerate() {
            let count = |all: &[(RecordId, Transition)], same_end: bool| {
                all.iter().filter(|(_, other)| other.from == it.from && (!same_end || other.to == it.to)).count()
            };
            let ends =
                picture.rect(it.from.some().map_or(Node::Any, Node::State)).zip(picture.rect(Node::State(it.to)));
            let order = (count(&transitions, false) > 1).then(|| count(&transitions[..index], false) + 1);
            picture.arrows.extend(
                ends.map(|(from, to)| (*id, arrows::path(from, to, count(&transitions[..index], true), zoom), order)),
            );
        }
        picture
    }

    fn navigate(&mut self, ui: &Ui, response: &Response, picture: &Picture) {
        let notches = ui.input(viewport::widget::wheel_notches);
        if let Some(pointer) = response.hover_pos().filter(|_| notches != 0.0 && self.drag.is_none()) {
            let (anchor, zoom) = (picture.to_canvas(pointer), (picture.zoom * 1.15_f32.powf(notches)).clamp(0.2, 2.0));
            self.view = Some((anchor + (picture.center - anchor) * picture.zoom / zoom, zoom));
        } else if response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary) {
            self.view = Some((
                picture.center - Vec2::from(<[f32; 2]>::from(response.drag_delta())) / picture.zoom,
                picture.zoom,
            ));
        }
    }

    fn drag(&mut self, ui: &Ui, response: &Response, workspace: &mut Workspace, picture: &Picture) {
        let (origin, pointer, held) = ui.input(|input| {
            (input.pointer.press_origin(), input.pointer.latest_pos().unwrap_or_default(), input.modifiers)
        });
        if let Some(origin) = origin.filter(|_| response.drag_started_by(PointerButton::Primary)) {
            ui.memory_mut(egui::Memory::stop_text_input);
            self.drag = Some(match picture.node_at(origin) {
                Some((node, true)) => Drag::Connecting(node),
                Some((node, false)) => Drag::Moving(node),
                None => Drag::Boxing(workspace.selection.ids().filter(|_| held.shift).collect()),
            });
        }
        let machine = picture.machine;
        match (self.drag.take().filter(|_| !ui.input(|input| input.key_pressed(egui::Key::Escape))), origin) {
            (Some(Drag::Connecting(from)), _) if response.drag_stopped() => match (from, picture.node_at(pointer)) {
                (Node::Entry, Some((Node::State(to), _))) => {
                    _ = workspace.edit("Change the entry", |tx| tx.update(machine, |it: &mut Machine| it.entry = to))
                }
                (_, Some((Node::State(to), _))) => {
                    let made = workspace.edit("Add a transition", |tx| {
                        ops::connect(tx, machine, if let Node::State(id) = from { id } else { RecordId::default() }, to)
                    });
                    workspace.selection.set(made);
                }
                _ => {}
            },
            (Some(drag), Some(origin)) if response.dragged() => {
                match &drag {
                    Drag::Moving(node) => move_nodes(
                        workspace,
                        response,
                        machine,
                        *node,
                        picture.to_canvas(pointer) - picture.to_canvas(origin),
                    ),
                    Drag::Boxing(kept) => {
                        let touched = picture
                            .nodes
                            .iter()
                            .filter(|(_, rect)| rect.intersects(Rect::from_two_pos(origin, pointer)));
                        workspace.selection.set(kept.iter().copied().chain(
                            touched.filter_map(|(node, _)| if let Node::State(id) = node { Some(*id) } else { None }),
                        ));
                    }
                    Drag::Connecting(_) => {}
                }
                self.drag = Some(drag);
            }
            _ => {}
        }
    }

    fn click(&mut self, response: &Response, workspace: &mut Workspace, picture: &Picture) {
        let (position, held) = (response.interact_pointer_pos(), response.ctx.input(|input| input.modifiers));
        let under = position.and_then(|position| picture.record_at(position));
        if !Popup::is_id_open(&response.ctx, Popup::default_response_id(response)) {
            self.menu_place = None;
        }
        match under {
            Some(id) if response.clicked() && (held.shift || held.command) => workspace.selection.toggle(id),
            Some(id) if response.secondary_clicked() && workspace.selection.contains(id) => {}
            _ if response.clicked() || response.secondary_clicked() => workspace.selection.set(under),
            _ => {}
        }
        self.menu_place = position
            .filter(|_| response.secondary_clicked())
            .map(|position| picture.to_canvas(position))
            .or(self.menu_place);
        Popup::context_menu(response).show(|ui| {
            let for_selection = [
                "Go inside",
                "Make it the entry",
                "Rename",
                "Move earlier",
                "Move later",
                "Copy",
                "Duplicate",
                "Delete",
            ];
            let for_canvas = actions::NEW_STATES.iter().map(|it| it.0).chain(["Paste", "Arrange the states"]).collect();
            if workspace.selection.is_empty() { for_canvas } else { for_selection.to_vec() }
                .into_iter()
                .for_each(|label| workspace.menu_item(ui, label));
        });
    }

    fn paint(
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
        let entry =
            workspace.document.component::<Machine>(picture.machine).and_then(|it| picture.rect(Node::State(it.entry)));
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
            let (is_selected, playing) = (workspace.selection.contains(*id), player.activity.get(id));
            let plain =
                fault(*id).map_or(if hovered == Some(*id) { colors.text } else { colors.weak }, |(_, color)| color);
            let color = if is_selected { colors.accent } else { playing.map_or(plain, |_| ACTIVE) };
            arrows::paint(painter, path, if is_selected || playing.is_some() { 2.5 } else { 1.5 }, color, zoom);
            let middle = arrows::point_along(path, 0.5);
            widgets::name_widget(
                &ui.interact(Rect::from_center_size(middle, vec2(8.0, 8.0)), response.id.with(id), Sense::hover()),
                egui::WidgetType::Label,
                &rig::name(&workspace.document, *id),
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
                _ = painter.rect(
                    Rect::from_two_pos(from, to),
                    0.0,
                    colors.accent.gamma_multiply(0.12),
                    (1.0, colors.accent),
                    StrokeKind::Inside,
                )
            }
            _ => {}
        }
        match (rig.graph.character.model.is_set(), picture.nodes.len() - 2, picture.arrows.len()) {
            (false, ..) => {
                super::hint(ui, picture.area, "Choose the character's model in the Inspector, or drop it here.")
            }
            (_, 0, _) => {
                super::hint(ui, picture.area, "Drop a clip here to make a state, or right-click for a blendspace.")
            }
            (_, 2.., 0) => {
                super::hint(ui, picture.area, "Drag from the edge of one state to another to make a transition.")
            }
            _ => {}
        }
    }
}

/// In half points, so that zooming does not fill the glyph atlas.
fn font_size(size: f32, zoom: f32) -> f32 {
    (size * zoom * 2.0).round() / 2.0
}

fn move_nodes(workspace: &mut Workspace, response: &Response, machine: RecordId, node: Node, offset: Vec2) {
    let moved = |at: &mut Vec2| *at = ((*at + offset) / 10.0).round() * 10.0;
    if let Node::State(id) = node
        && !workspace.selection.contains(id)
    {
        workspace.selection.set([id]);
    }
    let ids: Vec<_> =
        workspace.selection.ids().filter(|id| workspace.document.component::<State>(*id).is_some()).collect();
    workspace.gesture(response.id, "Move", |tx| match node {
        Node::Entry => tx.update(machine, |it: &mut Machine| moved(&mut it.entry_at)),
        Node::Any => tx.update(machine, |it: &mut Machine| moved(&mut it.any_at)),
        Node::State(_) => ids.iter().try_for_each(|id| tx.update(*id, |it: &mut Place| moved(&mut it.at))),
    });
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
    let (document, colors, painter) = (&workspace.document, theme::palette(ui), ui.painter_at(rect.expand(2.0)));
    let motion = document.component::<State>(id).and_then(|state| document.record(state.motion));
    let (glyph, detail) = match (motion, motion.and_then(|it| it.component::<Clip>())) {
        _ if document.component::<Machine>(id).is_some() => (icons::GRAPH, "Nested machine".to_owned()),
        (_, Some(it)) => (if it.loops { icons::REPEAT } else { icons::FILM_STRIP }, workspace.asset_name(&it.clip)),
        (Some(it), _) if it.has::<Blendspace>() => (icons::POLYGON, "Blendspace".to_owned()),
        (Some(_), _) => (icons::TREE_STRUCTURE, "Blend tree".to_owned()),
        (None, _) => (icons::CIRCLE_DASHED, "Empty".to_owned()),
    };
    let playing = player.activity.get(&id).copied().unwrap_or_default();
    let outline = if workspace.selection.contains(id) {
        (2.0, colors.accent)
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
