//! The figure that the preview shows, and which of its slots take the material.

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_core::assets::AssetRef;
use engine_core::material::Surface;
use engine_core::model::{Figure, MaterialVariant, Model, Shape};

use crate::stage::Body;

pub struct Wearer {
    body: Body,
    pub model: Option<Arc<Model>>,
    /// By the names of the model's materials. `None` means all.
    pub slots: Option<BTreeSet<String>>,
    pub figure: Arc<Figure>,
}

/// The model as it is, or else in the first of its variants that shows one of `slots`.
fn figure_showing(model: &Model, reference: &AssetRef, slots: Option<&BTreeSet<String>>) -> Option<Arc<Figure>> {
    let usual = model.figure(reference)?.clone();
    let shows =
        |figure: &Arc<Figure>| slots.is_none_or(|names| figure.slots.iter().any(|own| names.contains(&own.name)));
    let variants = model.variants.iter().map(|name| MaterialVariant(name.clone()));
    let others = variants.filter_map(|variant| model.variant_figure(reference, &variant));
    Some(std::iter::once(usual.clone()).chain(others).find(shows).unwrap_or(usual))
}

impl Wearer {
    /// `model` is that of `body`, once it has loaded. Until then a ball is shown.
    pub fn new(body: Body, model: Option<Arc<Model>>, slots: Option<BTreeSet<String>>) -> Self {
        let figure = match &body {
            Body::Model(reference) => model.as_ref().and_then(|it| figure_showing(it, reference, slots.as_ref())),
            Body::Shape(shape) => {
                Shape::ALL.get(*shape).filter(|it| **it != Shape::Sphere).map(|it| it.figure().clone())
            }
        };
        Self { body, model, slots, figure: figure.unwrap_or_else(|| viewport::ball().clone()) }
    }

    pub fn is_for(&self, body: &Body, model: Option<&Arc<Model>>, slots: Option<&BTreeSet<String>>) -> bool {
        self.body == *body
            && self.model.as_ref().map(Arc::as_ptr) == model.map(Arc::as_ptr)
            && self.slots.as_ref() == slots
    }

    fn takes(&self, own: &Surface) -> bool {
        self.slots.as_ref().is_none_or(|names| names.contains(&own.name))
    }

    /// The parts that take the material, without the rest.
    pub fn dressed_parts(&self) -> Figure {
        let parts = self.figure.parts.iter().filter(|part| self.takes(&self.figure.slots[part.slot]));
        Figure { parts: parts.cloned().collect(), slots: self.figure.slots.clone(), ..Figure::default() }
    }

    /// What each slot is drawn with: `material`, or else what `other` gives for the slot's own.
    pub fn surfaces(
        &self,
        material: &Arc<Surface>,
        mut other: impl FnMut(&Surface) -> Option<Arc<Surface>>,
    ) -> Vec<Arc<Surface>> {
        let worn = |own: &Arc<Surface>| {
            if self.takes(own) { material.clone() } else { other(own).unwrap_or_else(|| own.clone()) }
        };
        self.figure.slots.iter().map(worn).collect()
    }
}
