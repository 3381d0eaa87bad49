//! A brush that strews the chosen assets over floors, and with Shift erases them.

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use authoring::prefab;
use engine_core::Bounds;
use engine_core::assets::AssetRef;
use engine_core::document::{Record, RecordId};
use engine_core::text::counted;
use glam::{Quat, Vec2, Vec3};
use rustc_hash::FxHashSet;
use shell::{icons, named};

use crate::ops::{create, to_millimetres};
use crate::overlay::{Color, Overlay, Shape, circle};
use crate::scene::pieces::{Form, Piece};
use crate::tools::support::{Ghost, Scatter, landing_point, metres_per_point};
use crate::tools::tool::{Button, Context, Drag, DragEnd, Input, Reply, Tool, ToolEntry, ToolOption};

pub const PAINT: ToolEntry = ToolEntry {
    id: "paint",
    button: Some(Button {
        options: OPTIONS,
        ..Button::new(named("paint_props", "Paint props"), icons::PAINT_BRUSH, "Shift+T")
    }),
    new: || Box::<PaintTool>::default(),
};

const OPTIONS: &[ToolOption] = &[
    ToolOption::Number {
        label: "Radius",
        name: "Brush radius",
        unit: "m",
        range: [0.0, 50.0],
        step: 0.02,
        value: |settings| &mut settings.paint.radius,
    },
    ToolOption::Number {
        label: "Spacing",
        name: "Least distance between props",
        unit: "m",
        range: [0.05, 50.0],
        step: 0.02,
        value: |settings| &mut settings.paint.spacing,
    },
    ToolOption::Number {
        label: "Random",
        name: "Random turn",
        unit: "°",
        range: [0.0, 180.0],
        step: 1.0,
        value: |settings| &mut settings.paint.scatter[0],
    },
    ToolOption::Number {
        label: "",
        name: "Random scale",
        unit: "×",
        range: [0.0, 0.9],
        step: 0.01,
        value: |settings| &mut settings.paint.scatter[1],
    },
];

/// Of one stroke.
const MAX_PROPS: usize = 2000;
/// How many places one frame may try.
const MAX_TRIES: usize = 96;
/// A surface whose normal is less upright than this takes no props.
const STEEPEST: f32 = 0.6;
const ERASER_COLOR: Color = Color::Rgba([255, 96, 90, 255]);

/// The chosen assets, and how to know them in the level.
struct Palette {
    pieces: Vec<Piece>,
    assets: BTreeSet<AssetRef>,
}

impl Palette {
    fn chosen(cx: &mut Context) -> Self {
        let pieces = cx.host.chosen_pieces();
        Self { assets: pieces.iter().filter_map(|piece| create::asset_of(&piece.record)).collect(), pieces }
    }

    /// The level's own entity that shows `object`, if that is one of these assets.
    fn owner_of(&self, cx: &Context, object: RecordId) -> Option<RecordId> {
        let document = cx.host.document();
        let owner = document.instances().origin(object).map_or(object, |(instance, _)| instance);
        self.assets.contains(&create::asset_of(document.record(owner)?)?).then_some(owner)
    }

    /// The entities of these assets whose origins are within `radius` of `center`, on its storey.
    fn placed_near(&self, cx: &Context, center: Vec3, radius: f32) -> Vec<RecordId> {
        let region = Bounds::around(center, Vec3::new(radius, radius.max(1.0), radius));
        let near = cx.world.objects_touching(&region).filter_map(|(id, _)| self.owner_of(cx, id));
        near.filter(|id| (cx.world.origin(*id) - center).with_y(0.0).length() < radius).collect()
    }

    /// The point and normal seen at `screen`, looking through these assets.
    fn ground_at(&self, cx: &mut Context, input: &Input, screen: Vec2) -> (Vec3, Vec3) {
        let mut passed = Vec::new();
        loop {
            let hit = cx.host.pick(screen, &|id| passed.contains(&id));
            match hit {
                Some(hit) if passed.len() < 8 && self.owner_of(cx, hit.id).is_some() => passed.push(hit.id),
                _ => return (landing_point(&input.camera, screen, hit, None), hit.map_or(Vec3::Y, |hit| hit.normal)),
            }
        }
    }
}

#[derive(Default)]
struct PaintTool {
    /// The brush's middle and radius.
    brush: Option<(Vec3, f32)>,
    has_assets: bool,
}

impl Tool for PaintTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let palette = Palette::chosen(cx);
        self.has_assets = !palette.pieces.is_empty();
        let center = input.free_pointer().map(|pointer| palette.ground_at(cx, input, pointer.screen).0);
        self.brush = center.map(|center| (center, cx.settings.paint.radius));
    }

    fn press(&mut self, cx: &mut Context, input: &Input) -> Reply {
        let palette = Palette::chosen(cx);
        if palette.pieces.is_empty() || input.free_pointer().is_none() {
            return Reply::Pass;
        }
        if input.modifiers.shift {
            return Reply::Drag(Box::new(Eraser {
                palette,
                path: Path::default(),
                erased: FxHashSet::default(),
                count: 0,
            }));
        }
        let Some(ghost) = Ghost::new(cx) else { return Reply::Taken };
        let random = fastrand::Rng::new();
        Reply::Drag(Box::new(Stroke { palette, path: Path::default(), ghost: Some(ghost), props: Vec::new(), random }))
    }

    fn draw(&self, input: &Input, overlay: &mut Overlay) {
        if let Some((center, radius)) = self.brush {
            let color = if input.modifiers.shift { ERASER_COLOR } else { Color::Tool };
            let segments = circle(center, Vec3::X * radius, Vec3::Z * radius, 48).collect();
            overlay.extend([Shape::Crosshair, Shape::Lines { segments, width: 2.0, color }]);
        }
        overlay.push(Shape::Hint(if self.has_assets {
            "Drag to paint the selected assets. Shift+drag erases them. Esc ends".into()
        } else {
            "Select models or prefabs in Assets. Esc ends".into()
        }));
    }
}

/// Turns the pointer's path into dabs of the brush, however fast it moves.
#[derive(Default)]
struct Path {
    last: Option<Vec2>,
}

impl Path {
    /// The points on the ground on the way to the pointer, about `step` metres apart.
    fn advance(&mut self, cx: &mut Context, input: &Input, palette: &Palette, step: f32) -> Vec<Vec3> {
        let Some(pointer) = input.free_pointer() else { return Vec::new() };
        let center = palette.ground_at(cx, input, pointer.screen).0;
        let Some(last) = self.last else {
            self.last = Some(pointer.screen);
            return vec![center];
        };
        let metres = last.distance(pointer.screen) * metres_per_point(&input.camera, center);
        let count = ((metres / step) as usize).min(MAX_TRIES);
        if count > 0 {
            self.last = Some(pointer.screen);
        }
        let screens = (1..=count).map(|index| last.lerp(pointer.screen, index as f32 / count as f32));
        screens.map(|screen| palette.ground_at(cx, input, screen).0).collect()
    }
}

struct Stroke {
    palette: Palette,
    path: Path,
    /// `None` once it has ended.
    ghost: Option<Ghost>,
    /// Each with the point that it stands on.
    props: Vec<(Vec3, Record)>,
    random: fastrand::Rng,
}

impl Stroke {
    fn is_crowded(&self, cx: &Context, point: Vec3) -> bool {
        let spacing = cx.settings.paint.spacing;
        self.props.iter().any(|(other, _)| other.distance(point) < spacing)
            || !self.palette.placed_near(cx, point, spacing).is_empty()
    }

    /// Adds a prop on the floor at `spot`, if there is room.
    fn try_spot(&mut self, cx: &mut Context, input: &Input, spot: Vec3) {
        let Some(screen) = input.camera.project(spot) else { return };
        if self.props.len() >= MAX_PROPS || self.is_crowded(cx, spot) {
            return;
        }
        let (point, normal) = self.palette.ground_at(cx, input, screen);
        let is_near = point.distance(spot) <= cx.settings.paint.radius.max(0.5);
        let piece = &self.palette.pieces[self.random.usize(..self.palette.pieces.len())];
        if normal.y < STEEPEST || !is_near || self.is_crowded(cx, point) || meets_wall(cx, piece, point) {
            return;
        }
        let tilt = if cx.settings.follows_normal { Quat::from_rotation_arc(Vec3::Y, normal) } else { Quat::IDENTITY };
        let scatter = Scatter::random(&mut self.random, cx.settings.paint.scatter, 1.0);
        let record = scatter.place(piece, (point + piece.lift()).map(to_millimetres), tilt);
        self.props.push((point, record));
    }
}

/// Whether a prop at `point` would stand in a wall, or on one.
fn meets_wall(cx: &Context, piece: &Piece, point: Vec3) -> bool {
    let radius = piece.length() * 0.45;
    let region = Bounds::around(point, Vec3::new(radius, 0.2, radius));
    let near = cx.world.objects_touching(&region).filter_map(|(id, _)| cx.world.piece(id));
    near.filter(|other| other.form() == Form::Wall).any(|wall| {
        let local = (point - wall.origin).rotate_y(-wall.yaw);
        let is_under_floor = wall.top() < point.y - 0.02;
        !is_under_floor && (local.clamp(wall.bounds.min, wall.bounds.max) - local).with_y(0.0).length() < radius
    })
}

impl Drag for Stroke {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let paint = cx.settings.paint;
        let dabs = self.path.advance(cx, input, &self.palette, (paint.spacing * 0.2).max(paint.radius * 0.25));
        let room = (paint.radius / paint.spacing).powi(2) * 4.0;
        let tries = (room.ceil() as usize).clamp(1, MAX_TRIES / dabs.len().max(1));
        for dab in dabs {
            for _ in 0..tries {
                // The square root spreads them evenly over the disc.
                let offset = Vec3::X.rotate_y(self.random.f32() * TAU) * self.random.f32().sqrt() * paint.radius;
                self.try_spot(cx, input, dab + offset);
            }
        }
        if let Some(ghost) = &mut self.ghost {
            ghost.show(cx, self.props.iter().map(|(_, record)| record.clone()).collect());
        }
    }

    fn end(&mut self, cx: &mut Context, _: &Input) -> DragEnd {
        if let Some(ghost) = self.ghost.take() {
            ghost.commit(cx);
        }
        DragEnd::Done
    }

    fn draw(&self, overlay: &mut Overlay) {
        let is_full = self.props.len() >= MAX_PROPS;
        let limit = if is_full { ", the most for one stroke" } else { "" };
        overlay.push(Shape::Readout(format!("{}{limit}", counted(self.props.len(), "prop"))));
    }
}

struct Eraser {
    palette: Palette,
    path: Path,
    /// With all below them.
    erased: FxHashSet<RecordId>,
    count: usize,
}

impl Drag for Eraser {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let Some(pointer) = input.free_pointer() else { return };
        let radius = cx.settings.paint.radius.max(0.25);
        let pointed = cx.host.pick(pointer.screen, &|_| false).and_then(|hit| self.palette.owner_of(cx, hit.id));
        let dabs = self.path.advance(cx, input, &self.palette, radius * 0.25);
        // A click erases what it is on, but holding still does not go on to what was behind that.
        let mut found = if dabs.is_empty() { Vec::new() } else { Vec::from_iter(pointed) };
        found.extend(dabs.into_iter().flat_map(|dab| self.palette.placed_near(cx, dab, radius)));
        let before = self.count;
        for id in found {
            if !self.erased.contains(&id) && cx.world.locked_among(cx.host.document(), &[id]).is_none() {
                self.erased.extend(prefab::with_dependants(cx.host.document(), &cx.world.hierarchy, &[id]));
                self.count += 1;
            }
        }
        if self.count > before {
            cx.host.gesture(&format!("Erase {}", counted(self.count, "prop")), &|tx| {
                for id in &self.erased {
                    tx.remove(*id);
                }
                Ok(())
            });
        }
    }
}
