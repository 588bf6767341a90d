//! Migrations are embedded, so a new file must cause a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=../../migrations/orders");
}
