//! Following a drag: where the pointer has come, how that is snapped, and how far the brushes can go along.

use engine_core::solids::Error;
use glam::{DVec3, Vec3};
use shell::widgets::number_text;

use crate::ops::brushes::{Reshaped, bounds_of, write_all};
use crate::ops::{exact, rounded_to};
use crate::overlay::{Overlay, Shape};
use crate::tools::support::sketch::size_text;
use crate::tools::support::work_plane::{flat_axis, slide};
use crate::tools::tool::{Context, Input, Pointer};
use crate::tools::typed::AXIS_NAMES;

/// A drag that is not snapped goes in steps of this, in metres.
const FINE_STEP: f64 = 0.01;
/// How often the way to an invalid shape is halved in the search for the last valid one.
const SEARCH_STEPS: usize = 10;

pub fn metres_text(metres: f64) -> String {
    format!("{} m", number_text(rounded_to(metres, 1e-5)))
}

/// "X 2 m   Z -1 m".
pub fn offset_text(offset: DVec3) -> String {
    let moved = AXIS_NAMES.into_iter().zip(offset.to_array()).filter(|(_, metres)| *metres != 0.0);
    let parts: Vec<_> = moved.map(|(axis, metres)| format!("{axis} {}", metres_text(metres))).collect();
    if parts.is_empty() { metres_text(0.0) } else { parts.join("   ") }
}

/// Whichever is nearer to `dragged`: whole steps of the grid, or the way that puts `from` on it.
pub fn snapped_move(from: f64, dragged: f64, grid: Option<f64>) -> f64 {
    let Some(grid) = grid else { return rounded_to(dragged, FINE_STEP) };
    let in_steps = rounded_to(dragged, grid);
    let onto_grid = rounded_to(from + dragged, grid) - from;
    if (onto_grid - dragged).abs() < (in_steps - dragged).abs() - 1e-6 { onto_grid } else { in_steps }
}

pub fn snapped_offset(from: DVec3, dragged: DVec3, grid: Option<f64>) -> DVec3 {
    DVec3::from_array(std::array::from_fn(|axis| snapped_move(from[axis], dragged[axis], grid)))
}

/// How far a drag has come. It stops at the last valid shape.
#[derive(Default)]
pub struct Progress {
    pub reached: DVec3,
    wanted: DVec3,
    /// Why it has not come as far as wanted.
    refusal: Option<Error>,
    /// Of the box around what it has changed.
    size: Option<DVec3>,
}

impl Progress {
    /// Goes as far towards `wanted` as `attempt` allows, by way of `snapped` points. `None` if it stays where it is.
    pub fn advance<'a>(
        &mut self,
        wanted: DVec3,
        snapped: impl Fn(DVec3) -> DVec3,
        attempt: impl Fn(DVec3) -> Result<Reshaped<'a>, Error>,
    ) -> Option<Reshaped<'a>> {
        if std::mem::replace(&mut self.wanted, wanted) == wanted {
            return None;
        }
        let attempt = |amount| if amount == DVec3::ZERO { Ok(Vec::new()) } else { attempt(amount) };
        let result = attempt(wanted);
        self.refusal = result.as_ref().err().copied();
        let (reached, reshaped) = match result {
            Ok(reshaped) => (wanted, reshaped),
            Err(_) => self.furthest_valid(snapped, attempt)?,
        };
        self.reached = reached;
        self.size = (!reshaped.is_empty()).then(|| bounds_of(reshaped.iter().map(|(_, solid)| solid)).size());
        Some(reshaped)
    }

    fn furthest_valid<T>(
        &self,
        snapped: impl Fn(DVec3) -> DVec3,
        attempt: impl Fn(DVec3) -> Result<T, Error>,
    ) -> Option<(DVec3, T)> {
        let mut valid = self.reached;
        let mut invalid = self.wanted;
        let mut furthest: Option<(DVec3, T)> = None;
        let mut refused = self.wanted;
        for _ in 0..SEARCH_STEPS {
            let middle = valid.midpoint(invalid);
            let amount = snapped(middle);
            if amount == furthest.as_ref().map_or(self.reached, |(amount, _)| *amount) {
                valid = middle;
            } else if amount != refused
                && let Ok(result) = attempt(amount)
            {
                valid = middle;
                furthest = Some((amount, result));
            } else {
                invalid = middle;
                refused = amount;
            }
        }
        furthest
    }

    /// `amount` says how far it has come.
    pub fn draw(&self, amount: String, hint: &str, overlay: &mut Overlay) {
        overlay.push(Shape::Readout(match self.size {
            Some(size) => format!("{amount}   ({})", size_text(size)),
            None => amount,
        }));
        overlay.push(match self.refusal {
            Some(error) => Shape::Status(format!("The brush goes no further: {error}")),
            None => Shape::Hint(format!("{hint}. Esc cancels")),
        });
    }
}

/// Makes `reshaped` the whole effect of the open drag.
pub fn show_reshaped(cx: &mut Context, label: &str, reshaped: &Reshaped) {
    cx.host.gesture(label, &|tx| write_all(tx, reshaped));
}

/// Follows the pointer across a plane, or along a typed axis.
pub struct Travel {
    point: Vec3,
    normal: Vec3,
    /// Shift makes it go up and down.
    can_rise: bool,
    pressed_at: Pointer,
    /// Where the pointer was, and how far it had come, when Shift was last pressed or released.
    turn: (Pointer, Vec3),
    is_rising: bool,
    dragged: Vec3,
}

impl Travel {
    pub fn in_plane(pressed_at: Pointer, point: Vec3, normal: Vec3) -> Self {
        let turn = (pressed_at, Vec3::ZERO);
        Self { point, normal, can_rise: false, pressed_at, turn, is_rising: false, dragged: Vec3::ZERO }
    }

    /// Across a flat view. In the perspective it is level, unless that plane is seen edge on.
    pub fn in_view(input: &Input, pressed_at: Pointer, point: Vec3) -> Self {
        let flat = flat_axis(&input.camera);
        let sight = pressed_at.ray.direction.abs();
        let across = flat.unwrap_or(if sight.y < 0.1 { sight.max_position() } else { 1 });
        Self { can_rise: flat.is_none(), ..Self::in_plane(pressed_at, point, Vec3::AXES[across]) }
    }

    /// How far the pointer has come, not snapped.
    pub fn dragged(&mut self, input: &Input) -> DVec3 {
        if let Some(dragged) = input.pointer.and_then(|pointer| self.follow(input, pointer)) {
            self.dragged = dragged;
        }
        self.dragged.as_dvec3()
    }

    fn follow(&mut self, input: &Input, pointer: Pointer) -> Option<Vec3> {
        let along = |from: Pointer, point: Vec3, direction: Vec3| {
            let [start, end] = [from, pointer].map(|at| slide(&input.camera, from, at, point, direction));
            Some(direction * (end? - start?))
        };
        if let Some(axis) = input.typed.axis {
            return along(self.pressed_at, self.point, Vec3::AXES[axis]);
        }
        let is_rising = self.can_rise && input.modifiers.shift;
        if std::mem::replace(&mut self.is_rising, is_rising) != is_rising && self.dragged != Vec3::ZERO {
            self.turn = (pointer, self.dragged);
        }
        let (from, so_far) = self.turn;
        let point = self.point + so_far;
        if is_rising {
            return Some(so_far + along(from, point, Vec3::Y)?);
        }
        let across = pointer.on_plane(point, self.normal)? - from.on_plane(point, self.normal)?;
        Some(so_far + across.reject_from_normalized(self.normal))
    }

    /// What typed numbers ask for. One with no axis goes the way that the drag has gone most.
    pub fn typed(&self, input: &Input) -> Option<DVec3> {
        let axis = (self.dragged.abs() + (Vec3::ONE - self.normal.abs()) * 1e-3).max_position();
        let direction = Vec3::AXES[axis] * if self.dragged[axis] < 0.0 { -1.0 } else { 1.0 };
        Some(DVec3::from_array(input.typed.offset(direction)?.to_array().map(exact)))
    }
}
