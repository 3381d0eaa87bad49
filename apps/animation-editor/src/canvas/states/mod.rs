//! A machine's states and transitions.

mod arrows;
mod captions;
mod drag;
mod paint;
mod picture;

use egui::{PointerButton, Popup, Rect, Response, Sense, Ui, vec2};
use engine_core::animation::components::{State, Transition};
use engine_core::document::RecordId;
use glam::Vec2;
use rustc_hash::FxHashMap;
use shell::{Workspace, widgets};

use self::drag::Drag;
use self::paint::Painting;
use self::picture::{Node, Picture, View};
use super::{Renaming, drops};
use crate::actions;
use crate::player::Player;
use crate::rig::{self, Rig};

#[derive(Default)]
pub struct StateCanvas {
    /// How the open machine and those around it are looked at. One that has no view is fitted.
    views: FxHashMap<RecordId, View>,
    drag: Option<Drag>,
    /// Where the transitions' labels were last drawn.
    labels: Vec<(RecordId, Rect)>,
    /// The machines around the open one, each with its place in the breadcrumbs.
    pub crumbs: Vec<(RecordId, Rect)>,
    /// Where the context menu was opened, in the canvas's units, until the pointer moves on.
    pub menu_place: Option<Vec2>,
    /// Where the pointer is, in the same units.
    pub pointer: Option<Vec2>,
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
        let mut picture = self.lay_out(workspace, rig, machine, area);
        picture.labels = std::mem::take(&mut self.labels);
        self.navigate(ui, &response, &picture);
        self.drag(ui, &response, workspace, &picture);
        self.click(&response, workspace, &picture);

        let mut picture = self.lay_out(workspace, rig, machine, area);
        let captions = captions::lay_out(ui, &workspace.tab.document, &picture);
        picture.labels = captions.iter().map(|caption| (caption.transition, caption.rect)).collect();
        Painting { ui, response: &response, workspace, rig, player, picture: &picture }
            .paint(&captions, self.drag.as_ref());
        name_nodes(ui, &response, workspace, &picture, renaming);
        drops::accept(ui, area, workspace, rig, machine, |position| {
            let state = picture.node_at(position).and_then(|(node, _)| node.state().zip(picture.rect(node)));
            drops::Spot { at: picture.to_canvas(position), under: state }
        });
        self.pointer = response.hover_pos().map(|position| picture.to_canvas(position));
        let under = response.interact_pointer_pos().and_then(|position| picture.record_at(position));
        self.labels = picture.labels;
        under.filter(|id| response.double_clicked() && workspace.tab.document.component::<State>(*id).is_some())
    }

    /// Forgets all but the views of `kept`.
    pub fn reset(&mut self, kept: &[RecordId]) {
        let mut views = std::mem::take(&mut self.views);
        views.retain(|machine, _| kept.contains(machine));
        *self = Self { views, ..Self::default() };
    }

    /// The machine that the states which are being dragged would go into.
    pub fn nesting_target(&self) -> Option<RecordId> {
        match self.drag {
            Some(Drag::Moving { into, .. }) => into,
            _ => None,
        }
    }

    pub fn is_moving_states(&self) -> bool {
        matches!(self.drag, Some(Drag::Moving { node: Node::State(_), .. }))
    }

    fn lay_out(&mut self, workspace: &Workspace, rig: &Rig, machine: RecordId, area: Rect) -> Picture {
        let picture = Picture::new(&workspace.tab.document, rig, machine, area, self.views.get(&machine).copied());
        self.views.insert(machine, picture.view);
        picture
    }

    fn navigate(&mut self, ui: &Ui, response: &Response, picture: &Picture) {
        let old = picture.view;
        let notches = ui.input(viewport::widget::wheel_notches);
        if let Some(pointer) = response.hover_pos()
            && notches != 0.0
            && self.drag.is_none()
        {
            let anchor = picture.to_canvas(pointer);
            let zoom = (old.zoom * 1.15_f32.powf(notches)).clamp(0.2, 2.0);
            let center = anchor + (old.center - anchor) * old.zoom / zoom;
            self.views.insert(picture.machine, View { center, zoom });
        } else if response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary) {
            let center = old.center - Vec2::from(<[f32; 2]>::from(response.drag_delta())) / old.zoom;
            self.views.insert(picture.machine, View { center, ..old });
        }
    }

    fn drag(&mut self, ui: &Ui, response: &Response, workspace: &mut Workspace, picture: &Picture) {
        let origin = ui.input(|input| input.pointer.press_origin());
        let pointer = ui.input(|input| input.pointer.latest_pos().unwrap_or_default());
        if let Some(origin) = origin
            && response.drag_started_by(PointerButton::Primary)
        {
            ui.memory_mut(egui::Memory::stop_text_input);
            self.drag = Some(Drag::at(workspace, picture, origin, ui.input(|input| input.modifiers.shift)));
        }
        let Some(mut drag) = self.drag.take() else { return };
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            return;
        }
        if response.drag_stopped() {
            if let Drag::Moving { into: Some(target), .. } = drag {
                // It is fitted again, so that the newcomers are in view.
                self.views.remove(&target);
            }
            drag.end(workspace, picture, pointer);
        } else if let Some(origin) = origin
            && response.dragged()
        {
            drag.update(response, workspace, picture, &self.crumbs, [origin, pointer]);
            self.drag = Some(drag);
        }
    }

    fn click(&mut self, response: &Response, workspace: &mut Workspace, picture: &Picture) {
        let position = response.interact_pointer_pos();
        let held = response.ctx.input(|input| input.modifiers);
        let under = position.and_then(|position| picture.record_at(position));
        let has_moved = response.ctx.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
        if has_moved && !Popup::is_id_open(&response.ctx, Popup::default_response_id(response)) {
            self.menu_place = None;
        }
        match under {
            Some(id) if response.clicked() && (held.shift || held.command) => workspace.tab.selection.toggle(id),
            Some(id) if response.secondary_clicked() && workspace.tab.selection.contains(id) => {}
            _ if response.clicked() || response.secondary_clicked() => workspace.tab.selection.set(under),
            _ => {}
        }
        if let Some(position) = position
            && response.secondary_clicked()
        {
            self.menu_place = Some(picture.to_canvas(position));
        }
        Popup::context_menu(response).show(|ui| context_menu(ui, workspace));
    }
}

/// Gives each node a name for screen readers, and shows the field of the one that is being renamed.
fn name_nodes(ui: &mut Ui, response: &Response, workspace: &mut Workspace, picture: &Picture, renaming: &mut Renaming) {
    for (node, rect) in &picture.nodes {
        let name = match node {
            Node::State(id) => {
                renaming.show(ui, workspace, *id, rect.shrink2(vec2(6.0, (rect.height() - 22.0) / 2.0)));
                format!("State {}", rig::name(&workspace.tab.document, *id))
            }
            Node::Entry => "Entry".to_owned(),
            Node::Any => "Any state".to_owned(),
            Node::Outside => "Outside".to_owned(),
        };
        let spot = ui.interact(*rect, response.id.with(node), Sense::hover());
        widgets::name_widget(&spot, egui::WidgetType::Label, &name);
    }
}

fn context_menu(ui: &mut Ui, workspace: &mut Workspace) {
    let additions = actions::NEW_STATES.map(|(name, ..)| name.id);
    let groups: Vec<&[&'static str]> = match workspace.tab.selection.active() {
        None => vec![&additions, &["paste", "arrange_states"]],
        Some(id) if workspace.tab.document.component::<Transition>(id).is_some() => {
            vec![&["move_earlier", "move_later"], &["delete"]]
        }
        Some(_) => vec![
            &["go_inside", "jump_to_state", "make_it_entry", "rename"],
            &["group_into_machine", "move_into_machine", "move_out_of_machine"],
            &["cut", "copy", "duplicate", "delete"],
        ],
    };
    for (number, group) in groups.iter().enumerate() {
        if number > 0 {
            ui.separator();
        }
        for id in *group {
            workspace.menu_item(ui, id);
        }
    }
}
