//! One stage table of a loaded vessel, its copy, zones and routes included.
//!
//! The rockets are those of `rockets.py` in the folder that `CROSSFEED_CORPUS` names, and the
//! baseline is what its `yardstick.py` gives for MechJeb on this machine.

use std::hint::black_box;

use crossfeed_runtime::{Options, Session};

use crate::{corpus, python, race, yardstick};

pub fn run() {
    let Some(corpus) = corpus() else {
        return println!("The stage tables need CROSSFEED_CORPUS.");
    };
    let out = tempfile::tempdir().unwrap();
    python(&corpus.join("rockets.py"), &[out.path()]);
    println!("{:<20}{:>12}{:>12}{:>10}", "One stage table", "µs", "MechJeb", "ratio");
    for (name, seconds) in yardstick(&corpus, "stages ") {
        let peer = seconds * 1e6;
        let mut options = Options::default();
        options.sources.folders = vec![out.path().join("mods")];
        let session = Session::load(options);
        let vessel = session.launch(&out.path().join(format!("{name}.craft"))).unwrap();
        let world = &mut *session.host.world_mut();
        let [nanoseconds] = race([Box::new(|| {
            (0..20).map(|_| black_box(world.stage_table(vessel, Some(0.0)))).count()
        })]);
        let ours = nanoseconds / 1e3;
        println!("{name:<20}{ours:>12.1}{peer:>12.0}{:>9.1}×", peer / ours);
    }
}
