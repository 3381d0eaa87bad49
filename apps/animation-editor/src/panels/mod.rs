mod axis;
pub mod clips;
mod inspector;
mod parameters;
mod rewind;
mod timeline;

pub use clips::ClipsPanel;
pub use inspector::InspectorPanel;
pub use parameters::show_parameters;
pub use rewind::show_rewind;
pub use timeline::TimelinePanel;

fn number(
    ui: &mut egui::Ui,
    name: &str,
    value: f32,
    hints: &engine_core::reflect::Hints,
    is_whole: bool,
    width: f32,
) -> Option<shell::widgets::NumberEdit> {
    shell::widgets::Number { name, value: value.into(), hints, is_whole, is_mixed: false, tint: None }.show(ui, width)
}
