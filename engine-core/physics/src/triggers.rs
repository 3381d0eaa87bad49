//! What is inside which trigger. Only bodies that have changed are tested again.

use std::collections::{BTreeMap, BTreeSet};

use smallvec::SmallVec;

use crate::bodies::Bodies;
use crate::body::{Body, BodyId, Motion};

/// A character, or a moved or dynamic body, has entered or left a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TriggerEvent {
    pub trigger: BodyId,
    pub other: BodyId,
    pub entered: bool,
}

#[derive(Default)]
pub(crate) struct Triggers {
    /// For each body, the pairs of a trigger and its visitor that it is one of.
    pairs: BTreeMap<BodyId, BTreeSet<Pair>>,
    /// One may be listed several times.
    changed: Vec<BodyId>,
    pub events: Vec<TriggerEvent>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    trigger: BodyId,
    other: BodyId,
}

/// In order.
type Pairs = SmallVec<[Pair; 8]>;

fn is_visitor(body: &Body) -> bool {
    !body.trigger && body.motion != Motion::Static
}

impl Triggers {
    /// Notes that a body has come, gone or moved.
    pub fn touch(&mut self, id: BodyId) {
        self.changed.push(id);
    }

    pub fn inside(&self, trigger: BodyId) -> Vec<BodyId> {
        let pairs = self.pairs.get(&trigger).into_iter().flatten();
        pairs.filter(|pair| pair.trigger == trigger).map(|pair| pair.other).collect()
    }

    pub fn update(&mut self, bodies: &Bodies) {
        let mut changed = std::mem::take(&mut self.changed);
        changed.sort_unstable();
        changed.dedup();
        for id in changed.drain(..) {
            let before: Pairs = self.pairs.get(&id).into_iter().flatten().copied().collect();
            let now = pairs_of(id, bodies).unwrap_or_default();
            for &pair in before.iter().filter(|pair| now.binary_search(pair).is_err()) {
                self.record(pair, false);
            }
            for &pair in now.iter().filter(|pair| before.binary_search(pair).is_err()) {
                self.record(pair, true);
            }
        }
        self.changed = changed;
    }

    fn record(&mut self, pair: Pair, entered: bool) {
        for id in [pair.trigger, pair.other] {
            let pairs = self.pairs.entry(id).or_default();
            if entered {
                pairs.insert(pair);
            } else {
                pairs.remove(&pair);
            }
            if pairs.is_empty() {
                self.pairs.remove(&id);
            }
        }
        self.events.push(TriggerEvent { trigger: pair.trigger, other: pair.other, entered });
    }
}

fn pairs_of(id: BodyId, bodies: &Bodies) -> Option<Pairs> {
    let body = bodies.get(id).filter(|body| body.trigger || is_visitor(body))?;
    let mut pairs = Pairs::new();
    for (near_id, near) in bodies.near(bodies.bounds(id)?) {
        let (pair, trigger, other) = if body.trigger {
            (Pair { trigger: id, other: near_id }, body, near)
        } else {
            (Pair { trigger: near_id, other: id }, near, body)
        };
        if trigger.trigger && is_visitor(other) && trigger.layers.meets(other.layers) && other.overlaps(trigger, 0.0) {
            pairs.push(pair);
        }
    }
    pairs.sort_unstable();
    Some(pairs)
}
