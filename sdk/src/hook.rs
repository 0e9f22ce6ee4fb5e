//! The list of hooks, which the host and every back end share.

macro_rules! hooks {
    ($($variant:ident = $name:literal,)*) => {
        /// A moment in a module's life at which the host calls it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Hook {
            $($variant,)*
        }

        impl Hook {
            pub const ALL: &[Hook] = &[$(Hook::$variant,)*];

            /// The name of the method that a module defines.
            pub fn name(self) -> &'static str {
                match self {
                    $(Hook::$variant => $name,)*
                }
            }
        }
    };
}

hooks! {
    FixedUpdate = "fixed_update",
    OnFixedUpdate = "on_fixed_update",
    OnUpdate = "on_update",
    Update = "update",
    OnAwake = "on_awake",
    OnLoad = "on_load",
    GetInfo = "get_info",
    OnCopy = "on_copy",
    OnStart = "on_start",
    Start = "start",
    OnStartFinished = "on_start_finished",
    OnActive = "on_active",
    OnProcess = "on_process",
    OnSave = "on_save",
    OnDestroy = "on_destroy",
    OnMigrate = "on_migrate",
}

impl Hook {
    /// The hooks that are called on every tick, in order. `hook as usize` is the place in this list.
    pub const EACH_TICK: [Hook; 4] =
        [Hook::FixedUpdate, Hook::OnFixedUpdate, Hook::OnUpdate, Hook::Update];
}
