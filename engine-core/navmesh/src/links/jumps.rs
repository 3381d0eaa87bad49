//! What an agent can do besides walking, and the distances that follow from it.

use crate::error::{Error, check_range};
use crate::settings::Settings;

/// What a metre of a jump or a drop counts as, so that agents walk where that is not much farther.
pub const JUMP_COST: f32 = 2.0;

/// How an agent leaves the ground, in metres. With all at zero it only walks.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Jumps {
    /// The widest gap that it jumps, between ledges of one height.
    pub distance: f32,
    /// The highest ledge that it jumps onto.
    pub height: f32,
    /// The highest ledge that it drops from.
    pub drop: f32,
}

impl Jumps {
    /// Refuses figures that are negative, too large or not numbers.
    pub fn check(&self) -> Result<(), Error> {
        check_range("agent's jump distance", self.distance, 0.0, 100.0)?;
        check_range("agent's jump height", self.height, 0.0, 100.0)?;
        check_range("agent's drop height", self.drop, 0.0, 1000.0)
    }
}

/// The top of a jump's arc, in metres from the link's higher end.
#[derive(Debug, Clone, Copy)]
pub struct Apex {
    /// As seen from above.
    pub along: f32,
    /// The part of `along` that is in the air.
    pub run: f32,
    pub rise: f32,
}

/// The rules that links are found by, for one agent on one grid.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rules {
    pub jumps: Jumps,
    pub settings: Settings,
}

impl Rules {
    /// How far the mesh's edge may lie from a ledge.
    fn margin(&self) -> f32 {
        self.settings.agent.radius + self.settings.cell_size
    }

    /// The shortest link as seen from above, which just clears a ledge.
    pub fn min_span(&self) -> f32 {
        self.margin() + self.settings.agent.radius
    }

    /// The longest link as seen from above. Even an agent that cannot jump lands a little way from the wall.
    pub fn max_span(&self) -> f32 {
        2.0 * self.margin() + self.jumps.distance.max(self.margin())
    }

    /// Whether the agent can get to ground that is `span` away as seen from above, and `rise` higher.
    pub fn allows(&self, span: f32, rise: f32) -> bool {
        let gap = span - 2.0 * self.margin();
        if rise.abs() <= self.settings.max_step() {
            return self.jumps.distance > 0.0 && gap <= self.jumps.distance;
        }
        if rise < 0.0 {
            return -rise <= self.jumps.drop + SLACK && span <= self.max_span();
        }
        // On a parabola, a ledge as high as its top is met halfway.
        let range = self.jumps.distance * (1.0 + (1.0 - rise / self.jumps.height).max(0.0).sqrt()) / 2.0;
        rise <= self.jumps.height + SLACK && self.jumps.height > 0.0 && gap <= range.max(self.margin())
    }

    /// The top of the lowest arc that crosses `span` to ground that is `fall` lower. `None` if it need not rise.
    pub fn apex(&self, span: f32, fall: f32) -> Option<Apex> {
        let Jumps { distance, height, .. } = self.jumps;
        let gap = span - 2.0 * self.margin();
        if gap <= 0.0 || distance <= 0.0 || height <= 0.0 {
            return None;
        }
        // Times are in units of the ascent of a full jump, in which the agent covers half of its distance.
        let flight = 2.0 * gap / distance;
        let ascent = ((flight * flight - fall / height) / (2.0 * flight)).min(1.0);
        let run = ascent * distance / 2.0;
        (ascent > 0.0).then_some(Apex { along: self.margin() + run, run, rise: height * ascent * ascent })
    }

    /// The most that the ends of a link may differ in height.
    pub fn max_rise(&self) -> f32 {
        (self.jumps.height.max(self.jumps.drop) + SLACK).max(self.settings.max_step())
    }

    /// How far apart the places are that are tried along a ledge.
    pub fn stride(&self) -> f32 {
        self.margin()
    }

    /// How far apart links are kept.
    pub fn spacing(&self) -> f32 {
        5.0 * self.margin()
    }

    /// The longest walk that makes a link of this length needless. It is bounded, so that links depend on few tiles.
    pub fn needless_within(&self, length: f32) -> f32 {
        (JUMP_COST * length + self.spacing()).min(JUMP_COST * self.max_span() + 4.0 * self.spacing())
    }

    /// How many tiles away a change can matter to a tile's links.
    pub fn rings(&self) -> i32 {
        let farthest = self.max_span() + (self.needless_within(f32::MAX) + self.max_span()) / 2.0;
        (farthest / self.settings.tile_size()).floor() as i32 + 1
    }
}

/// Lets a ledge of exactly the agent's figure count, whatever the rounding.
const SLACK: f32 = 0.02;
