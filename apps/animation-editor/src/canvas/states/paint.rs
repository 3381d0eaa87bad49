//! Drawing a machine, with what is playing lit up.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, CursorIcon, FontId, Pos2, Rect, Response, Sense, StrokeKind, Ui, WidgetType, vec2};
use engine_core::animation::components::{Clip, Machine, State};
use engine_core::document::RecordId;
use engine_core::text::counted;
use shell::{Workspace, icons, theme, widgets};

use super::arrows;
use super::captions::{self, Caption};
use super::drag::Drag;
use super::picture::{Arrow, MAX_OBSTACLES, Node, Picture, RIM, font_size};
use crate::canvas::{ACTIVE, hint, mark_target};
use crate::ops::{self, NodeKind};
use crate::player::Player;
use crate::rig::{self, Rig};

pub struct Painting<'a> {
    pub ui: &'a Ui,
    pub response: &'a Response,
    pub workspace: &'a Workspace,
    pub rig: &'a Rig,
    pub player: &'a Player,
    pub picture: &'a Picture,
}

impl Painting<'_> {
    pub fn paint(&self, captions: &[Caption], drag: Option<&Drag>) {
        let resting = if drag.is_none() { self.response.hover_pos() } else { None };
        let hovered = resting.and_then(|position| self.picture.record_at(position));
        self.entry_arrow();
        for arrow in &self.picture.arrows {
            let is_lifted = matches!(drag, Some(Drag::Rerouting { transition, .. }) if *transition == arrow.id);
            self.arrow(arrow, self.arrow_color(arrow.id, hovered).gamma_multiply(if is_lifted { 0.25 } else { 1.0 }));
        }
        for caption in captions {
            self.caption(caption, hovered);
        }
        if let Some(position) = resting {
            self.offer_drag(position);
        }
        self.nodes();
        self.overpasses(hovered);
        self.handles();
        if let Some(drag) = drag {
            self.drag(drag);
        }
        if let Some(arrow) = hovered.and_then(|id| self.picture.arrow(id)) {
            self.response.clone().on_hover_text_at_pointer(captions::text(&self.workspace.tab.document, arrow));
        }
        if let Some(text) = self.next_step() {
            hint(self.ui, self.picture.area, text);
        }
    }

    fn zoom(&self) -> f32 {
        self.picture.view.zoom
    }

    /// The icon and the colour of the worst problem in a record or inside it.
    fn fault(&self, id: RecordId) -> Option<(&'static str, Color32)> {
        let is_inside = |record| self.rig.hierarchy.lineage(record).any(|above| above == id);
        let problems = self.rig.graph.problems.iter().filter(|problem| problem.record.is_some_and(is_inside));
        let worst = problems.map(|problem| problem.severity).min()?;
        Some(theme::severity(self.ui, Some(worst)))
    }

    /// If the entry lies in a nested machine, the arrow names it.
    fn entry_arrow(&self) -> Option<()> {
        let document = &self.workspace.tab.document;
        let entry = ops::entry_of(document, &self.rig.hierarchy, self.picture.machine)?;
        let holder = ops::holder_in(&self.rig.hierarchy, self.picture.machine, entry)?;
        let pill = self.picture.rect(Node::Entry)?;
        let state = self.picture.rect(Node::State(holder))?;
        let path = arrows::path(pill, state, 0, self.picture.bend(pill, state), 0.0);
        let color = ACTIVE.gamma_multiply(0.6);
        arrows::paint(self.ui.painter(), &path, 1.5, color, self.zoom());
        if holder != entry {
            let font = FontId::proportional(font_size(11.0, self.zoom()));
            let text = format!("at {}", rig::name(document, entry));
            self.ui.painter().text(pill.center_top() - vec2(0.0, 2.0), Align2::CENTER_BOTTOM, text, font, color);
        }
        Some(())
    }

    fn arrow_color(&self, id: RecordId, hovered: Option<RecordId>) -> Color32 {
        let colors = theme::palette(self.ui);
        if self.workspace.tab.selection.contains(id) {
            theme::selection_line(self.ui, colors.accent)
        } else if self.player.activity.contains_key(&id) {
            ACTIVE
        } else if let Some((_, color)) = self.fault(id) {
            color
        } else if hovered == Some(id) {
            colors.text
        } else {
            colors.weak
        }
    }

    fn arrow(&self, arrow: &Arrow, color: Color32) {
        let painter = self.ui.painter();
        let playing = self.player.activity.get(&arrow.id);
        let is_bold = playing.is_some() || self.workspace.tab.selection.contains(arrow.id);
        arrows::paint(painter, &arrow.path, if is_bold { 2.5 } else { 1.5 }, color, self.zoom());
        if let Some(playing) = playing {
            painter.circle_filled(arrows::point_along(&arrow.path, playing.progress), 5.0, ACTIVE);
        }
        let middle = Rect::from_pos(arrows::point_along(&arrow.path, 0.5)).expand(4.0);
        let spot = self.ui.interact(middle, self.response.id.with(arrow.id), Sense::hover());
        widgets::name_widget(&spot, WidgetType::Label, &rig::name(&self.workspace.tab.document, arrow.id));
    }

    fn caption(&self, caption: &Caption, hovered: Option<RecordId>) {
        let painter = self.ui.painter();
        let colors = theme::palette(self.ui);
        let color = self.arrow_color(caption.transition, hovered);
        let faint = color.gamma_multiply(0.55);
        painter.line_segment([caption.anchor, caption.rect.clamp(caption.anchor)], (1.0, faint));
        painter.rect(caption.rect, 4.0, colors.panel, (1.0, faint), StrokeKind::Inside);
        let text_color = color.lerp_to_gamma(colors.text, 0.6);
        painter.galley(caption.rect.min + captions::PADDING, caption.galley.clone(), text_color);
        let spot = self.ui.interact(caption.rect, self.response.id.with((caption.transition, "label")), Sense::hover());
        let words = caption.galley.text().replace(['\u{a0}', '\n'], " ");
        widgets::name_widget(&spot, WidgetType::Label, &format!("Label {words}"));
    }

    /// Shows what a drag from `position` would do.
    fn offer_drag(&self, position: Pos2) {
        let accent = theme::palette(self.ui).accent;
        let glow = |node: Node, strength: f32| {
            if let Some(rect) = self.picture.rect(node) {
                let color = accent.gamma_multiply(strength);
                self.ui.painter().rect_filled(rect.expand(RIM * 0.7), 10.0 * self.zoom(), color);
            }
        };
        match Drag::at(self.workspace, self.picture, position, false) {
            Drag::Moving { node, .. } => glow(node, 0.18),
            Drag::Connecting(node) => {
                glow(node, 0.6);
                self.ui.set_cursor_icon(CursorIcon::Crosshair);
            }
            Drag::Rerouting { transition, end } => {
                if let Some(arrow) = self.picture.arrow(transition) {
                    let handle = arrows::ends(&arrow.path)[end];
                    self.ui.painter().circle_filled(handle, 9.0, accent.gamma_multiply(0.5));
                }
                self.ui.set_cursor_icon(CursorIcon::Grab);
            }
            Drag::Boxing(_) => {}
        }
    }

    fn nodes(&self) {
        let colors = theme::palette(self.ui);
        for &(node, rect) in self.picture.nodes.iter().filter(|(_, rect)| rect.intersects(self.picture.area)) {
            match node {
                Node::State(id) => self.state(id, rect),
                Node::Entry => self.pill(rect, "Entry", ACTIVE),
                Node::Any => self.pill(rect, "Any state", colors.accent),
                Node::Outside => self.pill(rect, "Outside", colors.warning),
            }
        }
    }

    /// The arrows that found no way round a node are drawn across it.
    fn overpasses(&self, hovered: Option<RecordId>) {
        let picture = self.picture;
        let in_view: Vec<_> = picture.nodes.iter().filter(|(_, rect)| rect.intersects(picture.area)).collect();
        if in_view.len() > MAX_OBSTACLES {
            return;
        }
        for arrow in &picture.arrows {
            for (node, rect) in &in_view {
                if !arrow.nodes.contains(node) && arrows::crosses(&arrow.path, *rect) {
                    arrows::paint_over(self.ui.painter(), &arrow.path, *rect, self.arrow_color(arrow.id, hovered));
                }
            }
        }
    }

    /// At both ends of each selected arrow.
    fn handles(&self) {
        let colors = theme::palette(self.ui);
        for arrow in self.picture.arrows.iter().filter(|arrow| self.workspace.tab.selection.contains(arrow.id)) {
            for end in arrows::ends(&arrow.path) {
                self.ui.painter().circle(end, 3.5, colors.field, (1.5, theme::selection_line(self.ui, colors.accent)));
            }
        }
    }

    fn drag(&self, drag: &Drag) -> Option<()> {
        let (origin, pointer) = self.ui.input(|input| input.pointer.press_origin().zip(input.pointer.latest_pos()))?;
        let picture = self.picture;
        let path = match drag {
            Drag::Connecting(_) => [origin, pointer],
            Drag::Rerouting { transition, end } => {
                let mut ends = arrows::ends(&picture.arrow(*transition)?.path);
                ends[*end] = pointer;
                ends
            }
            Drag::Boxing(_) => {
                widgets::selection_box(self.ui, self.ui.painter(), Rect::from_two_pos(origin, pointer));
                return None;
            }
            Drag::Moving { into, .. } => {
                let machine = (*into)?;
                let rect = picture.rect(Node::State(machine)).or(picture.rect(Node::Outside))?;
                if rect.contains(pointer) {
                    let name = rig::name(&self.workspace.tab.document, machine);
                    mark_target(self.ui, rect.expand(12.0), &format!("Move into {name}"));
                }
                return None;
            }
        };
        arrows::paint(self.ui.painter(), &path, 2.0, theme::palette(self.ui).accent, self.zoom());
        let (node, _) = picture.node_at(pointer)?;
        if drag.lands_on(node) {
            widgets::drop_highlight(self.ui, picture.rect(node)?.expand(3.0), true);
        }
        Some(())
    }

    fn pill(&self, rect: Rect, text: &str, color: Color32) {
        let colors = theme::palette(self.ui);
        let fill = colors.field.lerp_to_gamma(color, 0.2);
        self.ui.painter().rect(rect, 17.0 * self.zoom(), fill, (1.0, color.gamma_multiply(0.6)), StrokeKind::Inside);
        let font = FontId::proportional(font_size(12.5, self.zoom()));
        self.ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, font, colors.text);
    }

    /// What to do next in a machine that is barely begun.
    fn next_step(&self) -> Option<&'static str> {
        let states = self.picture.nodes.iter().filter_map(|(node, _)| node.state()).count();
        if !self.rig.graph.character.model.is_set() {
            Some("Choose the character's model in the Inspector, or drop it here.")
        } else if states == 0 {
            Some("Drop a clip here to make a state, or right-click for a blendspace.")
        } else if states >= 2 && self.picture.arrows.is_empty() {
            Some("Drag from the edge of one state to another to make a transition.")
        } else {
            None
        }
    }

    fn state(&self, id: RecordId, rect: Rect) {
        let zoom = self.zoom();
        let colors = theme::palette(self.ui);
        let painter = self.ui.painter_at(rect.expand(2.0));
        let playing = self.player.activity.get(&id).copied().unwrap_or_default();
        let outline = if self.workspace.tab.selection.contains(id) {
            (2.0, theme::selection_line(self.ui, colors.accent))
        } else {
            (1.0, colors.hovered.lerp_to_gamma(ACTIVE, playing.weight))
        };
        let fill = colors.button.lerp_to_gamma(ACTIVE, playing.weight * 0.22);
        painter.rect(rect, 6.0 * zoom, fill, outline, StrokeKind::Inside);
        let track = Rect::from_min_size(
            rect.left_bottom() + vec2(6.0, -6.0) * zoom,
            vec2((rect.width() - 12.0 * zoom) * playing.progress, 2.5 * zoom),
        );
        painter.rect_filled(track, 1.0, ACTIVE.gamma_multiply(playing.weight));

        let (glyph, detail) = self.describe_state(id);
        let (glyph, color) = self.fault(id).unwrap_or((glyph, colors.weak));
        let icon_at = rect.left_center() + vec2(17.0, 0.0) * zoom;
        painter.text(icon_at, Align2::CENTER_CENTER, glyph, theme::icon_font(font_size(17.0, zoom)), color);
        let name = rig::name(&self.workspace.tab.document, id);
        for (text, size, down, color) in [(name, 13.0, 6.0, colors.text), (detail, 10.5, 24.0, colors.weak)] {
            let mut job = LayoutJob::simple_singleline(text, FontId::proportional(font_size(size, zoom)), color);
            job.wrap = TextWrapping::truncate_at_width(rect.width() - 38.0 * zoom);
            painter.galley(rect.min + vec2(33.0, down) * zoom, painter.layout_job(job), color);
        }
    }

    /// The icon and the words for what a state plays.
    fn describe_state(&self, id: RecordId) -> (&'static str, String) {
        let document = &self.workspace.tab.document;
        if document.component::<Machine>(id).is_some() {
            let states = self.rig.children::<State>(document, Some(id)).len();
            return (icons::GRAPH, format!("Machine of {}", counted(states, "state")));
        }
        let Some(motion) = document.component::<State>(id).and_then(|state| document.record(state.motion)) else {
            return (icons::CIRCLE_DASHED, "Empty".to_owned());
        };
        if let Some(clip) = motion.component::<Clip>() {
            return (if clip.loops { icons::REPEAT } else { icons::FILM_STRIP }, self.workspace.asset_name(&clip.clip));
        }
        match NodeKind::of(motion) {
            Some(kind) if kind.holder().is_some() => (kind.icon(), kind.label().to_owned()),
            _ => (icons::TREE_STRUCTURE, "Blend tree".to_owned()),
        }
    }
}
