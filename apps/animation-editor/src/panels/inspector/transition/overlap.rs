//! How a transition's two states lie in time, and what dragging a part of that makes of it.

use engine_core::animation::TransitionPreview;
use engine_core::animation::components::Transition;

/// One pass of a state.
#[derive(Clone, Copy)]
pub struct Pass {
    pub seconds: f32,
    pub loops: bool,
}

/// All times are in seconds, on an axis that starts with the old state.
#[derive(Clone, Copy)]
pub struct Overlap {
    pub old: Pass,
    pub new: Pass,
    /// When the fade begins.
    pub start: f32,
    pub fade: f32,
    /// How much of the new state has played by then.
    pub offset: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// The fade as a whole.
    Fade,
    /// Its beginning. Its end stays.
    Start,
    End,
    NewState,
}

impl Overlap {
    pub fn of(preview: &TransitionPreview, transition: &Transition) -> Self {
        // A file can hold anything, and a state that barely moves takes all but for ever.
        let sane = |seconds: f32, least: f32| if seconds.is_nan() { least } else { seconds.clamp(least, 1e5) };
        Self {
            old: Pass { seconds: sane(preview.from_seconds, 1e-3), loops: preview.from_loops },
            new: Pass { seconds: sane(preview.to_seconds, 1e-3), loops: preview.to_loops },
            start: sane(preview.start, 0.0),
            fade: sane(transition.fade, 0.0),
            offset: sane(preview.offset_seconds(), 0.0),
        }
    }

    pub fn end(&self) -> f32 {
        self.start + self.fade
    }

    /// How long an axis shows all of the old state, the fade, and a good part of what follows.
    pub fn span(&self) -> f32 {
        let longest_after = self.old.seconds.max(0.5);
        let after = (self.new.seconds - self.offset - self.fade).clamp(longest_after * 0.25, longest_after);
        (self.end() + after).max(self.old.seconds) * 1.03
    }

    /// With `part` moved by `seconds`. `snap` rounds the time that is being dragged.
    pub fn dragged(self, part: Part, seconds: f32, snap: impl Fn(f32) -> f32) -> Self {
        // The end of a pass need not be a whole frame, and is the commonest exit time.
        let nearest_pass = ((self.start + seconds) / self.old.seconds).round() * self.old.seconds;
        let is_at_pass = snap(nearest_pass) == snap(self.start + seconds);
        let start = if is_at_pass { nearest_pass } else { snap(self.start + seconds) }.max(0.0);
        match part {
            Part::Fade => Self { start, ..self },
            Part::Start => Self { start: start.min(self.end()), fade: (self.end() - start).max(0.0), ..self },
            Part::End => Self { fade: snap(self.fade + seconds).max(0.0), ..self },
            Part::NewState if self.new.loops => {
                Self { offset: snap((self.offset - seconds).rem_euclid(self.new.seconds)), ..self }
            }
            Part::NewState => Self { offset: snap(self.offset - seconds).max(0.0), ..self },
        }
    }

    /// Stores what dragging `part` changes. A transition without an exit time is not given one.
    pub fn store(&self, part: Part, transition: &mut Transition) {
        let short = |number: f32| (number * 1e4).round() / 1e4;
        if matches!(part, Part::Fade | Part::Start) && transition.exit_time.is_some() {
            transition.exit_time = Some(short(self.start / self.old.seconds));
        }
        if matches!(part, Part::Start | Part::End) {
            transition.fade = short(self.fade);
        }
        if part == Part::NewState {
            transition.offset = short(self.offset / self.new.seconds).min(1.0);
        }
    }
}
