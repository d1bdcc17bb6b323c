//! Times what a provider pays at each start: building a client, and its first request.
//!
//! `cargo run --release -p gclb-compute --example startup_bench`

use std::time::Instant;

use compute_emulator::{Emulator, PROJECT};
use gclb_compute::{Client, Error, Scope, Settings};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let emulator = Emulator::start();
    let variables = emulator.env();
    let variable =
        |wanted: &str| variables.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.clone());
    let id = Scope::global(PROJECT)?.map("front")?;

    let start = Instant::now();
    let client = Client::new(&Settings::default().resolve(variable)?);
    println!("settings and client  {:.1?}", start.elapsed());
    for request in ["first request", "second request"] {
        let start = Instant::now();
        client.get(&id).await?;
        println!("{request:<20} {:.1?}", start.elapsed());
    }
    Ok(())
}
