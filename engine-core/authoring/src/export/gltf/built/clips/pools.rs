//! The keys of all a model's clips in a few buffer views, with one accessor for each distinct list.

use std::collections::BTreeMap;

use engine_core::model::packed::FixedPoint;
use engine_core::text::long_hash;
use rustc_hash::FxHashMap;
use serde_json::json;

use crate::export::gltf::meshopt::{self, Contents};
use crate::export::gltf::writer::{FLOAT, Writer, type_of};
use crate::export::numbers::numbers;

/// What the lists of one view have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Kind {
    is_times: bool,
    /// How many numbers make one element.
    width: usize,
    /// It goes through meshopt's exponential filter.
    is_filtered: bool,
}

/// The contents of one view.
#[derive(Default)]
struct Pool {
    floats: Vec<f32>,
    /// The same in the filter's form, if it is filtered.
    filtered: Vec<u32>,
}

/// One list of floats in a pool.
struct List {
    kind: Kind,
    start: usize,
    length: usize,
}

pub struct Pools {
    is_compressed: bool,
    /// The index that the first list's accessor will have.
    first_accessor: usize,
    pools: BTreeMap<Kind, Pool>,
    lists: Vec<List>,
    /// The place in `lists`, by the hash of the floats.
    known: FxHashMap<(Kind, u128), usize>,
}

impl Pools {
    /// No other accessor may be added to `out` before [`Self::write`].
    pub fn new(out: &Writer, is_compressed: bool) -> Self {
        let first_accessor = out.count("accessors");
        Self { is_compressed, first_accessor, pools: BTreeMap::new(), lists: Vec::new(), known: FxHashMap::default() }
    }

    /// Returns their accessor. They must rise.
    pub fn times(&mut self, times: &[f32]) -> usize {
        self.add(Kind { is_times: true, width: 1, is_filtered: false }, times, Vec::new())
    }

    /// Returns their accessor.
    pub fn values(&mut self, values: &[f32], width: usize) -> usize {
        let fixed_point = if self.is_compressed { FixedPoint::of(values) } else { None };
        let kind = Kind { is_times: false, width, is_filtered: fixed_point.is_some() };
        let filtered = fixed_point.map(|fixed| meshopt::exponential(fixed.exponent, &fixed.multiples));
        self.add(kind, values, filtered.unwrap_or_default())
    }

    fn add(&mut self, kind: Kind, floats: &[f32], filtered: Vec<u32>) -> usize {
        let key = (kind, long_hash(bytemuck::cast_slice(floats)));
        let index = *self.known.entry(key).or_insert(self.lists.len());
        if index == self.lists.len() {
            let pool = self.pools.entry(kind).or_default();
            self.lists.push(List { kind, start: pool.floats.len(), length: floats.len() });
            pool.floats.extend(floats);
            pool.filtered.extend(filtered);
        }
        self.first_accessor + index
    }

    pub fn write(self, out: &mut Writer) {
        let mut views = BTreeMap::new();
        for (kind, Pool { floats, filtered }) in &self.pools {
            let contents = if kind.is_filtered { Contents::Exponential(filtered) } else { Contents::Floats(floats) };
            views.insert(*kind, out.view_of_floats(floats, kind.width, contents));
        }
        for &List { kind, start, length } in &self.lists {
            let mut accessor = json!({
                "bufferView": views[&kind],
                "byteOffset": start * size_of::<f32>(),
                "componentType": FLOAT,
                "type": type_of(kind.width),
                "count": length / kind.width,
            });
            if kind.is_times {
                let times = &self.pools[&kind].floats[start..][..length];
                accessor["min"] = numbers([times[0]]);
                accessor["max"] = numbers([times[length - 1]]);
            }
            out.add("accessors", accessor);
        }
    }
}
