//! `cargo bench --bench commands [-- SECTION]`: whole commands, by the wall clock.

mod inputs;
#[cfg(target_os = "linux")]
mod live;
mod page;
mod scaling;
#[path = "../../serve/kit.rs"]
#[allow(dead_code)]
mod served;
#[path = "../../support/mod.rs"]
mod support;

use std::time::Instant;

use support::Folder;

/// The least of several times, in milliseconds, that a command takes to exit with 0.
fn best_ms(folder: &Folder, words: &str, rounds: usize) -> f64 {
    let once = |_| {
        let start = Instant::now();
        folder.run(words).exits(0);
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..rounds).map(once).fold(f64::INFINITY, f64::min)
}

fn start_up() {
    let time = best_ms(&Folder::new(""), "run", 30);
    println!(
        "The demo, from start-up to result: {time:.1} ms, {:.2} of the 30 allowed",
        time / 30.0
    );
}

fn main() {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let sections: &[(&str, fn())] = &[
        ("start", start_up),
        ("parts", scaling::by_parts),
        ("mods", scaling::by_mods),
        ("page", page::run),
        #[cfg(target_os = "linux")]
        ("reload", live::reload),
        #[cfg(target_os = "linux")]
        ("crowd", || live::crowd(60)),
    ];
    for (_, run) in sections.iter().filter(|(name, _)| wanted.as_ref().is_none_or(|it| it == name))
    {
        run();
        println!();
    }
    // It takes minutes, so it runs only when asked for.
    #[cfg(target_os = "linux")]
    if wanted.is_some_and(|it| it == "hour") {
        live::crowd(3600);
    }
}
