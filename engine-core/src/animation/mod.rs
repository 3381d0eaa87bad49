//! Animation: state machines and blend trees, and the [`Animator`] that plays them.
//!
//! ```no_run
//! use engine_core::animation::{Animator, Graph};
//! use engine_core::assets::{Load, Sources};
//!
//! let file = "game/characters/hero.anim.ron".as_ref();
//! let mut hero = Animator::new(Graph::load(file, &Sources::for_project(file))?.into());
//! hero.set("forward", 1.5);
//! hero.tick(1.0 / 60.0);
//! let step = hero.root_motion().translation;
//! let joints = hero.joints();
//! # Ok::<(), engine_core::Diagnostic>(())
//! ```

mod animator;
mod appearance;
mod carriers;
mod clips;
mod compile;
pub mod components;
mod flat;
mod graph;
mod modifiers;
#[doc(hidden)]
pub mod reuse;
#[doc(hidden)]
pub mod solvers;
mod space;

use std::sync::{Arc, LazyLock};

#[doc(hidden)]
pub use animator::TransitionPreview;
pub use animator::{ActiveEvent, EventPhase, TriggerFate, TriggerUse};
pub use animator::{Activity, Animator, Event, Guide, Outcome, Snapshot, Taken, Trace, Verdict, tick_all};
pub use appearance::Appearance;
#[doc(hidden)]
pub use carriers::Carriers;
pub use clips::baked::RootMotion;
#[doc(hidden)]
pub use clips::curves::BakedCurve;
pub use graph::Graph;
pub use modifiers::surroundings::{GroundHit, GroundRay};
#[doc(hidden)]
pub use space::Space;

use self::components::*;
use crate::Reflect;
use crate::assets::AssetKind;
use crate::document::{Document, Format, Record, RecordId};

/// The format of `.anim.ron` files.
pub fn format() -> Arc<Format> {
    static FORMAT: LazyLock<Arc<Format>> = LazyLock::new(|| {
        let format = Format::new(AssetKind::Graph, 1)
            .with_component(Character::schema())
            .with_component(Appearance::schema())
            .with_component(Follows::schema())
            .with_component(Parameter::schema())
            .with_component(Layer::schema())
            .with_component(State::schema())
            .with_component(Machine::schema())
            .with_component(Transition::schema())
            .with_component(Clip::schema())
            .with_component(Blendspace::schema())
            .with_component(Sample::schema())
            .with_component(Blend::schema())
            .with_component(Additive::schema())
            .with_component(MaskedBlend::schema())
            .with_component(AimOffset::schema())
            .with_component(Speed::schema())
            .with_component(RandomPicker::schema())
            .with_component(SequencePicker::schema())
            .with_component(PickerClip::schema())
            .with_component(TwoBoneIk::schema())
            .with_component(GroundFeet::schema())
            .with_component(LookAt::schema())
            .with_component(Springs::schema())
            .with_component(Timeline::schema())
            .with_component(Place::schema());
        Arc::new(format)
    });
    FORMAT.clone()
}

/// A graph with no character yet, and one empty layer.
#[doc(hidden)]
pub fn blank() -> Document {
    let character = Record::default().with_name("Character").with_component(&Character::default());
    let layer = Record::default()
        .with_name("Base")
        .with_place(None, "V")
        .with_component(&Layer::default())
        .with_component(&Machine::default());
    let mut document = Document::new(format());
    document.replace(RecordId::random(), Some(character));
    document.replace(RecordId::random(), Some(layer));
    document
}
