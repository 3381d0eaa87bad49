mod clips;
mod conditions;
mod inspector;
mod meshes;
mod parameters;
mod rewind;
mod timeline;
mod view;

pub use clips::ClipsPanel;
pub use inspector::show_inspector;
pub use parameters::show_parameters;
pub use rewind::show_rewind;
pub use timeline::TimelinePanel;
pub use view::ViewPanel;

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
