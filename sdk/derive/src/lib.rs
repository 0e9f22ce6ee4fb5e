//! `#[derive(Fields)]`. It hands the struct to a declarative macro of `crossfeed-sdk`, which spares
//! every plugin the build of a parser.

use proc_macro::{Delimiter, Group, Literal, TokenStream, TokenTree};

/// See the trait `Fields`.
#[proc_macro_derive(Fields, attributes(field))]
pub fn derive_fields(item: TokenStream) -> TokenStream {
    let mut call: TokenStream = "::crossfeed_sdk::__fields!".parse().expect("it is a path");
    call.extend([TokenTree::Group(Group::new(Delimiter::Brace, item))]);
    call
}

/// The text of this file. Once packaged, the SDK has no path that leads to it.
#[doc(hidden)]
#[proc_macro]
pub fn own_source(_: TokenStream) -> TokenStream {
    TokenTree::Literal(Literal::string(include_str!("lib.rs"))).into()
}
