//! Has the bundled mods embedded anew when their folders change.

fn main() {
    // The embedding macro notices a changed file, but not a new one.
    println!("cargo::rerun-if-changed=stock");
    println!("cargo::rerun-if-changed=starter");
}
