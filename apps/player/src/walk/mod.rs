//! The walk test: a walker for a level that has no player of its own.

pub mod controls;
mod eye;

use engine_core::input::Input;
use engine_core::level::{Camera, Character, Transform};
use engine_core::runtime::{Entity, Game, WalkerView};
use eye::{Eye, Stance, eye_height};
use glam::{Affine3A, Quat, Vec3, vec3};

use crate::start::{REACH, Start, WALKER_NAME, drawn_boxes};

/// In degrees.
const MAX_PITCH: f32 = 89.0;
/// The third-person camera looks down this much more than the eyes do, so that it sees over the head.
const THIRD_PERSON_TILT: f32 = 15.0;
/// In metres a second, and how many times faster a run is.
pub const FLYING_SPEED: f32 = 6.0;
pub const FLYING_BOOST: f32 = 3.0;
/// A walker that is this many metres below the whole level has fallen out of it.
const ABYSS: f32 = 10.0;
const HINT_SECONDS: f32 = 8.0;

/// What the walk test shows in one frame.
#[derive(Clone, Copy, Default)]
pub struct Shot {
    pub lens: Camera,
    pub world_from_camera: Affine3A,
    /// Where the walker's figure stands, if it is to be seen.
    pub world_from_figure: Option<Affine3A>,
}

pub struct WalkTest {
    /// It has a `Character` unless it is flying.
    pub walker: Entity,
    start: Start,
    pitch: f32,
    view: WalkerView,
    /// As the settings had it when they were last looked at.
    set_view: WalkerView,
    eye: Eye,
    /// At the end of the last step.
    stance: Stance,
    /// The height at which it last stood or flew.
    fell_from: f32,
    /// The height of the level's lowest point. It is measured once in each long fall.
    bottom: Option<f32>,
    has_ground: bool,
    hint_seconds: f32,
    pub shot: Shot,
}

impl WalkTest {
    pub fn begin(game: &mut Game, start: Start, flies: bool) -> Self {
        let walker = game.spawn(WALKER_NAME, Transform::default());
        let view = game.settings().walker.view;
        let mut test = Self {
            walker,
            start,
            pitch: 0.0,
            view,
            set_view: view,
            eye: Eye::default(),
            stance: Stance::of(game, walker),
            fell_from: 0.0,
            bottom: None,
            has_ground: true,
            hint_seconds: HINT_SECONDS,
            shot: Shot::default(),
        };
        test.go_to_start(game, flies);
        test
    }

    /// Carries the designer's choice of view over from the last level.
    pub fn continue_from(&mut self, last: &Self) {
        self.view = last.view;
        if self.has_ground {
            self.hint_seconds = last.hint_seconds;
        }
    }

    fn is_flying(&self, game: &Game) -> bool {
        game.get::<Character>(self.walker).is_none()
    }

    fn set_flying(&mut self, game: &mut Game, flies: bool) {
        if flies {
            game.remove::<Character>(self.walker);
        } else if self.is_flying(game) {
            game.set(self.walker, &Character::default());
        }
    }

    /// With nothing to stand on, it flies.
    fn go_to_start(&mut self, game: &mut Game, flies: bool) {
        if !game.is_alive(self.walker) {
            self.walker = game.spawn(WALKER_NAME, Transform::default());
        }
        let place = self.start.place(game, Some(self.walker));
        let standing = place.feet.filter(|_| !flies);
        let below_view = if place.is_player_start { 0.0 } else { eye_height(&game.settings().walker) };
        let feet = standing.unwrap_or(place.view.0.position - Vec3::Y * below_view);
        self.pitch = if standing.is_some() { 0.0 } else { place.view.0.rotation.x.clamp(-MAX_PITCH, MAX_PITCH) };
        game.set_parent(self.walker, None);
        game.set(self.walker, &Transform { rotation: vec3(0.0, place.view.yaw(), 0.0), ..Transform::at(feet) });
        self.set_flying(game, standing.is_none());
        game.set_velocity(self.walker, Vec3::ZERO);
        self.has_ground = place.feet.is_some();
        if !self.has_ground {
            self.hint_seconds = HINT_SECONDS;
        }
        self.eye = Eye::default();
        self.stance = Stance::of(game, self.walker);
        self.fell_from = feet.y;
    }

    /// Acts on the input. Call it before the game's tick.
    pub fn steer(&mut self, game: &mut Game, input: &Input, seconds: f32) {
        self.take_commands(game, input);
        let mut transform: Transform = game.get(self.walker).unwrap_or_default();
        let turn = input.axis(controls::TURN);
        if turn != 0.0 && turn.is_finite() {
            transform.rotation.y = (transform.rotation.y - turn + 180.0).rem_euclid(360.0) - 180.0;
            game.set(self.walker, &transform);
        }
        self.pitch = tilted(self.pitch, input.axis(controls::TILT));

        let settings = game.settings().walker;
        let is_running = input.held(controls::RUN);
        let wish = vec3(input.axis(controls::RIGHT), 0.0, -input.axis(controls::FORWARD)).clamp_length_max(1.0);
        if self.is_flying(game) {
            let way = orientation(self.yaw(game), self.pitch) * wish + Vec3::Y * input.axis(controls::UP);
            let speed = FLYING_SPEED * if is_running { FLYING_BOOST } else { 1.0 };
            let position = game.position(self.walker).unwrap_or_default();
            game.set_position(self.walker, position + way * speed * seconds);
            return;
        }
        let speed = if is_running { settings.run_speed } else { settings.speed };
        game.walk(self.walker, orientation(self.yaw(game), 0.0) * wish * speed);
        if input.pressed(controls::JUMP) {
            game.jump(self.walker, settings.jump_height);
        }
    }

    fn take_commands(&mut self, game: &mut Game, input: &Input) {
        if input.pressed(controls::RETURN) || !game.is_alive(self.walker) {
            self.go_to_start(game, false);
        }
        if input.pressed(controls::FLY) {
            self.set_flying(game, !self.is_flying(game));
            self.has_ground = true;
            self.hint_seconds = if self.is_flying(game) { HINT_SECONDS } else { 0.0 };
        }
        if input.pressed(controls::HELP) {
            self.hint_seconds = if self.hint_seconds > 0.0 { 0.0 } else { f32::INFINITY };
        }
        if input.pressed(controls::VIEW) {
            self.view = match self.view {
                WalkerView::FirstPerson => WalkerView::ThirdPerson,
                WalkerView::ThirdPerson => WalkerView::FirstPerson,
            };
        }
        let set_view = game.settings().walker.view;
        if std::mem::replace(&mut self.set_view, set_view) != set_view {
            self.view = set_view;
        }
    }

    /// Takes in where the game's tick has left the walker.
    pub fn follow(&mut self, game: &mut Game, seconds: f32) {
        self.hint_seconds -= seconds;
        let stance = Stance::of(game, self.walker);
        self.eye.follow(game, [self.stance, stance], seconds);
        self.stance = stance;
        if self.has_fallen_out(game) {
            self.go_to_start(game, false);
        }
    }

    fn has_fallen_out(&mut self, game: &Game) -> bool {
        let feet = self.stance.feet;
        if self.stance.is_grounded() || self.is_flying(game) {
            self.fell_from = feet.y;
            self.bottom = None;
        }
        if feet.y > self.fell_from - ABYSS {
            return false;
        }
        let lowest = || drawn_boxes(game).map(|bounds| bounds.min.y).fold(f32::INFINITY, f32::min);
        let is_below_all = feet.y < *self.bottom.get_or_insert_with(lowest) - ABYSS;
        // A collider need not be drawn.
        is_below_all && game.cast_sphere(feet, Vec3::NEG_Y, 0.0, REACH, Some(self.walker)).is_none()
    }

    fn yaw(&self, game: &Game) -> f32 {
        let back = game.world_from_local(self.walker).unwrap_or_default().z_axis;
        back.x.atan2(back.z).to_degrees()
    }

    /// Places the camera for a frame of `seconds`, at which `share` of the next step has passed.
    pub fn frame(&mut self, game: &Game, input: &Input, share: f32, seconds: f32) {
        let settings = &game.settings().walker;
        // The mouse's motion shows at once, though the next step has yet to take it in.
        let yaw = self.yaw(game) - ahead(input, controls::TURN, share);
        let own_tilt = if self.view == WalkerView::ThirdPerson { THIRD_PERSON_TILT } else { 0.0 };
        let turn = orientation(yaw, tilted(self.pitch, own_tilt + ahead(input, controls::TILT, share)));
        let feet = self.eye.drawn_feet(self.stance.feet, share);
        let eye = self.eye.position(game, self.walker, feet, share);
        let boom = match self.view {
            WalkerView::FirstPerson => 0.0,
            WalkerView::ThirdPerson => {
                let solid_walker = (!self.is_flying(game)).then_some(self.walker);
                self.eye.swing_boom(game, solid_walker, eye, turn, seconds)
            }
        };
        // From close up, the figure would fill the picture.
        let shows_figure = boom > 2.0 * settings.radius;
        self.shot = Shot {
            lens: eye::lens(settings),
            world_from_camera: Affine3A::from_rotation_translation(turn, eye + turn * Vec3::Z * boom),
            world_from_figure: shows_figure.then(|| Affine3A::from_rotation_translation(orientation(yaw, 0.0), feet)),
        };
    }

    /// The words to show on the screen, if any.
    pub fn hint(&self, game: &Game) -> Option<String> {
        if self.hint_seconds <= 0.0 {
            return None;
        }
        let notice = if self.has_ground { "" } else { "There is no floor to start on.\n" };
        Some(notice.to_owned() + controls::hint(game.settings(), self.is_flying(game)).as_str())
    }
}

/// How far an axis has turned the view since the last step: all of the mouse's motion, and a share of a stick's.
fn ahead(input: &Input, axis: &str, share: f32) -> f32 {
    let motion = input.motion(axis);
    let degrees = motion + (input.axis(axis) - motion) * share;
    if degrees.is_finite() { degrees } else { 0.0 }
}

fn tilted(pitch: f32, down: f32) -> f32 {
    if down.is_finite() { (pitch - down).clamp(-MAX_PITCH, MAX_PITCH) } else { pitch }
}

fn orientation(yaw: f32, pitch: f32) -> Quat {
    Transform { rotation: vec3(pitch, yaw, 0.0), ..Transform::default() }.orientation()
}
