//! Selecting by a click or a dragged box.

use egui::{PointerButton, Pos2, Rect, Response, Ui};
use engine_core::document::RecordId;
use glam::Vec2;
use shell::Workspace;
use viewport::widget::Placement;

use super::overlay::{ICON_RADIUS, icons_in_view};
use crate::tools::ToolSettings;
use crate::world::World;

/// An icon, or else the mesh under `screen`. Locked entities are seen through.
pub fn entity_at(
    workspace: &mut Workspace,
    world: &World,
    tools: &ToolSettings,
    at: &Placement,
    screen: Vec2,
) -> Option<RecordId> {
    let icons = icons_in_view(workspace, world, tools, at).filter(|(id, _)| !world.is_locked(*id));
    let near = icons.map(|(id, place)| (id, place.distance(screen))).filter(|(_, away)| *away <= ICON_RADIUS);
    let icon = near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id);
    icon.or_else(|| super::hit_at(workspace, world, at, screen, |id| world.is_locked(id)).map(|hit| hit.id))
}

#[derive(Default)]
pub struct BoxSelect {
    corners: Option<[Pos2; 2]>,
}

impl BoxSelect {
    pub fn update(
        &mut self,
        response: &Response,
        at: &Placement,
        workspace: &mut Workspace,
        world: &World,
        tools: &ToolSettings,
        is_free: bool,
    ) {
        let (pointer, held) = response.ctx.input(|input| (input.pointer.clone(), input.modifiers));
        let dragged = self.corners.take();
        let found = match (dragged, pointer.latest_pos().filter(|_| is_free)) {
            (_, Some(now)) if response.dragged_by(PointerButton::Primary) => {
                self.corners = pointer.press_origin().map(|start| [start, now]);
                return;
            }
            (Some([start, _]), Some(now)) if pointer.primary_released() => {
                inside(workspace, world, tools, at, Rect::from_two_pos(start, now))
            }
            (_, Some(now)) if response.clicked() => {
                let under = entity_at(workspace, world, tools, at, at.to_view(now));
                if workspace.is_eyedropping() {
                    return workspace
                        .eyedrop(&under.into_iter().flat_map(|id| world.hierarchy.lineage(id)).collect::<Vec<_>>());
                }
                let outermost = |id| workspace.document.instances().origin(id).map_or(id, |(instance, _)| instance);
                Vec::from_iter(under.map(|id| if held.any() { outermost(id) } else { world.clicked(workspace, id) }))
            }
            _ => return,
        };
        if held.command {
            found.into_iter().for_each(|id| workspace.selection.toggle(id));
        } else if held.shift {
            workspace.selection.add(found);
        } else {
            workspace.selection.set(found);
        }
    }

    pub fn paint(&self, ui: &Ui, at: &Placement) {
        if let Some([start, now]) = self.corners {
            shell::widgets::selection_box(ui, ui.painter(), Rect::from_two_pos(start, now).intersect(at.rect));
        }
    }
}

fn inside(workspace: &mut Workspace, world: &World, tools: &ToolSettings, at: &Placement, rect: Rect) -> Vec<RecordId> {
    let area = [rect.min, rect.max].map(|corner| at.to_view(at.rect.clamp(corner)));
    let meshes = workspace.renderer.pick_area(&world.level.scene, &at.eye, at.pixels, area, |id| !world.is_locked(id));
    let mut found = meshes.map_err(|error| workspace.warn(error)).unwrap_or_default();
    let icons = icons_in_view(workspace, world, tools, at)
        .filter(|(id, place)| rect.contains(at.to_window(*place)) && !world.is_locked(*id));
    found.extend(icons.map(|(id, _)| id));
    found.retain(|id| workspace.document.record(*id).is_some());
    found
        .iter_mut()
        .for_each(|id| *id = workspace.document.instances().origin(*id).map_or(*id, |(instance, _)| instance));
    found.sort_unstable();
    found.dedup();
    found
}
