//! Runs the mods' `tests/*.lua`, each test in a world of its own.

mod bench;
mod files;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use crossfeed_config::{Diagnostic, Diagnostics};
pub use crossfeed_lua::TestCase;
use crossfeed_lua::{Code, TestScript, Vm};
use crossfeed_sim::Flight;

use crate::classes::CodeOptions;
use crate::database::Database;
use crate::discover::discover;
use crate::files::Location;
use crate::mods::Mod;
use crate::sources::Sources;
use crate::{Options, Session};
use bench::Bench;
use files::TestFiles;

pub struct TestOptions {
    pub sources: Sources,
    pub code: CodeOptions,
    /// The one mod whose tests and problems count.
    pub only: Option<String>,
    /// Reorders the mods, and the parts of each vessel.
    pub shuffle: Option<u64>,
    /// For each test, by the wall clock.
    pub timeout: Duration,
}

/// The files of tests that there are.
pub struct Suite {
    /// Those of one mod stand together.
    pub files: Vec<TestFile>,
    options: TestOptions,
    /// With no test's configs.
    plain: Rc<Database>,
    /// As the tests of the mod that was opened last see it.
    latest: RefCell<Option<(Rc<str>, Rc<Database>)>>,
}

pub struct TestFile {
    /// The name of its mod.
    pub owner: Rc<str>,
    pub path: PathBuf,
    /// Its mod's folder, where its paths start.
    base: PathBuf,
}

/// A fresh world, in which a file's top level has run.
pub struct OpenFile {
    script: TestScript,
    bench: Rc<Bench>,
    name: String,
    timeout: Duration,
}

impl TestFile {
    /// As messages name it.
    pub fn name(&self) -> String {
        Location::Disk(self.path.clone()).name()
    }
}

impl Suite {
    /// Runs no mod's code. `problems` gets what is wrong with the manifests and the configs.
    pub fn find(mut options: TestOptions, problems: &mut Diagnostics) -> Result<Suite, Diagnostic> {
        let mut found = Diagnostics::new();
        let plain = Rc::new(Database::load(&options.sources, &mut found));
        let only = options.only.as_deref().map(|name| plain.mod_named(name));
        options.only = only.transpose()?.map(String::from);
        let is_chosen =
            |each: &&Rc<Mod>| options.only.as_ref().is_none_or(|only| **only == *each.name);
        let files = plain.mods.iter().filter(is_chosen).flat_map(|each| tests_of(each)).collect();
        let suite = Suite { files, options, plain, latest: RefCell::default() };
        problems.extend(found.into_iter().filter(|problem| suite.is_concerned(problem)));
        Ok(suite)
    }

    /// Loads all mods anew, and runs a file's top level. `problems` gets what is wrong with the mods.
    pub fn open(
        &self,
        file: &TestFile,
        problems: &mut Diagnostics,
    ) -> Result<OpenFile, Diagnostic> {
        let TestOptions { sources, code, shuffle, timeout, .. } = &self.options;
        let mut found = Diagnostics::new();
        let database = self.database_for(&file.owner, &mut found);
        let options =
            Options { sources: sources.clone(), code: code.clone(), ..Options::default() };
        let session = Session::of(database, found, options);
        let (host, installed) = (session.host.clone(), session.hangar.installed.clone());
        problems.extend(host.take_diagnostics().into_iter().filter(|it| self.is_concerned(it)));

        host.set_files(Rc::new(TestFiles::new(&session.hangar, &file.base, *shuffle)));
        let source = Location::Disk(file.path.clone()).read()?;
        let (bench, name) = (Rc::new(Bench::new(session)), file.name());
        let vm = Vm::new(&host, file.owner.clone(), installed);
        let load = || vm.load_tests(&Code { owner: file.owner.clone(), source }, bench.clone());
        let script = code.watch_loading(&name, || host.as_script(load)).map_err(|error| {
            problems.extend(bench.take_problems());
            *error
        })?;
        Ok(OpenFile { script, bench, name, timeout: *timeout })
    }

    /// Configs do not change as tests run, so they are read and patched once for each mod.
    fn database_for(&self, owner: &Rc<str>, problems: &mut Diagnostics) -> Rc<Database> {
        let mut latest = self.latest.borrow_mut();
        latest.take_if(|(known, _)| known != owner);
        let build = || {
            let sources = &self.options.sources;
            let mut mods = discover(sources, problems);
            mods.iter_mut().for_each(|each| each.is_under_test = each.name == *owner);
            if let Some(seed) = self.options.shuffle {
                fastrand::Rng::with_seed(seed).shuffle(&mut mods);
                mods.sort_by_key(Mod::yields);
            }
            (owner.clone(), Rc::new(Database::of(mods, sources, Some(&self.plain), &[], problems)))
        };
        latest.get_or_insert_with(build).1.clone()
    }

    /// Whether a problem may lie in the chosen mod, or in one that it depends on.
    fn is_concerned(&self, problem: &Diagnostic) -> bool {
        let owner = problem.span.as_ref().and_then(|span| self.plain.owner_of(span.file()));
        let Some((only, owner)) = self.options.only.as_deref().zip(owner) else { return true };
        let chosen = self.plain.mods.iter().filter(|each| *each.name == *only);
        owner == only || chosen.flat_map(|it| &it.manifest.dependencies).any(|it| it.name == owner)
    }
}

fn tests_of(owner: &Mod) -> impl Iterator<Item = TestFile> {
    let files = owner.files.iter().filter(|file| file.is_for_tests() && file.lua_name().is_some());
    files.filter_map(|file| {
        let path = file.location.on_disk()?;
        let base = path.ancestors().nth(Path::new(&file.path).iter().count())?;
        Some(TestFile { owner: owner.name.clone(), path: path.into(), base: base.into() })
    })
}

impl OpenFile {
    pub fn cases(&self) -> &[TestCase] {
        &self.script.cases
    }

    /// Runs the test at this place among the cases. It has passed if none of its problems is an error.
    pub fn run(self, place: usize) -> Diagnostics {
        let OpenFile { script, bench, name, timeout } = self;
        let (TestCase { warp, span, .. }, host) =
            (script.cases[place].clone(), &bench.session.host);
        let script = match script.choose(place) {
            Ok(script) => bench.session.loader.options.watch_script(&name, script),
            Err(error) => return vec![*error],
        };
        let began = Instant::now();
        host.observe(Box::new(move |host| {
            if began.elapsed() > timeout {
                host.halt();
            }
        }));
        let mut flight = Flight::new(Some(f64::INFINITY), warp, false, Some(script));
        while flight.step(host, f64::INFINITY) && flight.has_script() && !bench.has_failed() {}
        if flight.has_script() && !bench.has_failed() {
            let (seconds, time) = (timeout.as_secs_f64(), host.world().time());
            let error =
                format!("the test was stopped after {seconds} s, at {time:.2} s of its flight");
            let hint = "does a `wait_until` never come true? A long flight needs `{ warp = 1000 }`";
            host.diagnose([Diagnostic::error(error).hint(hint.to_owned())]);
        }
        host.leave_scene();
        let place = |problem: Diagnostic| problem.at(span.clone());
        bench.take_problems().into_iter().map(place).collect()
    }
}
