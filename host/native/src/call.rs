//! One call into a plugin, and what the plugin says during it.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Source, Span};
use crossfeed_sdk::marshal::Store;
use crossfeed_sdk::{Handle, Value};
use crossfeed_sim::ops::{self, Name, Operation};
use crossfeed_sim::{Host, Outcome};

use crate::definition::Definition;

thread_local! {
    /// The innermost open call. A plugin's own threads have none, and so cannot reach the host.
    static OPEN: Cell<*const Call<'static>> = const { Cell::new(std::ptr::null()) };
}

/// Finds a plugin's source file by the name that its compiler knew.
pub type Sources = Box<dyn Fn(&str) -> Option<Arc<Source>>>;

/// What all calls into one plugin share.
pub(crate) struct Context {
    pub host: Weak<Host>,
    /// The plugin's file, which stands in for source that is not at hand.
    pub file: Span,
    sources: Sources,
    /// The few resources and flow modes that it has named, which are quicker to search than a map.
    pub names: RefCell<Vec<Name>>,
    pub operations: &'static [Operation],
}

impl Context {
    pub fn new(host: &Rc<Host>, file: &str, sources: Sources) -> Context {
        let file = Source::new(file, "").span(0..0);
        Context {
            host: Rc::downgrade(host),
            file,
            sources,
            names: RefCell::default(),
            operations: ops::all(),
        }
    }

    pub fn line(&self, file: &str, line: u32) -> Option<Span> {
        Some((self.sources)(file)?.line_span(line as usize))
    }

    /// Remembers a text, if it names a resource or a flow mode.
    pub fn learn(&self, host: &Host, text: &str) {
        let (mut names, name) =
            (self.names.borrow_mut(), Name::look_up(text, host.world().catalog()));
        // Each spelling of a flow mode would be one more to search.
        let is_usual =
            name.resource.is_some() || name.mode.is_some() && text == text.to_uppercase();
        if is_usual && find_name(&names, text.as_bytes()).is_none() {
            names.push(name);
        }
    }
}

#[inline(always)]
pub(crate) fn find_name<'a>(names: &'a [Name], text: &[u8]) -> Option<&'a Name> {
    names.iter().find(|name| name.text.as_bytes() == text)
}

/// What a plugin has said in a call, and what it has been lent.
#[derive(Default)]
pub(crate) struct Said {
    pub error: Option<Diagnostic>,
    pub reply: Value,
    pub definitions: Vec<Definition>,
    pub lent: Store,
}

pub(crate) struct Call<'a> {
    pub context: &'a Context,
    /// `None` for the entry function.
    pub module: Option<&'a Handle>,
    /// Whether an error stands.
    pub failing: Cell<bool>,
    /// Most ticks have no need of it.
    said: Cell<Option<Box<Said>>>,
}

impl Call<'_> {
    /// Runs a plugin's code, with the host's table open to it.
    #[inline(always)]
    pub fn run(
        context: &Context,
        module: Option<&Handle>,
        code: impl FnOnce(),
    ) -> Outcome<Option<Box<Said>>> {
        let call = Call { context, module, failing: Cell::new(false), said: Cell::new(None) };
        let outer = OPEN.replace((&raw const call).cast());
        code();
        OPEN.set(outer);
        let mut said = call.said.into_inner();
        match said.as_mut().and_then(|said| said.error.take()) {
            Some(error) => Err(Box::new(error)),
            None => Ok(said),
        }
    }

    /// Runs a plugin's code, which cannot reach the host.
    pub fn closed(code: impl FnOnce()) {
        let outer = OPEN.replace(std::ptr::null());
        code();
        OPEN.set(outer);
    }

    /// Acts on the innermost open call of this thread, if there is one.
    #[inline(always)]
    pub fn with_open<T>(act: impl FnOnce(&Call) -> T) -> Option<T> {
        // SAFETY: `run` takes the pointer back before the call that it points to ends.
        unsafe { OPEN.get().as_ref() }.map(act)
    }

    pub fn note<T>(&self, change: impl FnOnce(&mut Said) -> T) -> T {
        let mut said = self.said.take().unwrap_or_default();
        let result = change(&mut said);
        self.failing.set(said.error.is_some());
        self.said.set(Some(said));
        result
    }

    /// Lets an error stand, unless one does already.
    #[cold]
    pub fn raise(&self, error: impl Into<Diagnostic>) {
        self.note(|said| _ = said.error.get_or_insert(error.into()));
    }
}
