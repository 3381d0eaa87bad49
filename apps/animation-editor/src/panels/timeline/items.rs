//! The things on a timeline, by their places in its lists.

use engine_core::animation::components::{CurveKey, Timeline};

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Item {
    Event(usize),
    Marker(usize),
    Curve(usize),
    Key { curve: usize, key: usize },
}

impl Item {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Event(_) => "event",
            Self::Marker(_) => "marker",
            Self::Curve(_) => "curve",
            Self::Key { .. } => "key",
        }
    }

    /// What has the name: a key goes by its curve's.
    pub fn named(self) -> Self {
        match self {
            Self::Key { curve, .. } => Self::Curve(curve),
            other => other,
        }
    }

    /// `None` if the timeline has no such item.
    pub fn name_in(self, timeline: &Timeline) -> Option<&str> {
        match self {
            Self::Event(index) => Some(&timeline.events.get(index)?.name),
            Self::Marker(index) => Some(&timeline.markers.get(index)?.name),
            Self::Curve(index) => Some(&timeline.curves.get(index)?.name),
            Self::Key { curve, key } => {
                timeline.curves.get(curve).filter(|curve| key < curve.keys.len()).map(|curve| curve.name.as_str())
            }
        }
    }

    pub fn name_mut(self, timeline: &mut Timeline) -> Option<&mut String> {
        match self {
            Self::Event(index) => Some(&mut timeline.events.get_mut(index)?.name),
            Self::Marker(index) => Some(&mut timeline.markers.get_mut(index)?.name),
            Self::Curve(curve) | Self::Key { curve, .. } => Some(&mut timeline.curves.get_mut(curve)?.name),
        }
    }

    pub fn time_mut(self, timeline: &mut Timeline) -> Option<&mut f32> {
        match self {
            Self::Event(index) => Some(&mut timeline.events.get_mut(index)?.time),
            Self::Marker(index) => Some(&mut timeline.markers.get_mut(index)?.time),
            Self::Curve(_) | Self::Key { .. } => Some(&mut self.key_mut(timeline)?.time),
        }
    }

    pub fn key_mut(self, timeline: &mut Timeline) -> Option<&mut CurveKey> {
        let Self::Key { curve, key } = self else { return None };
        timeline.curves.get_mut(curve)?.keys.get_mut(key)
    }

    pub fn remove_from(self, timeline: &mut Timeline) {
        if self.name_in(timeline).is_none() {
            return;
        }
        match self {
            Self::Event(index) => _ = timeline.events.remove(index),
            Self::Marker(index) => _ = timeline.markers.remove(index),
            Self::Curve(index) => _ = timeline.curves.remove(index),
            Self::Key { curve, key } => _ = timeline.curves[curve].keys.remove(key),
        }
    }
}
