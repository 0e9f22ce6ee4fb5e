//! The functions that a plugin can call. Each is documented on [`cf_host`].
//!
//! A plugin is trusted to pass values whose pointers are sound. All else about them is checked.
#![allow(unsafe_code)]

use std::sync::LazyLock;

use crossfeed_config::Diagnostic;
use crossfeed_sdk::abi::{CF_KIND_FAILED, CF_KIND_NIL, CF_KIND_TEXT, cf_class, cf_host, cf_value};
use crossfeed_sdk::marshal::Store;
use crossfeed_sdk::{Handle, HandleKind, Value};
use crossfeed_sim::ops::{self, Name, Single};
use crossfeed_sim::{Handled, Outcome, PartId};

use crate::call::{Call, find_name};
use crate::definition::Definition;
use crate::values::{MALFORMED, read, read_text, refuse};

pub(crate) static TABLE: cf_host = cf_host {
    size: size_of::<cf_host>() as u32,
    define,
    lookup,
    call,
    request,
    evaluate,
    this_module,
    reply,
    fail,
    recover,
    release,
};

/// Does what a plugin asks, unless an error stands. If that fails, its error stands from now on.
#[inline]
fn attempt<T>(act: impl FnOnce(&Call) -> Outcome<T>) -> Option<T> {
    let attempt = |call: &Call| match call.failing.get() {
        true => None,
        false => act(call).map_err(|error| call.raise(*error)).ok(),
    };
    Call::with_open(attempt)?
}

unsafe extern "C" fn define(class: *const cf_class) {
    attempt(|call| {
        if call.module.is_some() {
            return Err(refuse("modules can be defined only in the entry function"));
        }
        // SAFETY: the plugin is trusted.
        let definition = unsafe { Definition::read(class) }?;
        call.note(|said| said.definitions.push(definition));
        Ok(())
    });
}

unsafe extern "C" fn lookup(name: cf_value) -> u32 {
    // SAFETY: the plugin is trusted.
    attempt(|_| number_of(&unsafe { read_text(name) }.unwrap_or_default())).unwrap_or(0)
}

fn number_of(name: &str) -> Outcome<u32> {
    let place = ops::all().iter().position(|op| op.full_name() == name).ok_or_else(|| {
        let hint = "the plugin may need a newer version of Crossfeed".to_owned();
        refuse(Diagnostic::error(format!("this host has no operation `{name}`")).hint(hint))
    })?;
    Ok(place as u32 + 1)
}

unsafe extern "C" fn call(number: u32, arguments: cf_value) -> cf_value {
    // SAFETY: the plugin is trusted.
    let quick = Call::with_open(|call| unsafe {
        let (context, given) = (call.context, arguments.as_list().filter(|_| !call.failing.get())?);
        let (subject, given) = given.split_first()?;
        let (op, host) =
            (context.operations.get(number.wrapping_sub(1) as usize)?, context.host.upgrade()?);
        let (subject, names) = (subject.as_handle()?, context.names.borrow());
        Some(match given {
            [] => host.perform_quickly(op, subject, &[]),
            [only] => host.perform_quickly(op, subject, &[single(only, &names)?]),
            [first, second] => host.perform_quickly(
                op,
                subject,
                &[single(first, &names)?, single(second, &names)?],
            ),
            _ => return None,
        })
    });
    match quick.flatten().filter(|result| result.kind != CF_KIND_FAILED) {
        Some(result) => result,
        // SAFETY: as above.
        None => unsafe { slow_call(number, arguments) },
    }
}

/// # Safety
/// As for `call`.
#[inline(always)]
unsafe fn single<'a>(value: &cf_value, names: &'a [Name]) -> Option<Single<'a>> {
    // SAFETY: the caller's promise.
    unsafe {
        match value.kind {
            CF_KIND_TEXT => Some(Single::Name(find_name(names, value.as_bytes()?)?)),
            _ => Single::of(value.unpack_single()?),
        }
    }
}

/// Takes any values, learns the names among them, and says what is wrong.
///
/// With the convention of `call`, the result of neither path goes through memory.
#[inline(never)]
unsafe extern "C" fn slow_call(number: u32, arguments: cf_value) -> cf_value {
    let result = attempt(|call| {
        let op = call.context.operations.get(number.wrapping_sub(1) as usize);
        let op = op.ok_or_else(|| refuse("it asked for an operation that `lookup` never gave"))?;
        let host = call.context.host.upgrade().ok_or_else(|| refuse("the host is gone"))?;
        // SAFETY: as for `call`.
        let Value::List(args) = unsafe { read(arguments) }? else { return Err(refuse(MALFORMED)) };
        let texts = args.iter().filter_map(Value::as_text).filter(|_| op.is_quick());
        texts.for_each(|text| call.context.learn(&host, text));
        let result = host.perform(op, &args)?;
        Ok(cf_value::single(&result).unwrap_or_else(|| call.note(|said| said.lent.pack(&result))))
    });
    result.unwrap_or(cf_value::FAILED)
}

unsafe extern "C" fn request(part: u64, name: cf_value, amount: f64, mode: cf_value) -> cf_value {
    let part = Handle { kind: HandleKind::Part, id: part };
    // SAFETY: the plugin is trusted.
    unsafe {
        let quick = Call::with_open(|call| {
            let names = call.context.names.borrow();
            let mode = match mode.kind {
                _ if call.failing.get() => return None,
                CF_KIND_NIL => None,
                _ => Some(find_name(&names, mode.as_bytes()?)?.mode?),
            };
            let resource = find_name(&names, name.as_bytes()?)?.resource?;
            let host = call.context.host.upgrade()?;
            let mut world = host.world_mut();
            world.holds(part).then_some(())?;
            world.request(PartId::from_id(part.id), resource, amount, mode).ok()
        });
        match quick.flatten() {
            Some(moved) => cf_value::number(moved),
            None => slow_request([cf_value::handle(part), name, cf_value::number(amount), mode]),
        }
    }
}

/// The operation itself, which learns the resource or says what is wrong.
#[cold]
unsafe fn slow_request(arguments: [cf_value; 4]) -> cf_value {
    static NUMBER: LazyLock<u32> = LazyLock::new(|| number_of("part:request").unwrap_or(0));
    // SAFETY: as for `request`.
    unsafe { slow_call(*NUMBER, cf_value::list(&arguments)) }
}

unsafe extern "C" fn evaluate(curve: cf_value, x: f64) -> f64 {
    // SAFETY: the plugin is trusted.
    let y = attempt(|_| match unsafe { read(curve) }? {
        Value::Curve(curve) => Ok(curve.evaluate(x)),
        other => Err(refuse(format!("expected a curve, not {other}"))),
    });
    y.unwrap_or(0.0)
}

extern "C" fn this_module() -> cf_value {
    let module = |call: &Call| call.module.copied().map_or(cf_value::NIL, cf_value::handle);
    Call::with_open(module).unwrap_or(cf_value::FAILED)
}

unsafe extern "C" fn reply(result: cf_value) {
    // SAFETY: the plugin is trusted.
    attempt(|call| unsafe { read(result) }.map(|result| call.note(|said| said.reply = result)));
}

unsafe extern "C" fn fail(message: cf_value, file: cf_value, line: u32) {
    // SAFETY: the plugin is trusted.
    let (message, file) = unsafe { (read_text(message), read_text(file)) };
    Call::with_open(|call| {
        let error = call.note(|said| said.error.take());
        let error = error.unwrap_or_else(|| message.as_deref().unwrap_or("it failed").into());
        let span = file.as_ref().and_then(|file| call.context.line(file, line));
        let place =
            file.filter(|_| span.is_none()).map(|file| format!("that was at {file}:{line}"));
        call.raise(error.at(span).hint(place));
    });
}

extern "C" fn recover() -> cf_value {
    let message = Call::with_open(|call| {
        call.note(|said| Some(said.lent.text(said.error.take()?.to_string().as_bytes())))
    });
    message.flatten().unwrap_or(cf_value::NIL)
}

extern "C" fn release() {
    Call::with_open(|call| call.note(|said| said.lent = Store::default()));
}
