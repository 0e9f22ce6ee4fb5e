//! This crate's own source, from which `crossfeed new --native` gives a plugin its copy.

macro_rules! with_text {
    ($($path:literal)*) => {
        /// Each file's path and its text, but for the manifests.
        pub const ALL: &[(&str, &str)] = &[
            ("derive/src/lib.rs", crossfeed_sdk_derive::own_source!()),
            $(($path, include_str!(concat!("../", $path))),)*
        ];
    };
}

with_text! {
    "include/crossfeed.h"
    "src/abi.rs"
    "src/api.rs"
    "src/class.rs"
    "src/curve.rs"
    "src/data.rs"
    "src/error.rs"
    "src/export.rs"
    "src/fields.rs"
    "src/hook.rs"
    "src/host.rs"
    "src/lib.rs"
    "src/marshal.rs"
    "src/module.rs"
    "src/sources.rs"
    "src/value.rs"
}
