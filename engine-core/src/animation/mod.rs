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
//! let (step, joints) = (hero.root_motion().translation, hero.joints());
//! # Ok::<(), engine_core::Diagnostic>(())
//! ```

mod animator;
mod clips;
mod compile;
pub mod components;
mod graph;
mod space;

use std::sync::{Arc, LazyLock};

pub use animator::{Activity, Animator, Event, Outcome, Snapshot, Taken, Trace, Verdict, tick_all};
pub use clips::baked::RootMotion;
pub use graph::Graph;
pub use space::Space;

use self::components::*;
use crate::Reflect;
use crate::assets::AssetKind;
use crate::document::{Document, Format, Record, RecordId};

/// The format of `.anim.ron` files.
pub fn format() -> Arc<Format> {
    static FORMAT: LazyLock<Arc<Format>> = LazyLock::new(|| {
        let machines = [
            Character::schema(),
            Parameter::schema(),
            Layer::schema(),
            State::schema(),
            Machine::schema(),
            Transition::schema(),
        ];
        let trees = [
            Clip::schema(),
            Blendspace::schema(),
            Sample::schema(),
            Blend::schema(),
            Additive::schema(),
            MaskedBlend::schema(),
            Speed::schema(),
        ];
        let all = machines.into_iter().chain(trees).chain([Timeline::schema(), Place::schema()]);
        Arc::new(all.fold(Format::new(AssetKind::Graph, 1), Format::with_component))
    });
    FORMAT.clone()
}

/// A graph with no character yet, and one empty layer.
pub fn blank() -> Document {
    let mut document = Document::new(format());
    document.replace(
        RecordId::random(),
        Some(Record::default().with_name("Character").with_component(&Character::default())),
    );
    let layer = Record::default().with_name("Base").with_place(None, "V").with_component(&Layer::default());
    document.replace(RecordId::random(), Some(layer.with_component(&Machine::default())));
    document
}
