//! The size and form of kit pieces, which decide how the tools lay them.

use engine_core::Bounds;
use engine_core::assets::{Asset, AssetRef, Assets};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{self, Hierarchy, Prefab, ResolvedLevel};
use engine_core::scene::Changes;
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;
use viewport::LevelScene;

/// What a piece is for, as far as its box tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Long, thin and upright.
    Wall,
    /// Wide and flat, as a floor or a roof is.
    Tile,
    Prop,
}

impl Form {
    fn of(bounds: Bounds) -> Self {
        let size = bounds.size();
        let long = size.x.max(size.z);
        let short = size.x.min(size.z);
        // A grate or a pit reaches far below its origin, but hardly above.
        let is_sunk = bounds.min.y < -0.05 && bounds.max.y <= 0.35 * short;
        if bounds.is_empty() {
            Self::Prop
        } else if short >= 0.9 && (size.y <= 0.26 * short || is_sunk) {
            Self::Tile
        } else if long >= 1.0 && long >= 1.9 * short && size.y >= (1.5 * short).max(0.5) {
            Self::Wall
        } else {
            Self::Prop
        }
    }
}

/// The level axis along which a box is longer: X or Z.
pub fn long_axis(bounds: Bounds) -> Vec3 {
    if bounds.size().x >= bounds.size().z { Vec3::X } else { Vec3::Z }
}

/// An asset that is about to be placed.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// The new entity. Its position is its offset from the surface that it is put on.
    pub record: Record,
    /// In its own space. Empty while it loads, or if it shows nothing.
    pub bounds: Bounds,
}

impl Piece {
    pub fn form(&self) -> Form {
        // A banner or a shield has a wall's proportions, but does not stand on its origin.
        let stands = self.bounds.min.y.abs() <= 0.1 * self.bounds.size().y;
        match Form::of(self.bounds) {
            Form::Wall if !stands => Form::Prop,
            form => form,
        }
    }

    /// As `bounds`, but a point at its origin where that is empty.
    pub fn extent(&self) -> Bounds {
        if self.bounds.is_empty() { Bounds::around(Vec3::ZERO, Vec3::ZERO) } else { self.bounds }
    }

    /// From the surface that it stands on to its origin. One whose origin is in its middle would be half sunk.
    pub fn lift(&self) -> Vec3 {
        let own = self.record.component::<level::Transform>().unwrap_or_default().position;
        let is_centred = self.form() == Form::Prop && self.extent().min.y < -0.25 * self.extent().size().y;
        if is_centred { own - Vec3::Y * self.extent().min.y } else { own }
    }

    pub fn length(&self) -> f32 {
        self.extent().size().dot(long_axis(self.extent()))
    }
}

/// An upright object of the level, seen as a kit piece.
#[derive(Clone, Copy, Debug)]
pub struct PlacedPiece {
    pub id: RecordId,
    pub origin: Vec3,
    /// About the vertical, in radians.
    pub yaw: f32,
    /// In metres, around `origin`, before the turn.
    pub bounds: Bounds,
}

impl PlacedPiece {
    /// `None` if it is tilted.
    pub fn new(id: RecordId, bounds: Bounds, world_from_local: Affine3A) -> Option<Self> {
        let up = world_from_local.transform_vector3(Vec3::Y).try_normalize()?;
        if up.y.abs() < 0.999 {
            return None;
        }
        let front = world_from_local.transform_vector3(Vec3::Z);
        let yaw = front.x.atan2(front.z);
        let scale = Affine3A { translation: Default::default(), ..Affine3A::from_rotation_y(-yaw) * world_from_local };
        Some(Self { id, origin: world_from_local.translation.into(), yaw, bounds: bounds.transformed(&scale) })
    }

    pub fn form(&self) -> Form {
        Form::of(self.bounds)
    }

    /// `local` is in the space of `bounds`.
    pub fn to_world(self, local: Vec3) -> Vec3 {
        self.origin + local.rotate_y(self.yaw)
    }

    /// The height of its underside.
    pub fn base(&self) -> f32 {
        self.origin.y + self.bounds.min.y
    }

    pub fn top(&self) -> f32 {
        self.origin.y + self.bounds.max.y
    }

    /// The ends of a wall's middle line, at its base.
    pub fn ends(&self) -> [Vec3; 2] {
        wall_ends(self.bounds).map(|end| self.to_world(end).with_y(self.base()))
    }
}

/// The ends of the middle line of a wall with these bounds, at the height of its origin.
pub fn wall_ends(bounds: Bounds) -> [Vec3; 2] {
    let along = long_axis(bounds);
    let across = Vec3::X + Vec3::Z - along;
    // A wall around its origin has its middle there, whatever shelves stick out of one side.
    let surrounds_origin = bounds.min.dot(across) < -0.01 && bounds.max.dot(across) > 0.01;
    let middle = if surrounds_origin { Vec3::ZERO } else { bounds.center() * across };
    [bounds.min, bounds.max].map(|corner| middle + corner * along)
}

struct Measured {
    piece: Piece,
    /// An asset has arrived that may change it.
    is_stale: bool,
    /// These keep the assets loaded.
    _level: LevelScene,
    _prefab: Option<Asset<ResolvedLevel>>,
}

/// Measures assets before they are in the level.
#[derive(Default)]
pub struct PieceSizes(FxHashMap<AssetRef, Measured>);

impl PieceSizes {
    /// `record` makes the entity that shows `asset`, if it can be placed.
    pub fn piece(
        &mut self,
        asset: &AssetRef,
        record: impl FnOnce() -> Option<Record>,
        assets: &mut Assets,
    ) -> Option<Piece> {
        if self.0.get(asset).is_none_or(|measured| measured.is_stale) {
            self.0.insert(asset.clone(), measure(record()?, assets));
        }
        self.0.get(asset).map(|measured| measured.piece.clone())
    }

    pub fn mark_stale(&mut self) {
        for measured in self.0.values_mut() {
            measured.is_stale = true;
        }
    }

    /// Lets go of the assets.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

fn measure(record: Record, assets: &mut Assets) -> Measured {
    let prefab = record.component::<Prefab>().map(|prefab| assets.load::<ResolvedLevel>(prefab.level.id));
    let resolved = prefab.as_ref().and_then(Asset::get);
    let mut alone = Document::new(level::format());
    alone.replace(RecordId::random(), Some(record.with_component(&level::Transform::default())));
    let document = resolved.as_ref().map_or(&alone, |resolved| &resolved.document);
    let changes = Changes { edited: document.ids().collect(), ..Changes::default() };
    let mut level = LevelScene::default();
    level.apply(document, &mut Hierarchy::new(document), assets, changes, |_, _| false);
    Measured { piece: Piece { record, bounds: level.scene.bounds() }, is_stale: false, _level: level, _prefab: prefab }
}
