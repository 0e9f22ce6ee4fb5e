//! `run --watch`: flies at the pace of the wall clock, and takes in each edit.

mod dashboard;
mod view;

use crossfeed_runtime::{Live, Session};
use crossfeed_sim::Flight;

use view::{Key, View};

use crate::console::Console;
use crate::{progress, supervisor};

#[derive(PartialEq)]
pub enum Ending {
    Flown,
    /// Another process goes on from the snapshot, and reports.
    HandedOver,
}

/// `relaunch` starts the flight from the beginning, with the files as they are now.
pub fn fly(
    mut live: Live,
    session: &mut Session,
    console: &mut Console,
    relaunch: impl Fn(&Session) -> Option<Flight>,
) -> Ending {
    let (host, mut view) = (session.host.clone(), View::open());
    log::info!("watching for changes; Ctrl-C ends the run");
    while !progress::interrupted() && live.keep_up(&host) {
        console.show(host.take_diagnostics());
        let mut has_changed = false;
        for key in view.as_mut().map(|view| view.update(&host, live.paused)).unwrap_or_default() {
            let active = host.world().active_vessel();
            match key {
                Key::Stage => active.into_iter().for_each(|vessel| host.stage(vessel)),
                Key::Pause => live.paused = !live.paused,
                Key::Quit => return Ending::Flown,
                Key::Relaunch => {
                    has_changed = true;
                    host.revert();
                    // A vessel that cannot fly now may be mended, and launched again.
                    live.flight =
                        relaunch(session).unwrap_or_else(|| Flight::endless(live.flight.warp()));
                }
            }
        }

        if let Some(reload) = live.poll(session, live.slack()) {
            console.show(host.take_diagnostics());
            reload.announce();
            has_changed = true;
        }
        if has_changed && live.wants_successor(&host) && supervisor::ask_for_fresh_worker() {
            return Ending::HandedOver;
        }
    }
    Ending::Flown
}
