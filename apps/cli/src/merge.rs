//! The command that merges versions of a document, alone or as git's driver.

use std::path::{Path, PathBuf};

use authoring::git;
use authoring::merge::{self, Declared};
use authoring::outputs::{Maker, Outputs};
use authoring::project::real_path;
use engine_core::assets::{self, AssetKind, Catalog, HandleFile};
use engine_core::document::Document;
use engine_core::{Diagnostic, text};

use crate::versions::{Version, catalog_at, format_of};
use crate::{Failure, report};

#[derive(clap::Args)]
pub struct Arguments {
    base: PathBuf,
    ours: PathBuf,
    theirs: PathBuf,
    /// Without it, OURS is replaced
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The file's real name, as git gives it to a driver
    #[arg(long, allow_hyphen_values = true)]
    path: Option<PathBuf>,
}

struct Merged {
    bytes: Vec<u8>,
    conflicts: Vec<Diagnostic>,
}

impl Arguments {
    fn output(&self) -> &Path {
        self.output.as_ref().unwrap_or(&self.ours)
    }

    /// What to call the result.
    fn name(&self) -> &Path {
        self.path.as_deref().unwrap_or(self.output())
    }

    /// The names of git's temporary files would tell the user nothing.
    fn named(&self, problem: Diagnostic) -> Diagnostic {
        let sides = [(&self.base, "the base"), (&self.ours, "ours"), (&self.theirs, "theirs")];
        match self.path.clone().zip(sides.into_iter().find(|(file, _)| **file == problem.path)) {
            Some((path, (_, side))) => {
                Diagnostic { path, message: format!("in {side}, {}; nothing was merged", problem.message), ..problem }
            }
            None => problem,
        }
    }

    pub fn run(&self) -> Result<(), Failure> {
        if self.path.is_some() {
            // The merge goes on whether or not git's settings can be written.
            _ = git::renew_driver(Path::new("."));
        }
        let is_handle = self.name().extension().is_some_and(|extension| extension == "handle");
        let merged = if is_handle { self.merge_handle() } else { self.merge() };
        let Merged { bytes, conflicts } = match merged {
            Ok(merged) => merged,
            Err(problem) => {
                report([&self.named(problem)]);
                return Err(self.leave_markers());
            }
        };
        self.write(bytes)?;
        report(&conflicts);
        if conflicts.is_empty() {
            return Ok(());
        }
        let advice = if is_handle { "keep either of its two halves" } else { "open it in its editor to choose" };
        Err(Diagnostic::error(self.name(), format!("it holds both sides; {advice}")).into())
    }

    /// Git keeps whatever its driver leaves. Ours alone would look whole, and theirs would be committed away unseen.
    fn leave_markers(&self) -> Failure {
        if self.path.is_none() {
            return Failure::Reported;
        }
        let (Ok(ours), Ok(theirs)) = (std::fs::read(&self.ours), std::fs::read(&self.theirs)) else {
            return Failure::Reported;
        };
        let advice = "it holds both sides between conflict markers; `git checkout --ours` or `--theirs` takes one";
        match self.write(git::with_markers(&ours, &theirs)) {
            Ok(()) => Diagnostic::error(self.name(), advice).into(),
            Err(problem) => problem.into(),
        }
    }

    /// The base, ours and theirs.
    fn versions(&self) -> Result<[Version<'_>; 3], Diagnostic> {
        let versions = [Version::read(&self.base)?, Version::read(&self.ours)?, Version::read(&self.theirs)?];
        // Only the base may be absent. A side that is empty has been cut off, and would read as deleting everything.
        if let Some(empty) = versions[1..].iter().find(|side| side.bytes.is_none()) {
            return Err(Diagnostic::error(empty.file, "the file is empty"));
        }
        Ok(versions)
    }

    /// A handle has no place for a conflict. It is then written twice between markers, each time with all that did merge.
    fn merge_handle(&self) -> Result<Merged, Diagnostic> {
        let [base, ours, theirs] = self.versions()?;
        let parse = |side: Version| text::parse_ron::<HandleFile>(&side.bytes.unwrap_or_default(), side.file);
        let base = if base.bytes.is_some() { Some(parse(base)?) } else { None };
        let ours = parse(ours)?;
        let theirs = parse(theirs)?;
        let (merged, clashes) = merge::merge_handles(base.as_ref(), &ours, &theirs);
        let mut bytes = merged.to_ron().into_bytes();
        if !clashes.is_empty() {
            let (their_way, _) = merge::merge_handles(base.as_ref(), &theirs, &ours);
            bytes = git::with_markers(&bytes, their_way.to_ron().as_bytes());
        }
        let describe = |field: &String| Diagnostic::error(self.name(), format!("conflict in {field}"));
        Ok(Merged { bytes, conflicts: clashes.iter().map(describe).collect() })
    }

    fn merge(&self) -> Result<Merged, Diagnostic> {
        let versions = self.versions()?;
        let catalog = catalog_at(self.name());
        let format = format_of(&versions, &catalog)?;
        let declared = if format.kind() == AssetKind::Level { self.declarations(&catalog) } else { None };
        let formats = declared.as_ref().map_or([(); 3].map(|()| format.clone()), Declared::formats);
        let parse = |side: usize| match versions[side].parse(&formats[side])? {
            (_, true) => {
                Err(Diagnostic::error(versions[side].file, "it is from a newer Quintet, so merging could lose data"))
            }
            (document, false) => Ok(document),
        };
        let [base, ours, theirs]: [Document; 3] = [parse(0)?, parse(1)?, parse(2)?];
        let (merged, conflicts) = match declared {
            Some(declared) => declared.merge([base, ours, theirs]),
            None => merge::merge(&base, &ours, &theirs),
        };
        let describe = |(id, conflict): &_| Diagnostic::error(self.name(), merge::describe(&merged, *id, conflict));
        let conflicts: Vec<_> = conflicts.iter().map(describe).collect();
        // If only one side has changed, it is taken as it was written.
        let bytes = match versions.map(|version| version.bytes) {
            [base, Some(ours), theirs] if theirs == base && conflicts.is_empty() => ours,
            [base, ours, Some(theirs)] if ours == base && conflicts.is_empty() => theirs,
            _ => merged.to_ron().into_bytes(),
        };
        Ok(Merged { bytes, conflicts })
    }

    /// While git merges, the components files on the disk are ours alone.
    fn declarations(&self, catalog: &Catalog) -> Option<Declared> {
        let path = self.path.as_ref()?;
        catalog.entries().find(|entry| entry.kind == AssetKind::Components)?;
        git::declarations_of_merge(catalog.root(), path, &self.base, &self.theirs)
    }

    fn write(&self, bytes: Vec<u8>) -> Result<(), Diagnostic> {
        let output = self.output();
        let is_ours = real_path(output) == real_path(&self.ours);
        let inputs = if is_ours { Vec::new() } else { vec![self.base.clone(), self.theirs.clone()] };
        let mut outputs = Outputs::made_from(inputs);
        outputs
            .claim(output, || if is_ours || self.is_this_document(&bytes) { Maker::Itself } else { Maker::Unknown })?;
        outputs.write(&[(output.to_owned(), bytes)])
    }

    /// Whether the file at `-o` is a version of the document that is merged, as it is for `git mergetool`.
    fn is_this_document(&self, merged: &[u8]) -> bool {
        let output = self.output();
        let old = std::fs::read(output).unwrap_or_default();
        let is_named = self.path.as_ref().is_some_and(|path| real_path(path) == real_path(output));
        let mut sides = [&self.base, &self.ours, &self.theirs].into_iter();
        let is_a_side = sides.any(|side| std::fs::read(side).is_ok_and(|side| side == old));
        let text = String::from_utf8_lossy(&old);
        let is_unsettled = text.lines().any(|line| line.starts_with("<<<<<<<") || line.trim() == "Conflicts: [");
        let kind_of = |bytes: &[u8]| Document::kind_of(bytes, output).ok();
        let is_loose_result =
            assets::find_root(output).is_none() && kind_of(&old).is_some() && kind_of(&old) == kind_of(merged);
        is_named || is_a_side || is_unsettled || is_loose_result || old == merged
    }
}
