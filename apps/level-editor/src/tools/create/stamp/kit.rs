//! The chosen assets, sorted into what a drag lays and what it puts at corners.

use engine_core::document::Record;
use glam::{IVec2, Quat, Vec3};

use crate::scene::pieces::{Form, Piece};
use crate::tools::settings::{StampLayout, ToolSettings};
use crate::tools::support::{Fit, Scatter, Seat};
use crate::tools::typed::Typed;

/// Along each side of one drag.
pub const MAX_PIECES: i32 = 50;

/// What a drag lays.
pub struct Laid {
    pub records: Vec<Record>,
    /// In words.
    pub size: String,
    pub hint: &'static str,
}

pub struct Kit {
    pub form: Form,
    /// Never empty. One is drawn at random for each place.
    pieces: Vec<Piece>,
    /// A pillar or an L that was chosen along with walls.
    pub corner: Option<Piece>,
    /// Of the random choices.
    pub seed: u64,
    scatter: [f32; 2],
    angle_step: f32,
}

impl Kit {
    /// `None` if nothing is chosen.
    pub fn new(mut pieces: Vec<Piece>, seed: u64, settings: &ToolSettings) -> Option<Self> {
        let has_walls = pieces.iter().any(|piece| piece.form() == Form::Wall);
        let form = match (settings.stamp_layout, pieces.first()?.form()) {
            (StampLayout::Automatic, _) if has_walls => Form::Wall,
            (StampLayout::Walls, _) => Form::Wall,
            (StampLayout::Area, Form::Wall) => Form::Prop,
            (_, form) => form,
        };
        let mut corner = None;
        if form == Form::Wall {
            if has_walls {
                corner = pieces.iter().find(|piece| piece.form() != Form::Wall).cloned();
                pieces.retain(|piece| piece.form() == Form::Wall);
            }
            // Shorter ones would leave gaps in a run.
            let longest = pieces.iter().map(Piece::length).fold(0.0, f32::max);
            pieces.retain(|piece| piece.length() >= longest * 0.95);
        }
        let angle_step = if settings.snaps { settings.steps.angle } else { 1.0 };
        Some(Self { form, pieces, corner, seed, scatter: settings.scatter, angle_step })
    }

    /// A cell keeps its piece, turn and size for as long as the seed stays.
    pub fn choice(&self, cell: IVec2) -> (&Piece, Scatter) {
        let mut random = fastrand::Rng::with_seed(self.seed ^ (cell.x * 1000 + cell.y) as u64);
        let scatter = Scatter::random(&mut random, self.scatter, self.angle_step);
        (&self.pieces[random.usize(..self.pieces.len())], scatter)
    }

    /// The piece that a click leaves.
    pub fn first(&self) -> &Piece {
        self.choice(IVec2::ZERO).0
    }

    /// From one wall of a run to the next.
    pub fn wall_length(&self) -> f32 {
        self.pieces.iter().map(Piece::length).fold(f32::MAX, f32::min).max(0.05)
    }

    pub fn record(&self, cell: IVec2, position: Vec3, orientation: Quat) -> Record {
        let (piece, scatter) = self.choice(cell);
        scatter.place(piece, position, orientation)
    }

    /// What hangs on a wall or takes another's place is not turned at random.
    pub fn single(&self, seat: Seat) -> Record {
        if seat.fit == Fit::Standing {
            self.record(IVec2::ZERO, seat.position, seat.orientation)
        } else {
            seat.record(self.first())
        }
    }
}

/// The counts that are typed for X and Z, signed the way that the drag has gone. One with no axis is for the longer way.
pub fn typed_counts(typed: Typed, dragged: Vec3) -> Option<IVec2> {
    let longer = if dragged.z.abs() > dragged.x.abs() { Vec3::Z } else { Vec3::X };
    let counts = (typed.offset(longer)? * dragged.signum()).round().as_ivec3();
    Some(IVec2::new(counts.x, counts.z).clamp(IVec2::splat(-MAX_PIECES), IVec2::splat(MAX_PIECES)))
}
