//! Finds the frames on either side of a time, looking at only those near it.

/// A time between two frames.
pub struct Between {
    pub from: usize,
    pub to: usize,
    /// The share of the way from one to the other.
    pub share: f32,
}

/// The times of a clip's frames, sorted into as many slots of equal length as there are frames.
#[derive(Debug)]
pub struct FrameTimes {
    times: Vec<f32>,
    slots_per_second: f64,
    /// How many frames come before each slot, and then how many there are.
    starts: Vec<u32>,
}

impl FrameTimes {
    /// `times` rise from zero. There is at least one.
    pub fn new(times: Vec<f32>) -> Self {
        let slots_per_second = times.len() as f64 / f64::from(times[times.len() - 1]);
        let mut own = Self { times, slots_per_second, starts: Vec::new() };
        let start_of = |slot: usize| own.times.partition_point(|time| own.slot_at((*time).into()) < slot) as u32;
        own.starts = (0..=own.times.len()).map(start_of).collect();
        own
    }

    #[inline]
    fn slot_at(&self, time: f64) -> usize {
        ((time * self.slots_per_second) as u32 as usize).min(self.times.len() - 1)
    }

    /// Before the first frame and after the last, both are that one.
    #[inline]
    pub fn around(&self, time: f64) -> Between {
        let slot = self.slot_at(time);
        let first = self.starts[slot] as usize;
        let in_slot = &self.times[first..self.starts[slot + 1] as usize];
        let next = first + in_slot.partition_point(|frame| f64::from(*frame) <= time);
        let from = next.saturating_sub(1);
        let to = next.min(self.times.len() - 1);
        let start = self.times[from];
        let share = if from == to { 0.0 } else { (time as f32 - start) / (self.times[to] - start) };
        Between { from, to, share }
    }
}
