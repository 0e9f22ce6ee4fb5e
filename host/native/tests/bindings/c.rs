//! Generates the C header from the ABI and the table of operations.

use crossfeed_sdk::HandleKind;
use crossfeed_sim::ops::{Operation, Type};

use crate::{doc, function_name, is_request, operations, sdk};

const PREFACE: &str = "\
/* Part modules for Crossfeed, in C11: the ABI, helpers on top of it, and the host's operations.
 * Generated. `UPDATE_DOCS=1 cargo test` writes it anew. */
#ifndef CROSSFEED_H
#define CROSSFEED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* ---- The ABI ---- */
";

/// Those that a parameter might be named.
const KEYWORDS: [&str; 6] = ["auto", "case", "default", "for", "long", "short"];

pub fn header() -> String {
    let mut text = format!("{PREFACE}{}\n/* The `length` of each kind of handle. */\n", abi());
    for kind in HandleKind::ALL {
        text += &format!("#define CF_HANDLE_{} {}\n", kind.name().to_uppercase(), kind as u32);
    }
    text += &format!("\n{}", include_str!("helpers.h").replace("\r\n", "\n"));
    for kind in HandleKind::ALL {
        text += &format!("\n/* ---- Operations on a {} ---- */\n", kind.name());
        text.extend(operations(kind).map(function));
    }
    text + "\n#endif\n"
}

fn abi() -> String {
    let builder = cbindgen::Builder::new().with_src(sdk("src/abi.rs")).include_item("cf_host");
    let builder = builder.with_language(cbindgen::Language::C).with_no_includes();
    let mut bytes = Vec::new();
    builder.generate().unwrap().write(&mut bytes);
    format!("\n{}", String::from_utf8(bytes).unwrap())
}

fn function(op: &Operation) -> String {
    let subject = op.subject.name();
    let (mut params, mut arguments) = match op.subject {
        HandleKind::World => (vec![], vec!["cf_world()".to_owned()]),
        _ => (vec![format!("cf_value {subject}")], vec![subject.to_owned()]),
    };
    for &(name, of) in op.params {
        let is_taken = KEYWORDS.contains(&name) || name == subject;
        let name = format!("{}{}", name.trim_start_matches('_'), if is_taken { "_" } else { "" });
        let (c, kind) = in_c(of);
        params.push(format!("{c}{name}"));
        arguments.push(kind.map_or(name.clone(), |kind| format!("cf_{kind}({name})")));
    }
    let (setup, call) = match is_request(op) {
        true => ("", "cf_request(part, resource, amount, mode)".into()),
        false => (
            "static uint32_t known; ",
            format!("cf_perform(&known, {:?}, CF_ITEMS({}))", op.full_name(), arguments.join(", ")),
        ),
    };
    let (returns, body) = match in_c(op.returns) {
        _ if op.returns.name == "nil" => ("void ", call),
        (c, Some(kind)) => (c, format!("return cf_as_{kind}({call})")),
        (c, None) => (c, format!("return {call}")),
    };
    let params = if params.is_empty() { "void".into() } else { params.join(", ") };
    let (doc, name) = (doc(op).replace("*/", "* /"), function_name(op));
    format!(
        "\n/* {doc} */\nstatic inline {returns}cf_{subject}_{name}({params}) {{ {setup}{body}; }}\n"
    )
}

/// The C type and, unless that is `cf_value`, the kind that its helpers are named after.
fn in_c(of: Type) -> (&'static str, Option<&'static str>) {
    match of.name {
        "string" if !of.list => ("const char *", Some("text")),
        _ if of.list || of.optional => ("cf_value ", None),
        "boolean" => ("bool ", Some("boolean")),
        "integer" => ("int64_t ", Some("integer")),
        "number" => ("double ", Some("number")),
        _ => ("cf_value ", None),
    }
}
