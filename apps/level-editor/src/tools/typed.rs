//! Numbers that are typed during a drag: `2`, `x2`, `2x`, or `x4z2` for two axes.

use glam::Vec3;
use shell::widgets::evaluate;

/// Of one number or sum.
const MAX_LETTERS: usize = 24;
pub const AXIS_NAMES: [&str; 3] = ["X", "Y", "Z"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keystroke {
    /// Part of a number or a sum. Others are ignored.
    Letter(char),
    /// 0, 1 or 2 for X, Y or Z.
    Axis(usize),
    Backspace,
}

/// What has been typed so far, as numbers. Text that is no number yet counts as none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Typed {
    /// The axis named last.
    pub axis: Option<usize>,
    /// The number that was typed with no axis.
    pub amount: Option<f32>,
    pub by_axis: [Option<f32>; 3],
}

impl Typed {
    /// The number typed last, whatever its axis.
    pub fn number(&self) -> Option<f32> {
        self.axis.map_or(self.amount, |axis| self.by_axis[axis])
    }

    pub fn has_number(&self) -> bool {
        self.amount.is_some() || self.by_axis.iter().any(Option::is_some)
    }

    /// The numbers as an offset. One with no axis goes along `direction`.
    pub fn offset(&self, direction: Vec3) -> Option<Vec3> {
        let named = Vec3::from_array(self.by_axis.map(Option::unwrap_or_default));
        self.has_number().then(|| named + direction * self.amount.unwrap_or(0.0))
    }

    /// The offset of a free drag that has come `dragged` far. A number sets its length, and an axis alone keeps it to that.
    pub fn applied_to(&self, dragged: Vec3) -> Vec3 {
        let kept = self.axis.map_or(dragged, |axis| dragged * Vec3::AXES[axis]);
        self.offset(dragged.normalize_or(Vec3::X)).unwrap_or(kept)
    }
}

#[derive(Clone, Default)]
struct Entry {
    axis: Option<usize>,
    text: String,
    /// Its text was typed after its axis, so another axis starts another entry.
    is_closed: bool,
}

#[derive(Default)]
pub struct Typing {
    /// At most one for each axis. Keys go to the last.
    entries: Vec<Entry>,
}

impl Typing {
    pub fn take(&mut self, key: Keystroke) {
        let mut last = self.entries.pop().unwrap_or_default();
        match key {
            Keystroke::Letter(letter) => last.push(letter),
            Keystroke::Backspace if last.text.is_empty() => last.axis = None,
            Keystroke::Backspace => _ = last.text.pop(),
            Keystroke::Axis(axis) if last.axis == Some(axis) && self.entries.is_empty() => {
                last = Entry { text: last.text, ..Entry::default() };
            }
            Keystroke::Axis(axis) if last.is_closed && !last.text.is_empty() => {
                self.entries.push(last);
                last = Entry { axis: Some(axis), ..Entry::default() };
            }
            Keystroke::Axis(axis) => last.axis = Some(axis),
        }
        self.entries.retain(|entry| entry.axis != last.axis);
        if last.axis.is_some() || !last.text.is_empty() {
            self.entries.push(last);
        }
    }

    pub fn typed(&self) -> Typed {
        let mut typed = Typed::default();
        for entry in &self.entries {
            typed.axis = entry.axis;
            match entry.axis {
                Some(axis) => typed.by_axis[axis] = entry.number(),
                None => typed.amount = entry.number(),
            }
        }
        typed
    }

    /// `None` if nothing has been typed.
    pub fn text(&self) -> Option<String> {
        let shown = |entry: &Entry| match entry.axis {
            Some(axis) => format!("{} {}", AXIS_NAMES[axis], entry.text),
            None => entry.text.clone(),
        };
        (!self.entries.is_empty()).then(|| self.entries.iter().map(shown).collect::<Vec<_>>().join("   "))
    }
}

impl Entry {
    fn push(&mut self, letter: char) {
        // The number pad of many layouts has a comma for its decimal point.
        let letter = if letter == ',' { '.' } else { letter };
        if (letter.is_ascii_digit() || ".+-*/()".contains(letter)) && self.text.len() < MAX_LETTERS {
            self.text.push(letter);
            self.is_closed = self.axis.is_some();
        }
    }

    /// A sum that is half typed keeps the value that it had.
    fn number(&self) -> Option<f32> {
        let number = evaluate(self.text.trim_end_matches(['+', '-', '*', '/', '(']))? as f32;
        number.is_finite().then_some(number)
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec3, vec3};

    use super::{Keystroke, Typing};

    fn offset(keys: &str) -> Option<Vec3> {
        let mut typing = Typing::default();
        for letter in keys.chars() {
            typing.take(match "xyz".find(letter) {
                Some(axis) => Keystroke::Axis(axis),
                None if letter == '<' => Keystroke::Backspace,
                None => Keystroke::Letter(letter),
            });
        }
        typing.typed().offset(Vec3::Y)
    }

    #[test]
    fn an_axis_comes_before_or_after_its_number() {
        for keys in ["x2", "2x", "2zx", "zx2", "x1+1", "x2*", "x3<2", "x2z5<<", "x2,0", "x9z1<<<2"] {
            assert_eq!(offset(keys), Some(Vec3::X * 2.0), "{keys}");
        }
        assert_eq!(offset("x4z-2.5"), Some(vec3(4.0, 0.0, -2.5)));
        assert_eq!(offset("x4z2x1"), Some(vec3(1.0, 0.0, 2.0)));
        assert_eq!([offset("3"), offset("3xx")], [Some(Vec3::Y * 3.0); 2]);
        assert_eq!(["x", "-", "1/0", "a", "2<"].map(offset), [None; 5]);
    }
}
