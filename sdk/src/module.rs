//! The hooks of a module.

use crate::class::argument;
use crate::{Class, Data, Fields, Module, Node, Part, Process, Result, Value};

/// What a hook returns. Write `Result<T>`.
///
/// The host must know which hooks a module has before it calls any: one with no hook on ticks costs
/// nothing at any warp. Rust does not say whether a trait's method was overridden, but the type
/// that it returns does. To name that type without a warning, allow the lint `refining_impl_trait`.
pub trait Outcome<T> {
    #[doc(hidden)]
    const IS_DEFINED: bool;

    #[doc(hidden)]
    fn into_result(self) -> Result<T>;
}

impl<T> Outcome<T> for Result<T> {
    const IS_DEFINED: bool = true;

    #[inline]
    fn into_result(self) -> Result<T> {
        self
    }
}

struct Undefined;

impl<T: Default> Outcome<T> for Undefined {
    const IS_DEFINED: bool = false;

    fn into_result(self) -> Result<T> {
        Ok(T::default())
    }
}

/// Judges a hook by the type of a call to it, which is never made.
pub(crate) fn is_defined<'a, T: 'a, R, O: Outcome<R>>(
    _call: impl FnOnce(&'a mut T, &'a mut Part) -> O,
) -> bool {
    O::IS_DEFINED
}

/// Stands for an argument in a call that is never made.
pub(crate) fn never<T>() -> T {
    unreachable!()
}

macro_rules! hooks {
    (
        ticks { $($(#[$tick_doc:meta])* $tick:ident;)* }
        $($(#[$doc:meta])* $hook:ident($($name:ident: $type:ty $(as $owned:ty)?),*) -> $result:ty;)*
    ) => {
        /// A module. It has only the hooks that it defines, and an error or a panic stops it.
        #[allow(unused_variables)]
        pub trait PartModule: Fields {
            /// Declares its events, actions, methods, computed fields and change hooks.
            fn describe(class: &mut Class<Self>) {}

            $($(#[$tick_doc])*
            fn $tick(&mut self, part: &mut Part, dt: f64) -> impl Outcome<()> {
                Undefined
            })*

            $($(#[$doc])*
            fn $hook(&mut self, part: &mut Part, $($name: $type),*) -> impl Outcome<$result> {
                Undefined
            })*
        }

        /// Adds the hooks that a module defines to its methods, but for the ticks.
        pub(crate) fn add_hooks<T: PartModule>(class: &mut Class<T>) {$(
            if is_defined(|own: &mut T, part| own.$hook(part, $(never::<$type>()),*)) {
                class.add_method(stringify!($hook), Box::new(|own, part, _given| {
                    let mut _places = 0..;
                    $(let $name = hooks!(@read _given, _places.next().unwrap_or(0), $($owned)?);)*
                    Ok(own.$hook(part, $($name),*).into_result()?.to_value())
                }));
            }
        )*}
    };
    (@read $given:expr, $place:expr,) => { argument($given, $place)? };
    (@read $given:expr, $place:expr, $owned:ty) => { &argument::<$owned>($given, $place)? };
}

hooks! {
    ticks {
        /// On every tick.
        fixed_update;
        /// On every tick, once its part is activated.
        on_fixed_update;
        /// On every frame.
        on_update;
        /// On every frame, after `on_update`.
        update;
    }
    /// When it has been made, before its fields are read.
    on_awake() -> ();
    /// When its fields have been read. `source` is `config` or `save`.
    on_load(node: Node, source: &str as String) -> ();
    /// What a parts list says about it.
    get_info() -> String;
    /// When it has been copied from a live part.
    on_copy(original: Module) -> ();
    /// The first of the start phases.
    on_start(state: &Value as Value) -> ();
    /// The second of the start phases.
    start() -> ();
    /// The last of the start phases.
    on_start_finished() -> ();
    /// When its stage fires.
    on_active() -> ();
    /// When what one of its processes achieves has changed.
    on_process(process: Process) -> ();
    /// When its persistent fields have been written to the node.
    on_save(node: Node) -> ();
    /// Before its fields are read from a node that an earlier version saved.
    on_migrate(node: Node, version: i64) -> ();
    /// When it is removed.
    on_destroy() -> ();
}
