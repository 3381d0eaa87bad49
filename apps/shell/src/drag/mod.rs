//! Dragging assets, within a window and between windows.
//!
//! Between windows it is the desktop's own dragging of files, so a file manager can be at either end.

#[cfg(all(unix, not(target_vendor = "apple")))]
mod x11;

#[cfg(not(all(unix, not(target_vendor = "apple"))))]
mod x11 {
    pub struct Pointer;

    impl Pointer {
        pub fn connect() -> Option<Self> {
            None
        }

        pub fn position(&self) -> Option<egui::Pos2> {
            None
        }
    }

    pub fn offer(_: Vec<std::path::PathBuf>, _: impl Fn() -> bool) {}
}

use std::path::PathBuf;

use egui::{DragAndDrop, Event, PointerButton, RawInput};
use engine_core::assets::AssetRef;

use crate::Workspace;

/// The payload of a drag from an asset panel.
pub struct DraggedAssets {
    pub assets: Vec<AssetRef>,
    /// Everything dragged, asset or not, from the project's root.
    pub(crate) paths: Vec<String>,
}

impl DraggedAssets {
    /// Starts a drag of a part of a model, or shows its tag, as `response` asks.
    pub fn offer_part(ui: &egui::Ui, response: &egui::Response, part: engine_core::assets::AssetRef, icon: &str) {
        if response.dragged() {
            crate::widgets::drag_tag(ui, icon, part.split_part().map_or("", |(_, name)| name));
        }
        if response.drag_started() {
            ui.memory_mut(egui::Memory::stop_text_input);
            egui::DragAndDrop::set_payload(ui.ctx(), Self { assets: vec![part], paths: Vec::new() });
        }
    }

    /// Everything dragged, from the project's root.
    pub fn paths(&self) -> &[String] {
        &self.paths
    }
}

impl Workspace {
    pub(crate) fn start_drag(&self, paths: Vec<String>) {
        let files: Vec<_> = paths.iter().map(|path| self.catalog().root().join(path)).collect();
        DragAndDrop::set_payload(&self.ctx, DraggedAssets { assets: self.assets_among(&files), paths });
        if self.has_system_dialogs {
            let ctx = self.ctx.clone();
            x11::offer(files, move || {
                !DragAndDrop::has_any_payload(&ctx)
                    && ctx.input(|input| input.pointer.primary_down() && !input.pointer.any_released())
            });
        }
    }
}

/// Makes this project's assets, dragged in from another window, look like a drag that began in this one.
#[derive(Default)]
pub struct IncomingDrag {
    pointer: Option<x11::Pointer>,
    is_offered: bool,
    dropped: Vec<PathBuf>,
}

impl IncomingDrag {
    pub fn translate(&mut self, input: &mut RawInput, workspace: &Workspace) {
        let ctx = &workspace.ctx;
        let dropped = input.dropped_files.iter().map(|file| file.path().to_owned());
        let mut files: Vec<_> = std::mem::take(&mut self.dropped).into_iter().chain(dropped).collect();
        let is_dropped = !files.is_empty();
        files.extend(input.hovered_files.iter().filter_map(|file| file.path.clone()));
        let mut seen = rustc_hash::FxHashSet::default();
        files.retain(|file| seen.insert(file.clone()));
        let assets = workspace.assets_among(&files);
        let is_ours =
            !assets.is_empty() && workspace.is_open && !matches!(&files[..], [only] if workspace.would_open(only));
        let Some(pos) = is_ours.then(|| self.pointer_in(input, ctx.pixels_per_point())).flatten() else {
            if std::mem::take(&mut self.is_offered) {
                DragAndDrop::clear_payload(ctx);
                input.events.push(Event::PointerGone);
            }
            return;
        };
        input.dropped_files.clear();
        input.events.push(Event::PointerMoved(pos));
        ctx.request_repaint_after(std::time::Duration::from_millis(20));
        if !self.is_offered {
            // Targets get one frame to see the drag before they see it dropped.
            let paths = files.iter().filter_map(|file| workspace.catalog().relative(file)).collect();
            DragAndDrop::set_payload(ctx, DraggedAssets { assets, paths });
            self.is_offered = true;
            self.dropped = if is_dropped { files } else { Vec::new() };
        } else if is_dropped {
            let (button, modifiers) = (PointerButton::Primary, egui::Modifiers::NONE);
            input.events.push(Event::PointerButton { pos, button, pressed: false, modifiers });
            self.is_offered = false;
        }
    }

    /// The window gets no pointer events during another's drag, so the desktop is asked.
    fn pointer_in(&mut self, input: &RawInput, pixels_per_point: f32) -> Option<egui::Pos2> {
        let window = input.viewport().inner_rect?;
        self.pointer = self.pointer.take().or_else(x11::Pointer::connect);
        Some(self.pointer.as_ref()?.position()? / pixels_per_point - window.min.to_vec2())
    }
}
