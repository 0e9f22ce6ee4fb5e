//! Operations on timers, subscriptions and messages.

use crossfeed_config::{Diagnostic, near_miss};
use crossfeed_sdk::Value;

use super::operations;
use super::types::refuse;
use crate::host::GAME_EVENTS;
use crate::world::{Beat, CallbackId, Subscription, TheWorld, Timer, Trigger};
use crate::{Host, Member, ModuleId};

/// Seconds. A timer that repeats faster would be a tick of its own.
const SHORTEST_PERIOD: f64 = 0.001;

operations! {
    /// Calls one of its own methods, or in Lua a function, so many seconds from now, with the timer.
    Scene Method after(host: Host, module: ModuleId, seconds: f64, method: &str) -> Timer {
        Timer(set_timer(host, module, seconds, method, false)?)
    }

    /// As `after`, again and again. The period is at least 0.001 s.
    Scene Method every(host: Host, module: ModuleId, seconds: f64, method: &str) -> Timer {
        Timer(set_timer(host, module, seconds, method, true)?)
    }

    /// Calls one of its own methods, or in Lua a function, with the data of each event of this name.
    /// See [Events](modules.md#events-and-messages).
    Scene Method subscribe(host: Host, module: ModuleId, event: &str, method: &str) -> Subscription {
        check_name(event)?;
        if let Some(meant) = near_miss(event, GAME_EVENTS).filter(|&meant| meant != event) {
            let warning = Diagnostic::warning(format!("`{event}` is not one of the game's events"));
            let span = host.world().schema_of(module)?.span.clone();
            host.diagnose([warning.at(span).hint(format!("did you mean `{meant}`?"))]);
        }
        Subscription(add(host, module, method, Trigger::Event(event.into()))?)
    }

    /// Sends a copy of the data to all that have subscribed, once the outermost hook returns.
    Scene Method publish(host: Host, _it: TheWorld, event: &str, data: Value) -> () {
        if GAME_EVENTS.contains(&event) {
            return Err(refuse(format!("only the host publishes `{event}`")));
        }
        check_name(event)?;
        host.post(event, data)?
    }

    /// False once it has rung for the last time, or is cancelled.
    Always Get exists(world: World, timer: Timer) -> bool { world.callbacks.get(timer.0).is_some() }

    /// Seconds until it rings, or nil if it will not.
    Always Get remaining(world: World, timer: Timer) -> Option<f64> {
        world.callbacks.get(timer.0).and_then(|timer| timer.due()).map(|due| (due - world.time).max(0.0))
    }

    /// Ends it for good.
    Always Method cancel(world: World, timer: Timer) -> () { world.callbacks.remove(timer.0) }

    /// False once it is cancelled.
    Always Get exists(world: World, subscription: Subscription) -> bool { world.callbacks.get(subscription.0).is_some() }

    /// Ends it for good.
    Always Method cancel(world: World, subscription: Subscription) -> () { world.callbacks.remove(subscription.0) }
}

fn set_timer(
    host: &Host,
    module: ModuleId,
    period: f64,
    method: &str,
    repeats: bool,
) -> Result<CallbackId, Diagnostic> {
    let (start, least) = (host.world().time, if repeats { SHORTEST_PERIOD } else { 0.0 });
    if period < least {
        return Err(format!("the seconds must be {least} or more, not {period}").into());
    }
    // Adding zero turns -0 into 0.
    add(
        host,
        module,
        method,
        Trigger::Timer(Beat { start, period: period + 0.0, round: 1.0, repeats }),
    )
}

fn add(
    host: &Host,
    module: ModuleId,
    method: &str,
    trigger: Trigger,
) -> Result<CallbackId, Diagnostic> {
    if host.caller() != Some(module) {
        return Err("a module can do this only for itself".into());
    }
    if !matches!(host.member(module, method)?, Member::Method) {
        return Err(format!("{} has no method `{method}`", host.world().module(module).name).into());
    }
    host.world_mut().callbacks.add(module, method, trigger)
}

/// The host keeps a copy, which no mod's memory limit counts.
fn check_name(event: &str) -> Result<(), Diagnostic> {
    const MAX_BYTES: usize = 1000;
    match event.len() > MAX_BYTES {
        true => Err(format!("an event's name may have {MAX_BYTES} bytes").into()),
        false => Ok(()),
    }
}
