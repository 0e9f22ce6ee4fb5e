//! A game's loop around the host. Run it with `cargo run --example embed`.

use std::error::Error;
use std::path::Path;

use crossfeed_runtime::{Options, Session};
use crossfeed_sim::{Flight, Handled, Host};

fn main() -> Result<(), Box<dyn Error>> {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut options = Options::default();
    options.sources.folders.push(repository.join("mods/fuelswitch"));
    let session = Session::load(options);
    let host = &session.host;

    let vessel = session.launch(&repository.join("mods/fuelswitch/vessels/hauler.toml"));
    show_problems(host);
    let ship = vessel.ok_or("the vessel cannot fly")?.handle();
    host.operate("vessel.throttle=", &[ship.into(), 1.0.into()])?;
    host.operate("vessel:stage", &[ship.into()])?;
    let read = |name| host.operate(name, &[ship.into()]).map(|it| it.as_finite().unwrap_or(0.0));

    // The host knows thrust and mass. The trajectory is the game's.
    let (mut flight, mut speed) = (Flight::endless(1.0), 0.0);
    while read("vessel.thrust")? > 0.0 {
        let (before, acceleration) = (host.time(), read("vessel.thrust")? / read("vessel.mass")?);
        flight.step(host, before);
        speed += acceleration * (host.time() - before);
        show_problems(host);
    }
    println!("burnt out after {:.0} s, at {speed:.0} m/s", host.time());
    Ok(())
}

fn show_problems(host: &Host) {
    host.take_diagnostics().iter().for_each(|problem| eprintln!("{problem}"));
}
