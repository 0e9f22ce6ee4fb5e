//! One sandboxed Lua state, and the functions that its prelude gets from the host.

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::BuildHasher;
use std::rc::{Rc, Weak};
use std::sync::LazyLock;

use crossfeed_config::{Diagnostic, unknown};
use crossfeed_sdk::{HandleKind, Hook, Value};
use crossfeed_sim::ops::{self, Form, Operation};
use crossfeed_sim::{Host, Outcome};
use mlua::chunk::ChunkMode;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, MultiValue, StdLib, Table};
use mlua::{Thread, Value as LuaValue};

use crate::births::Midwife;
use crate::errors::{Chunks, MEMORY_LIMIT, PRELUDE, out_of_memory};
use crate::random::Random;
use crate::raw::{self, Entry, FastPath};
use crate::{Code, Library, Watchdog, convert};

/// In the order that they run. Each is given the table of the host's functions, and adds to it.
const PRELUDE_FILES: [&str; 8] = [
    include_str!("prelude/order.lua"),
    include_str!("prelude/next.lua"),
    include_str!("prelude/handles.lua"),
    include_str!("prelude/sandbox.lua"),
    include_str!("prelude/callbacks.lua"),
    include_str!("prelude/classes.lua"),
    include_str!("prelude/script.lua"),
    include_str!("prelude/prompt.lua"),
];

/// Parsing the prelude would take half the time of making each state.
static PRELUDE_BYTECODE: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let lua = Lua::new();
    let compile = |text: &str| lua.load(text).set_name(format!("={PRELUDE}")).into_function();
    let dump = |text| compile(text).expect("the prelude is sound").dump(false);
    [&*list_operations()].into_iter().chain(PRELUDE_FILES).map(dump).collect()
});

pub struct Vm {
    pub(crate) owner: Rc<str>,
    pub(crate) host: Weak<Host>,
    pub(crate) chunks: Chunks,
    pub(crate) watchdog: Watchdog,
    pub(crate) fast: FastPath,
    pub(crate) random: Random,
    /// What the host and the prelude give each other.
    pub(crate) prelude: Table,
    /// Whether errors list the lines that led to them. A test's helper fails for many callers.
    pub(crate) names_callers: Cell<bool>,
    pub(crate) library: Rc<dyn Library>,
    handles: OnceCell<Table>,
    xpcall: Function,
    handler: Function,
    /// What the message handler made of the last error.
    raised: RefCell<Option<Diagnostic>>,
    midwife: Midwife,
    pub(crate) lua: Lua,
}

impl Vm {
    /// A fresh state for the mod `owner`.
    pub fn new(host: &Rc<Host>, owner: Rc<str>, library: Rc<dyn Library>) -> Rc<Vm> {
        let vm = Rc::new_cyclic(|vm| {
            Vm::bare(vm, host, owner, library).expect("a fresh state has memory to spare")
        });
        // Nearly all that the prelude makes is there to stay.
        vm.lua.gc_stop();
        vm.run_prelude().expect("the prelude is sound");
        vm.lua.gc_restart();
        vm.random.take_for_fresh();
        vm
    }

    /// Has what it allocates from now on counted by [`allocated`](crate::allocated).
    pub fn weigh_allocations(&self) {
        self.midwife.weigh();
    }

    /// The bytes that it holds, once its garbage is collected.
    pub fn memory(&self) -> usize {
        _ = self.lua.gc_collect();
        self.lua.used_memory()
    }

    fn bare(
        vm: &Weak<Vm>,
        host: &Rc<Host>,
        owner: Rc<str>,
        library: Rc<dyn Library>,
    ) -> mlua::Result<Vm> {
        let libraries =
            StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        lua.set_memory_limit(MEMORY_LIMIT)?;
        let handler = function(&lua, vm, |vm, raised: LuaValue| {
            // A time-out is raised again at each step outwards, and only the first has its place.
            if !(vm.watchdog.is_overdue() && vm.raised.borrow().is_some()) {
                let mut error = vm.chunks.describe(&vm.lua, &raised);
                if vm.names_callers.get() {
                    error = vm.chunks.with_callers(&vm.lua, error);
                }
                vm.raised.replace(Some(error));
            }
            Ok(raised)
        })?;
        let (host, watchdog) = (Rc::downgrade(host), Watchdog::of_this_thread());
        Ok(Vm {
            fast: FastPath::new(&lua, host.clone(), watchdog.clone(), handler.clone())?,
            random: Random::of(&lua)?,
            prelude: lua.create_table()?,
            xpcall: lua.globals().get("xpcall")?,
            midwife: Midwife::attend(&lua),
            chunks: Chunks::default(),
            handles: OnceCell::new(),
            raised: RefCell::default(),
            names_callers: Cell::default(),
            owner,
            host,
            watchdog,
            library,
            handler,
            lua,
        })
    }

    fn run_prelude(self: &Rc<Vm>) -> mlua::Result<()> {
        let (lua, vm, prelude) = (&self.lua, &Rc::downgrade(self), &self.prelude);
        prelude.set("HANDLE_KEY", raw::handle_key())?;
        prelude.set("seed", rustc_hash::FxBuildHasher.hash_one(&self.owner) as u32)?;
        prelude.set("hooks", Hook::ALL.iter().map(|hook| hook.name()).collect::<Vec<_>>())?;
        prelude.set("kinds", HandleKind::ALL.map(HandleKind::name))?;
        prelude.set("handler", &self.handler)?;
        prelude.set(
            "perform",
            function(lua, vm, |vm, (place, args)| vm.answer(vm.perform(place, args)))?,
        )?;
        prelude.set("is_overdue", function(lua, vm, |vm, ()| Ok(vm.watchdog.is_overdue()))?)?;
        prelude.set(
            "birth",
            function(lua, vm, |vm, object: LuaValue| {
                Ok(vm.midwife.births.number(object.to_pointer()))
            })?,
        )?;
        let guarding = |vm: &Vm, (run, thread, args): (Function, Thread, MultiValue)| {
            vm.fast.guarding(&thread, || run.call::<MultiValue>((&thread, args)))
        };
        prelude.set("guarding", function(lua, vm, guarding)?)?;
        let closure = |vm: &Vm, (entry, slow_path, handles, own): (String, _, _, _)| {
            let entries = [
                ("request", Entry::Request),
                ("index", Entry::Index),
                ("newindex", Entry::NewIndex),
            ];
            let entry =
                entries.into_iter().find(|row| row.0 == entry).map_or(Entry::Method, |row| row.1);
            vm.fast.closure(entry, slow_path, handles, own)
        };
        prelude.set("fast", function(lua, vm, closure)?)?;
        let no_such = |vm: &Vm, (what, name, known): (String, String, Vec<String>)| {
            vm.answer::<()>(Err(unknown(&what, &name, known.iter().map(String::as_str))))
        };
        prelude.set("no_such", function(lua, vm, no_such)?)?;
        let find_library = |vm: &Vm, (asker, name): (String, String)| {
            vm.answer(vm.library.require(&asker, &name).and_then(|code| vm.compile(&code)))
        };
        prelude.set("find_library", function(lua, vm, find_library)?)?;
        let find_module = |vm: &Vm, name: String| {
            vm.answer(vm.library.module(&name).and_then(|code| vm.compile(&code)))
        };
        prelude.set("find_module", function(lua, vm, find_module)?)?;

        for bytecode in &*PRELUDE_BYTECODE {
            lua.load(&bytecode[..]).set_mode(ChunkMode::Binary).call::<()>(prelude)?;
        }
        let handles = prelude.get("handles")?;
        self.handles.get_or_init(|| handles);
        Ok(())
    }

    /// Compiles a file in its mod's environment. Returns it with its path.
    pub(crate) fn compile(&self, code: &Code) -> Result<(Function, String), Diagnostic> {
        let compile = || {
            let environment: Table =
                self.prelude.get::<Function>("environment_of")?.call(&*code.owner)?;
            let chunk =
                self.lua.load(code.source.text()).set_name(self.chunks.register(&code.source));
            chunk.set_mode(ChunkMode::Text).set_environment(environment).into_function()
        };
        let chunk =
            compile().map_err(|error| self.chunks.of_mlua(&error).at(code.source.line_span(1)))?;
        Ok((chunk, code.source.name().to_owned()))
    }

    fn perform(&self, place: usize, args: MultiValue) -> Result<LuaValue, Diagnostic> {
        let (op, host) = (&ops::all()[place], self.host.upgrade().ok_or("the host is gone")?);
        let values = args.iter().map(convert::from_lua).collect::<Result<Vec<Value>, _>>();
        let result = host
            .perform(op, &values.map_err(|reason| format!("{}: {reason}", op.title()))?)
            .map_err(|e| *e)?;
        let mut strings = args.iter().filter_map(LuaValue::as_string).filter(|_| op.is_quick());
        let learnt = strings.try_for_each(|string| self.fast.learn(&host, string));
        learnt.and_then(|()| self.to_lua(&result)).map_err(|error| self.chunks.of_mlua(&error))
    }

    /// Returns `true, ...` or `false, message`, for the prelude to raise as a plain string.
    pub(crate) fn answer<T: IntoLuaMulti>(
        &self,
        result: Result<T, Diagnostic>,
    ) -> mlua::Result<MultiValue> {
        match result {
            Ok(values) => (true, values).into_lua_multi(&self.lua),
            Err(error) => {
                let place = self
                    .chunks
                    .running_line(&self.lua)
                    .map(|(chunk, line)| format!("{chunk}:{line}: "));
                (false, format!("{}{}", place.unwrap_or_default(), self.chunks.as_message(&error)))
                    .into_lua_multi(&self.lua)
            }
        }
    }

    pub(crate) fn to_lua(&self, value: &Value) -> mlua::Result<LuaValue> {
        convert::to_lua(&self.lua, self.handles.get().unwrap_or(&self.prelude), value)
    }

    /// Calls a function under the time limit, and places any error in its file.
    pub(crate) fn call<R: FromLuaMulti>(
        &self,
        function: &Function,
        args: impl IntoLuaMulti,
    ) -> Outcome<R> {
        self.raised.take();
        let call = || self.xpcall.call::<(bool, MultiValue)>((function, &self.handler, args));
        match self.outcome(self.watchdog.timed(call))? {
            (true, results) => self.outcome(R::from_lua_multi(results, &self.lua)),
            (false, _) => Err(self.take_error(function)),
        }
    }

    /// The error with which a protected call of `function` has just failed.
    pub(crate) fn take_error(&self, function: &Function) -> Box<Diagnostic> {
        // Lua calls no handler when memory runs out.
        Box::new(
            self.raised
                .take()
                .unwrap_or_else(out_of_memory)
                .at(self.chunks.definition_of(function)),
        )
    }

    pub(crate) fn outcome<T>(&self, result: mlua::Result<T>) -> Outcome<T> {
        result.map_err(|error| Box::new(self.chunks.of_mlua(&error)))
    }
}

/// Wraps a method of the state as a Lua function, without keeping the state alive.
pub(crate) fn function<A: FromLuaMulti, R: IntoLuaMulti>(
    lua: &Lua,
    vm: &Weak<Vm>,
    body: impl Fn(&Vm, A) -> mlua::Result<R> + 'static,
) -> mlua::Result<Function> {
    let vm = vm.clone();
    lua.create_function(move |_, args| {
        body(&*vm.upgrade().ok_or(mlua::Error::CallbackDestructed)?, args)
    })
}

/// Lua that tells of each operation. To run it is quicker than to make a table for each.
fn list_operations() -> String {
    let visit = |(place, op): (usize, &Operation)| {
        let form = match op.form {
            Form::Get => "get",
            Form::Set => "set",
            Form::Method => "method",
        };
        let (kind, name, is_quick) = (op.subject.name(), op.name, op.is_quick());
        format!("visit({place}, '{kind}', '{name}', '{form}', {is_quick})\n")
    };
    let visits: String = ops::all().iter().enumerate().map(visit).collect();
    format!("local host = ...\nfunction host.each_operation(visit)\n{visits}end")
}
