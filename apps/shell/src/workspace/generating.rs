//! Writes the code that `quintet codegen` does.

use std::path::{Path, PathBuf};

use authoring::codegen::{self, Language, Target};
use engine_core::assets::AssetKind;

use crate::services::jobs::Claim;
use crate::widgets::Choice;
use crate::window::dialogs::{FileRequest, Purpose};
use crate::{Pick, Workspace, icons};

const LANGUAGES: [(Language, &str); 3] =
    [(Language::C, "C and C++"), (Language::CSharp, "C#"), (Language::Rust, "Rust")];

impl Workspace {
    pub(crate) fn choose_code_language(&mut self) {
        let choice = |(value, label): (Language, &str)| Choice {
            value,
            icon: icons::CODE,
            label: label.to_owned(),
            detail: value.endings()[0].to_owned(),
        };
        self.window.choose(Pick::new("Generate code in", LANGUAGES.map(choice).into(), Self::pick_code_file));
    }

    fn pick_code_file(&mut self, language: Language) {
        let root = self.catalog().root().to_owned();
        let last = self.game_places().read().code_files.remove(language.name());
        let proposed = last.filter(|file| file.parent().is_some_and(Path::is_dir)).unwrap_or_else(|| {
            let stem = if language == Language::CSharp { "GameData" } else { "game_data" };
            self.folder_outside(&root).join(format!("{stem}{}", language.endings()[0]))
        });
        let name = proposed.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let request = FileRequest::new("Generate code", Purpose::Save(name), proposed.with_file_name(""));
        self.pick_one(request.ending_in(language.endings()), move |this, out| {
            // It is the files that are read.
            let document = &this.tab.document;
            if this.tab.kind() == AssetKind::Graph && document.path().is_some() && document.is_dirty() {
                this.save(move |this| this.generate_code(root, language, out));
            } else {
                this.generate_code(root, language, out);
            }
        });
    }

    fn generate_code(&mut self, root: PathBuf, language: Language, out: PathBuf) {
        self.when_free(Claim::Project, move |this| {
            let done = format!("Generated {}", this.project.short_path(&out));
            let places = this.game_places();
            this.queue_export(out, done, move |out, progress| {
                let target = Target::as_before(language, out);
                let generated = codegen::generate(&root, &target).map_err(|mut problems| problems.remove(0))?;
                generated.write(out, progress)?;
                places.change(|places| _ = places.code_files.insert(language.name().to_owned(), out.to_owned()));
                Ok(generated.warnings)
            });
        });
    }
}
