//! The dropdown of a model's material variants.

use egui::{Ui, WidgetType};
use engine_core::model::{MaterialVariant, Model};

use super::{Item, dropdown, field_button, name_widget};
use crate::{icons, theme};

const NO_VARIANT: &str = "Default materials";

/// Returns the variant that was chosen. `current` is `None` where several things are selected that differ.
pub fn variant_dropdown(ui: &mut Ui, model: &Model, current: Option<&MaterialVariant>) -> Option<MaterialVariant> {
    let names: Vec<_> = [""].into_iter().chain(model.variants.iter().map(String::as_str)).collect();
    let items: Vec<_> = names.iter().map(|name| Item::new(if name.is_empty() { NO_VARIANT } else { name })).collect();
    let index = current.and_then(|current| names.iter().position(|name| *name == current.0));
    let button = match (current, index) {
        (_, Some(index)) => field_button(ui, icons::SWATCHES, items[index].label, None),
        (Some(lacking), None) => {
            let warning = theme::palette(ui).warning;
            field_button(ui, icons::WARNING, &format!("{} (not in the model)", lacking.0), Some(warning))
        }
        (None, None) => field_button(ui, icons::SWATCHES, "Mixed", None),
    };
    name_widget(&button, WidgetType::ComboBox, "Material variant");
    dropdown(&button, &items, index).map(|chosen| MaterialVariant(names[chosen].to_owned()))
}
