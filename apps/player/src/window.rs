//! The window: it feeds the session input and time, and draws it.

use std::time::{Duration, Instant};

use viewport::{GameWindow, GlError, RenderTarget, Renderer};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Window, WindowId};

use crate::gamepads::Gamepads;
use crate::overlay::Overlay;
use crate::picture::Picture;
use crate::quality::{Governor, Quality};
use crate::session::Session;

/// Limits the frame rate where presenting does not wait for the display.
const SHORTEST_FRAME: Duration = Duration::from_millis(6);

struct Player {
    session: Session,
    picture: Picture,
    overlay: Overlay,
    governor: Governor,
    gamepads: Option<Gamepads>,
    target: RenderTarget,
    window: Option<(GameWindow, Renderer)>,
    title: String,
    last_frame: Instant,
    has_pointer: bool,
    has_focus: bool,
    failure: Option<GlError>,
}

pub fn run(session: Session, quality: Quality) -> Result<(), String> {
    let no_display = |_| "quintet-play cannot open a window: there is no display. Run it on a desktop".to_owned();
    let mut player = Player {
        session,
        picture: Picture::default(),
        overlay: Overlay::default(),
        governor: Governor::new(quality),
        gamepads: Gamepads::open(),
        target: RenderTarget::default(),
        window: None,
        title: String::new(),
        last_frame: Instant::now(),
        has_pointer: false,
        has_focus: true,
        failure: None,
    };
    EventLoop::new().map_err(no_display)?.run_app(&mut player).map_err(|error| error.to_string())?;
    match player.failure {
        Some(cause) => Err(format!("quintet-play cannot draw: {cause}")),
        None => Ok(()),
    }
}

impl Player {
    fn frame(&mut self) -> Result<(), GlError> {
        let Some((window, renderer)) = &mut self.window else { return Ok(()) };
        let elapsed = self.last_frame.elapsed();
        self.last_frame += elapsed;
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.poll(self.has_focus.then_some(&mut self.session.input));
        }
        self.session.advance(elapsed.as_secs_f32());
        self.picture.update(&mut self.session.game);
        self.picture.update_probes(&mut self.session.game, renderer)?;
        self.overlay.update(&mut self.picture.scene, &self.session.game, self.session.view.walk_test());
        let size = window.size().as_vec2();
        let (pixels, settings) = self.governor.choose(size, renderer.is_software(), elapsed.as_secs_f32());
        let view = self.session.camera_view(size);
        renderer.draw(&mut self.target, &self.picture.scene, &view, pixels, &settings)?;
        let advice = if self.has_pointer { "Esc frees the pointer" } else { "click to look around" };
        let notice = if self.governor.has_dropped_shadows() { " - shadows are off, to stay playable" } else { "" };
        let title = self.session.title(advice) + notice;
        if self.title != title {
            window.set_title(&title);
            self.title = title;
        }
        window.present(&self.target)
    }

    fn capture(&mut self, captures: bool) {
        let Some((window, _)) = &self.window else { return };
        // Each system has only one of the two ways.
        let modes: &[_] =
            if captures { &[CursorGrabMode::Locked, CursorGrabMode::Confined] } else { &[CursorGrabMode::None] };
        let has_worked = modes.iter().any(|mode| window.set_cursor_grab(*mode).is_ok());
        self.has_pointer = captures && has_worked;
        window.set_cursor_visible(!self.has_pointer);
    }

    fn key(&mut self, events: &ActiveEventLoop, code: KeyCode, is_down: bool) {
        let input = &mut self.session.input;
        let is_command_held = ["ControlLeft", "ControlRight", "SuperLeft"].iter().any(|key| input.held(key));
        match code {
            KeyCode::KeyQ if is_command_held => events.exit(),
            KeyCode::Escape => self.capture(false),
            _ => input.set_key(&format!("{code:?}"), is_down),
        }
    }

    fn fail(&mut self, events: &ActiveEventLoop, cause: GlError) {
        self.failure = Some(cause);
        events.exit();
    }
}

impl ApplicationHandler for Player {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let attributes = Window::default_attributes()
            .with_title(self.session.title(""))
            .with_inner_size(LogicalSize::new(1280, 720));
        match GameWindow::open(events, attributes) {
            Ok(opened) => {
                self.window = Some(opened);
                self.last_frame = Instant::now();
            }
            Err(cause) => self.fail(events, cause),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let input = &mut self.session.input;
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Focused(true) => {
                self.has_focus = true;
                self.session.game.rescan();
            }
            WindowEvent::Focused(false) => {
                input.release_all();
                self.has_focus = false;
                self.capture(false);
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                if let PhysicalKey::Code(code) = event.physical_key {
                    self.key(events, code, event.state.is_pressed());
                }
            }
            WindowEvent::MouseInput { state, .. } if state.is_pressed() && !self.has_pointer => self.capture(true),
            WindowEvent::MouseInput { state, button, .. } => {
                input.set_key(&format!("Mouse{button:?}"), state.is_pressed())
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => {
                input.add_motion("Wheel", lines)
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                input.add_motion("Wheel", pixels.y as f32 / 50.0)
            }
            WindowEvent::RedrawRequested => {
                if let Err(cause) = self.frame() {
                    self.fail(events, cause);
                }
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if self.has_pointer
            && let DeviceEvent::MouseMotion { delta: (x, y) } = event
        {
            self.session.input.add_motion("MouseX", x as f32);
            self.session.input.add_motion("MouseY", y as f32);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let due = self.last_frame + SHORTEST_FRAME;
        if Instant::now() < due {
            return events.set_control_flow(ControlFlow::WaitUntil(due));
        }
        events.set_control_flow(ControlFlow::Wait);
        if let Some((window, _)) = &self.window {
            window.request_redraw();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The target goes first, while the window's GL context still exists.
        self.target = RenderTarget::default();
        self.window = None;
    }
}
