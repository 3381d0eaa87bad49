//! How many particles a level may ask for.

/// The most that one emitter holds.
pub const MAX_PER_EMITTER: u32 = 1_000_000;
/// The most that a level's emitters hold together.
pub const MAX_IN_LEVEL: u64 = 2_000_000;

/// The most that each of these emitters may hold, so that together they keep to [`MAX_IN_LEVEL`].
///
/// Small emitters are left whole. The limit moves by halves, so that it seldom changes as emitters come and go.
pub fn limit_for_each(max_counts: impl Iterator<Item = u32> + Clone) -> u32 {
    let total = |limit: u32| max_counts.clone().map(|count| u64::from(count.min(limit))).sum::<u64>();
    let mut limit = MAX_PER_EMITTER;
    while limit > 1 && total(limit) > MAX_IN_LEVEL {
        limit /= 2;
    }
    limit
}
