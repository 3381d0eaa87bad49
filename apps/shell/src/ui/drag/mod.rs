//! Dragging assets, within a window and between windows.
//!
//! Between windows it is the desktop's own dragging of files, so a file manager can be at either end.

#[cfg(all(unix, not(target_vendor = "apple")))]
pub mod x11;

#[cfg(not(all(unix, not(target_vendor = "apple"))))]
pub mod x11 {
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

use engine_core::assets::AssetRef;

/// The payload of a drag from an asset panel.
pub struct DraggedAssets {
    pub assets: Vec<AssetRef>,
    /// Everything dragged, asset or not, from the project's root.
    pub(crate) paths: Vec<String>,
}

impl DraggedAssets {
    /// Starts a drag of parts of models, or shows its tag, as `response` asks.
    pub fn offer_parts(ui: &egui::Ui, response: &egui::Response, parts: Vec<AssetRef>, icon: &str, tag: &str) {
        if response.dragged() {
            crate::widgets::drag_tag(ui, icon, tag);
        }
        if response.drag_started() {
            ui.memory_mut(egui::Memory::stop_text_input);
            egui::DragAndDrop::set_payload(ui.ctx(), Self { assets: parts, paths: Vec::new() });
        }
    }

    /// Everything dragged, from the project's root.
    pub fn paths(&self) -> &[String] {
        &self.paths
    }
}
