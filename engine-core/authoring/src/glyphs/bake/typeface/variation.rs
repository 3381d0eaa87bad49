//! Where a variable typeface is baked on its axes.

use engine_core::font::{Axis, Bake};
use skrifa::{FontRef, MetadataProvider};

use super::container::name_in;

/// A place on the axes that the typeface's maker has named.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    pub name: String,
    pub axes: Vec<Axis>,
}

pub fn instances(font: &FontRef) -> Vec<Instance> {
    let mut all = Vec::new();
    for instance in font.named_instances().iter() {
        let places = font.axes().iter().zip(instance.user_coords());
        let axes = places.map(|(axis, value)| Axis { tag: axis.tag().to_string(), value }).collect();
        all.push(Instance { name: name_in(font, instance.subfamily_name_id()), axes });
    }
    all
}

/// The places of the named instance, and then those that are set one by one.
pub fn asked_for(font: &FontRef, settings: &Bake) -> Result<Vec<Axis>, String> {
    let name = settings.instance.trim();
    if name.is_empty() {
        return Ok(settings.axes.clone());
    }
    let instances = instances(font);
    if let Some(instance) = instances.iter().find(|instance| instance.name.eq_ignore_ascii_case(name)) {
        return Ok([&instance.axes[..], &settings.axes[..]].concat());
    }
    let names: Vec<_> = instances.iter().map(|instance| instance.name.as_str()).collect();
    let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    Err(format!("it has no instance named \"{name}\"; it has {known}"))
}

/// The last place given for each axis that `font` has, within the axis's range. Defaults are left out.
pub fn on_own_axes(font: &FontRef, places: &[Axis]) -> Vec<Axis> {
    let mut own = Vec::new();
    for axis in font.axes().iter() {
        let tag = axis.tag().to_string();
        let Some(place) = places.iter().rfind(|place| place.tag.trim() == tag.trim()) else { continue };
        let value = place.value.max(axis.min_value()).min(axis.max_value());
        if value != axis.default_value() {
            own.push(Axis { tag, value });
        }
    }
    own
}
