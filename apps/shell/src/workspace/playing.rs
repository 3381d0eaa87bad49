//! Play: saves, and starts the project's own game or Quintet's player on the open level.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use engine_core::assets::PROJECT_FILE;
use engine_core::runtime::{Placeholder, PlayCommand, ProjectSettings};
use engine_core::{Diagnostic, text};
use glam::Vec3;

use super::launching::sibling;
use crate::services::game::consent::Consent;
use crate::services::game::request::{PlayRequest, numbers};
use crate::services::game::{GameRun, Launch};
use crate::services::jobs::Claim;
use crate::window::panel_ids;
use crate::{Prompt, Workspace};

/// A level that is ready to be played.
#[derive(Clone)]
struct Playable {
    root: PathBuf,
    /// From the root.
    level: String,
    /// Known once the project has been built for this run.
    build_folder: Option<PathBuf>,
    request: PlayRequest,
}

impl Playable {
    fn value_of(&self, placeholder: Placeholder) -> OsString {
        let request = &self.request;
        match placeholder {
            // A game would take it for an option.
            Placeholder::Level if self.level.starts_with('-') => format!("./{}", self.level).into(),
            Placeholder::Level => self.level.as_str().into(),
            Placeholder::LevelFile => self.root.join(&self.level).into(),
            Placeholder::Project => self.root.clone().into(),
            Placeholder::Build => self.build_folder.clone().unwrap_or_default().into(),
            Placeholder::Camera => request.camera().into(),
            Placeholder::Position => numbers(&request.camera_position.to_array()).into(),
            Placeholder::Direction => numbers(&(request.camera_orientation * Vec3::NEG_Z).to_array()).into(),
            Placeholder::Yaw => numbers(&request.yaw_and_pitch()[..1]).into(),
            Placeholder::Pitch => numbers(&request.yaw_and_pitch()[1..]).into(),
            Placeholder::Start => request.start.unwrap_or_default().to_string().into(),
            Placeholder::FromHere => u8::from(request.is_from_here).to_string().into(),
        }
    }

    fn in_game(&self, command: &PlayCommand) -> Launch {
        let mut arguments = command.filled(|placeholder| self.value_of(placeholder));
        Launch { program: arguments.remove(0).into(), arguments, folder: self.root.clone() }
    }

    fn in_player(&self) -> Launch {
        let mut arguments = vec![self.value_of(Placeholder::LevelFile)];
        arguments.extend(self.request.player_arguments().into_iter().map(OsString::from));
        Launch { program: sibling("quintet-play"), arguments, folder: self.root.clone() }
    }
}

impl Workspace {
    /// Saves everything, and plays the open level. A game that this window is playing is stopped first.
    pub fn play(&mut self, request: PlayRequest) {
        self.save(move |this| {
            let file = this.tab.document.path().map(Path::to_owned).unwrap_or_default();
            this.save_all(0, Box::new(move |this| this.play_when_entered(file, request)));
        });
    }

    /// As the last Play, with the same level and from the same place.
    pub(crate) fn play_again(&mut self) {
        let Some((file, request)) = self.services.games.last_played.clone() else { return };
        self.save_all(0, Box::new(move |this| this.play_when_entered(file, request)));
    }

    fn path_in_project(&self, file: &Path) -> Option<String> {
        self.catalog().relative(file).filter(|path| self.catalog().at(path).is_some())
    }

    fn play_when_entered(&mut self, file: PathBuf, request: PlayRequest) {
        // A level that has just been saved for the first time is still being entered in the project.
        let claim = if self.path_in_project(&file).is_some() { Claim::Document } else { Claim::Project };
        self.when_free(claim, move |this| {
            let Some(level) = this.path_in_project(&file) else {
                return this.window.warn("Only a level in a project can be played. Save it in one");
            };
            this.services.games.last_played = Some((file, request));
            let playable = Playable { root: this.catalog().root().to_owned(), level, build_folder: None, request };
            if request.is_walk_test {
                this.start_player(&playable);
            } else if let Err(problem) = this.play_as_project_says(playable) {
                this.report(&problem);
            }
        });
    }

    /// The file is read afresh, since an edit of it may not have been noticed yet.
    fn play_as_project_says(&mut self, playable: Playable) -> Result<(), Diagnostic> {
        let root = &playable.root;
        let line = ProjectSettings::read(root)?.play;
        let command = PlayCommand::parse(&line).map_err(|cause| Diagnostic {
            line: ProjectSettings::line_of(root, "play"),
            ..Diagnostic::error(root.join(PROJECT_FILE), cause)
        })?;
        let Some(command) = command else {
            self.start_player(&playable);
            return Ok(());
        };
        let consent = Consent::new(&self.services.home.data, root, &line);
        if consent.is_given() {
            self.start_own_game(command, playable);
        } else {
            self.ask_to_run(&line, command, consent, playable);
        }
        Ok(())
    }

    /// Enter does not answer it, so keys that were meant for the editor cannot.
    fn ask_to_run(&mut self, line: &str, command: PlayCommand, consent: Consent, playable: Playable) {
        let folder = text::visible(&playable.root.to_string_lossy());
        let question = format!(
            "It comes from {PROJECT_FILE}, runs in {folder}, and can do all that you can. \
             Run it only if you trust this project. You are asked again if the command changes."
        );
        let in_game = playable.clone();
        let run = move |this: &mut Self| {
            if let Err(problem) = consent.give() {
                this.report(&problem);
            }
            this.start_own_game(command, in_game);
        };
        let prompt = Prompt::new("Run this project's command?", question)
            .with_code(text::visible(line))
            .risky_choice("Run it", run)
            .choice("Use the walk test", move |this| this.start_player(&playable));
        self.window.ask(prompt);
    }

    /// It may compile the generated code and read the built folder, which must hold what has just been saved.
    fn start_own_game(&mut self, command: PlayCommand, playable: Playable) {
        let needs_folder = command.has(Placeholder::Build);
        let build_and_start = move |this: &mut Self| {
            let launch = Playable { build_folder: this.build_folder(), ..playable }.in_game(&command);
            this.after_building(|this| {
                this.window.show_panel(panel_ids::GAME_OUTPUT);
                this.restart_game(launch);
            });
        };
        if needs_folder {
            self.with_build_folder(build_and_start);
        } else {
            build_and_start(self);
        }
    }

    fn start_player(&mut self, playable: &Playable) {
        self.window.tell(format!("Playing {}", playable.level));
        self.restart_game(playable.in_player());
    }

    fn restart_game(&mut self, launch: Launch) {
        self.stop_game();
        self.services.games.next = Some(launch);
        self.follow_game();
    }

    pub fn is_game_running(&self) -> bool {
        self.services.games.current.as_ref().is_some_and(|run| !run.is_over())
    }

    pub fn stop_game(&mut self) {
        self.services.games.next = None;
        if let Some(run) = &self.services.games.current {
            run.stop();
        }
    }

    /// Tells of a game that has failed, and starts the one that was waiting for its end.
    pub(crate) fn follow_game(&mut self) {
        if let Some(run) = &mut self.services.games.current
            && !run.is_end_known
            && run.state().has_failed()
        {
            run.is_end_known = true;
            self.window.warn(format!("The game failed. {}", run.state().summary()));
            self.window.show_panel(panel_ids::GAME_OUTPUT);
        }
        if self.is_game_running() {
            return;
        }
        let Some(launch) = self.services.games.next.take() else { return };
        match GameRun::start(&launch, &self.window.ctx) {
            Ok(run) => self.services.games.current = Some(run),
            Err(error) => {
                self.services.games.current = None;
                self.report(&Diagnostic::io(&launch.program, "start it")(error));
            }
        }
    }
}
