//! Runs the mods' `tests/*.lua`, each test in a world of its own.

mod bench;
mod depot;
mod files;
mod survey;

use std::cell::{OnceCell, RefCell};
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
use crate::files::{Location, has_extension};
use crate::mods::Mod;
use crate::sources::Sources;
use crate::{Options, Session};
use bench::Bench;
use depot::Depot;
use files::TestFiles;
use survey::Survey;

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
    /// For the tests of the mods that have no configs for tests.
    common: OnceCell<Rc<Depot>>,
    /// For those of the last mod that has some.
    latest: RefCell<Option<(Rc<str>, Rc<Depot>)>>,
}

pub struct TestFile {
    /// The name of its mod.
    pub owner: Rc<str>,
    pub path: PathBuf,
    /// Its mod's folder, where its paths start.
    base: PathBuf,
    /// Whether its mod has configs for tests.
    has_configs: bool,
}

/// A fresh world, in which a file's top level has run.
pub struct OpenFile {
    script: TestScript,
    bench: Rc<Bench>,
    name: String,
    code: CodeOptions,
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
        let suite =
            Suite { files, options, plain, common: OnceCell::new(), latest: RefCell::default() };
        problems.extend(found.into_iter().filter(|problem| suite.is_concerned(problem)));
        Ok(suite)
    }

    /// Runs a file's top level in a fresh world. `problems` gets what is newly found wrong with the mods.
    pub fn open(
        &self,
        file: &TestFile,
        problems: &mut Diagnostics,
    ) -> Result<OpenFile, Diagnostic> {
        let TestOptions { code, shuffle, timeout, .. } = &self.options;
        let mut found = Diagnostics::new();
        let common = self.common.get_or_init(|| self.survey(&mut found));
        let depot = match file.has_configs {
            true => self.depot_for(&file.owner, common, &mut found),
            false => common.clone(),
        };
        let (host, awake) = depot.fresh_host(code);
        if file.has_configs {
            awake.wake(depot.parts_under_test(&file.owner, common));
            found.extend(host.take_diagnostics());
        }
        problems.extend(found.into_iter().filter(|it| self.is_concerned(it)));

        host.set_files(Rc::new(TestFiles::new(&depot.hangar, &file.base, *shuffle)));
        let source = Location::Disk(file.path.clone()).read()?;
        let (bench, name) = (Rc::new(Bench::new(host.clone(), awake)), file.name());
        let installed = depot.hangar.installed.clone();
        let vm = Vm::new(&host, file.owner.clone(), installed);
        let load = || vm.load_tests(&Code { owner: file.owner.clone(), source }, bench.clone());
        let script = code.watch_loading(&name, || host.as_script(load)).map_err(|error| {
            problems.extend(bench.take_problems());
            *error
        })?;
        Ok(OpenFile { script, bench, name, code: code.clone(), timeout: *timeout })
    }

    /// Loads all mods, once, to learn their modules and what is wrong with them.
    fn survey(&self, problems: &mut Diagnostics) -> Rc<Depot> {
        let TestOptions { sources, code, shuffle, .. } = &self.options;
        let database = match shuffle {
            Some(_) => self.database(None, problems),
            None => self.plain.clone(),
        };
        let options =
            Options { sources: sources.clone(), code: code.clone(), ..Options::default() };
        let session = Session::of(database.clone(), Diagnostics::new(), options);
        problems.extend(session.host.take_diagnostics());
        let survey = Rc::new(Survey::of(&session, problems));
        Rc::new(Depot::new(database, survey, &mut Diagnostics::new()))
    }

    /// Configs do not change as tests run, so they are read and patched once for each mod.
    fn depot_for(&self, owner: &Rc<str>, common: &Depot, problems: &mut Diagnostics) -> Rc<Depot> {
        let mut latest = self.latest.borrow_mut();
        latest.take_if(|(known, _)| known != owner);
        let build = || {
            let database = self.database(Some(owner), problems);
            (owner.clone(), Rc::new(Depot::new(database, common.survey.clone(), problems)))
        };
        latest.get_or_insert_with(build).1.clone()
    }

    /// With one mod's configs for tests, and in the order that the tests are to see.
    fn database(&self, under_test: Option<&str>, problems: &mut Diagnostics) -> Rc<Database> {
        let sources = &self.options.sources;
        let mut mods = discover(sources, problems);
        mods.iter_mut().for_each(|each| each.is_under_test = Some(&*each.name) == under_test);
        if let Some(seed) = self.options.shuffle {
            fastrand::Rng::with_seed(seed).shuffle(&mut mods);
            mods.sort_by_key(Mod::yields);
        }
        let earlier = self.common.get().map_or(&self.plain, |common| &common.hangar.database);
        Rc::new(Database::of(mods, sources, Some(earlier), &[], problems))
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
    let for_tests = || owner.files.iter().filter(|file| file.is_for_tests());
    let has_configs = for_tests().any(|file| has_extension(&file.path, "cfg"));
    for_tests().filter(|file| file.lua_name().is_some()).filter_map(move |file| {
        let path = file.location.on_disk()?;
        let base = path.ancestors().nth(Path::new(&file.path).iter().count())?;
        Some(TestFile {
            owner: owner.name.clone(),
            path: path.into(),
            base: base.into(),
            has_configs,
        })
    })
}

impl OpenFile {
    pub fn cases(&self) -> &[TestCase] {
        &self.script.cases
    }

    /// Runs the test at this place among the cases. It has passed if none of its problems is an error.
    pub fn run(self, place: usize) -> Diagnostics {
        let OpenFile { script, bench, name, code, timeout } = self;
        let (TestCase { warp, span, .. }, host) = (script.cases[place].clone(), &bench.host);
        let script = match script.choose(place) {
            Ok(script) => code.watch_script(&name, script),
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
