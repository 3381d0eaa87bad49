//! The selected transition's timeline. Its parts are dragged, and scrubbing it shows the blend in the preview.

mod chart;
mod fields;
mod overlap;

use std::sync::Arc;

use egui::{CursorIcon, Frame, Margin, Response, Sense, Ui, vec2};
use engine_core::animation::TransitionPreview;
use engine_core::animation::components::Transition;
use engine_core::document::RecordId;
use shell::{Workspace, icons, widgets};

use self::chart::Chart;
pub use self::fields::with_time_fields;
use self::overlap::{Overlap, Part};
use crate::player::Player;
use crate::rig::{self, Rig};

#[derive(Default)]
pub struct TransitionTimeline {
    transition: RecordId,
    /// Where the fade begins if the transition has no exit time. It is only for looking at, and is not saved.
    trial_start: Option<f32>,
    /// Seconds from the old state's start, while the preview shows the transition.
    playhead: Option<f32>,
    is_looping: bool,
    /// The overlap when a drag began. It also sets the scale, which must not change under the pointer.
    before_drag: Option<Overlap>,
}

impl TransitionTimeline {
    /// Gives the preview back when anything else wants it, and otherwise has it follow each edit.
    pub fn sync(&mut self, workspace: &Workspace, player: &mut Player) {
        let selection = &workspace.tab.selection;
        let selected = if selection.len() == 1 { selection.active().unwrap_or_default() } else { RecordId::default() };
        if selected != self.transition {
            player.unstage();
            *self = Self { transition: selected, ..Self::default() };
        }
        let Some(playhead) = self.playhead else { return };
        if !player.is_staged() || player.is_playing || player.solo.is_some() {
            self.stop(player);
        } else if !Arc::ptr_eq(player.shown().graph(), player.played().graph()) {
            self.seek(workspace, player, playhead);
        }
    }

    /// Returns the seconds of one pass of the old and the new state.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) -> [Option<f32>; 2] {
        let transition: Transition = workspace.tab.document.component(self.transition).unwrap_or_default();
        let frame = Frame::new().inner_margin(Margin { left: 8, right: 8, top: 6, bottom: 0 });
        let shown = frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.horizontal(|ui| fields::ends(ui, workspace, rig, self.transition, &transition));
            let preview = self.preview(workspace, player)?;
            let overlap = Overlap::of(&preview, &transition);
            let names = [preview.from, preview.to].map(|state| rig::name(&workspace.tab.document, state));
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), chart::HEIGHT));
            let chart = Chart { rect, span: self.before_drag.unwrap_or(overlap).span(), overlap };
            self.scrub(ui, workspace, player, &chart);
            let lit = self.handles(ui, workspace, player, &chart, &transition);
            chart.paint(ui, &transition, &names, lit);
            if let Some(playhead) = self.playhead {
                chart.paint_playhead(ui, playhead);
            }
            ui.horizontal(|ui| self.transport(ui, workspace, player, &chart, &transition));
            Some([overlap.old.seconds, overlap.new.seconds].map(Some))
        });
        shown.inner.unwrap_or_default()
    }

    fn preview(&self, workspace: &Workspace, player: &Player) -> Option<TransitionPreview> {
        let transition: Transition = workspace.tab.document.component(self.transition)?;
        let mut preview = TransitionPreview::new(player.played(), self.transition, None)?;
        if transition.exit_time.is_none() {
            preview.start = self.trial_start.unwrap_or(preview.from_seconds / 2.0);
        }
        Some(preview)
    }

    fn seek(&mut self, workspace: &Workspace, player: &mut Player, seconds: f32) {
        let Some(preview) = self.preview(workspace, player) else { return self.stop(player) };
        self.playhead = Some(seconds);
        player.stage(preview.at(seconds - preview.start));
    }

    fn stop(&mut self, player: &mut Player) {
        self.playhead = None;
        self.is_looping = false;
        player.unstage();
    }

    fn scrub(&mut self, ui: &Ui, workspace: &Workspace, player: &mut Player, chart: &Chart) {
        let response = ui.interact(chart.rect, ui.id().with("scrub"), Sense::CLICK | Sense::DRAG);
        widgets::name_widget(&response, egui::WidgetType::Slider, "The transition's time");
        if let Some(pointer) = response.interact_pointer_pos()
            && (response.clicked() || response.dragged())
        {
            self.is_looping = false;
            self.seek(workspace, player, chart.seconds_in(pointer.x - chart.rect.left()).clamp(0.0, chart.span));
        } else if self.is_looping {
            let passed = ui.input(|input| input.stable_dt.min(0.25)) * player.speed;
            self.seek(workspace, player, (self.playhead.unwrap_or(0.0) + passed) % chart.span);
            ui.request_repaint();
        }
    }

    /// Returns the part that is under the pointer, or in its grip.
    fn handles(
        &mut self,
        ui: &Ui,
        workspace: &mut Workspace,
        player: &mut Player,
        chart: &Chart,
        transition: &Transition,
    ) -> Option<Part> {
        let mut lit = None;
        let mut is_dragged = false;
        for (part, name, cursor) in [
            (Part::NewState, "The new state", CursorIcon::Grab),
            (Part::Fade, "The fade", CursorIcon::Grab),
            (Part::Start, "The fade's start", CursorIcon::ResizeHorizontal),
            (Part::End, "The fade's end", CursorIcon::ResizeHorizontal),
        ] {
            if part == Part::NewState && transition.synced {
                // The old state's phase says where it starts.
                continue;
            }
            let response = ui.interact(chart.handle(part), ui.id().with(part), Sense::DRAG);
            widgets::name_widget(&response, egui::WidgetType::Slider, name);
            let response = response.on_hover_and_drag_cursor(cursor);
            if response.hovered() || response.dragged() {
                lit = Some(part);
            }
            if response.dragged_by(egui::PointerButton::Primary) {
                is_dragged = true;
                self.drag(&response, workspace, player, chart, part);
            }
        }
        if !is_dragged {
            self.before_drag = None;
        }
        lit
    }

    fn drag(&mut self, response: &Response, workspace: &mut Workspace, player: &mut Player, chart: &Chart, part: Part) {
        let ctx = &response.ctx;
        let before = *self.before_drag.get_or_insert(chart.overlap);
        let moved = ctx.input(|input| input.pointer.total_drag_delta()).unwrap_or_default().x;
        if moved == 0.0 && !workspace.tab.document.has_gesture() {
            // A click must not snap anything.
            return;
        }
        let is_free = ctx.input(|input| input.modifiers.command);
        let snap = |seconds| if is_free { seconds } else { widgets::snap_to_frame(ctx, seconds) };
        let after = before.dragged(part, chart.seconds_in(moved), snap);
        self.trial_start = Some(after.start);
        let label = match part {
            Part::Fade => "Change exit time",
            Part::Start | Part::End => "Change fade",
            Part::NewState => "Change start offset",
        };
        let id = self.transition;
        workspace.gesture(response.id, label, |tx| tx.update(id, |it: &mut Transition| after.store(part, it)));
        if !self.is_looping {
            let shows_new_state = matches!(part, Part::End | Part::NewState);
            self.seek(workspace, player, if shows_new_state { after.end() } else { after.start });
        }
    }

    /// The buttons under the chart, and what its playhead or its times say.
    fn transport(&mut self, ui: &mut Ui, workspace: &Workspace, player: &mut Player, chart: &Chart, it: &Transition) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let glyph = if self.is_looping { icons::PAUSE } else { icons::PLAY };
        if widgets::tool(ui, glyph, "Play the transition over and over", self.is_looping).clicked() {
            self.is_looping ^= true;
            self.seek(workspace, player, self.playhead.unwrap_or(0.0));
        }
        if self.playhead.is_some() && widgets::tool(ui, icons::X, "Back to the graph", false).clicked() {
            self.stop(player);
        }
        let overlap = chart.overlap;
        let text = match self.playhead {
            Some(playhead) => {
                let elapsed = playhead - overlap.start;
                let is_fading = (0.0..overlap.fade).contains(&elapsed);
                let weight = if is_fading { it.weight_at(elapsed.into()) } else { f32::from(elapsed >= 0.0) };
                format!("{}  ·  {:.0}% faded", widgets::time_text(ui.ctx(), playhead), weight * 100.0)
            }
            None if it.exit_time.is_none() => "No exit time: it can fire at any moment".to_owned(),
            None => "Drag the fade, or scrub along the ruler".to_owned(),
        };
        ui.add(egui::Label::new(egui::RichText::new(text).weak()).truncate());
    }
}
