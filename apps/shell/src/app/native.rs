//! The native window.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, value_parser};
use viewport::Renderer;

use super::App;
use super::incoming_drag::IncomingDrag;
use crate::Editor;
use crate::services::prefs::Home;

struct Window<E: Editor> {
    /// Dropped on exit, while the context that its GL objects live in is still there.
    app: Option<App<E>>,
    drag: IncomingDrag,
}

impl<E: Editor> eframe::App for Window<E> {
    fn raw_input_hook(&mut self, ctx: &egui::Context, input: &mut egui::RawInput) {
        let Some(app) = &mut self.app else { return };
        self.drag.translate(input, &app.workspace);
        if input.events.contains(&egui::Event::WindowFocused(true)) {
            app.workspace.window.keyboard.layout.ask_system();
        }
        if app.admit(&mut input.events) {
            ctx.request_repaint();
        }
    }

    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        if let Some(app) = &mut self.app {
            app.tick();
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        let Some(app) = &mut self.app else { return };
        let was_typing = app.last_frame.was_typing;
        app.show(ui);
        // A dead key that was no typing would join the next key, which would then arrive by its place and not its letter.
        let has_pressed = !app.workspace.window.keyboard.presses.is_empty();
        if has_pressed
            && !was_typing
            && let Some(window) = frame.winit_window()
        {
            window.reset_dead_keys();
        }
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        if let Some(mut app) = self.app.take() {
            app.remember();
        }
    }
}

/// An editor's whole `main`.
pub fn run<E: Editor>() -> ExitCode {
    let program = E::PROGRAM;
    let what = program.kind().map_or("project".to_owned(), |kind| format!("{} or a project", kind.noun()));
    let help = format!("A {what}. Without one, the start page is shown");
    let path = Arg::new("PATH").value_parser(value_parser!(PathBuf)).help(help);
    let command = clap::Command::new(program.name).about(program.title).version(env!("CARGO_PKG_VERSION")).arg(path);
    let path = command.get_matches().remove_one::<PathBuf>("PATH");
    if let Some(path) = &path
        && let Err(error) = path.metadata()
    {
        eprintln!("error: {}", engine_core::Diagnostic::io(path, "open")(error));
        return ExitCode::FAILURE;
    }
    let home = Home::of_user();
    logging::start(&home.logs, program.name);
    match open_window::<E>(path, home) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::error!("cannot open a window: {error}");
            eprintln!("error: {} cannot open a window: {}", program.name, advice(&error));
            ExitCode::FAILURE
        }
    }
}

fn advice(error: &eframe::Error) -> String {
    let has_display =
        ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var(name).is_ok_and(|set| !set.is_empty()));
    if cfg!(target_os = "linux") && !has_display {
        return "there is no display. Run it on a desktop; `quintet render` draws a picture without one".to_owned();
    }
    match error {
        eframe::Error::AppCreation(cause) => cause.to_string(),
        _ => format!("{error}. It needs a desktop with OpenGL 3.3"),
    }
}

fn open_window<E: Editor>(path: Option<PathBuf>, home: Home) -> eframe::Result {
    let is_sane = |size: &[f32; 2]| size.iter().all(|side| (300.0..16_384.0).contains(side));
    let size = home.prefs(E::PROGRAM.name).window.filter(is_sane).unwrap_or([1500.0, 860.0]);
    let viewport = egui::ViewportBuilder::default().with_inner_size(size).with_min_inner_size([640.0, 400.0]);
    let viewport = viewport.with_app_id(E::PROGRAM.name).with_icon(egui::IconData::default());
    let options = eframe::NativeOptions { viewport, multisampling: 0, dithering: false, ..Default::default() };
    let create = |context: &eframe::CreationContext| {
        let renderer = Renderer::new(context.gl.clone().ok_or("there is no OpenGL context")?)?;
        let mut app = App::<E>::new(&context.egui_ctx, renderer, home);
        if let Some(path) = path {
            app.workspace.open(path);
        }
        Ok(Box::new(Window { app: Some(app), drag: IncomingDrag::default() }) as Box<dyn eframe::App>)
    };
    eframe::run_native(E::PROGRAM.title, options, Box::new(create))
}
